//! Slips in a checker or on the command line cost nobody a mark or a file.

#![cfg(unix)]

use crate::common::{column, Scratch, ADD, SHELL, SUMS};

fn class() -> Scratch {
    Scratch::with(&[&SUMS[..], &[SHELL, ("in/a.sh", ADD), ("in/b.sh", "echo 0")]].concat())
}

#[test]
fn an_empty_checker_accepts_nobody() {
    let scratch = class();
    scratch.write("check.sh", "\n");
    let rows = &scratch.json("mark --data p in --checker check.sh", 2)["solutions"];
    assert_eq!(column(rows, "verdict"), "JE JE");
}

#[test]
fn a_shell_script_that_was_saved_on_windows_checks_as_it_should() {
    let scratch = class();
    scratch.write("check", "#!/bin/sh\r\n. ./same.sh\r\nsame $2 $3\r\n");
    scratch.write("same.sh", "same() {\r\n  test $(cat $1) = $(cat $2)\r\n}\r\n");
    let rows = &scratch.json("mark --data p in --checker check", 0)["solutions"];
    assert_eq!(column(rows, "verdict"), "AC WA");
}

#[test]
fn json_replaces_only_a_report() {
    let scratch = class();
    let notebook = "{\n \"cells\": []}";
    scratch.write("work.ipynb", notebook);
    let commands = ["mark --data p in", "judge --data p --source in/a.sh"];
    for command in commands {
        scratch.xtask(&format!("{command} --json work.ipynb")).exits(2).says("is not a report");
        assert_eq!(scratch.read("work.ipynb"), notebook);
    }
    for command in commands.repeat(2) {
        scratch.xtask(&format!("{command} --json report")).exits(0);
    }
}

#[test]
fn fail_fast_with_no_score_still_gives_feedback_and_meets_expectations() {
    let scratch = class();
    scratch.xtask("mark --data p in --fail-fast --feedback texts").exits(0);
    assert!(scratch.read("texts/a.sh.txt").contains("Verdict: accepted"));
    let text = scratch.read("texts/b.sh.txt");
    assert!(text.contains("Verdict: wrong answer") && !text.contains("Score"), "{text}");

    scratch.write("p/submissions/accepted/a.sh", ADD);
    scratch.write("p/submissions/partially_accepted/b.sh", "echo 0");
    let rows = &scratch.json("mark --data p --fail-fast", 0)["solutions"];
    assert_eq!(column(rows, "as_expected"), "true null");
}

#[test]
fn a_contest_with_its_folders_swapped_leaves_the_kept_marks() {
    let case = [("week/sum/1.in", "1 2\n"), ("week/sum/1.ans", "3\n")];
    let scratch = Scratch::with(&[&case[..], &[SHELL, ("class/ada/sum.sh", ADD)]].concat());
    scratch.xtask("mark --contest week class --csv m.csv").exits(0);
    scratch.xtask("mark --contest class week --csv m.csv").exits(2).says("no problem could be");
    assert!(scratch.read("m.csv").contains("ada,100,100"));
}
