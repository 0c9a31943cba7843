//! `new`, and what users have from earlier releases.

#![cfg(unix)]

use std::fs;
use std::process::Command;

use crate::authoring::{copy, empty_workspace};
use crate::common::{column, root, Ran, Scratch};

fn run(scratch: &Scratch, program: &str, args: &[&str]) -> Ran {
    let mut command = Command::new(scratch.path(program));
    command.args(args).current_dir(scratch.path("")).output().unwrap().into()
}

#[test]
fn a_new_problem_is_one_short_file_that_passes_every_check() {
    let scratch = empty_workspace();
    scratch.xtask("new two-sum").exits(0).says("cargo xtask judge two-sum");
    let files = |folder| {
        let entries = walkdir::WalkDir::new(scratch.path(folder)).into_iter();
        entries.filter(|entry| entry.as_ref().unwrap().file_type().is_file()).count()
    };
    assert_eq!([files("crates/two-sum"), files("judge-data")], [2, 2]);
    assert!((1..=30).contains(&scratch.read("crates/two-sum/src/contest.rs").lines().count()));

    // This one shares its name with a module of gridcore.
    scratch.xtask("new grid").exits(0);
    scratch.xtask("bundle grid --check").exits(0).lacks("warning:").says("1 passed");
    scratch.xtask("judge").exits(0).says("2 passed");
    scratch.xtask("verify two-sum").exits(0).says("has no validate");
    scratch.xtask("stress two-sum --cmd cat").exits(2).says("has no generate");
    for tool in ["generate", "validate"] {
        run(&scratch, "target/release/two-sum", &[tool]).exits(2).says(&format!("has no {tool}"));
    }

    // The binary reads its FILE, and the bundle only standard input, which is empty here.
    scratch.write("input", "2 20 3");
    assert_eq!(run(&scratch, "target/release/grid", &["input"]).exits(0).stdout, "23\n");
    run(&scratch, "target/xtask/bundle/grid", &["input"]).exits(1).says("<stdin>:1:1: expected");
}

#[test]
fn tools_serve_verify_and_stress_and_stay_out_of_the_bundle() {
    let scratch = empty_workspace();
    scratch.xtask("new two-sum --tools").exits(0).says("cargo xtask stress two-sum");
    scratch.xtask("judge").exits(0).says("1 passed");
    let bundle = scratch.xtask("bundle two-sum --check").exits(0).lacks("warning:").stdout;
    assert!(!bundle.contains("generate") && !bundle.contains("Rng"), "{bundle}");
    scratch.xtask("stress two-sum --cmd target/xtask/bundle/two-sum --seconds 0.2").exits(0);
    scratch.xtask("stress two-sum --cmd 'echo none' --seconds 0.2").exits(1).says("WA");
    // The case that this saved is a generated one.
    scratch.xtask("verify").exits(0).says("2 validated");

    let binary = "target/release/two-sum";
    run(&scratch, binary, &["generate", "--size", "101"]).exits(2).says("from 1 to 100");
    for (input, complaint) in [
        ("1\n", "input:1:1: expected exactly two lines"),
        ("0\n5\n", "input:1:1: expected an integer from 1 to 100"),
        ("2\n5\n", "input:2:1: expected 2 numbers"),
        ("2\n5 +1\n", "input:2:3: expected an integer from -1000 to 1000"),
        ("1\n1001\n", "input:2:1: expected an integer"),
    ] {
        scratch.write("input", input);
        run(&scratch, binary, &["validate", "input"]).exits(1).says(complaint);
    }
}

#[test]
fn nothing_is_overwritten_and_a_bad_name_writes_nothing() {
    let scratch = empty_workspace();
    scratch.xtask("new two-sum").exits(0);
    scratch.write("crates/two-sum/src/contest.rs", "mine");
    scratch.xtask("new two-sum --tools").exits(2).says("already exists");
    assert_eq!(scratch.read("crates/two-sum/src/contest.rs"), "mine");
    for name in ["../up", "Two", "2sum", "a--b", "fn", "std", "gridcore", "two_sum", "''"] {
        scratch.xtask(&format!("new {name}")).exits(2);
    }
    assert_eq!(fs::read_dir(scratch.path("crates")).unwrap().count(), 2);
}

/// The fixture has what the second `new` wrote, and every setting of that release. People have such
/// files, so it must never be edited.
#[test]
fn crates_and_settings_from_the_second_release_still_work() {
    let scratch = empty_workspace();
    copy(&root().join("xtask/tests/fixtures/second-release"), &scratch, "");
    scratch.xtask("judge").exits(0).says("2 passed").says("halves is passed over");
    let ran = scratch.xtask("verify").exits(0).says("6 cases checked, 1 validated");
    ran.says("plain-sum has no validate");
    scratch.xtask("stress plain-sum --cmd cat").exits(2).says("has no generate");
    scratch.xtask("bundle plain-sum --check").exits(0).lacks("warning:").says("1 passed");
    scratch.xtask("stress tools-sum --cmd target/xtask/bundle/plain-sum --seconds 0.2").exits(0);
    scratch.xtask("stress tools-sum --cmd 'echo none' --seconds 0.2").exits(1).says("--size 1");

    // The wrong solution passes the groups that are worth 10 and 20 points.
    let marks = &scratch.json("mark halves", 0)["solutions"];
    assert_eq!(column(marks, "verdict"), "AC WA");
    assert_eq!(column(marks, "score"), "100.0 30.0");
}

#[test]
fn a_new_crate_keeps_added_cases_and_needs_no_comments() {
    let scratch = empty_workspace();
    scratch.write("in", "2\n20 3\n");
    scratch.write("ans", "23\n");
    scratch.xtask("add two-sum --input in --answer ans").exits(0).says("new two-sum");
    scratch.xtask("new two-sum").exits(0).says("kept judge-data/two-sum");
    assert_eq!(scratch.read("judge-data/two-sum/sample/1.ans"), "23\n");
    assert_eq!(fs::read_dir(scratch.path("judge-data/two-sum")).unwrap().count(), 1);

    scratch.xtask("new tooled --tools").exits(0);
    for file in ["two-sum/src/contest.rs", "tooled/src/contest.rs", "tooled/src/main.rs"] {
        let source = scratch.read(&format!("crates/{file}"));
        let code: Vec<_> = source.lines().filter(|line| !line.starts_with("//")).collect();
        scratch.write(&format!("crates/{file}"), code.join("\n"));
    }
    scratch.xtask("judge").exits(0).says("2 passed").lacks("warning");
}
