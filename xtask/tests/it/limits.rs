//! Each verdict and each misbehaviour, with small real programs.
//!
//! CI runs these a second time with `XTASK_RUNNER=unix`, which chooses the runner of macOS.

#![cfg(target_os = "linux")]

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::common::{eventually, misbehave, Ran, Scratch};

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
fn node_loses_nothing_at_exit() {
    let answer: String = (0..100_000).map(|number| format!("{number}\n")).collect();
    let script = "console.log([...Array(100000).keys()].join('\\n')); process.exit(0);";
    let scratch = Scratch::with(&[("p/1.in", ""), ("p/1.ans", &answer), ("exits.js", script)]);
    scratch.judge("node exits.js", "--time-limit 20").exits(0);
    scratch.judge("sh -c 'node exits.js'", "--time-limit 20").exits(0);
    assert_eq!(scratch.verdicts("--data p --source exits.js --time-limit 20"), "AC");
}

#[test]
fn a_program_may_open_its_streams_again() {
    let scratch = Scratch::with(&[("p/1.in", ""), ("p/1.ans", "a\nb\nc\n")]);
    scratch.judge("sh -c 'echo a; echo b > /dev/stdout; echo c >> /dev/stdout'", "").exits(0);
    let complains = "sh -c 'echo first > /dev/stderr; echo second > /dev/stderr; exit 1'";
    scratch.judge(complains, "").exits(1).says("  first\n").says("  second\n");
}

/// Runs a script in a mount namespace of its own, in which the folder `small` is a disk of 2 MiB.
fn with_small_disk(scratch: &Scratch, script: &str) -> Option<Ran> {
    let in_namespace = |script: &str| {
        let script = format!("mkdir -p small && mount -t tmpfs -o size=2m none small && {script}");
        let mut command = Command::new("unshare");
        command.args([
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            &script,
            env!("CARGO_BIN_EXE_xtask"),
        ]);
        command.env("CARGO_MANIFEST_DIR", scratch.path("nowhere")).env("CARGO", "absent");
        command.env("XDG_CACHE_HOME", scratch.path("small")).env("TMPDIR", scratch.path("small"));
        command.current_dir(scratch.path("")).output().ok().map(Ran::from)
    };
    if in_namespace("true").is_none_or(|ran| ran.status != Some(0)) {
        // This bypasses the capture of a test's output, so that it is seen.
        let _ = writeln!(std::io::stderr(), "skipped: a full disk, for lack of mount namespaces");
        return None;
    }
    in_namespace(script)
}

#[test]
fn a_full_disk_is_not_the_solutions_fault() {
    let answer = "y\n".repeat(2_000_000);
    let scratch = Scratch::with(&[("p/1.in", ""), ("p/1.ans", &answer)]);
    let judge = |flags: &str| with_small_disk(&scratch, &format!("\"$0\" judge --data p {flags}"));
    let Some(ran) = judge("--output-file out --cmd 'sh -c \"yes | head -n 2000000 > out\"'") else {
        return;
    };
    ran.exits(2).says("0 failed").says("is full");
    // Standard output needs no disk.
    judge("--cmd 'sh -c \"yes | head -n 2000000\"'").unwrap().exits(0);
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

/// A script that starts two children and notes all ids. One child holds the pipes. The other
/// leaves the session, if this is Linux's own runner; the others can follow only a process group.
fn forker() -> String {
    let leave = if has_linux_runner() { "setsid" } else { "" };
    format!("sleep 600 & a=$!; {leave} sleep 600 & echo $$ $a $! > ids.new; mv ids.new ids")
}

fn has_linux_runner() -> bool {
    std::env::var_os("XTASK_RUNNER").is_none_or(|name| name != "unix")
}

fn survivors(scratch: &Scratch) -> usize {
    let ids = scratch.read("ids");
    assert_eq!(ids.split_whitespace().count(), 3);
    // Only Linux's runner adopts orphans. Under the other, a dead one waits for init to collect it.
    let survives = |id: &&str| match std::fs::read_to_string(format!("/proc/{id}/stat")) {
        Ok(stat) => has_linux_runner() || !stat.contains(") Z "),
        Err(_) => false,
    };
    ids.split_whitespace().filter(survives).count()
}

#[test]
fn no_process_outlives_its_case() {
    for (end, flags, status) in [("echo ok", "", 0), ("wait", "--time-limit 0.5", 1)] {
        let scratch = one_case();
        scratch.judge(&format!("sh -c '{}; {end}'", forker()), flags).exits(status);
        assert_eq!(survivors(&scratch), 0);
    }
}

#[test]
fn no_process_outlives_an_interrupted_judge() {
    for (name, number) in [("INT", 2), ("TERM", 15), ("KILL", 9)] {
        let scratch = one_case();
        let args = format!("judge --data p --time-limit 600 --cmd \"sh -c '{}; wait'\"", forker());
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
