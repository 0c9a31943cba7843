//! What the verbs take for granted when flags are left out, and what they say of common slips.

#![cfg(unix)]

use crate::common::{Ran, Scratch, ADD, SHELL, SUMS};

const MULTIPLY: &str = "read a b; echo $((a * b))";

/// A folder that holds a case and two solutions, outside any workspace.
fn own_folder() -> Scratch {
    Scratch::with(&[
        SHELL,
        ("t1.input", "1 2\n"),
        ("t1.output", "3\n"),
        ("right.sh", ADD),
        ("wrong.sh", MULTIPLY),
    ])
}

#[test]
fn the_cases_are_those_of_the_current_folder() {
    let scratch = own_folder();
    scratch.xtask("judge right.sh").exits(0).says("1 passed");
    let ran = scratch.xtask("judge wrong.sh").exits(1);
    assert!(ran.rerun().ends_with("/t1 wrong.sh"), "{}", ran.rerun());
    scratch.xtask(ran.rerun()).exits(1).says("0 passed, 1 failed");
    scratch.xtask("mark right.sh wrong.sh").exits(0).says("1/1").says("0/1");
    scratch.xtask("verify").exits(0).says("1 case checked");
}

#[test]
fn stress_takes_a_source_file_and_saves_in_the_current_folder() {
    let scratch = own_folder();
    scratch.write("gen.sh", "echo 5 7");
    let ran = scratch.xtask("stress wrong.sh --reference right.sh --gen gen.sh").exits(1);
    scratch.xtask(ran.rerun()).exits(1).says("- 1 | 12");
    ran.says("xtask stress right.sh --reference wrong.sh");
    assert!(scratch.path("stress").is_dir());
}

#[test]
fn a_word_that_selects_a_case_stays_a_case() {
    let scratch = own_folder();
    scratch.write("wrong.sh.in", "2 2\n");
    scratch.write("wrong.sh.ans", "4\n");
    scratch.xtask("judge wrong.sh").exits(2).says("name a solution");
    scratch.xtask("judge wrong.sh right.sh").exits(0).says("1 passed");
    assert!(scratch.xtask("judge --source wrong.sh").rerun().ends_with("--source wrong.sh"));
}

#[test]
fn the_workspace_is_the_one_around_the_current_folder() {
    let scratch = Scratch::workspace(&[
        SHELL,
        ("judge-data/shout/1.in", "a\n"),
        ("judge-data/shout/1.ans", "A\n"),
        ("judge-data/sum/1.in", "1 2\n"),
        ("judge-data/sum/1.ans", "3\n"),
        ("src/a.sh", ADD),
    ]);
    let in_src = |args| -> Ran {
        let mut command = scratch.command(args);
        command.current_dir(scratch.path("src")).output().unwrap().into()
    };
    in_src("judge sum a.sh").exits(0).says("sum: 1/1");
    in_src("judge smu a.sh").exits(2).says("the problems there are shout, sum");
    in_src("judge --data ../judge-data/sum").exits(2).says("name a solution").lacks("belongs");

    // Where the judge was built, or which package cargo says is running, does not count.
    let elsewhere = Scratch::with(&[]);
    let mut new = elsewhere.command("new two-sum");
    new.env("CARGO_MANIFEST_DIR", scratch.path("")).env("CARGO", env!("CARGO"));
    Ran::from(new.output().unwrap()).exits(2).says("found no workspace");

    scratch.write("Cargo.toml", "[broken");
    in_src("judge a.sh").exits(2).says("cannot read the workspace");
}

#[test]
fn a_solution_gets_the_cases_that_are_named_after_it() {
    let scratch = Scratch::with(&[SHELL, ("a.sh", ADD), ("b.sh", MULTIPLY), ("other.sh", ADD)]);
    for (stem, input, answer) in [("a", "1 2\n", "3\n"), ("b", "4 5\n", "20\n")] {
        scratch.write(&format!("{stem}_input0.txt"), input);
        scratch.write(&format!("{stem}_output0.txt"), answer);
    }
    for solution in ["a.sh", "b.sh"] {
        let ran = scratch.xtask(&format!("judge {solution}"));
        ran.exits(0).says("1 passed").says("left out 1 case named after other");
    }
    assert_eq!(scratch.verdicts("other.sh"), "AC WA");
    assert_eq!(scratch.verdicts("a_input0 b_input0 a.sh"), "AC WA");
}

#[test]
fn an_input_with_no_answer_shows_the_output_and_gets_no_verdict() {
    let scratch = own_folder();
    scratch.write("mine.in", "30 12\n");
    let ran = scratch.xtask("judge right.sh").exits(2).says("output:\n      42\n");
    ran.says("1 passed, 0 failed, 1 not judged").says("no answer file");
    scratch.xtask("judge mine --cmd false").exits(2).says("exit status 1");
    assert!(!scratch.path("mine.ans").exists());
}

#[test]
fn verbose_shows_the_standard_error_of_a_case_that_passes() {
    let scratch = Scratch::with(&SUMS);
    let command = "sh -c 'echo BUG | tr BUG bug >&2; echo 3'";
    scratch.judge(command, "1").exits(0).lacks("bug");
    scratch.judge(command, "1 -v").exits(0).says("standard error ends with:\n      bug");
}

#[test]
fn each_slip_gets_a_message_about_itself() {
    let scratch = own_folder();
    let forgot = scratch.xtask("judge").exits(2).stderr;
    assert_eq!(forgot, "error: name a solution: a source file, or a command with --cmd\n");
    scratch.xtask("judge rihgt.sh").exits(2).says("rihgt.sh").lacks("filter");
    scratch.xtask("judge right.sh wrong.sh").exits(2).says("use `mark`");
    scratch.xtask("judge wrong.sh --tolerance 1e6").says("a tolerance of 1000000 lets");
    scratch.xtask("judge wrong.sh --tolerance 1e-6").exits(1).lacks("a tolerance of");
}

#[test]
fn a_solution_that_misses_a_file_gets_the_hint_of_input_file() {
    let scratch = own_folder();
    scratch.write("opens.py", "print(sum(map(int, open('sum.in').read().split())))");
    scratch.xtask("judge opens.py").exits(1).says("RE ").says("add --input-file NAME");
    scratch.xtask("judge opens.py --input-file sum.in").exits(0);
    scratch.xtask("judge --cmd false").exits(1).lacks("--input-file");
}
