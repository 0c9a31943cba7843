//! A folder of several problems is never taken for one, and one problem's fault spares the others.

#![cfg(unix)]

use crate::common::{column, Scratch, ADD, SHELL};

/// `add.sh` solves `sum` and not `product`.
fn week_in(folder: &str) -> Scratch {
    let scratch = Scratch::with(&[SHELL, ("add.sh", ADD)]);
    for (case, answer) in [("sum/sample/1", "5\n"), ("product/secret/1", "6\n")] {
        scratch.write(&format!("{folder}/{case}.in"), "2 3\n");
        scratch.write(&format!("{folder}/{case}.ans"), answer);
    }
    scratch
}

#[test]
fn one_problem_of_a_week_must_be_named() {
    let scratch = week_in("week");
    for command in ["mark add.sh", "judge --source add.sh", "stress --cmd cat"] {
        scratch.xtask(&format!("{command} --data week")).exits(2).says("product, sum");
    }
    assert_eq!(scratch.verdicts("sum --data week --source add.sh"), "AC");
    assert_eq!(scratch.verdicts("product --data week --source add.sh"), "WA");
    scratch.xtask("mark sum add.sh --data week").exits(0).says("100");
    // Each problem may have the same input as another.
    scratch.xtask("verify --data week").exits(0).says("2 cases checked");

    scratch.write("week/problem.toml", "time-limit = 1");
    let ran = scratch.xtask("judge sum --data week --source add.sh").exits(0);
    ran.says("week/problem.toml is not read");
}

#[test]
fn problems_further_down_are_not_merged_either() {
    let scratch = week_in("term/week");
    let ran = scratch.xtask("mark --data term add.sh").exits(2);
    ran.says("term/week holds several problems").says("product, sum");
}

#[test]
fn groups_with_points_are_one_problem() {
    let scratch = week_in("p");
    scratch.write("p/sum/problem.toml", "points = 30");
    scratch.write("p/product/problem.toml", "points = 70");
    let report = scratch.json("judge --data p --source add.sh", 1);
    assert_eq!(column(&report["cases"], "case"), "product/secret/1 sum/sample/1");
}

#[test]
fn a_crate_that_does_not_compile_leaves_the_others_judged() {
    let scratch = Scratch::workspace(&[
        ("judge-data/shout/1.in", "a\n"),
        ("judge-data/shout/1.ans", "A\n"),
        ("src/bin/broken.rs", "fn main() { oops }"),
        ("judge-data/broken/1.in", ""),
        ("judge-data/broken/1.ans", ""),
    ]);
    let ran = scratch.xtask("judge").exits(2).says("oops").says("broken: the build failed");
    ran.says("shout: 1/1 passed");
    scratch.xtask("verify").exits(2).says("1 validated").says("the build failed for broken");
}

#[test]
fn a_fault_in_one_problem_withholds_no_score_of_another_whose_name_it_holds() {
    let scratch = Scratch::with(&[SHELL, ("week/sum2/sample/2.ans", "has no input")]);
    for problem in ["sum", "sum2"] {
        scratch.write(&format!("week/{problem}/sample/1.in"), "2 3\n");
        scratch.write(&format!("week/{problem}/sample/1.ans"), "5\n");
        scratch.write(&format!("week/{problem}/submissions/accepted/add.sh"), ADD);
    }
    let rows = &scratch.json("mark --data week", 2)["solutions"];
    assert_eq!([column(rows, "problem"), column(rows, "score")], ["sum sum2", "100.0 null"]);
}
