//! `judge`: what the terminal shows, stopping early, and untidy inputs.

#![cfg(unix)]

use crate::common::{column, Scratch, SHELL, SUMS};

#[test]
fn a_green_run_is_short_and_fail_fast_stops() {
    let scratch = Scratch::with(&[]);
    for case in 1..=9 {
        scratch.write(&format!("p/{case}.in"), "a");
        scratch.write(&format!("p/{case}.ans"), "a");
    }
    assert_eq!(scratch.judge("cat", "").exits(0).stdout.lines().count(), 2);
    assert_eq!(scratch.judge("cat", "-v").exits(0).stdout.matches("AC  p/").count(), 9);
    scratch.judge("echo b", "--fail-fast").exits(1).says("0 passed, 1 failed, 8 skipped");
}

#[test]
fn a_long_report_shows_the_smallest_failures_in_full_and_no_cause_twice() {
    let scratch = Scratch::with(&[]);
    for case in 1..=30 {
        scratch.write(&format!("p/{case}.in"), "x".repeat(40 - case) + "\n");
        scratch.write(&format!("p/{case}.ans"), "a\nb\nc\n");
    }
    let ran = scratch.judge("echo z", "").exits(1).says("0/30 passed (30 WA)").says("WA  p/30 (");
    assert_eq!(ran.stdout.matches("first difference").count(), 3);
    assert_eq!(ran.stdout.matches(": line 1, column 1: expected 'a', found 'z'").count(), 27);
    assert_eq!(scratch.judge("echo z", "-v").stdout.matches("first difference").count(), 30);
    let crash =
        scratch.judge("sh -c 'echo OOPS | tr OPS ops >&2; exit 3'", "").exits(1).says("(30 RE)");
    assert_eq!(crash.stdout.matches("oops").count(), 1);
}

#[test]
fn a_wrong_answer_shows_a_short_input_and_the_debug_prints() {
    let scratch = Scratch::with(&SUMS);
    let command = r#"sh -c 'printf "a\tb\n" >&2; echo 4'"#;
    scratch
        .judge(command, "1")
        .exits(1)
        .says("input:\n      1 2\n")
        .says("ends with:\n      a   b\n");
    let failure = &scratch.results(command, "1")[0];
    assert_eq!(failure["command"], command);
    assert_eq!(failure["reason"], "line 1, column 1: expected '3', found '4'");
    scratch.write("p/1.in", "1 2\n".repeat(100));
    scratch.judge(command, "1").exits(1).lacks("input:");
}

#[test]
fn two_solutions_keep_their_outputs_apart() {
    let scratch =
        Scratch::with(&[&SUMS[..], &[SHELL, ("a/s.sh", "echo a"), ("b/s.sh", "echo b")]].concat());
    let saved = ["--cmd 'echo c'", "--cmd 'echo d'", "--source a/s.sh", "--source b/s.sh"].map(
        |solution| {
            let ran = scratch.xtask(&format!("judge 1 --data p {solution}"));
            ran.stdout
                .lines()
                .find_map(|line| line.trim().strip_prefix("full output: "))
                .unwrap()
                .to_owned()
        },
    );
    assert_eq!(saved.map(|path| scratch.read(&path)), ["c\n", "d\n", "a\n", "b\n"]);
}

#[test]
fn a_case_that_fails_on_an_untidy_input_is_judged_on_its_clean_form() {
    let scratch = Scratch::with(&[
        ("p/1.in", "\u{FEFF}1 2\r\n"),
        ("p/1.ans", "4"),
        ("p/2.in", "1 2"),
        ("p/2.ans", "3"),
    ]);
    // Only the first needs its clean form to come to four bytes; the second passes as stored.
    let results = scratch.results("wc -c", "");
    assert_eq!(column(&results.into(), "cleaned_input"), "true false");
    scratch.judge("wc -c", "").exits(0).says("only on the clean form").says("newline: p/1\n");
    scratch.judge("wc -l", "1").exits(1).says("has a byte order mark and CRLF line ends");
    scratch.write("p/extra/1.in", "1 2\r\n");
    scratch.write("p/extra/1.ans", "4");
    scratch.judge("wc -c", "extra").exits(1).lacks("clean form");
}
