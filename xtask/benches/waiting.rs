//! What a contestant waits for between an edit and its verdict. See `docs/performance.md`.

mod support;

use std::cell::Cell;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};
use std::{fs, thread};

use support::{is_installed, medians, report, scratch, write, xtask, Program};

const CPP: &str = "#include <bits/stdc++.h>
using namespace std;
int main() {
    vector<long long> numbers(2);
    for (auto &number : numbers) cin >> number;
    sort(numbers.begin(), numbers.end());
    cout << numbers[0] + numbers[1] << endl;
}
";

fn main() {
    support::main(&[("edit-to-verdict", edit_to_verdict), ("python-shim", python_shim)]);
}

/// Writes a problem with `count` cases that each add two numbers, and returns its folder.
fn sums(name: &str, count: usize) -> PathBuf {
    for case in 0..count {
        write(&format!("{name}/{case}.in"), format!("{case} 1\n"));
        write(&format!("{name}/{case}.ans"), format!("{}\n", case + 1));
    }
    scratch(name)
}

fn edit_to_verdict() {
    let compiler = Program::new("g++");
    if !is_installed(&compiler.args(["--version"]), "g++", "try `apt install g++`") {
        return;
    }
    let data = sums("edit/cases", 1);
    let source = scratch("edit/work/sol.cpp");
    // No two edits are alike, even across runs of this benchmark, so no build is in the cache.
    let edits = Cell::new(SystemTime::UNIX_EPOCH.elapsed().unwrap().as_nanos());
    let edit =
        || write("edit/work/sol.cpp", format!("{CPP}// {}\n", edits.replace(edits.get() + 1)));

    let judge = xtask().args(["judge", "--data"]).args([&data]).args(["--source"]).args([&source]);
    edit();
    assert!(judge.output()[0].contains("1 passed"));
    wait_for_the_header();

    let compile = compiler.args(["-O2", "-std=gnu++23", "-o"]).args([scratch("edit/sol"), source]);
    compile.output();
    let run = Program::new(scratch("edit/sol")).stdin(&data.join("0.in")).checked("1\n");
    let after_an_edit = || {
        edit();
        judge.wall()
    };
    let [ours, theirs] = medians(7, [&after_an_edit, &|| compile.wall() + run.wall()]);
    report("an edit of C++ with bits/stdc++.h", ours, "g++ -O2 and a run", theirs);
}

/// The first build starts to precompile the header in a folder whose name ends in `.draft`.
fn wait_for_the_header() {
    let is_under_way = || {
        let mut entries = fs::read_dir(scratch("../xtask/headers")).unwrap();
        entries.any(|entry| entry.unwrap().path().extension().is_some())
    };
    let started = Instant::now();
    while is_under_way() && started.elapsed() < Duration::from_secs(120) {
        thread::sleep(Duration::from_millis(100));
    }
}

fn python_shim() {
    const CASES: usize = 20;
    let has_shim = Program::new("sh").args(["-c", "command -v python3 | grep /shims/"]);
    if !is_installed(&has_shim, "a shim for python3", "try pyenv") {
        return;
    }
    let ask = Program::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]);
    let real = PathBuf::from(&ask.output()[0]);
    let path = std::env::var("PATH").unwrap();
    let real_first = format!("PATH={}:{path}", real.parent().unwrap().display());

    let source = write("shim/work/sol.py", "print(sum(map(int, input().split())))\n");
    let judge = xtask().args(["judge", "-j1", "--data"]).args([sums("shim/cases", CASES)]);
    let with_shim = judge.args(["--source"]).args([source]);
    let without = Program::new("env").args([real_first]).then(&with_shim);
    for judge in [&with_shim, &without] {
        assert!(judge.output()[0].contains(&format!("{CASES} passed")));
    }
    let [ours, theirs] = medians(7, [&|| with_shim.wall(), &|| without.wall()]);
    let what = format!("{CASES} Python cases where python3 is a shim");
    report(&what, ours, "with the interpreter itself first in PATH", theirs);
}
