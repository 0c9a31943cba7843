//! `stress`.

#![cfg(target_os = "linux")]

use std::process::Command;

use crate::common::{eventually, Scratch, ADD, SHELL};

#[test]
fn stress_saves_the_smallest_failure_as_a_case() {
    let scratch = Scratch::workspace(&[
        ("judge-data/shout/problem.toml", "sizes = [9, 1, 2, 3, 4]"),
        ("judge-data/shout/1.in", "ccc\n"),
        ("judge-data/shout/1.ans", "CCC\n"),
    ]);
    scratch.xtask("stress shout --cmd 'tr a-z A-Z' --seconds 0.2").exits(0).says("no failure in");
    assert!(!scratch.path("judge-data/shout/stress").exists());

    // Wrong from three letters on, unless they are a's. The first failure has four.
    let stress = "stress shout --seconds 1 --seed 1 --cmd 'sed -e s/[bc]../?/ -e y/abc/ABC/'";
    let ran =
        scratch.xtask(stress).exits(1).says("generate --seed 1 --size 3").says("line 1, column 1");
    let saved = ["in", "ans"]
        .map(|kind| scratch.read(&format!("judge-data/shout/stress/size-3-seed-1.{kind}")));
    assert_eq!(saved, ["bbb\n", "BBB\n"]);
    scratch.xtask(ran.rerun()).exits(1).says("0 passed, 1 failed");

    // With this seed the smallest failure is at first the stored case, which must not be copied.
    scratch.xtask(&stress.replace("--seed 1", "--seed 2")).exits(1).says("already saved");
    scratch.xtask("verify").exits(0).says("2 cases");

    // A stored case with a wrong answer would let the solution pass, so it does not count.
    scratch.write("judge-data/shout/stress/size-3-seed-1.ans", "?");
    let ran = scratch.xtask(stress).exits(1).says("size-3-seed-1-2.in");
    scratch.xtask(ran.rerun()).exits(1);
    scratch
        .xtask("stress shout --cmd cat --data judge-data/shout/stress")
        .exits(2)
        .says("is one problem's folder");
    scratch
        .xtask("stress shout --cmd 'sleep 600' --time-limit 0.05 --seconds 1")
        .exits(1)
        .says("TLE")
        .says("--size 1");
}

#[test]
fn with_a_reference_alone_the_workspaces_binary_is_on_trial() {
    let scratch = Scratch::workspace(&[("judge-data/shout/problem.toml", "sizes = [1]")]);
    // The binary shouts, and this reference says that it should not.
    let ran = scratch.xtask("stress shout --reference cat --seed 1").exits(1);
    let ran = ran.says("on trial: the workspace's shout").says("with the answer of cat");
    assert_eq!(scratch.read("judge-data/shout/stress/size-1-seed-1.ans"), "b\n");
    scratch.xtask(ran.rerun()).exits(1);

    let swapped = ran.stdout.split_once("swap the roles: cargo xtask ").unwrap().1;
    assert_eq!(swapped, "stress shout --cmd cat --seed 1\n");
    let ran = scratch.xtask(swapped).exits(1).says("with the answer of the workspace's shout");
    ran.says("size-1-seed-1.ans is another answer").says("stress shout --reference cat --seed 1");
    scratch.xtask("stress shout").exits(2).says("--reference");
}

/// A problem with no crate, whose solution goes wrong from 5 on.
fn sums() -> Scratch {
    let wrong = "read a b; echo $((a % 5 + b))";
    Scratch::with(&[
        SHELL,
        ("right.sh", ADD),
        ("wrong.sh", wrong),
        ("gen.sh", "echo $((200 - $1 % 200)) 1"),
    ])
}

#[test]
fn any_generator_and_reference_serve_a_problem_with_no_crate() {
    let scratch = sums();
    let stress = "stress --data p --source wrong.sh --reference right.sh --seed 1";
    let ran = scratch
        .xtask(&format!("{stress} --gen gen.sh --seconds 600"))
        .exits(1)
        .says("WA  gen.sh 191");
    assert_eq!(
        [scratch.read("p/stress/seed-191.in"), scratch.read("p/stress/seed-191.ans")],
        ["9 1\n", "10\n"]
    );
    scratch.xtask(ran.rerun()).exits(1).says("0 passed, 1 failed");
    scratch.xtask("judge --data p --source right.sh").exits(0);
    scratch
        .xtask(&format!("{stress} --seconds 1 --gen 'echo {{size}} {{seed}}'"))
        .exits(1)
        .says("size-5-seed-5.in");
    scratch.xtask(stress).exits(2).says("--gen");
}

#[test]
fn the_problems_checker_decides() {
    let scratch = sums();
    scratch.write("p/problem.toml", "checker = 'odd.sh'");
    scratch.write("p/odd.sh", "[ $((($(cat $2) - $(cat $3)) % 5)) = 0 ]");
    let stress = "stress --data p --gen gen.sh --reference right.sh --seconds 0.3";
    scratch
        .xtask(&format!("{stress} --source wrong.sh"))
        .exits(0)
        .says("wrong.sh was on trial against right.sh");
    scratch.xtask(&format!("{stress} --cmd 'echo 0'")).exits(1).says("the checker rejects it");
}

#[test]
fn a_failing_generator_or_reference_is_named_and_its_input_kept() {
    let scratch = sums();
    for (roles, complaint) in [
        (
            "--gen 'echo 7' --reference false",
            "the reference, false, failed on the input of echo 7 1",
        ),
        ("--gen \"sh -c 'echo 7 1; exit 4'\" --reference right.sh", "the generator failed"),
    ] {
        let ran = scratch.xtask(&format!("stress --data p --source right.sh --seed 1 {roles}"));
        let ran = ran.exits(2).says(complaint).says("input:\n      7 1\n");
        assert_eq!(scratch.read(ran.stderr.split_once("kept as ").unwrap().1.trim()), "7 1\n");
        assert!(!scratch.path("p").exists());
    }
}

#[test]
fn an_interrupted_run_leaves_no_scratch_files() {
    let scratch = sums();
    let solution = "--cmd \"sh -c 'touch started; sleep 600'\" --time-limit 600";
    let args = format!("stress --data p --gen gen.sh --reference right.sh {solution}");
    let mut stress = scratch.command(&args).spawn().unwrap();
    eventually(|| scratch.path("started").exists());
    let scratches = || std::fs::read_dir(scratch.path(".cache/xtask/scratch")).unwrap().count();
    assert_eq!(scratches(), 1);
    Command::new("kill").args(["-INT", &stress.id().to_string()]).status().unwrap();
    stress.wait().unwrap();
    assert_eq!(scratches(), 0);
}

#[test]
fn nothing_is_saved_that_the_problems_own_tools_refuse() {
    let scratch = sums();
    for (name, text) in [
        ("problem.yaml", "validation: custom"),
        ("data/secret/1.in", "1 2\n"),
        ("data/secret/1.ans", "3\n"),
        ("input_validators/v.sh", "read a b; [ $a -lt 50 ] && exit 42"),
        ("output_validators/v.sh", "read a b < $1; [ $(cat) = $((a + b)) ] && exit 42; exit 43"),
    ] {
        scratch.write(&format!("p/{name}"), text);
    }
    for (roles, complaint) in [
        ("--gen 'echo 7 {seed}'", "--reference"),
        ("--gen 'echo 77 {seed}' --reference right.sh", "an illegal input"),
        ("--gen 'echo 7 {seed}' --reference 'echo 0'", "the reference's own answer did not pass"),
        ("--gen true --reference right.sh", "printed nothing"),
    ] {
        let stress = format!("stress --data p --source wrong.sh --seconds 0.2 {roles}");
        scratch.xtask(&stress).exits(2).says(complaint);
        assert!(!scratch.path("p/stress").exists());
    }
    // The generator fails on the next seed, which must not cost the failure that was found.
    scratch.write("gen.sh", "[ $1 = 1 ] && echo 7 1");
    let stress = "stress --data p --source wrong.sh --reference right.sh --gen gen.sh --seed 1";
    scratch.xtask(stress).exits(1).says("saved as p/stress/seed-1.in").says("ended early");
    scratch.xtask("judge --data p --source wrong.sh").exits(1).says("1 passed, 1 failed");
}

#[test]
fn a_reference_whose_thread_throws_gives_no_answer() {
    let throws = "import threading\nthreading.Thread(target=lambda: 1 / 0).start()";
    let scratch = Scratch::with(&[("throws.py", throws)]);
    let ran = scratch.xtask("stress --data p --cmd cat --reference throws.py --gen echo");
    ran.exits(2).says("gave no answer").says("ZeroDivisionError");
    assert!(!scratch.path("p").exists());
}
