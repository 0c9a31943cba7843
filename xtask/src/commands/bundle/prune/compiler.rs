//! Asks rustc what a bundle does not use.

use std::fs;
use std::ops::Range;
use std::path::Path;

use serde_json::Value;

use crate::commands::bundle::link::ALLOW_UNUSED;
use crate::commands::bundle::{edit, tokens};
use crate::commands::workspace::rustc;

/// Makes all of the solution count as used, even a function that it never calls.
const ALLOW_DEAD_CODE: &str = "#![allow(dead_code)]\n";
/// As long as `ALLOW_UNUSED`, so that no byte moves when it takes its place.
const WARN_UNUSED: &str = "#[ warn(unused)]";

/// The bytes of unused items and imports, counted from the start of `solution`. `None` if the two
/// texts do not compile together, or the compiler cannot be asked.
pub fn unused(solution: &str, libraries: &str, scratch: &Path) -> Option<Vec<Range<usize>>> {
    let libraries = libraries.replace(ALLOW_UNUSED, WARN_UNUSED);
    let messages =
        check(&format!("{ALLOW_DEAD_CODE}{}{libraries}", without_exports(solution)?), scratch)?;
    let is_about_unused = |message: &&Value| {
        matches!(message["code"]["code"].as_str(), Some("dead_code" | "unused_imports"))
    };
    let spans = messages.iter().filter(is_about_unused).filter_map(|it| it["spans"].as_array());
    let offset = |value: &Value| (value.as_u64()? as usize).checked_sub(ALLOW_DEAD_CODE.len());
    let bytes = |span: &Value| Some(offset(&span["byte_start"])?..offset(&span["byte_end"])?);
    spans.flatten().filter(|span| span["is_primary"] == true).map(bytes).collect()
}

/// Blanks each `pub` of the root. To rustc, a `pub fn` there uses every method of its types.
fn without_exports(solution: &str) -> Option<String> {
    let root = tokens::lex(solution).ok()?;
    let exports = tokens::places(&root).filter(|it| it.token().text == "pub" && it.after(1) != "(");
    Some(edit::apply(
        solution,
        exports.map(|it| (it.token().bytes.clone(), "   ".into())).collect(),
    ))
}

/// The compiler's messages on `source`, unless it has an error.
fn check(source: &str, scratch: &Path) -> Option<Vec<Value>> {
    let file = scratch.join("main.rs");
    fs::write(&file, source).ok()?;
    let mut rustc = rustc();
    rustc.args(["--edition=2021", "--emit=metadata", "--error-format=json", "--cap-lints=warn"]);
    let output = rustc.arg(&file).arg("--out-dir").arg(scratch).output().ok()?;
    let messages = serde_json::Deserializer::from_slice(&output.stderr).into_iter();
    output.status.success().then(|| messages.map_while(Result::ok).collect())
}
