//! Leaves out of a bundle's libraries what its solution does not use.
//!
//! Names decide most of it. They cannot tell `input.size()` from `grid.size()`, so the compiler is
//! then asked which methods and imports are still unused. It also checks each step: the result is
//! the last text that it accepted.

mod parts;
mod reach;

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use crate::commands::bundle::link::ALLOW_UNUSED;
use crate::commands::bundle::tokens;
use crate::commands::workspace::rustc;

/// What `solution` needs of `libraries`, which are the `mod` items that follow it. The compiler
/// works in the folder `scratch`.
pub fn prune(solution: &str, libraries: &str, scratch: &Path) -> Result<String> {
    let mut accepted = reach::reachable(solution, libraries, &[])?;
    let Some(mut unused) = unused_in(solution, &accepted, scratch) else {
        // If the whole fails too, the fault is the solution's, and `--check` will show it.
        let is_too_little = unused_in(solution, libraries, scratch).is_some();
        return Ok(if is_too_little { libraries.into() } else { accepted });
    };
    // What is unused on this machine may be needed on the judge's.
    if solution.contains("[cfg") || accepted.contains("[cfg") {
        return Ok(accepted);
    }
    loop {
        let smaller = reach::reachable(solution, &accepted, &unused)?;
        if smaller == accepted {
            return Ok(accepted);
        }
        match unused_in(solution, &smaller, scratch) {
            Some(still_unused) => (accepted, unused) = (smaller, still_unused),
            None => return Ok(accepted),
        }
    }
}

/// Makes all of the solution count as used, even a function that it never calls.
const ALLOW_DEAD_CODE: &str = "#![allow(dead_code)]\n";
/// As long as `ALLOW_UNUSED`, so that no byte moves when it takes its place.
const WARN_UNUSED: &str = "#[ warn(unused)]";

/// The bytes of unused items and imports, counted from the start of `solution`. `None` if the two
/// texts do not compile together, or the compiler cannot be asked.
fn unused_in(solution: &str, libraries: &str, scratch: &Path) -> Option<Vec<Range<usize>>> {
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
    Some(tokens::apply(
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
