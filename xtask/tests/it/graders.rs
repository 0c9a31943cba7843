//! The verdicts and scores that graders give in legacy Kattis packages. The expected values follow
//! from the format's specification.

#![cfg(target_os = "linux")]

use crate::common::Scratch;
use crate::kattis::{marks, marks_as_problemtools, package, submit, verifyproblem, GROUPS};

#[test]
fn the_first_failure_in_the_formats_order_is_the_verdict() {
    // The format puts `10` before `2`.
    let scratch = package("name: P", &[("sample/1", "s"), ("secret/2", "a"), ("secret/10", "b")]);
    submit(&scratch, "accepted/right", "");
    submit(&scratch, "run_time_error/crash_late", "b) echo no;; a) exit 1;;");
    submit(&scratch, "time_limit_exceeded/slow_first", "b) while :; do :; done;; a) exit 1;;");
    submit(&scratch, "wrong_answer/wrong_first", "b) echo no;; a) exit 1;;");
    submit(&scratch, "wrong_answer/wrong_late", "s) exit 1;; a) echo no;;");
    let expected = [
        "accepted/right met 100",
        "run_time_error/crash_late unmet 33.33",
        "time_limit_exceeded/slow_first met 33.33",
        "wrong_answer/wrong_first met 33.33",
        "wrong_answer/wrong_late unmet 33.33",
    ];
    assert_eq!(marks_as_problemtools(&scratch), expected);
}

#[test]
fn a_group_that_goes_on_after_a_failure_takes_the_worst_or_the_first_error() {
    let scratch = package("name: P", &[("sample/1", "s"), ("secret/1", "a"), ("secret/2", "b")]);
    submit(&scratch, "accepted/fails_sample", "s) echo no;;");
    submit(&scratch, "run_time_error/both", "a) echo no;; b) exit 1;;");
    scratch.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample");
    scratch.write("p/data/sample/testdata.yaml", "grader_flags: ''");
    for (flags, met) in [("worst_error", "met"), ("first_error", "unmet")] {
        scratch.write("p/data/secret/testdata.yaml", format!("grader_flags: {flags}"));
        let both = format!("run_time_error/both {met} 33.33");
        assert_eq!(marks_as_problemtools(&scratch), ["accepted/fails_sample met 66.67", &both]);
    }
    let ran = scratch.xtask("mark --data p --time-limit 2").exits(1);
    ran.says("fails_sample.sh fails a case, but the package's grading accepts it")
        .says("expected run_time_error, but its verdict is WA");
}

/// The groups are worth 10, 30 and 60 points.
fn subtasks(yaml: &str) -> Scratch {
    let scratch = package(&format!("type: scoring\n{yaml}"), &GROUPS);
    for (group, settings) in [
        ("", "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100"),
        ("sample", "grader_flags: first_error"),
        ("secret", "grader_flags: first_error accept_if_any_accepted"),
        ("secret/a", "accept_score: 10\ngrader_flags: min"),
        ("secret/b", "accept_score: 30\ngrader_flags: avg\non_reject: break"),
        ("secret/c", "accept_score: 60\ngrader_flags: min"),
    ] {
        scratch.write(&format!("p/data/{group}/testdata.yaml"), settings);
    }
    submit(&scratch, "accepted/right", "");
    scratch
}

#[test]
fn a_partly_accepted_solution_must_be_accepted_without_the_full_score() {
    let scratch = subtasks("");
    // A group with no cases is no member of the group above it.
    scratch.write("p/data/secret/c/empty/testdata.yaml", "");
    submit(&scratch, "accepted/short", "c1) echo no;;");
    submit(&scratch, "partially_accepted/all", "s) echo no;;");
    submit(&scratch, "partially_accepted/half_of_b", "b2) exit 1;;");
    submit(&scratch, "partially_accepted/none", "?|??) echo no;;");
    submit(&scratch, "wrong_answer/only_a", "a) echo no;;");
    let expected = [
        "accepted/right met 100",
        "accepted/short met 40",
        "partially_accepted/all unmet 100",
        "partially_accepted/half_of_b met 85",
        "partially_accepted/none unmet 0",
        "wrong_answer/only_a unmet 90",
    ];
    assert_eq!(marks_as_problemtools(&scratch), expected);
    scratch.xtask("mark --data p --time-limit 2").says("short.sh fails a case, but");
}

/// Prints the number of accepted members times its argument. It rejects a group with a crash.
const COUNTING_GRADER: &str = "n=0; v=AC
while read verdict score; do
  case $verdict in AC) n=$((n + 1));; RTE) v=RTE;; esac
done
echo $v $((n * $1))";

#[test]
fn a_custom_grader_gets_the_groups_flags_and_the_grades_up_to_a_break() {
    let scratch = subtasks("");
    scratch.write("p/graders/count.sh", COUNTING_GRADER);
    scratch.write("p/graders/README", "This is no second grader.");
    scratch.write("p/data/secret/b/testdata.yaml", "grading: custom\ngrader_flags: '7'");
    scratch.write(
        "p/data/secret/c/testdata.yaml",
        "grading: custom\ngrader_flags: '20'\non_reject: break",
    );
    submit(&scratch, "partially_accepted/first_of_b", "b1) echo no;;");
    submit(&scratch, "partially_accepted/first_of_c", "c1) echo no;;");
    let expected = [
        "accepted/right met 64",
        "partially_accepted/first_of_b met 57",
        "partially_accepted/first_of_c met 24",
    ];
    assert_eq!(marks_as_problemtools(&scratch), expected);
    scratch
        .xtask("mark --data p --time-limit 2 --unconfined")
        .says("the grader of p, graders/count.sh, is built")
        .says("right.sh is accepted without the full score");
}

#[test]
fn a_custom_grader_gets_the_validators_scores_and_gives_the_verdict() {
    let scratch = package("type: scoring\nvalidation: custom score", &GROUPS[1..4]);
    let validator = "read x; [ $x = no ] && exit 43; echo ${#x}.5 > $3score.txt; exit 42";
    scratch.write("p/output_validators/length.sh", validator);
    let grader =
        "awk '$1 != \"AC\" { bad = 1 } { sum += $2 } END { print bad ? \"TLE\" : \"AC\", sum }'";
    scratch.write("p/graders/sum.sh", grader);
    scratch.write("p/data/testdata.yaml", "grading: custom");
    submit(&scratch, "accepted/right", "a) echo ab;;");
    submit(&scratch, "time_limit_exceeded/wrong", "b2) echo no;;");
    scratch.write("p/data/secret/a/testdata.yaml", "grading: default\ngrader_flags: always_accept");
    scratch.write("p/data/secret/a/2.in", "abc\n");
    scratch.write("p/data/secret/a/2.ans", "abc\n");
    let expected = ["accepted/right met 11", "time_limit_exceeded/wrong met 0"];
    assert_eq!(marks_as_problemtools(&scratch), expected);
    scratch.xtask("mark --data p --time-limit 2").says("gives time_limit_exceeded/wrong.sh TLE");
}

#[test]
fn a_graders_failure_is_never_the_solutions() {
    let scratch = subtasks("");
    scratch.write("p/data/secret/b/testdata.yaml", "grading: custom");
    let mark = || scratch.xtask("mark --data p --time-limit 2 --json report.json").exits(2);
    mark().says("b/testdata.yaml: grading: it needs exactly one program in graders/");
    scratch.write("p/graders/g.sh", "if");
    mark().says("graders/g.sh does not build");
    for (grader, complaint) in [
        ("echo AC 1; echo oops >&2; exit 3", "oops"),
        ("echo JE 0", "grader printed 'JE 0'"),
        ("echo AC nan", "grader printed 'AC nan'"),
        ("echo AC 1; echo AC 2", "expected AC, WA, TLE or RTE"),
        ("true", "the grader failed on data/secret/b"),
        ("echo AC 101", "data/secret/b scores 101, outside its range of 0 to 100"),
    ] {
        scratch.write("p/graders/g.sh", grader);
        mark().says("right.sh is not marked").says(complaint).lacks("as expected");
        let report: serde_json::Value = serde_json::from_str(&scratch.read("report.json")).unwrap();
        let row = &report["solutions"][0];
        assert!(row["score"].is_null() && row["as_expected"].is_null(), "{row}");
        assert!(verifyproblem(&scratch).is_none_or(|report| report.contains("ERROR")));
    }
    // `judge` shows no score, so it needs no grader.
    scratch.judge("cat", "").exits(0).lacks("grader of");
}

#[test]
fn the_grading_key_of_problem_yaml_overrides_every_group() {
    let grading = "grading: {accept_score: 4, reject_score: 1, on_reject: grade, range: 0 20}";
    let scratch = package(&format!("type: scoring\n{grading}"), &GROUPS[1..]);
    scratch.write("p/data/testdata.yaml", "grader_flags: always_accept\naccept_score: 9");
    submit(&scratch, "accepted/right", "");
    submit(&scratch, "partially_accepted/full", "");
    submit(&scratch, "partially_accepted/most", "b1) echo no;;");
    let expected = [
        "accepted/right met 20",
        "partially_accepted/full unmet 20",
        "partially_accepted/most met 17",
    ];
    assert_eq!(marks_as_problemtools(&scratch), expected);
}

#[test]
fn where_the_least_score_is_best_a_rejected_solution_has_none() {
    let yaml = "type: scoring\nvalidation: custom score\ngrading: {objective: min}";
    let scratch = package(yaml, &[("secret/1", "5")]);
    scratch.write("p/output_validators/v.sh", "read x || exit 43; echo $x > $3score.txt; exit 42");
    scratch.write("p/data/testdata.yaml", "range: 5 9");
    submit(&scratch, "accepted/least", "");
    submit(&scratch, "partially_accepted/best", "");
    submit(&scratch, "partially_accepted/most", "5) echo 9;;");
    submit(&scratch, "wrong_answer/silent", "5) ;;");
    let expected = [
        "accepted/least met 5",
        "partially_accepted/best unmet 5",
        "partially_accepted/most met 9",
        "wrong_answer/silent met -",
    ];
    assert_eq!(marks_as_problemtools(&scratch), expected);
    scratch.xtask("mark --data p --time-limit 2").says("a lower score is better");
}

#[test]
fn every_validator_of_a_legacy_package_must_accept() {
    let scratch = package("validation: custom", &[("secret/1", "ab")]);
    scratch.write("p/output_validators/README", "This is no validator.");
    scratch.write("p/output_validators/a.sh", "grep -q a && exit 42; exit 43");
    submit(&scratch, "accepted/only_a", "ab) echo a;;");
    submit(&scratch, "wrong_answer/only_b", "ab) echo b;;");
    let expected = ["accepted/only_a met 100", "wrong_answer/only_b met 0"];
    assert_eq!(marks_as_problemtools(&scratch), expected);

    scratch.write("p/output_validators/b/main.sh", "grep -q ${4:-b} && exit 42; exit 43");
    assert_eq!(marks(&scratch), ["accepted/only_a unmet 0", "wrong_answer/only_b met 0"]);
    // problemtools runs only the first one. The manual lists this difference.
    assert!(verifyproblem(&scratch).is_none_or(|report| report.contains("only_a.sh (Shell) OK")));
    scratch.judge("cat", "").exits(0);

    scratch.write("p/data/testdata.yaml", "output_validator_flags: {name: b, flags: c}");
    scratch.judge("cat", "").exits(1);
    scratch.judge("echo ac", "").exits(0);
    scratch.write("p/problem.yaml", "validation: custom interactive");
    scratch.judge("cat", "").exits(2).says("can have only one output validator");
}

#[test]
fn included_code_drives_the_solutions_of_a_graded_package() {
    let scratch = subtasks("");
    scratch.write("p/include/sh/main.sh", ". ./answer.sh; read x; answer $x");
    std::fs::remove_file(scratch.path("p/submissions/accepted/right.sh")).unwrap();
    scratch.write("p/submissions/accepted/answer.sh", "answer() { echo $1; }");
    scratch.write("p/submissions/partially_accepted/answer.sh", "answer() { echo $1 | tr c d; }");
    let expected = ["accepted/answer met 100", "partially_accepted/answer met 40"];
    assert_eq!(marks_as_problemtools(&scratch), expected);
}
