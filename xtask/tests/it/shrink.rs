//! `judge --shrink`, and the same in `stress`.

#![cfg(target_os = "linux")]

use crate::common::{Ran, Scratch, SHELL};

/// The problem: a count, and that many numbers to double. `wrong.sh` fails on 13 alone.
fn doubling(numbers: impl IntoIterator<Item = u32>) -> Scratch {
    let numbers = Vec::from_iter(numbers);
    let lines = |factor| String::from_iter(numbers.iter().map(|n| format!("{}\n", n * factor)));
    Scratch::with(&[
        SHELL,
        ("p/big.in", &format!("{}\n{}", numbers.len(), lines(1))),
        ("p/big.ans", &lines(2)),
        ("right.sh", "read t; while read n; do echo $((n * 2)); done"),
        ("wrong.sh", "read t; while read n; do [ $n = 13 ] && n=0; echo $((n * 2)); done"),
    ])
}

fn add_validator(scratch: &Scratch, condition: &str) {
    scratch.write("p/problem.toml", "validator = 'legal.sh'");
    scratch.write("p/legal.sh", format!("read t; [ $(wc -l) = $t ] && {condition}"));
}

/// The input and the answer that the report says it has kept.
fn kept(scratch: &Scratch, ran: &Ran) -> [String; 2] {
    let stem = ran.stdout.split_once("kept as ").unwrap().1.split_once(".in,").unwrap().0;
    ["in", "ans"].map(|extension| scratch.read(&format!("{stem}.{extension}")))
}

/// The time is ample, so that a busy machine changes nothing.
const SHRINK: &str = "judge --data p --shrink=600 --reference right.sh --source";

#[test]
fn ten_thousand_tests_come_down_to_the_wrong_one() {
    let scratch = doubling((1..=10_000).map(|n| n * 7919 % 10_007));
    let ran = scratch.xtask(&format!("{SHRINK} wrong.sh --time-limit 60")).exits(1);
    let ran = ran.says("from 10001 lines").says("input:\n      1\n      13\n").says("- 1 | 26");
    assert_eq!(kept(&scratch, &ran), ["1\n13\n", "26\n"]);
    assert_eq!(std::fs::read_dir(scratch.path("p")).unwrap().count(), 2);

    let ran = ran.says("may be illegal");
    let add = ran.stdout.split_once("store it as a case: xtask ").unwrap().1;
    scratch.xtask(add.lines().next().unwrap()).exits(0);
    scratch.xtask("judge --data p --source right.sh --time-limit 60").exits(0).says("2 passed");
}

#[test]
fn every_candidate_must_pass_the_validator() {
    let scratch = doubling(10..20);
    add_validator(&scratch, "[ $t -ge 3 ]");
    let ran = scratch.xtask(&format!("{SHRINK} wrong.sh")).exits(1).lacks("may be illegal");
    let [input, _] = kept(&scratch, &ran);
    assert!(input.starts_with("3\n") && input.contains("13\n"), "{input}");

    add_validator(&scratch, "false");
    scratch.xtask(&format!("{SHRINK} wrong.sh")).exits(2).says("cannot shrink p/big: its input");
}

#[test]
fn a_solution_that_always_reads_five_is_not_blamed_for_fewer() {
    let scratch = doubling(11..=15);
    add_validator(&scratch, "true");
    for body in [
        // It prints too much where the input is short.
        "read n; [ x$n = x13 ] && n=0; echo $((n * 2))",
        // It crashes in the very same way for 13, and at the end of the input.
        "read n || exit 3; [ $n = 13 ] && exit 3; echo $((n * 2))",
    ] {
        scratch.write("five.sh", format!("read t; for i in 1 2 3 4 5; do {body}; done"));
        let ran = scratch.xtask(&format!("{SHRINK} five.sh")).exits(1);
        if body.contains("exit") {
            // A crash on 13 comes before any read past the end, so this failure is the real one.
            assert_eq!(kept(&scratch, &ran)[0], "1\n13\n");
        } else {
            ran.says("nothing smaller than p/big fails in the same way");
        }
    }
}

#[test]
fn a_fault_that_needs_two_tests_keeps_both() {
    let scratch = doubling([5, 13, 6, 7, 8, 9, 17, 4]);
    let stale = "read t; while read n; do [ $n$seen = 17y ] && n=0; [ $n = 13 ] && seen=y; \
                 echo $((n * 2)); done";
    scratch.write("stale.sh", stale);
    let ran = scratch.xtask(&format!("{SHRINK} stale.sh")).exits(1);
    assert_eq!(kept(&scratch, &ran)[0], "2\n13\n17\n");
}

#[test]
fn the_answers_come_from_an_accepted_submission_or_it_says_what_it_needs() {
    let scratch = doubling(10..20);
    let shrink = "judge --data p --shrink=600 --source";
    scratch.xtask(&format!("{shrink} right.sh")).exits(0).lacks("shr");
    scratch.xtask(&format!("{shrink} wrong.sh")).exits(2).says("--reference").says("accepted");
    let ran = scratch.xtask(&format!("{shrink} wrong.sh --reference wrong.sh"));
    ran.exits(2).says("passes it with the answer of wrong.sh");

    scratch.write("p/submissions/accepted/a_broken.sh", "if");
    scratch.write("p/submissions/accepted/good.sh", scratch.read("right.sh"));
    let ran = scratch.xtask(&format!("{shrink} wrong.sh")).exits(1);
    ran.says("with the answer of p/submissions/accepted/good.sh");
}

#[test]
fn it_stops_when_the_time_is_up() {
    let scratch = doubling(10..20);
    // It fails on any input, and each run takes longer than all the time that there is.
    scratch.write("slow.sh", "sleep 0.2; read t; sed s/.*/0/");
    add_validator(&scratch, "[ $t != 1 ]");
    let ran = scratch.xtask("judge --data p --shrink=0.1 --reference right.sh --source slow.sh");
    ran.exits(1).says(" 0.1 s").lacks("to 3 lines");
}

#[test]
fn stress_saves_what_the_generator_made_and_shrinks_that() {
    let scratch = doubling([1]);
    scratch.write("gen.sh", "echo 9; seq 10 18");
    let stress = "stress --data p --source wrong.sh --reference right.sh --gen gen.sh --seed 1";
    let ran = scratch.xtask(&format!("{stress} --seconds 600")).exits(1).says("xtask add p");
    assert_eq!(kept(&scratch, &ran), ["1\n13\n", "26\n"]);
    assert!(scratch.read("p/stress/seed-1.in").starts_with("9\n10\n"));
}
