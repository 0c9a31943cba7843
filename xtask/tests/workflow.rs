//! Blessing, watching, stopping early, stress, and the reports.

#![cfg(unix)]

mod common;

use std::fs::File;
use std::process::Child;

use common::{eventually, Ran, Scratch};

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

#[test]
fn names_and_output_stay_text_in_every_report() {
    let scratch = Scratch::with(&[("p/<\x1b\"&.ans", "a")]);
    scratch.write("p/<\x1b\"&.in", b"]]></failure>\x1b[2J\0\xFF\xEF\xBF\xBF");
    let ran = scratch.judge("tee /dev/stderr", "--junit r.xml --json r.json").exits(1);
    assert!(!ran.stdout.contains(['\x1b', '\0']) && ran.rerun().contains(r"$'p/<\033"));
    assert!(scratch.read("r.json").contains(r#""case": "<\u001b\"&""#));

    let coloured = |variable| -> Ran {
        let mut command = scratch.command("judge --data p --cmd cat --junit r.xml");
        command.env("CLICOLOR_FORCE", "1").env(variable, "1").output().unwrap().into()
    };
    assert!(!coloured("NO_COLOR").stdout.contains('\x1b'));
    let stdout = coloured("CLICOLOR").stdout;
    assert!(stdout.contains("\x1b[31m") && !stdout.contains("\x1b[2J") && !stdout.contains('^'));
    let xml = scratch.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.text().unwrap().contains(r"+ 1 | ]]></failure>\u{1b}[2J\0\xff"));
}

#[test]
fn reports_replace_only_reports_and_never_go_stale() {
    let scratch = Scratch::with(&[("p/1.in", ""), ("p/1.ans", "a"), ("sol.sh", "echo a")]);
    scratch.judge("sh sol.sh", "--json sol.sh").exits(2).says("is not a report");
    scratch.judge("sh sol.sh", "--junit p/1.ans").exits(2).says("is not a report");
    scratch.judge("sh sol.sh", "--json report").exits(0);
    scratch.judge("./absent", "--json report").exits(2);
    assert!(
        scratch.read("report").contains("cannot start") && !scratch.read("report").contains("AC")
    );
}

#[test]
fn a_compiled_program_is_never_taken_for_an_answer() {
    let scratch = Scratch::with(&[("p/a.in", "\u{FEFF}a"), ("p/a.out", "\x7FELF")]);
    scratch.judge("cat", "--bless=all").exits(0);
    assert_eq!([scratch.read("p/a.out"), scratch.read("p/a.ans")], ["\x7FELF", "\u{FEFF}a"]);
    scratch.judge("cat", "").exits(0);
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
fn stress_saves_the_smallest_failure_as_a_case() {
    let scratch = Scratch::workspace(&[
        ("judge-data/shout/problem.toml", "sizes = [9, 1, 2, 3, 4]"),
        ("judge-data/shout/1.in", "ccc\n"),
        ("judge-data/shout/1.ans", "CCC\n"),
    ]);
    scratch.xtask("stress shout --cmd 'tr a-z A-Z' --seconds 0.2").exits(0).says("no failure in");
    assert!(!scratch.path("judge-data/shout/stress").exists());

    // Wrong from three letters on, unless they are a's. The first failure has four.
    let stress = "stress shout --seed 1 --cmd 'sed -e s/[bc]../?/ -e y/abc/ABC/'";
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
        .says("holds cases");
    scratch
        .xtask("stress shout --cmd 'sleep 600' --time-limit 0.05")
        .exits(1)
        .says("TLE")
        .says("--size 1");
}
