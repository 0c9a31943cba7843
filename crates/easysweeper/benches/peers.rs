//! The binary beside its peers. See `docs/performance.md`.

#[path = "../tests/it/plain.rs"]
mod plain;
#[path = "../../../xtask/benches/support/mod.rs"]
mod support;

use std::path::PathBuf;

use gridcore::Rng;
use support::{is_installed, medians, own, read, report, workspace, write, Program};

const BINARY: &str = env!("CARGO_BIN_EXE_easysweeper");

fn main() {
    support::main(&[
        ("start-up", || support::start_up(BINARY, "easysweeper/secret/size-20")),
        ("easy", easy),
        ("wave", wave),
        ("published", published),
        ("hard", hard),
    ]);
}

fn worklist() -> Option<Program> {
    support::compile_c("c_worklist", &["-O3", "-march=native"])
}

fn easy() {
    let Some(worklist) = worklist() else { return };
    let boards = read(own("benches/boards/easy-20x20.in"));
    let answers: Vec<_> = plain::boards(&boards)
        .iter()
        .map(|board| plain::show(&plain::basic(board).unwrap()))
        .collect();
    let (input, answer) =
        (write("easy.in", boards.repeat(100)), vec![answers.join("\n"); 100].join("\n"));
    let [ours, theirs] =
        [Program::new(BINARY), worklist].map(|it| it.stdin(&input).checked(&answer));
    let [our_time, their_time] = medians(15, [&|| ours.cpu(), &|| theirs.cpu()]);
    report("50,000 boards, CPU time", our_time, "c_worklist", their_time);
    println!("  peak memory: {:.1} MiB", ours.peak());
}

fn wave() {
    let Some(worklist) = worklist() else { return };
    // Where mines and safe cells alternate, each clue must wait for the one before it.
    for (kind, alternates) in [("random", false), ("alternating", true)] {
        let [(ours, theirs), (tenth, _)] = [2000, 632].map(|side| {
            let mut rng = Rng::new(1);
            let board =
                plain::wave(side, |step| if alternates { step % 2 == 0 } else { rng.percent(50) });
            let input = write(&format!("wave-{side}.in"), plain::show(&board));
            let theirs = worklist.stdin(&input);
            (Program::new(BINARY).stdin(&input).checked(&theirs.output()[0]), theirs)
        });
        let [ours, theirs, tenth] =
            medians(15, [&|| ours.cpu(), &|| theirs.cpu(), &|| tenth.cpu()]);
        report(&format!("2000x2000, {kind}, CPU time"), ours, "c_worklist", theirs);
        println!("  that is {:.1} times the time for a tenth of the cells", ours / tenth);
    }
}

fn published() {
    let Some(folder) = std::env::var_os("PUBLISHED") else {
        return println!("  skipped: set PUBLISHED to a folder of puzzles, as .in and .ans files");
    };
    let files = walkdir::WalkDir::new(workspace().join(folder))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    beside_cp_sat(&Vec::from_iter(files.filter(|path| path.extension() == Some("in".as_ref()))), 7);
}

fn hard() {
    let cases = workspace().join("judge-data/easysweeper/extra/hard");
    beside_cp_sat(
        &[
            cases.join("minimal-30.in"),
            cases.join("minimal-50.in"),
            own("benches/boards/minimal-100.in"),
        ],
        3,
    );
}

/// Our whole process, beside the time that the peer reports without its start-up.
fn beside_cp_sat(inputs: &[PathBuf], rounds: usize) {
    let python = Program::new("python3");
    if !is_installed(
        &python.args(["-c", "import ortools"]),
        "OR-Tools",
        "try `pip install ortools`",
    ) {
        return;
    }
    let input = write("together.in", inputs.iter().map(read).collect::<String>());
    let answers: Vec<_> = inputs.iter().map(|input| read(input.with_extension("ans"))).collect();
    let ours = Program::new(BINARY).stdin(&input).checked(&answers.join("\n"));
    let theirs = || {
        let [seconds, verdicts] =
            python.args([own("benches/baselines/cpsat.py")]).args(inputs).output();
        assert_eq!(verdicts.matches(" unique\n").count(), inputs.len(), "{verdicts}");
        seconds.trim().parse().unwrap()
    };
    let [our_time, their_time] = medians(rounds, [&|| ours.wall(), &theirs]);
    report(&format!("{} boards, uniqueness proved", inputs.len()), our_time, "CP-SAT", their_time);
    println!("  peak memory: {:.1} MiB", ours.peak());
}
