//! The judge beside its floor and its peer, run as users run it. See `docs/performance.md`.

mod support;

use std::fs;
use std::path::PathBuf;

use support::{medians, read, report, scratch, workspace, write, xtask, Program};

fn main() {
    support::main(&[
        ("tiny-cases", tiny_cases),
        ("confinement", confinement),
        ("big-diff", big_diff),
        ("large-input", large_input),
        ("mark", mark),
        ("class", class),
        ("first-run", first_run),
        ("cold-tests", cold_tests),
    ]);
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
    // Only in `extra/` does the binary run alone, without `contest.rs`, as it does in the floor.
    let copy = |case| {
        write(&format!("tiny/{problem}/extra/{case}.ans"), read(sample.with_extension("ans")));
        write(&format!("tiny/{problem}/extra/{case}.in"), read(&sample))
    };
    let floor = floor.args([scratch("../release").join(problem)]);
    let half = floor.args((0..CASES / 2).map(copy));
    let two_halves = Program::new("sh").args(["-c", "\"$@\" & \"$@\"; wait", "sh"]).then(&half);
    let floor = floor.args((0..CASES).map(copy));
    let judge = Program::new(env!("CARGO"))
        .args(["xtask", "judge", problem, "-j2", "--data"])
        .args([scratch("tiny")]);
    assert!(judge.output()[0].contains(&format!("{CASES} passed")));
    let [ours, theirs, halves] =
        medians(9, [&|| judge.wall(), &|| floor.wall(), &|| two_halves.wall()]);
    println!("  {CASES} cases of {problem}, as a share of the {theirs:.2} s of spawn_floor:");
    println!("  the judge, two at a time: {:.2}", ours / theirs);
    println!("  two floors side by side, with half of the cases each: {:.2}", halves / theirs);
}

/// What confinement adds to many short runs, where it weighs the most.
fn confinement() {
    const CASES: usize = 2000;
    const ADD: &str = r#"#include <stdio.h>
        int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }"#;
    for case in 0..CASES {
        write(&format!("confined/sum/{case}.in"), format!("{case} 1\n"));
        write(&format!("confined/sum/{case}.ans"), format!("{}\n", case + 1));
    }
    let judge = xtask().args(["judge", "-j2", "--source"]).args([write("confined/a/add.c", ADD)]);
    let confined = judge.args(["--data"]).args([scratch("confined/sum")]);
    let unconfined = confined.args(["--unconfined"]);
    for judge in [&confined, &unconfined] {
        assert!(judge.output()[0].contains(&format!("{CASES} passed")));
    }
    let [ours, theirs] = medians(9, [&|| confined.cpu(), &|| unconfined.cpu()]);
    report(&format!("CPU time for {CASES} cases, confined"), ours, "--unconfined", theirs);
}

/// `mark`, with its builds kept but none of its results. `--fresh` would build again too.
fn mark_with_warm_builds() -> Program {
    let forget = Program::new("sh").args(["-c", "rm -rf \"$0\"; exec \"$@\""]);
    forget.args([scratch("../xtask/marks")]).then(&xtask()).args(["mark", "-j2"])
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

/// What the private copies of a large input cost, beside the same solutions on a tiny input.
fn large_input() {
    const SOLUTIONS: usize = 20;
    for student in 0..SOLUTIONS {
        let source =
            format!("// {student}\n#include <stdio.h>\nint main() {{ putchar(getchar()); }}");
        write(&format!("large/class/{student}.c"), source);
    }
    let [large, tiny] = [("large", 100_000_000), ("tiny", 1)].map(|(name, lines)| {
        write(&format!("large/{name}/1.in"), "7\n".repeat(lines));
        write(&format!("large/{name}/1.ans"), "7\n");
        let folders = [name, "class"].map(|folder| scratch("large").join(folder));
        let mark = mark_with_warm_builds().args(["--data"]).args(folders);
        assert!(mark.output()[0].contains(&format!("{SOLUTIONS} accepted")));
        mark
    });
    let copy = Program::new("cp").args([scratch("large/large/1.in"), scratch("large/copy")]);
    let one_copy = || {
        let _ = fs::remove_file(scratch("large/copy"));
        copy.wall()
    };
    let [large, tiny, copy] = medians(7, [&|| large.wall(), &|| tiny.wall(), &one_copy]);
    report(
        &format!("what a 200 MB input adds for {SOLUTIONS} solutions"),
        large - tiny,
        "one cp",
        copy,
    );
    fs::remove_dir_all(scratch("large")).unwrap();
}

/// `mark` beside BAPCtools, on a package with the mix of an ICPC one: eight solutions in C++, Java
/// and Python, of which two are too slow, and 33 cases, of which ten are large.
fn mark() {
    let bt = Program::new(std::env::var_os("BT").unwrap_or("bt".into()));
    let advice = "try `pip install bapctools`, or set BT";
    if !support::is_installed(&bt.args(["--version"]), "BAPCtools", advice) {
        return;
    }
    // Both sides take PyPy where it is installed. Otherwise both get a bare Python, since a version
    // manager's shim or a full site-packages takes longer to start than a solution runs.
    Program::new("python3").args(["-m", "venv", "--without-pip"]).args([scratch("venv")]).output();
    let path = format!("PATH={}:{}", scratch("venv/bin").display(), std::env::var("PATH").unwrap());
    let env = Program::new("env").args([path]);
    let package = write_package();
    let mark = env.then(&mark_with_warm_builds()).args(["--data"]).args([&package]);
    // BAPCtools exits with 1 on a mere warning.
    let bt = env.args(["sh", "-c", "\"$@\" 2>&1 || true", "sh"]).then(&bt);
    let bt = bt.args(["run", "-G", "-B", "-j2", "--problem"]).args([&package]);

    // With `-aa`, BAPCtools runs every case. Without it, it stops at a solution's first failure.
    let [fail_fast, bt_all] = [mark.args(["--fail-fast"]), bt.args(["-aa"])];
    // These runs also warm the builds. BAPCtools prints `VERDICT TIME @ CASE` for each solution.
    let ([table, _], [lines, _]) = (fail_fast.output(), bt.output());
    assert_eq!((table.matches(" met ").count(), lines.matches("s @ ").count()), (8, 8), "{lines}");
    let [fail_fast, bt] = medians(3, [&|| fail_fast.wall(), &|| bt.wall()]);
    // These two mostly wait for time limits, so once is enough.
    let (all, bt_all) = (mark.wall(), bt_all.wall());
    report("mark --fail-fast", fail_fast, "bt run", bt);
    report("mark", all, "bt run -aa", bt_all);

    let confined = mark.args(["--fail-fast"]);
    let unconfined = confined.args(["--unconfined"]);
    unconfined.output();
    let [confined, unconfined] = medians(3, [&|| confined.wall(), &|| unconfined.wall()]);
    report("mark --fail-fast, confined", confined, "--unconfined", unconfined);
}

/// Copies the package `inversions`, and gives it its cases.
fn write_package() -> PathBuf {
    let _ = fs::remove_dir_all(scratch("inversions"));
    for entry in walkdir::WalkDir::new(support::own("benches/inversions")) {
        let file = entry.unwrap().into_path();
        if file.is_file() {
            let name = file.strip_prefix(support::own("benches")).unwrap();
            write(name.to_str().unwrap(), read(&file));
        }
    }
    let mut seed = 1_u64;
    for case in 1..=33 {
        let (group, count) = match case {
            1..=3 => ("sample", case + 2),
            4..=23 => ("secret", case * case * 4),
            _ => ("secret", 200_000),
        };
        let mut numbers = Vec::new();
        for _ in 0..count {
            // Knuth's generator, of which only the high bits are good.
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            numbers.push(1 + (seed >> 33) % 1_000_000);
        }
        let words: Vec<_> = numbers.iter().map(u64::to_string).collect();
        let stem = format!("inversions/data/{group}/{case:02}");
        write(&format!("{stem}.in"), format!("{count}\n{}\n", words.join(" ")));
        write(&format!("{stem}.ans"), format!("{}\n", count_inversions(&numbers)));
    }
    scratch("inversions")
}

/// An insertion sort moves each number past exactly the earlier ones that are larger.
fn count_inversions(numbers: &[u64]) -> usize {
    let (mut sorted, mut pairs) = (Vec::new(), 0);
    for &number in numbers {
        let place = sorted.partition_point(|&other| other <= number);
        pairs += sorted.len() - place;
        sorted.insert(place, number);
    }
    pairs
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
    let mut mark = mark_with_warm_builds();
    for (flag, name) in [("--data", "count"), ("--json", "m.json"), ("--html", "m.html")] {
        mark = mark.args([flag]).args([scratch("class").join(name)]);
    }
    let mark = mark.args([scratch(&format!("class/{students}"))]);
    assert!(mark.output()[0].contains(&format!("{0} accepted, {0} WA", students / 2)));
    mark
}

/// The release beside which the times of a build are measured.
const RELEASE: &str = "d54df46";

/// A workspace, with a target folder of its own.
struct Checkout {
    folder: PathBuf,
    target: PathBuf,
}

impl Checkout {
    /// That of [`RELEASE`] and this one, unless the clone lacks the release.
    fn both() -> Option<[Self; 2]> {
        let has_release = Program::new("git").args(["cat-file", "-e", RELEASE]);
        if !support::is_installed(&has_release, RELEASE, "use a full clone") {
            return None;
        }
        let earlier = scratch("checkouts/earlier");
        fs::create_dir_all(&earlier).unwrap();
        let unpack = format!("git archive {RELEASE} | tar -x -C \"$0\"");
        Program::new("sh").args(["-c", &unpack]).args([&earlier]).output();
        let target = |name| scratch("checkouts").join(name);
        Some([
            Self { folder: earlier, target: target("theirs") },
            Self { folder: workspace(), target: target("ours") },
        ])
    }

    /// The wall time of `cargo` with these `words`.
    fn time(&self, words: &str) -> f64 {
        let script = format!(r#"cd "$0" && CARGO_TARGET_DIR=$1 "$2" {words}"#);
        let shell = Program::new("sh").args(["-c", &script]);
        shell.args([&self.folder, &self.target]).args([env!("CARGO")]).wall()
    }

    fn time_from_cold(&self, words: &str) -> f64 {
        let _ = fs::remove_dir_all(&self.target);
        self.time(words)
    }
}

/// `cargo xtask judge` with no target folder, and again when nothing has changed.
fn first_run() {
    const JUDGE: &str = "xtask judge";
    let Some([theirs, ours]) = Checkout::both() else { return };
    let [before, now] =
        medians(3, [&|| theirs.time_from_cold(JUDGE), &|| ours.time_from_cold(JUDGE)]);
    report("from no target folder", now, RELEASE, before);
    let [before, now] = medians(15, [&|| theirs.time(JUDGE), &|| ours.time(JUDGE)]);
    report("when nothing has changed", now, RELEASE, before);
    fs::remove_dir_all(scratch("checkouts")).unwrap();
}

/// Each side takes minutes, so it runs once.
fn cold_tests() {
    let Some(checkouts) = Checkout::both() else { return };
    let [before, now] = checkouts.map(|checkout| checkout.time_from_cold("test -q --workspace"));
    report("cargo test --workspace, from no target folder", now, RELEASE, before);
    fs::remove_dir_all(scratch("checkouts")).unwrap();
}
