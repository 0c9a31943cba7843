//! Runs the `console` blocks of the manual, and holds them to the output that they show.
//!
//! A command must exit with 0, unless its line ends in a comment such as `# exits 1`.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::Command;

use walkdir::WalkDir;

use crate::common::{binaries, root, Ran, Scratch};

/// `cargo xtask` stands for the judge that is under test.
const PRELUDE: &str = r#"exec 2>&1
cargo() { shift; "$XTASK" "$@"; }"#;

/// A workspace with links to the real crates. Its samples, settings and examples are copies, since
/// the manual's commands write there.
fn samples() -> Scratch {
    let scratch = Scratch::with(&[]);
    for name in ["Cargo.toml", "Cargo.lock", "crates", "xtask"] {
        std::os::unix::fs::symlink(root().join(name), scratch.path(name)).unwrap();
    }
    let folders = ["judge-data", "docs/examples"].map(|folder| WalkDir::new(root().join(folder)));
    for entry in folders.into_iter().flatten() {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(root()).unwrap();
        let is_sample = name.with_extension("").ends_with("sample/1");
        if path.is_file()
            && (is_sample || name.ends_with("problem.toml") || name.starts_with("docs"))
        {
            scratch.write(name.to_str().unwrap(), fs::read(&path).unwrap());
        }
    }
    scratch
}

/// Runs the command on one `line` of the manual, and returns the transcript that should stand there.
fn run(line: &str, scratch: &Scratch) -> String {
    let command = line.split("  # exits ").next().unwrap();
    let release = binaries()[0].parent().unwrap();
    let target = release.parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{PRELUDE}\n{command}")]).current_dir(scratch.path(""));
    shell.env("PATH", format!("{}:{}", release.display(), std::env::var("PATH").unwrap()));
    shell
        .env("XTASK", env!("CARGO_BIN_EXE_xtask"))
        .env("CARGO_TARGET_DIR", target)
        .env("NO_COLOR", "1");
    let Ran { status, stdout, .. } = shell.output().unwrap().into();
    let output = match status.unwrap() {
        0 => format!("$ {command}\n{stdout}"),
        status => format!("$ {command}  # exits {status}\n{stdout}"),
    };
    output.replace(target.to_str().unwrap(), "target")
}

/// Without what changes from run to run: times, memory, the slowest case, and a folder's hash.
fn steady(transcript: &str) -> Vec<String> {
    let line = |line: &str| {
        if line.contains("full output:") || line.contains("full standard error:") {
            return line.replace(|c: char| c.is_ascii_hexdigit(), "");
        } else if !line.contains(" MiB")
            && !line.starts_with("margin")
            && !line.starts_with("solution ")
        {
            return line.into();
        }
        let mut words: Vec<_> = line.split_whitespace().collect();
        for at in 1..words.len() {
            let is_unit = ["ms", "MiB", "times"].iter().any(|unit| words[at].starts_with(unit));
            if is_unit || words[at] == "largest" {
                words[at - 1] = "";
            } else if ["largest", "on"].contains(&words[at - 1]) {
                words[at] = "";
            }
        }
        words.join(" ")
    };
    // Whether results are known depends on which page has run before, and which interpreter runs
    // a package's Python depends on whether PyPy is installed.
    let varies = |line: &str| line.contains("results were known") || line.contains(" ran with ");
    transcript.lines().filter(|line| !varies(line)).map(line).collect()
}

#[test]
fn examples_print_what_the_manual_shows() {
    let pages = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let (mut blocks, mut wrong) = (0, String::new());
    for page in pages
        .filter(|page| page.extension() == Some("md".as_ref()))
        .chain([root().join("README.md")])
    {
        let scratch = samples();
        for block in fs::read_to_string(&page).unwrap().split("```console\n").skip(1) {
            let shown = block.split("```").next().unwrap();
            let commands = shown.lines().filter_map(|line| line.strip_prefix("$ "));
            let actual: String = commands.map(|command| run(command, &scratch)).collect();
            if steady(&actual) != steady(shown) {
                wrong += &format!("{} should show:\n{actual}\n", page.display());
            }
            blocks += 1;
        }
        for picture in
            fs::read_dir(scratch.path("docs")).unwrap().map(|entry| entry.unwrap().file_name())
        {
            let name = Path::new("docs").join(picture);
            let stored = fs::read_to_string(root().join(&name)).unwrap_or_default();
            assert!(scratch.read(name.to_str().unwrap()) == stored, "{name:?} is out of date");
        }
    }
    assert!(blocks > 5 && wrong.is_empty(), "{wrong}");
}
