//! What `submissions.yaml` and the tags of DOMjudge and Polygon expect of a package's solutions.

#![cfg(target_os = "linux")]

use crate::common::{Scratch, SHELL};
use crate::kattis::{marks, package, submit, GROUPS, NEW};

fn expect(scratch: &Scratch, yaml: &str) {
    scratch.write("p/submissions/submissions.yaml", yaml);
}

/// The groups are worth 10, 30 and 60 points, and the last needs the first.
fn subtasks() -> Scratch {
    let scratch = package(&format!("{NEW}type: scoring"), &GROUPS);
    scratch.write("p/data/secret/a/test_group.yaml", "max_score: 10");
    scratch.write("p/data/secret/b/test_group.yaml", "max_score: 30\nscore_aggregation: sum");
    scratch.write("p/data/secret/c/test_group.yaml", "max_score: 60\nrequire_pass: secret/a");
    scratch
}

#[test]
fn a_case_that_is_skipped_under_require_pass_is_not_accepted() {
    let scratch = subtasks();
    // Its crash is on a case that the contest's judge would never run.
    submit(&scratch, "wrong_answer/s", "a) echo no;; c2) exit 1;;");
    assert_eq!(marks(&scratch), ["wrong_answer/s met 30"]);
    for (rule, met) in [
        ("secret/c/1: {permitted: [AC]}", "unmet"),
        ("secret/c: {required: [AC]}", "unmet"),
        ("secret/c: {required: [RTE]}", "unmet"),
        ("secret/c/1: {required: [WA, TLE, RTE]}", "met"),
        ("secret/b: {permitted: [AC]}", "met"),
    ] {
        expect(&scratch, &format!("wrong_answer/s.sh: {{{rule}}}"));
        assert_eq!(marks(&scratch), [format!("wrong_answer/s {met} 30")], "{rule}");
    }
}

#[test]
fn a_group_may_be_expected_to_earn_a_score() {
    let scratch = subtasks();
    submit(&scratch, "rejected/s", "b1) echo no;;");
    let mark = |rule: &str| {
        expect(&scratch, &format!("rejected/*: {{{rule}}}"));
        scratch.xtask("mark --data p --time-limit 2")
    };
    mark("secret/b: {score: 15}, secret: {score: [80, 90]}").exits(0).lacks("not followed");
    mark("secret/*: {score: [10, 30]}").exits(1).says("but secret/c scores 60");
    mark("secret/b/1: {score: 0}").exits(1).says("secret/b/1 is no group with a score");
    mark("secret: {message: hello}").exits(0).says("message: this key is not followed");
}

#[test]
fn use_for_time_limit_sets_a_bound_and_the_verdicts_that_go_with_it() {
    let scratch = package(NEW, &[("secret/1", "a")]);
    submit(&scratch, "other/s", "a) echo no;;");
    let mark = |keys: &str| {
        expect(&scratch, &format!("other: {{{keys}}}"));
        scratch.xtask("mark --data p")
    };
    mark("required: [WA]").exits(2).says("no accepted solution runs here");
    mark("use_for_time_limit: lower").exits(0).says("of other/s.sh, rounded up");
    mark("use_for_time_limit: lower, required: [TLE]").exits(2).says("but TLE is required");
    mark("use_for_time_limit: upper, permitted: [WA]").exits(2).says("but TLE is not permitted");
    mark("use_for_time_limit: both").exits(2).says("expected true, false, lower or upper");
    submit(&scratch, "accepted/s", "");
    mark("use_for_time_limit: upper").exits(1).says("but no case is TLE");
}

#[test]
fn the_time_limit_is_worked_out_on_only_the_cases_that_bound_it() {
    let scratch = package(NEW, &[("sample/1", "s"), ("secret/1", "a")]);
    let log = scratch.path("runs");
    submit(&scratch, "accepted/s", "");
    submit(&scratch, "other/s", &format!("a) echo run >> {}; echo a;;", log.display()));
    expect(&scratch, "other: {sample: {use_for_time_limit: lower}}");
    scratch.xtask("mark --data p --unconfined").exits(0);
    assert_eq!(scratch.read("runs"), "run\n");
}

#[test]
fn no_time_limit_is_worked_out_without_the_slowest_accepted_solution() {
    let scratch = package(NEW, &[("secret/1", "a")]);
    // This language gets a hundredth of the time, so that the test need not wait for 20 s.
    let hurried = "[hurried]\nextensions = ['hurried']\nrun = 'sh {main}'\ntime-factor = 0.01\n";
    scratch.write(SHELL.0, [SHELL.1, hurried].concat());
    submit(&scratch, "accepted/quick", "");
    scratch.write("p/submissions/accepted/slow.hurried", "while :; do :; done");
    let ran = scratch.xtask("mark --data p").exits(2);
    ran.says("accepted/slow.hurried takes over 0.2 s on secret/1; set --time-limit");
}

#[test]
fn domjudges_tag_lists_the_verdicts_that_a_solution_may_get() {
    let scratch = package("name: P", &[("secret/1", "a"), ("secret/2", "b")]);
    for (name, tag, code) in [
        ("accepted/a", "@EXPECTED_RESULTS@: WRONG-ANSWER", "cat"),
        ("compiler_error/a", "", "if"),
        ("mixed/a", "@expected_results@:  accepted,time_limit_exceeded */", "cat"),
        ("mixed/b", "@EXPECTED_RESULTS@: NO-OUTPUT, TIMELIMIT", "grep -q a"),
        ("mixed/c", "@EXPECTED_RESULTS@: RUN-ERROR", "grep -q a"),
        ("mixed/d", "@EXPECTED_RESULTS@: CHECK-MANUALLY", "cat"),
        ("mixed/e", "@EXPECTED_RESULTS@: CORRECT", "if"),
        ("rejected/a", "@EXPECTED_RESULTS@: CORRECT, RUN-ERROR", "cat"),
    ] {
        scratch.write(&format!("p/submissions/{name}.sh"), format!("# {tag}\n{code}"));
    }
    let expected = [
        "accepted/a met 100",
        "compiler_error/a met 0",
        "mixed/a met 100",
        "mixed/b met 0",
        "mixed/c unmet 0",
        "mixed/d - 100",
        "mixed/e unmet 0",
        "rejected/a met 100",
    ];
    assert_eq!(marks(&scratch), expected);
    scratch
        .xtask("mark --data p --time-limit 2")
        .says("accepted/a.sh: @EXPECTED_RESULTS@: this tag has no effect")
        .says("'CHECK-MANUALLY' is no verdict")
        .says("expected RE, but its verdict is WA");
}

#[test]
fn polygons_tags_tell_a_crash_from_the_memory_limit() {
    let greedy = "x=$(head -c 100000000 /dev/zero | tr '\\0' a); sleep 1";
    let solutions = [
        ("failed", "exit 1"),
        ("failed", "cat"),
        ("memory-limit-exceeded", "exit 1"),
        ("memory-limit-exceeded", greedy),
        ("time-limit-exceeded-or-memory-limit-exceeded", "exit 1"),
        ("time-limit-exceeded-or-memory-limit-exceeded", greedy),
        ("brand-new", "cat"),
    ];
    let scratch = Scratch::with(&[SHELL, ("p/tests/1", "a\n"), ("p/tests/1.a", "a\n")]);
    let mut listed = String::new();
    for (number, (tag, code)) in solutions.iter().enumerate() {
        scratch.write(&format!("p/{number}.sh"), code);
        listed += &format!("<solution tag='{tag}'><source path='{number}.sh'/></solution>");
    }
    let xml = format!(
        "<problem><judging><testset name='pretests'/><testset name='tests'>
        <time-limit>2000</time-limit><memory-limit>16777216</memory-limit>
        <test-count>1</test-count><input-path-pattern>tests/%d</input-path-pattern>
        <answer-path-pattern>tests/%d.a</answer-path-pattern></testset></judging>
        <assets><solutions>{listed}</solutions></assets></problem>"
    );
    scratch.write("p/problem.xml", xml);
    let expected =
        ["0 met 0", "1 unmet 100", "2 unmet 0", "3 met 0", "4 unmet 0", "5 met 0", "6 - 100"];
    assert_eq!(marks(&scratch), expected);
    let ran = scratch.xtask("mark --data p").says("the tag 'brand-new', which is not followed");
    ran.says("<testset> is not the main one");
}
