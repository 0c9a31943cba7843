//! Multi-pass problems, from a Kattis package to the verdicts.

#![cfg(target_os = "linux")]

use crate::common::Scratch;
use crate::kattis::{marks_as_problemtools, package, submit, verifyproblem};

/// The solution must echo a number. The validator counts that number down to 1, a pass at a time.
fn countdown(kind: &str, limits: &str, start: &str) -> Scratch {
    // problemtools knows version 2025-09 by the name of its draft.
    let head = "problem_format_version: 2023-07-draft\nname: P";
    let yaml = format!("{head}\ntype: [{kind}]\nlimits: {{{limits}}}");
    let scratch = package(&yaml, &[("secret/1", start)]);
    let ask = if kind.contains("interactive") { "echo $n" } else { "" };
    let validator = format!(
        "read n < $1; {ask}\nread x; [ \"$x\" = $n ] || exit 43
        [ $n -gt 1 ] && echo $((n - 1)) > $3nextpass.in; exit 42"
    );
    scratch.write("p/output_validator/v.sh", validator);
    submit(&scratch, "accepted/right", "");
    scratch
}

#[test]
fn a_solution_must_get_through_every_pass() {
    for kind in ["multi-pass", "multi-pass, interactive"] {
        let scratch = countdown(kind, "validation_passes: 3", "3");
        submit(&scratch, "run_time_error/crash", "1) echo 1; exit 1;;");
        submit(&scratch, "wrong_answer/first", "3) echo no;;");
        submit(&scratch, "wrong_answer/last", "1) echo no;;");
        let expected = [
            "accepted/right met 100",
            "run_time_error/crash met 0",
            "wrong_answer/first met 0",
            "wrong_answer/last met 0",
        ];
        assert_eq!(marks_as_problemtools(&scratch), expected, "{kind}");
        let ran = scratch.xtask("judge --data p --source p/submissions/wrong_answer/last.sh");
        ran.exits(1).says("pass 3").lacks("validation_passes");
    }
}

#[test]
fn a_validator_may_ask_for_two_passes_unless_the_package_allows_more() {
    countdown("multi-pass", "", "2").judge("cat", "").exits(0);
    let scratch = countdown("multi-pass", "", "3");
    assert_eq!(scratch.verdicts("--data p --cmd cat"), "JE");
    assert!(verifyproblem(&scratch).is_none_or(|report| report.contains("got JE")));

    let ran = countdown("multi-pass", "validation_passes: 1", "1").judge("cat", "");
    ran.exits(2).says("validation_passes: expected a whole number, 2 or more");
    let ran = countdown("pass-fail", "validation_passes: 3", "1").judge("cat", "");
    ran.exits(0).says("validation_passes: this key has no effect here");
}
