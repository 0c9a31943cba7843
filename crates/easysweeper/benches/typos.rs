//! How often "did you mean" names a seeded typo, and how soon. See `docs/performance.md`.

#[path = "../../../xtask/benches/support/mod.rs"]
mod support;

use std::process::Command;
use std::time::Instant;

use easysweeper::{Board, Options};
use gridcore::Rng;
use support::{read, workspace, write};

const TYPOS_PER_PUZZLE: usize = 20;

fn main() {
    support::main(&[("typos", typos)]);
}

fn typos() {
    let Some(folder) = std::env::var_os("PUBLISHED") else {
        return println!("  skipped: set PUBLISHED to a folder of puzzles, as .in files");
    };
    let files = walkdir::WalkDir::new(workspace().join(folder)).sort_by_file_name();
    let files = files.into_iter().map(|entry| entry.unwrap().into_path());
    let puzzles = files
        .filter(|path| path.extension() == Some("in".as_ref()))
        .flat_map(|path| easysweeper::parse(read(path).as_bytes(), &Options::default()).unwrap());

    let (mut rng, mut trials) = (Rng::new(1), Vec::new());
    for puzzle in puzzles {
        trials.extend((0..TYPOS_PER_PUZZLE).map(|index| trial(&puzzle, index % 2 == 0, &mut rng)));
    }
    println!("  {} typos, half of them off by one", trials.len());
    for verdict in ["no solution", "several solutions"] {
        let trials: Vec<_> = trials.iter().filter(|trial| trial.said.contains(verdict)).collect();
        let named = trials.iter().filter(|trial| trial.said.contains(&trial.repair)).count();
        let mut times: Vec<_> = trials.iter().map(|trial| trial.milliseconds).collect();
        times.sort_by(f64::total_cmp);
        if let Some(longest) = times.last() {
            let (count, median) = (times.len(), times[times.len() / 2]);
            println!(
                "  {verdict}: the true repair is shown for {named} of {count}; \
                 median {median:.0} ms, at most {longest:.0} ms"
            );
        }
    }
}

struct Trial {
    /// The line that would undo the typo.
    repair: String,
    said: String,
    /// The whole process, in wall time.
    milliseconds: f64,
}

/// Mistypes one clue of `puzzle`, as a digit next to it or as any other.
fn trial(puzzle: &Board, is_off_by_one: bool, rng: &mut Rng) -> Trial {
    let size = puzzle.size();
    let clues: Vec<_> = size.positions().filter_map(|pos| Some((pos, puzzle.clue(pos)?))).collect();
    let (pos, meant) = clues[rng.range(0..=clues.len() - 1)];
    let reach = if is_off_by_one { 1 } else { 9 };
    let digits: Vec<_> =
        (0..=9).filter(|&digit| (1..=reach).contains(&meant.abs_diff(digit))).collect();
    let typed = digits[rng.range(0..=digits.len() - 1)];

    let mut text = puzzle.to_string().into_bytes();
    text[pos.row * (size.cols + 1) + pos.col] = b'0' + typed;
    let mut command = Command::new(env!("CARGO_BIN_EXE_easysweeper"));
    command.arg("--rect").arg(write("typo.in", text));
    let start = Instant::now();
    let said = String::from_utf8(command.output().unwrap().stderr).unwrap();
    let (row, col) = (pos.row + 1, pos.col + 1);
    let repair = format!("did you mean {meant} for the {typed} at row {row}, column {col}?");
    Trial { repair, said, milliseconds: 1e3 * start.elapsed().as_secs_f64() }
}
