//! Small Kattis packages for tests, and a comparison of `mark` with problemtools on them.

use std::process::Command;

use serde_json::Value;

use crate::common::{Ran, Scratch, SHELL};

pub const NEW: &str = "problem_format_version: 2025-09\n";

pub const GROUPS: [(&str, &str); 6] = [
    ("sample/1", "s"),
    ("secret/a/1", "a"),
    ("secret/b/1", "b1"),
    ("secret/b/2", "b2"),
    ("secret/c/1", "c1"),
    ("secret/c/2", "c2"),
];

/// A package in the folder `p`. Each case has a name and an input, which is also its answer.
pub fn package(yaml: &str, cases: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::with(&[SHELL, ("p/problem.yaml", yaml)]);
    for (name, text) in cases {
        scratch.write(&format!("p/data/{name}.in"), format!("{text}\n"));
        scratch.write(&format!("p/data/{name}.ans"), format!("{text}\n"));
    }
    scratch
}

/// Adds a solution that echoes its input, apart from the inputs that `exceptions` lists in the
/// syntax of a shell's `case`, such as `b*) exit 1;;`.
pub fn submit(scratch: &Scratch, name: &str, exceptions: &str) {
    let source = format!("read x; case $x in {exceptions} *) echo $x;; esac\n");
    scratch.write(&format!("p/submissions/{name}.sh"), source);
}

/// Marks the package's own solutions. Each line of the result has a solution's name, whether it is
/// as expected, and its score.
#[track_caller]
pub fn marks(scratch: &Scratch) -> Vec<String> {
    rows(scratch).iter().map(summary).collect()
}

fn summary(row: &Value) -> String {
    let name = row["solution"].as_str().unwrap().trim_end_matches(".sh");
    let met = row["as_expected"].as_bool().map_or("-", |met| if met { "met" } else { "unmet" });
    let score = row["score"].as_f64().map_or("-".into(), |score| score.to_string());
    format!("{name} {met} {score}")
}

/// As [`marks`]. If `VERIFYPROBLEM` names problemtools' program, it must agree on which solutions
/// are as expected, and on the score of each that it accepts. `.ci/compare-problemtools` sets that.
#[track_caller]
pub fn marks_as_problemtools(scratch: &Scratch) -> Vec<String> {
    let rows = rows(scratch);
    if let Some(report) = verifyproblem(scratch) {
        rows.iter().for_each(|row| assert_agrees(row, &report));
    }
    rows.iter().map(summary).collect()
}

/// The report has a line such as `accepted/right.sh (Shell) OK: AC (100) [CPU: ...]` for `row`.
fn assert_agrees(row: &Value, report: &str) {
    let name = format!(" {} (Shell) ", row["solution"].as_str().unwrap());
    let mut remarks = report.lines().filter_map(|line| Some(line.split_once(&name)?.1));
    let is_result = |remark: &&str| remark.contains("[CPU") || remark.contains(", CPU");
    let result = remarks.rfind(is_result).unwrap_or_else(|| panic!("no {name}in:\n{report}"));
    assert_eq!(row["as_expected"], result.starts_with("OK: "), "{name}\n{report}");
    if let Some((_, rest)) = result.split_once(" AC (") {
        let score: f64 = rest.split_once(')').unwrap().0.parse().unwrap();
        assert_eq!(row["score"].as_f64(), Some(score), "{name}\n{report}");
    }
}

/// What `verifyproblem` prints about the package's solutions, if `VERIFYPROBLEM` names it.
pub fn verifyproblem(scratch: &Scratch) -> Option<String> {
    let program = std::env::var_os("VERIFYPROBLEM")?;
    let shell = "sh: {name: Shell, priority: 1, files: '*.sh', run: 'sh {mainfile}'}";
    scratch.write("languages.yaml", shell);
    scratch.write("p/problem_statement/problem.en.tex", "\\problemname{P}\n");
    let mut command = Command::new(program);
    command.arg(scratch.path("p")).args(["-t", "2", "-p", "submissions"]);
    let ran = Ran::from(command.output().unwrap());
    Some(ran.stdout + &ran.stderr)
}

#[track_caller]
fn rows(scratch: &Scratch) -> Vec<Value> {
    let ran = scratch.xtask("mark --data p --time-limit 2 --json report.json");
    let report: Value = serde_json::from_str(&scratch.read("report.json")).unwrap();
    let rows = report["solutions"].as_array().unwrap().clone();
    ran.exits(rows.iter().any(|row| row["as_expected"] == false).into());
    rows
}
