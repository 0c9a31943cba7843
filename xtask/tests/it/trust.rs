//! Ordinary slips must neither harm a stored file nor change a mark.

#![cfg(unix)]

use std::os::unix::fs::symlink;

use crate::common::{column, Scratch, ADD, SHELL, SUMS};

fn sums(files: &[(&str, &str)]) -> Scratch {
    Scratch::with(&[&SUMS[..], &[SHELL, ("right.sh", ADD)], files].concat())
}

#[track_caller]
fn assert_cases_are_whole(scratch: &Scratch) {
    for (name, contents) in SUMS {
        assert_eq!(scratch.read(name), contents, "{name}");
    }
}

#[test]
fn a_solution_that_writes_to_its_input_harms_no_case_and_no_classmate() {
    let scratch = sums(&[("a.sh", "echo 3 > /dev/stdin")]);
    // A copy of a large input is lent to one run after another.
    let large = format!("2 3\n{}", "\n".repeat(200_000));
    scratch.write("p/3.in", &large);
    scratch.write("p/3.ans", "5\n");
    let report = scratch.json("mark --data p a.sh right.sh -j1", 0);
    assert_eq!(column(&report["solutions"], "score"), "0.0 100.0");
    assert_cases_are_whole(&scratch);
    assert!(scratch.read("p/3.in") == large);
}

#[test]
fn a_tool_that_writes_to_its_arguments_harms_no_case() {
    let scratch = sums(&[("tool.sh", "for file; do echo spoilt > $file; done; exit 9")]);
    for role in ["checker", "interactor"] {
        for convention in ["testlib", "kattis"] {
            let flags = format!("--{role} tool.sh --convention {convention}");
            assert_eq!(scratch.verdicts(&format!("--data p --source right.sh {flags}")), "JE JE");
            assert_cases_are_whole(&scratch);
        }
    }
}

#[test]
fn a_tool_that_throws_in_a_thread_gives_no_verdict() {
    let script = "import threading\nthreading.Thread(target=lambda: 1 // 0).start()\n";
    let scratch = sums(&[("tool.py", script), ("reads.sh", "read a b || exit 1")]);
    assert_eq!(scratch.verdicts("--data p --source right.sh --checker tool.py"), "JE JE");
    assert_eq!(scratch.verdicts("--data p --source reads.sh --interactor tool.py"), "JE JE");
}

#[test]
fn a_flaky_solution_gets_no_second_chance_on_a_cleaned_input() {
    let scratch = Scratch::with(&[("p/1.in", "1 2\r\n"), ("p/1.ans", "3\n")]);
    let fails_once = "sh -c 'test -e ran && echo 3; touch ran'";
    assert_eq!(scratch.results(fails_once, "")[0]["verdict"], "WA");
    let minds_crlf = scratch.results("sed -n 's/^1 2$/3/p'", "");
    assert_eq!(
        (&minds_crlf[0]["verdict"], &minds_crlf[0]["cleaned_input"]),
        (&"AC".into(), &true.into())
    );
}

#[test]
fn two_spellings_of_one_file_cannot_take_two_reports() {
    let scratch = sums(&[]);
    symlink("r.txt", scratch.path("link.txt")).unwrap();
    symlink(".", scratch.path("here")).unwrap();
    for other in ["./r.txt", "p/../r.txt", "link.txt", "here/r.txt"] {
        let flags = format!("--json r.txt --junit {other}");
        scratch.judge("true", &flags).exits(2).says("is named for two reports");
        assert!(!scratch.path("r.txt").exists());
    }
}

#[test]
fn feedback_on_one_problem_does_not_replace_that_on_another() {
    let scratch = sums(&[("later/p/1.in", "1 1\n"), ("later/p/1.ans", "7\n")]);
    for _ in 0..2 {
        scratch.xtask("mark --data p right.sh --feedback texts").exits(0);
        scratch
            .xtask("mark --data later/p right.sh --feedback texts")
            .exits(0)
            .says("right.sh.2.txt");
    }
    assert!(scratch.read("texts/right.sh.txt").contains("Score: 100"));
    assert!(scratch.read("texts/right.sh.2.txt").contains("Score: 0"));
    assert!(!scratch.path("texts/right.sh.3.txt").exists());
}

#[test]
fn blessing_never_rewrites_a_file_that_another_case_uses() {
    let scratch = sums(&[("p/3.in", "5 5\n"), ("p/4.in", "6 6\n")]);
    symlink("1.ans", scratch.path("p/3.ans")).unwrap();
    symlink("4.in", scratch.path("p/4.ans")).unwrap();
    for filter in ["", "3", "4"] {
        let ran = scratch.xtask(&format!("judge --data p --source right.sh --bless=all {filter}"));
        ran.exits(2).says("is not rewritten");
        assert_cases_are_whole(&scratch);
        assert_eq!(scratch.read("p/4.in"), "6 6\n");
    }
}

#[test]
fn names_stay_as_typed_in_every_report() {
    let names = ["Jose\u{301}.sh", "अर्जुन.sh", "สมศักดิ์.sh"];
    let scratch = sums(&[]);
    names.iter().for_each(|name| scratch.write(&format!("class/{name}"), "echo 0"));
    let ran =
        scratch.xtask("mark --data p class --csv m.csv --html m.html --feedback texts").exits(0);
    for name in names {
        let feedback = scratch.read(&format!("texts/{name}.txt"));
        for report in [&ran.stdout, &scratch.read("m.csv"), &scratch.read("m.html"), &feedback] {
            assert!(report.contains(name) && !report.contains("\\u{"), "{report}");
        }
    }
}

#[test]
fn all_of_standard_error_is_saved() {
    let scratch = sums(&[]);
    let ran = scratch.judge("sh -c 'seq 100000 >&2'", "1").exits(1);
    let saved =
        ran.stdout.lines().find_map(|line| line.trim().strip_prefix("full standard error: "));
    let expected: String = (1..=100_000).map(|number| format!("{number}\n")).collect();
    assert!(scratch.read(saved.unwrap()) == expected);
}
