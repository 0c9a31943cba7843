//! `judge --bless`.

#![cfg(unix)]

use crate::common::{Scratch, SHELL, SUMS};

#[test]
fn bless_writes_only_what_is_missing_and_only_from_clean_runs() {
    let scratch = Scratch::with(&[
        ("p/new.in", "echo fresh"),
        ("p/old.in", "echo changed"),
        ("p/old.out", "kept\n"),
        ("p/crash.in", "echo half; exit 3"),
        ("p/slow.in", "echo half; sleep 600"),
        ("p/slow.args", "-e"),
        ("p/refused.in", "echo out; exit 1"),
        ("p/refused.err", ""),
    ]);
    scratch
        .judge("sh", "--bless --time-limit 0.3")
        .exits(1)
        .says("fresh")
        .says("2 passed, 3 failed");
    assert_eq!([scratch.read("p/new.ans"), scratch.read("p/old.out")], ["fresh\n", "kept\n"]);
    scratch.judge("sh", "--bless=all old refused").exits(0).says("- 1 | kept");
    assert_eq!(scratch.read("p/old.out"), "changed\n");
    assert_eq!(std::fs::read_dir(scratch.path("p")).unwrap().count(), 9);
}

#[test]
fn a_compiled_program_is_never_taken_for_an_answer() {
    let scratch = Scratch::with(&[("p/a.in", "\u{FEFF}a"), ("p/a.out", "\x7FELF")]);
    scratch.judge("cat", "--bless=all").exits(0);
    assert_eq!([scratch.read("p/a.out"), scratch.read("p/a.ans")], ["\x7FELF", "a\n"]);
    scratch.judge("cat", "").exits(0);
}

#[test]
fn a_run_that_failed_with_status_0_gives_no_answer() {
    let in_a_thread = "import threading\ndef main():\n    print('half')\n    int(input())\n\
                       threading.Thread(target=main).start()";
    let others =
        [SHELL, ("p/3.in", "4 5\n"), ("s.py", in_a_thread), ("s.sh", "echo 3 > output.txt")];
    let scratch = Scratch::with(&[&SUMS[..], &others].concat());
    for (solution, why) in [
        ("s.py", "though it exited with 0"),
        ("--cmd 'python3 s.py'", "threw an exception"),
        ("s.sh", "add --output-file output.txt"),
    ] {
        let ran = scratch.xtask(&format!("judge --data p {solution} --bless=all"));
        ran.exits(2).says(why).says("the answer stays").says("p/3: no answer is written");
        assert_eq!([scratch.read("p/1.ans"), scratch.read("p/2.ans")], ["3\n", "42\n"]);
        assert!(!scratch.path("p/3.ans").exists());
    }
}

#[test]
fn an_empty_output_may_be_a_new_answer_but_replaces_no_text() {
    let scratch = Scratch::with(&[&SUMS[..], &[("p/3.in", "")]].concat());
    scratch.judge("echo", "--bless=all").exits(1).says("stays, since the output is empty");
    assert_eq!([scratch.read("p/1.ans"), scratch.read("p/3.ans")], ["3\n", "\n"]);
}

#[test]
fn the_answer_is_that_of_the_tidied_input_except_in_extra() {
    let scratch = Scratch::with(&[
        ("p/new.in", "abc\r\n"),
        ("p/old.in", "abc\r\n"),
        ("p/old.ans", "5\n"),
        ("p/extra/1.in", "abc\r\n"),
    ]);
    scratch.judge("awk '{ print length + 1 }'", "--bless=all new old extra").exits(0);
    let answers = ["p/new.ans", "p/old.ans", "p/extra/1.ans"].map(|name| scratch.read(name));
    assert_eq!(answers, ["4\n", "4\n", "5\n"]);
}
