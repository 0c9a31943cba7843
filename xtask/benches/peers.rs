//! The judge beside its floor and its peer, run as users run it. See `docs/performance.md`.

mod support;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use support::{medians, read, report, scratch, workspace, write, Program};

fn main() {
    support::main(&[
        ("tiny-cases", tiny_cases),
        ("big-diff", big_diff),
        ("mark", mark),
        ("class", class),
        ("first-run", first_run),
    ]);
}

/// The judge as `cargo xtask` builds it, without the time that cargo takes to start it.
fn xtask() -> Program {
    Program::new(env!("CARGO")).args(["build", "--quiet", "--package=xtask"]).output();
    Program::new(scratch("../debug/xtask"))
}

/// The folders of the workspace's problems, in order.
fn problems() -> Vec<PathBuf> {
    let entries = fs::read_dir(workspace().join("judge-data")).unwrap();
    let mut folders: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    folders
}

fn tiny_cases() {
    const CASES: usize = 2000;
    let Some(floor) = support::compile_c("spawn_floor", &["-O2"]) else { return };
    let sample = problems()[0].join("sample/1.in");
    let problem = sample.iter().nth_back(2).unwrap().to_str().unwrap();
    let copy = |case| {
        write(&format!("tiny/{problem}/{case}.ans"), read(sample.with_extension("ans")));
        write(&format!("tiny/{problem}/{case}.in"), read(&sample))
    };
    let floor = floor.args([scratch("../release").join(problem)]).args((0..CASES).map(copy));
    let judge = Program::new(env!("CARGO"))
        .args(["xtask", "judge", problem, "-j2", "--data"])
        .args([scratch("tiny")]);
    assert!(judge.output()[0].contains(&format!("{CASES} passed")));
    let [ours, theirs] = medians(9, [&|| judge.wall(), &|| floor.wall()]);
    report(&format!("{CASES} cases of {problem}, two at a time"), ours, "spawn_floor", theirs);
}

fn big_diff() {
    const BYTES: usize = 50_000_000;
    for (shape, line) in [("short lines", "123456789\n"), ("one line", "123456789 ")] {
        let answer = line.repeat(BYTES / line.len()) + "0\n";
        let mut wrong = answer.clone().into_bytes();
        wrong[BYTES - 1000] = b'0';
        for (name, output) in [("right", answer.as_bytes()), ("wrong", &wrong)] {
            write(&format!("big/{name}.in"), output);
            write(&format!("big/{name}.ans"), &answer);
        }
        let judge = xtask().args(["judge", "--cmd=cat", "--data"]).args([scratch("big")]);
        // Both go through a shell, since one of them exits with 1.
        let [right, wrong] = [("right", 0), ("wrong", 1)].map(|(case, status)| {
            let check = format!("\"$@\"; [ $? = {status} ]");
            Program::new("sh").args(["-c", &check, "sh"]).then(&judge).args([case])
        });
        let [wrong, right] = medians(9, [&|| wrong.wall(), &|| right.wall()]);
        report(&format!("one wrong character in 50 MB, {shape}"), wrong, "when right", right);
    }
    fs::remove_dir_all(scratch("big")).unwrap();
}

fn mark() {
    let bt = Program::new(std::env::var_os("BT").unwrap_or("bt".into()));
    if !support::is_installed(
        &bt.args(["--version"]),
        "BAPCtools",
        "try `pip install bapctools`, or set BT",
    ) {
        return;
    }
    // A version manager's stand-in, or a full site-packages, takes longer to start than a solution
    // runs. Both sides get a bare Python.
    Program::new("python3").args(["-m", "venv", "--without-pip"]).args([scratch("venv")]).output();
    let path = format!("PATH={}:{}", scratch("venv/bin").display(), std::env::var("PATH").unwrap());
    let env = Program::new("env").args([path]);
    for problem in problems() {
        for (left_out, what) in
            [("none", "all submissions"), ("time_limit_exceeded", "none too slow")]
        {
            let package = package_of(&problem, left_out);
            let ours =
                env.then(&xtask()).args(["mark", "--fresh", "-j2", "--data"]).args([&package]);
            // `-aa` has it run every case, as `mark` does. It exits with 1 on a mere warning.
            let theirs = env.args(["sh", "-c", "\"$@\" 2>&1 || true", "sh"]).then(&bt);
            let theirs =
                theirs.args(["run", "-aa", "-G", "-B", "-j2", "--problem"]).args([&package]);
            // This also warms the builds.
            let ([table, _], [lines, _]) = (ours.output(), theirs.output());
            assert_eq!(
                table.matches(" met ").count(),
                lines.matches("slowest:").count(),
                "{lines}"
            );
            let [ours, theirs] = medians(3, [&|| ours.wall(), &|| theirs.wall()]);
            report(
                &format!("{}, {what}", problem.file_name().unwrap().to_string_lossy()),
                ours,
                "bt run",
                theirs,
            );
        }
    }
}

/// Makes a Kattis package of a problem's contest cases, and of its submissions but one folder.
fn package_of(problem: &Path, left_out: &str) -> PathBuf {
    let _ = fs::remove_dir_all(scratch("contest"));
    let name = problem.file_name().unwrap().to_string_lossy().replace('-', "");
    for (from, to) in
        [("sample", "data/sample"), ("secret", "data/secret"), ("submissions", "submissions")]
    {
        let entries = walkdir::WalkDir::new(problem.join(from)).into_iter();
        for file in entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()) {
            let inner = file.strip_prefix(problem.join(from)).unwrap();
            if !inner.starts_with(left_out) {
                write(
                    &format!("contest/{name}/{to}/{}", inner.display()),
                    fs::read(&file).unwrap(),
                );
            }
        }
    }
    for group in ["sample", "secret"] {
        let exact = "output_validator_args: [case_sensitive, space_change_sensitive]\n";
        write(&format!("contest/{name}/data/{group}/test_group.yaml"), exact);
    }
    let uuid = "00000000-0000-4000-8000-000000000000";
    let version = "problem_format_version: 2025-09";
    let yaml = format!("{version}\nname: {name}\nuuid: {uuid}\nlimits: {{time_limit: 1.0}}\n");
    write(&format!("contest/{name}/problem.yaml"), yaml).with_file_name("")
}

fn class() {
    const CASES: usize = 100;
    let _ = fs::remove_dir_all(scratch("class"));
    for case in 0..CASES {
        write(&format!("class/count/{case}.in"), format!("{}\n", case + 20));
        write(
            &format!("class/count/{case}.ans"),
            (1..=case + 20).map(|n| format!("{n}\n")).collect::<String>(),
        );
    }
    let [small, large] = [100, 300].map(marking_of);
    let [small_time, large_time] = medians(3, [&|| small.wall(), &|| large.wall()]);
    println!("  300 solutions on {CASES} cases: {large_time:.1} s, {:.0} MiB", large.peak());
    println!("  that is {:.2} times the time of 100", large_time / small_time);
}

/// The command that marks this many solutions, once it has been seen to do so rightly.
fn marking_of(students: usize) -> Program {
    const COUNT: &str = r#"#include <stdio.h>
        int main() {
            int n;
            scanf("%d", &n);
            for (int i = STEP; i <= n; i += STEP) printf("%d\n", i);
        }"#;
    for student in 0..students {
        // Every other one is wrong on every case, and has a diff to keep.
        let source = format!("// {student}\n#define STEP {}\n{COUNT}\n", 1 + student % 2);
        write(&format!("class/{students}/{student}.c"), source);
    }
    let mut mark = xtask().args(["mark", "--fresh", "-j2"]);
    for (flag, name) in [("--data", "count"), ("--json", "m.json"), ("--html", "m.html")] {
        mark = mark.args([flag]).args([scratch("class").join(name)]);
    }
    let mark = mark.args([scratch(&format!("class/{students}"))]);
    assert!(mark.output()[0].contains(&format!("{0} accepted, {0} WA", students / 2)));
    mark
}

fn first_run() {
    let target = scratch("first-run");
    let _ = fs::remove_dir_all(&target);
    let mut setting = OsString::from("CARGO_TARGET_DIR=");
    setting.push(&target);
    let judge = Program::new("env").args([setting]).args([env!("CARGO"), "xtask", "judge"]);
    println!("  from no target folder: {:.1} s", judge.wall());
    println!("  when nothing changed: {:.2} s", medians(7, [&|| judge.wall()])[0]);
    fs::remove_dir_all(&target).unwrap();
}
