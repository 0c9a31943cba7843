//! Tolerances, checkers and interactors.

#![cfg(target_os = "linux")]

use crate::common::Scratch;

#[test]
fn tolerance_and_letter_case_are_keys_and_flags() {
    let scratch = Scratch::with(&[("p/1.in", "yes  0.33334\n"), ("p/1.ans", "YES 0.33333\n")]);
    let verdict = |flags| scratch.verdicts(&format!("--data p --cmd cat {flags}"));
    assert_eq!(verdict("--tolerance 1e-4"), "WA");
    assert_eq!(verdict("--tolerance 1e-4 --ignore-case"), "AC");
    assert_eq!(verdict("--tolerance 1e-4 --ignore-case --compare exact"), "WA");
    let ran = scratch.judge("cat", "--tolerance 1e-6 --ignore-case").says("off by 1e-5");
    scratch.xtask(ran.rerun()).exits(1).says("--tolerance 1e-4 would accept");
    scratch.write("p/problem.toml", "tolerance = 1e-4\nignore-case = true");
    assert_eq!(verdict(""), "AC");
    scratch.write("p/problem.toml", "checker = 'absent.cpp'");
    scratch
        .judge("cat", "")
        .exits(2)
        .says("problem.toml:1:1: checker: expected the path of a file");
}

/// Any number that divides the input is right.
fn divisors() -> Scratch {
    let testlib = r#"#include <stdio.h>
        int main(int argc, char **argv) {
            int n, d;
            if (argc != 4 || fscanf(fopen(argv[1], "r"), "%d", &n) != 1) return 3;
            if (fscanf(fopen(argv[2], "r"), "%d", &d) != 1) return 2;
            fprintf(stderr, "%d leaves %d", d, n % d);
            return n % d != 0;
        }"#;
    let kattis = "#!/bin/sh\nread d; [ $(cat $2) = 2 ] || exit 1
        [ $(($(cat $1) % d)) = 0 ] && exit 42; echo $d is none > $3judgemessage.txt; exit 43";
    Scratch::with(&[
        ("p/1.in", "6\n"),
        ("p/1.ans", "2\n"),
        ("check.c", testlib),
        ("p/validate", kattis),
    ])
}

#[test]
fn a_checker_of_either_convention_decides_and_is_heard() {
    let scratch = divisors();
    scratch.judge("echo 3", "--checker check.c").exits(0);
    scratch.judge("echo x", "--checker check.c").exits(1).says("WA  p/1");
    let ran = scratch.judge("echo 4", "--checker check.c").exits(1).says("4 leaves 2");
    scratch.xtask(ran.rerun()).exits(1).says("4 leaves 2");
    scratch.write("p/problem.toml", "checker = 'validate'\nconvention = 'kattis'");
    scratch.judge("echo 3", "").exits(0);
    scratch.judge("echo 4", "--bless=all").exits(1).says("4 is none");
    scratch.judge("sh -c 'echo 3; exit 1'", "").exits(1).says("RE  p/1");
    scratch.xtask("verify --data p").exits(0).says("1 answer held to the checker");
    scratch.write("p/1.in", "7\n");
    scratch.xtask("verify --data p").exits(1).says("p/1.ans: the checker rejects it: 2 is none");
}

#[test]
fn a_checker_that_fails_is_never_taken_for_a_verdict() {
    let scratch = divisors();
    for (name, source, flags, complaint) in [
        ("a", "#!/bin/sh\nexit 3", "", "exit status 3"),
        ("a", "#!/bin/sh\nexit 42", "", "--convention kattis"),
        ("a", "#!/bin/sh\nexit 0", "--convention kattis", "exit status 0"),
        ("a", "#!/bin/sh\nkill -SEGV $$", "", "SIGSEGV"),
        ("a", "#!/bin/sh\nexec sleep 600", "--time-limit 0.5", "asleep or blocked for 5 s"),
        ("a", "#!/bin/sh\nif", "", "does not build"),
        ("a", "#!/bin/sh\n. ../library.sh", "", "library.sh"),
        ("a", "no program", "", "does not start"),
        ("a.py", "1 / 0", "", "ZeroDivisionError"),
        ("a.c", "int main( {", "", "does not build"),
    ] {
        scratch.write(name, source);
        scratch
            .judge("echo 3", &format!("--checker {name} {flags}"))
            .exits(2)
            .says("JE  p/1")
            .says(complaint)
            .says("0 failed");
    }
}

#[test]
fn with_a_checker_no_answer_goes_missing_or_is_blessed_unseen() {
    let scratch = divisors();
    scratch.write("p/2.in", "9\n");
    scratch.judge("echo 3", "--checker check.c").exits(2).says("p/2.in: no answer file");
    scratch.judge("echo 2", "--checker check.c --bless").exits(1).says("2 leaves 1");
    assert!(!scratch.path("p/2.ans").exists());
    std::fs::remove_file(scratch.path("p/1.ans")).unwrap();
    scratch.judge("echo 3", "--checker check.c").exits(0).says("no answers are stored");
}

/// The solution is told a number, and must say the next.
fn interactive(convention: &str) -> Scratch {
    let (right, wrong) = if convention == "kattis" { (42, 43) } else { (0, 1) };
    let interactor = format!(
        "#!/bin/sh\nn=$(cat $1); echo $n; read reply
        [ \"$reply\" = $((n + 1)) ] && exit {right}; echo \"$reply is not next\" >&2; exit {wrong}"
    );
    let settings = format!("interactor = 'talk'\nconvention = '{convention}'\ntime-limit = 0.3");
    Scratch::with(&[("p/1.in", "5\n"), ("p/talk", &interactor), ("p/problem.toml", &settings)])
}

#[test]
fn in_a_dialogue_the_side_that_fails_first_decides() {
    for convention in ["testlib", "kattis"] {
        let scratch = interactive(convention);
        for (solution, verdict) in [
            ("read n; echo $((n + 1))", "AC"),
            ("read n; echo $((n + 1)); read end || echo done", "AC"),
            ("exit 0", "WA"),
            ("yes 9", "WA"),
            ("echo 9; exit 3", "WA"),
            ("echo 9; while :; do :; done", "WA"),
            ("read n; exit 3", "RE"),
            ("read n; echo $((n + 1)); exit 3", "RE"),
            ("read n; echo $((n + 1)); while :; do :; done", "TLE"),
            ("while :; do :; done", "TLE"),
        ] {
            scratch.write("s.sh", solution);
            assert_eq!(scratch.verdicts("--data p --cmd 'sh s.sh'"), verdict, "{solution}");
        }
        scratch
            .judge("sh -c 'read n; echo 9'", "")
            .says("9 is not next")
            .says("      < 5\n      > 9\n");
    }
}

#[test]
fn a_missing_flush_is_the_solutions_fault_and_a_hanging_interactor_is_not() {
    let scratch = interactive("testlib");
    scratch
        .judge("perl -e 'print <STDIN> + 1, qq(\\n); <STDIN>'", "")
        .exits(1)
        .says("TLE p/1")
        .says("flush");
    for (interactor, verdict) in [
        ("exec sleep 600", "JE"),
        ("exec perl -e 'select undef, undef, undef, 600'", "JE"),
        ("kill -SEGV $$", "JE"),
    ] {
        scratch.write("p/talk", format!("#!/bin/sh\n{interactor}"));
        assert_eq!(scratch.verdicts("--data p --cmd cat"), verdict, "{interactor}");
    }
}

#[test]
fn limits_count_the_solution_alone() {
    let scratch = interactive("testlib");
    let work = "perl -e '$a = q(x) x 40e6; 1 while (times)[0] < 0.6'";
    scratch.write("p/talk", format!("#!/bin/sh\n{work}; sleep 1.2; echo 1; read reply"));
    let results = scratch.results("head -1", "--memory-limit 20");
    assert_eq!(results[0]["verdict"], "AC");
    // Far more than a pipe holds, with both sides writing at once.
    scratch.write("p/talk", "#!/bin/sh\nseq 300000 & [ $(head -300000 | tail -1) = 300000 ]");
    assert_eq!(scratch.verdicts("--data p --cmd cat"), "AC");
}

#[test]
fn what_a_testlib_interactor_writes_goes_to_the_checker() {
    let scratch = interactive("testlib");
    scratch.write("p/talk", "#!/bin/sh\nread reply; echo $reply > $2");
    scratch.write("same", "#!/bin/sh\ncmp -s $1 $2");
    assert_eq!(scratch.verdicts("--data p --checker same --cmd 'echo 5'"), "AC");
    assert_eq!(scratch.verdicts("--data p --checker same --cmd 'echo 6'"), "WA");
}
