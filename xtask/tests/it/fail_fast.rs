//! `mark --fail-fast` must give the verdict and the score that running every case gives.

#![cfg(unix)]

use serde_json::Value;

use crate::common::{column, Scratch, SHELL};

/// The answer to each case is its input, which is its number.
const CASES: [&str; 5] = ["sample/1", "secret/a/2", "secret/a/3", "secret/b/4", "secret/b/5"];

/// A problem with these `settings`, and a solution for every set of cases that one could fail.
/// `01000.sh` fails only the second case.
fn problem(cases_folder: &str, settings: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(&[SHELL]);
    settings.iter().for_each(|(name, text)| scratch.write(&format!("p/{name}"), text));
    for (case, number) in CASES.iter().zip(1..) {
        scratch.write(&format!("p/{cases_folder}{case}.in"), format!("{number}\n"));
        scratch.write(&format!("p/{cases_folder}{case}.ans"), format!("{number}\n"));
    }
    for set in 0..32 {
        let name = format!("{set:05b}");
        let failed: String = name.match_indices('1').map(|(at, _)| (at + 1).to_string()).collect();
        scratch.write(
            &format!("s/{name}.sh"),
            format!("read n; case $n in [0{failed}]) ;; *) echo $n;; esac"),
        );
    }
    scratch
}

/// Holds `--fail-fast` to a full run, and returns the verdicts of `01000.sh` on each case.
fn check(scratch: &Scratch, has_score: bool) -> String {
    let fast = scratch.json("mark --data p s --fail-fast -j3", 0)["solutions"].take();
    let full = scratch.json("mark --data p s", 0)["solutions"].take();
    assert_eq!(column(&fast, "verdict"), column(&full, "verdict"));
    let scores = if has_score { column(&full, "score") } else { ["null"; 32].join(" ") };
    assert_eq!(column(&fast, "score"), scores);

    // Now all results are known, which must not show either.
    let again = scratch.json("mark --data p s --fail-fast", 0)["solutions"].take();
    let letters = |rows: &Value| -> Vec<_> {
        rows.as_array().unwrap().iter().map(|row| column(&row["cases"], "verdict")).collect()
    };
    assert_eq!(letters(&fast), letters(&again));
    letters(&fast).remove(0b01000)
}

#[test]
fn a_share_of_the_cases_gives_the_verdict_alone() {
    assert_eq!(check(&problem("", &[]), false), "AC WA NR NR NR");
}

#[test]
fn a_failure_ends_its_group_and_those_that_need_it() {
    let plain =
        [("secret/a/problem.toml", "points = 30"), ("secret/b/problem.toml", "points = 70")];
    assert_eq!(check(&problem("", &plain), true), "AC WA NR AC AC");
    let kattis = [
        ("problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 2}"),
        ("data/secret/a/test_group.yaml", "max_score: 30\nscore_aggregation: sum"),
        ("data/secret/b/test_group.yaml", "max_score: 70\nrequire_pass: secret/a"),
    ];
    assert_eq!(check(&problem("data/", &kattis), true), "AC WA AC NR NR");
}

#[test]
fn a_legacy_package_stops_where_its_own_judge_would() {
    let settings = [
        ("problem.yaml", "type: scoring"),
        (".timelimit", "2"),
        ("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample"),
        ("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
        ("data/secret/a/testdata.yaml", "on_reject: break\naccept_score: 30\ngrader_flags: min"),
        ("data/secret/b/testdata.yaml", "accept_score: 35\ngrader_flags: always_accept"),
    ];
    assert_eq!(check(&problem("data/", &settings), true), "AC WA NR AC AC");
}

#[test]
fn a_dmoj_problem_stops_where_its_own_judge_would() {
    let [sample, a2, a3, b4, b5] = CASES.map(|case| format!("{{in: {case}.in, out: {case}.ans}}"));
    let init = format!(
        "test_cases:\n- {{points: 0, batched: [{sample}]}}\n- {{points: 30, batched: [{a2}, {a3}]}}\n\
         - {{points: 70, batched: [{b4}, {b5}]}}"
    );
    assert_eq!(check(&problem("", &[("init.yml", &init)]), true), "AC WA NR AC AC");
}

#[test]
fn a_case_that_is_left_out_is_not_started() {
    let scratch = problem("", &[]);
    scratch.write("class/logs.sh", format!("cat >> '{}'", scratch.path("log").display()));
    let ran = scratch.xtask("mark --data p class --fail-fast -j1 --unconfined").exits(0);
    ran.says("W----").says("4 of 5 runs left out");
    assert_eq!(scratch.read("log"), "1\n");
}

#[test]
fn there_may_be_far_more_jobs_than_cases() {
    let args = format!("mark --data p s/01000.sh --fail-fast -j{}", usize::MAX);
    problem("", &[]).xtask(&args).exits(0).says(".W---");
}

#[test]
fn two_cores_start_on_two_solutions() {
    let scratch = problem("", &[]);
    let log = scratch.path("log").display().to_string();
    for name in ["a", "b"] {
        // No run ends before two have started, so the first two lines are from different cores.
        let wait = format!("while [ $(wc -l < '{log}') -lt 2 ]; do sleep 0.01; done");
        scratch.write(&format!("two/{name}.sh"), format!("echo {name}$(cat) >> '{log}'; {wait}"));
    }
    scratch.xtask("mark --data p two --fail-fast -j2 --unconfined").exits(0);
    let log = scratch.read("log");
    let mut first_two: Vec<_> = log.lines().take(2).collect();
    first_two.sort();
    assert_eq!(first_two, ["a1", "b1"]);
}

#[test]
fn a_solution_that_runs_every_case_is_held_to_its_expected_score() {
    let scratch = problem("", &[("submissions/partially_accepted/full.sh", "cat")]);
    for flag in ["--fail-fast", ""] {
        let solutions = &scratch.json(&format!("mark --data p {flag}"), 1)["solutions"];
        assert_eq!(column(solutions, "as_expected"), "false");
    }
}
