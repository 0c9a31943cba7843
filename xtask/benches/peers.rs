//! The judge beside its floor, run as users run it. See `docs/performance.md`.

mod support;

use std::ffi::OsString;
use std::fs;

use support::{medians, read, report, scratch, workspace, write, Program};

fn main() {
    support::main(&[("tiny-cases", tiny_cases), ("first-run", first_run)]);
}

fn tiny_cases() {
    const CASES: usize = 2000;
    let Some(floor) = support::compile_c("spawn_floor", &["-O2"]) else { return };
    let samples = fs::read_dir(workspace().join("judge-data"))
        .unwrap()
        .map(|entry| entry.unwrap().path().join("sample/1.in"));
    let sample = samples.filter(|sample| sample.exists()).min().unwrap();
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
