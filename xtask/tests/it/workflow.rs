//! `judge`: watching, stopping early, and what the terminal shows.

#![cfg(unix)]

use std::fs::File;
use std::process::Child;

use crate::common::{column, eventually, Scratch, SHELL, SUMS};

#[test]
fn a_green_run_is_short_and_fail_fast_stops() {
    let scratch = Scratch::with(&[]);
    for case in 1..=9 {
        scratch.write(&format!("p/{case}.in"), "a");
        scratch.write(&format!("p/{case}.ans"), "a");
    }
    assert_eq!(scratch.judge("cat", "").exits(0).stdout.lines().count(), 2);
    assert_eq!(scratch.judge("cat", "-v").exits(0).stdout.matches("AC  p/").count(), 9);
    scratch.judge("echo b", "--fail-fast").exits(1).says("0 passed, 1 failed, 8 skipped");
}

/// Ends a watcher even when its test fails.
struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn watch(scratch: &Scratch, args: &str) -> Watcher {
    let log = File::create(scratch.path("log")).unwrap();
    Watcher(scratch.command(args).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
}

#[test]
fn watch_follows_sources_and_cases_and_survives_a_compile_error() {
    let scratch =
        Scratch::workspace(&[("judge-data/shout/1.in", "a"), ("judge-data/shout/1.ans", "A")]);
    let _watcher = watch(&scratch, "judge --watch");
    let shows = |text| eventually(|| scratch.read("log").contains(text));
    shows("1 passed, 0 failed");
    scratch.write("src/main.rs", "fn main() { oops }");
    shows("the build failed");
    scratch.write("src/main.rs", "fn main() {}");
    shows("0 passed, 1 failed");
    scratch.write("judge-data/shout/2.in", "");
    scratch.write("judge-data/shout/2.ans", "");
    shows("1 passed, 1 failed");
}

#[test]
fn watch_follows_the_files_of_a_command() {
    let scratch = Scratch::with(&[("p/1.in", ""), ("p/1.ans", "a"), ("my sol.sh", "echo wrong")]);
    let _watcher = watch(&scratch, "judge --watch --data p --cmd \"sh 'my sol.sh'\"");
    eventually(|| scratch.read("log").contains("0 passed"));
    scratch.write("my sol.sh", "echo a");
    eventually(|| scratch.read("log").contains("1 passed"));
}

#[test]
fn watch_comes_to_rest_when_the_command_rewrites_its_own_file() {
    let scratch = Scratch::with(&[("p/1.in", ""), ("p/1.ans", "")]);
    let _watcher = watch(&scratch, "judge --watch --data p --cmd \"sh -c 'echo run >> built'\"");
    eventually(|| scratch.read("built").lines().count() == 2);
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert_eq!(scratch.read("built").lines().count(), 2);
}

#[test]
fn watch_misses_no_case_that_is_saved_during_a_run() {
    // Stands in for somebody who saves a case during each of the first two runs.
    let script = "echo >> runs; [ $(wc -l < runs) -ge 3 ] || echo >> p/1.in";
    let scratch = Scratch::with(&[("p/1.in", ""), ("p/1.ans", ""), ("sol.sh", script)]);
    let _watcher = watch(&scratch, "judge --watch --data p --cmd 'sh sol.sh'");
    eventually(|| scratch.read("runs").lines().count() == 3);
}

#[test]
fn watch_rebuilds_a_source_when_what_it_includes_changes() {
    let main = "#include <stdio.h>\n#include \"n.h\"\nint main() { puts(N); }";
    let scratch =
        Scratch::with(&[("p/01", ""), ("p/01.a", "2"), ("a.c", main), ("n.h", "#define N \"1\"")]);
    let _watcher = watch(&scratch, "judge --watch --data p --source a.c");
    eventually(|| scratch.read("log").contains("0 passed"));
    scratch.write("n.h", "#define N \"2\"\n");
    eventually(|| scratch.read("log").contains("1 passed"));
    scratch.write("p/02", "");
    scratch.write("p/02.a", "2");
    eventually(|| scratch.read("log").contains("2 passed"));
}

#[test]
fn a_long_report_shows_the_smallest_failures_in_full_and_no_cause_twice() {
    let scratch = Scratch::with(&[]);
    for case in 1..=30 {
        scratch.write(&format!("p/{case}.in"), "x".repeat(40 - case) + "\n");
        scratch.write(&format!("p/{case}.ans"), "a\nb\nc\n");
    }
    let ran = scratch.judge("echo z", "").exits(1).says("0/30 passed (30 WA)").says("WA  p/30 (");
    assert_eq!(ran.stdout.matches("first difference").count(), 3);
    assert_eq!(ran.stdout.matches(": line 1, column 1: expected 'a', found 'z'").count(), 27);
    assert_eq!(scratch.judge("echo z", "-v").stdout.matches("first difference").count(), 30);
    let crash =
        scratch.judge("sh -c 'echo OOPS | tr OPS ops >&2; exit 3'", "").exits(1).says("(30 RE)");
    assert_eq!(crash.stdout.matches("oops").count(), 1);
}

#[test]
fn a_wrong_answer_shows_a_short_input_and_the_debug_prints() {
    let scratch = Scratch::with(&SUMS);
    let command = r#"sh -c 'printf "a\tb\n" >&2; echo 4'"#;
    scratch
        .judge(command, "1")
        .exits(1)
        .says("input:\n      1 2\n")
        .says("ends with:\n      a   b\n");
    let failure = &scratch.results(command, "1")[0];
    assert_eq!(failure["command"], command);
    assert_eq!(failure["reason"], "line 1, column 1: expected '3', found '4'");
    scratch.write("p/1.in", "1 2\n".repeat(100));
    scratch.judge(command, "1").exits(1).lacks("input:");
}

#[test]
fn two_solutions_keep_their_outputs_apart() {
    let scratch =
        Scratch::with(&[&SUMS[..], &[SHELL, ("a/s.sh", "echo a"), ("b/s.sh", "echo b")]].concat());
    let saved = ["--cmd 'echo c'", "--cmd 'echo d'", "--source a/s.sh", "--source b/s.sh"].map(
        |solution| {
            let ran = scratch.xtask(&format!("judge 1 --data p {solution}"));
            ran.stdout
                .lines()
                .find_map(|line| line.trim().strip_prefix("full output: "))
                .unwrap()
                .to_owned()
        },
    );
    assert_eq!(saved.map(|path| scratch.read(&path)), ["c\n", "d\n", "a\n", "b\n"]);
}

#[test]
fn a_case_that_fails_on_an_untidy_input_is_judged_on_its_clean_form() {
    let scratch = Scratch::with(&[
        ("p/1.in", "\u{FEFF}1 2\r\n"),
        ("p/1.ans", "4"),
        ("p/2.in", "1 2"),
        ("p/2.ans", "3"),
    ]);
    // Only the first needs its clean form to come to four bytes; the second passes as stored.
    let results = scratch.results("wc -c", "");
    assert_eq!(column(&results.into(), "cleaned_input"), "true false");
    scratch.judge("wc -c", "").exits(0).says("only on the clean form").says("newline: p/1\n");
    scratch.judge("wc -l", "1").exits(1).says("has a byte order mark and CRLF line ends");
    scratch.write("p/extra/1.in", "1 2\r\n");
    scratch.write("p/extra/1.ans", "4");
    scratch.judge("wc -c", "extra").exits(1).lacks("clean form");
}
