//! Each verdict and each misbehaviour, with small real programs.

#![cfg(target_os = "linux")]

mod common;

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use common::{eventually, misbehave, Scratch};

fn one_case() -> Scratch {
    Scratch::with(&[("p/1.in", ""), ("p/1.ans", "ok\n")])
}

#[test]
fn a_crash_shows_its_status_or_signal_and_the_end_of_standard_error() {
    let scratch = one_case();
    let ran = scratch.judge("sh -c 'echo ok; seq 5000 >&2; exit 3'", "").exits(1).says("RE  p/1");
    assert!(!ran.says("exit status 3").says("  5000\n").stdout.contains("4900"));
    scratch.judge(&misbehave("abort"), "").exits(1).says("RE  p/1").says("SIGABRT");
}

#[test]
fn time_is_cpu_time_with_a_guard_on_sleep() {
    let scratch = one_case();
    for spinner in ["while :; do :; done", "(while :; do :; done) & wait"] {
        scratch
            .judge(&format!("sh -c '{spinner}'"), "--time-limit 0.1")
            .says("TLE p/1")
            .says("over the time limit");
    }
    scratch
        .judge("sleep 600", "--time-limit 0.1")
        .exits(1)
        .says("TLE p/1")
        .says("asleep or blocked");
    scratch.judge("sh -c 'sleep 1.2; echo ok'", "--time-limit 1").exits(0);
}

#[test]
fn children_that_nobody_waits_for_still_count() {
    let burn = "fork or do { 1 while (times)[0] < 0.1; exit }";
    let script = format!("$SIG{{CHLD}} = q(IGNORE); for (1..40) {{ {burn}; wait }} print q(ok)");
    one_case().judge(&format!("perl -e '{script}'"), "--time-limit 0.5").exits(1).says("TLE p/1");
}

#[test]
fn a_busy_machine_gives_no_false_verdict() {
    let scratch = Scratch::with(&[]);
    let cases = 12 * std::thread::available_parallelism().unwrap().get();
    for case in 0..cases {
        scratch.write(&format!("p/{case}.in"), "");
        scratch.write(&format!("p/{case}.ans"), "ok");
    }
    scratch.judge(&misbehave("work 150"), &format!("-j {cases} --time-limit 0.3")).exits(0);
}

#[test]
fn memory_is_resident_memory() {
    let scratch = one_case();
    let verdict = |command: &str| {
        scratch.results(command, "--memory-limit 64 --time-limit 100")[0]["verdict"].clone()
    };
    assert_eq!(verdict(&misbehave("touch 80")), "MLE");
    // These never end by themselves.
    assert_eq!(verdict(&misbehave("hog")), "MLE");
    assert_eq!(verdict(&format!("sh -c \"{} & wait\"", misbehave("hog"))), "MLE");
    assert_eq!(verdict(&misbehave("reserve")), "AC");
    assert_eq!(verdict(&misbehave("recurse 40")), "AC");
}

#[test]
fn the_memory_figure_is_the_programs_own() {
    // The first case makes the judge itself hold 60 MB.
    let scratch = Scratch::with(&[
        ("p/1.args", "'head -c 60000000 /dev/zero; exit 1'"),
        ("p/1.err", ""),
        ("p/2.args", "'echo ok'"),
        ("p/2.ans", "ok"),
        ("p/3.ans", "ok"),
    ]);
    scratch.write("p/3.args", format!("\"{}\"", misbehave("touch 30")));
    ["p/1.in", "p/2.in", "p/3.in"].iter().for_each(|input| scratch.write(input, ""));
    let peaks: Vec<_> = scratch
        .results("sh -c", "-j 1")
        .iter()
        .map(|case| case["peak_kib"].as_u64().unwrap())
        .collect();
    assert!(peaks[1] < 8 * 1024 && (30 * 1024..40 * 1024).contains(&peaks[2]), "{peaks:?}");
}

#[test]
fn an_endless_printer_is_stopped_on_either_stream() {
    let scratch = one_case();
    scratch.judge("yes", "").exits(1).says("OLE p/1").says("64 MiB on standard output");
    scratch.write("p/problem.toml", "output-limit = 1");
    scratch
        .judge(&misbehave("flood-stderr"), "")
        .exits(1)
        .says("OLE p/1")
        .says("on standard error");
    scratch.judge("head -c 1048577 /dev/zero", "").says("OLE p/1");
    scratch.judge("head -c 1048576 /dev/zero", "").says("WA  p/1");
}

#[test]
fn large_or_unread_input_and_odd_bytes_are_no_trouble() {
    let scratch = Scratch::with(&[]);
    let bytes = b"\xFF\0\x80 not text\n".repeat(500_000);
    scratch.write("p/dé jà/1.in", &bytes);
    scratch.write("p/dé jà/1.ans", &bytes);
    scratch.judge("tee /dev/stderr", "").exits(0);
    scratch.write("p/dé jà/1.ans", "ok");
    scratch.judge("echo ok", "").exits(0);
}

/// Starts one child that holds the pipes and one that has left the session, and notes all ids.
const FORKER: &str = "sleep 600 & a=$!; setsid sleep 600 & echo $$ $a $! > ids.new; mv ids.new ids";

fn survivors(scratch: &Scratch) -> usize {
    let ids = scratch.read("ids");
    assert_eq!(ids.split_whitespace().count(), 3);
    ids.split_whitespace().filter(|id| Path::new("/proc").join(id).exists()).count()
}

#[test]
fn no_process_outlives_its_case() {
    for (end, flags, status) in [("echo ok", "", 0), ("wait", "--time-limit 0.5", 1)] {
        let scratch = one_case();
        scratch.judge(&format!("sh -c '{FORKER}; {end}'"), flags).exits(status);
        assert_eq!(survivors(&scratch), 0);
    }
}

#[test]
fn no_process_outlives_an_interrupted_judge() {
    for (name, number) in [("INT", 2), ("TERM", 15), ("KILL", 9)] {
        let scratch = one_case();
        let args = format!("judge --data p --time-limit 600 --cmd \"sh -c '{FORKER}; wait'\"");
        let mut judge = scratch.command(&args).spawn().unwrap();
        eventually(|| scratch.path("ids").exists());
        Command::new("sh").args(["-c", &format!("kill -{name} {}", judge.id())]).status().unwrap();
        assert_eq!(judge.wait().unwrap().signal(), Some(number));
        if name == "KILL" {
            eventually(|| survivors(&scratch) == 0);
        }
        assert_eq!(survivors(&scratch), 0);
    }
}
