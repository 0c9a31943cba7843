//! Runs the `console` blocks of the manual, and holds them to the output that they show.

#![cfg(target_os = "linux")]

mod common;

use std::fs;
use std::path::Path;
use std::process::Command;

use common::{binaries, root, Ran, Scratch};

/// The examples write to a copy of the data, so `cargo xtask` has to be told where that is.
const PRELUDE: &str = r#"exec 2>&1; cargo() { shift; "$XTASK" "$@" --data judge-data; }"#;

/// A folder with the samples and the settings, as they lie in the workspace.
fn samples() -> Scratch {
    let scratch = Scratch::with(&[("docs/.keep", "")]);
    for entry in walkdir::WalkDir::new(root().join("judge-data")) {
        let path = entry.unwrap().into_path();
        if path.with_extension("").ends_with("sample/1") || path.ends_with("problem.toml") {
            scratch.write(
                path.strip_prefix(root()).unwrap().to_str().unwrap(),
                fs::read(&path).unwrap(),
            );
        }
    }
    scratch
}

fn run(command: &str, scratch: &Scratch) -> String {
    let release = binaries()[0].parent().unwrap();
    let target = release.parent().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("{PRELUDE}\n{command}")]).current_dir(scratch.path(""));
    shell.env("PATH", format!("{}:{}", release.display(), std::env::var("PATH").unwrap()));
    shell
        .env("XTASK", env!("CARGO_BIN_EXE_xtask"))
        .env("CARGO_TARGET_DIR", target)
        .env("NO_COLOR", "1");
    let output = Ran::from(shell.output().unwrap()).stdout;
    output.replace(" --data judge-data", "").replace(target.to_str().unwrap(), "target")
}

/// Without the digits of lines that report time and memory.
fn steady(transcript: &str) -> Vec<String> {
    let line = |line: &str| line.replace(|c: char| c.is_ascii_digit() && line.contains(" MiB"), "");
    transcript.lines().map(line).collect()
}

#[test]
fn examples_print_what_the_manual_shows() {
    let pages = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut blocks = 0;
    for page in pages
        .filter(|page| page.extension() == Some("md".as_ref()))
        .chain([root().join("README.md")])
    {
        let scratch = samples();
        for block in fs::read_to_string(&page).unwrap().split("```console\n").skip(1) {
            let shown = block.split("```").next().unwrap();
            let commands = shown.lines().filter_map(|line| line.strip_prefix("$ "));
            let actual: String = commands
                .map(|command| format!("$ {command}\n{}", run(command, &scratch)))
                .collect();
            assert!(steady(&actual) == steady(shown), "{} should show:\n{actual}", page.display());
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
    assert!(blocks > 5);
}
