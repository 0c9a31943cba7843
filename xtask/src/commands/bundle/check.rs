//! `--check`: builds a bundle as an online judge would, and judges it.

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result};

use super::trial;
use crate::commands::workspace::{rustc, stdout_of, Workspace};
use crate::present::console::Console;
use crate::support::scratch::Scratch;
use crate::support::{files, text};

/// Whether `source` builds and passes the contest cases of `problem`. A warning is shown, and fails
/// nothing, as on an online judge.
pub fn passes(
    problem: &str,
    source: &str,
    workspace: &Workspace,
    console: &Console,
) -> Result<bool> {
    let folder = workspace.scratch.join("bundle");
    let lasting_binary = folder.join(format!("{problem}{}", env::consts::EXE_SUFFIX));
    let lasting_source = files::named(&folder.join(problem), "rs");
    files::replace(&lasting_source, source.as_bytes())?;

    // Another run may replace those two at any moment, so this one works in a folder of its own.
    let own_folder = Scratch::new(&workspace.scratch)?;
    let file = files::named(&own_folder.path().join(problem), "rs");
    let binary = file.with_extension(env::consts::EXE_EXTENSION);
    files::create(&file, source.as_bytes())?;

    // The binary of the last edition is the one that is judged.
    for (edition, opt_level) in [("2024", "0"), ("2021", "3")] {
        let mut rustc = rustc();
        rustc.args(["--edition", edition, "--crate-name=main"]);
        rustc.arg(format!("-Copt-level={opt_level}")).arg(remap(own_folder.path(), &folder));
        if let Err(error) = stdout_of(rustc.arg("-o").args([&binary, &file])) {
            console
                .say(format_args!("the bundle does not compile as edition {edition}: {error:#}"))?;
            return Ok(false);
        }
    }
    console.say("built as editions 2021 and 2024")?;

    let draft = own_folder.path().join(".draft");
    fs::copy(&binary, &draft)
        .and_then(|_| fs::rename(&draft, &lasting_binary))
        .with_context(|| format!("cannot write {}", text::path(&lasting_binary)))?;
    trial::passes(problem, &binary, &lasting_binary, workspace, console)
}

/// The flag that makes rustc's messages, and panics, name a file in `shown` for one in `real`.
fn remap(real: &Path, shown: &Path) -> OsString {
    let words =
        ["--remap-path-prefix=".as_ref(), real.as_os_str(), "=".as_ref(), shown.as_os_str()];
    words.into_iter().collect()
}
