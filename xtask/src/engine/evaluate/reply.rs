//! What a checker or an interactor means by its exit status, and by the points that it prints.

use super::compare::number;
use crate::engine::problem::settings::{Bridge, Convention};
use crate::engine::run::Run;
use crate::support::text;

/// testlib's `quitp(X)` exits with this status, and prints `points X`.
pub const GIVES_POINTS: i32 = 7;

/// A tool that is built with `ENABLE_UNEXPECTED_EOF` exits with this when the output ends early.
const UNEXPECTED_EOF: i32 = 8;

/// `_pc(N)` goes from 0 to this, says the guide "Checkers with testlib.h" on Codeforces. testlib
/// itself sets no bound.
const MOST_OF_PC: f64 = 200.0;

/// A checker that adds up its points may miss the full marks by this much.
const ROUNDING: f64 = 1e-9;

#[derive(Debug, PartialEq)]
pub enum Reply {
    Right,
    Wrong,
    /// The tool gave this share of the case, from 0 to 1.
    Share(f64),
    /// The tool gave points that cannot be counted. The text follows the words "the checker".
    BadPoints(String),
    /// The exit status means nothing in this convention.
    Meaningless,
}

/// `full_marks` is the number of points that a wholly right output gets.
pub fn read(convention: Convention, status: i32, run: &Run, full_marks: f64) -> Reply {
    match (convention, status) {
        (Convention::Kattis, 42) => Reply::Right,
        (Convention::Kattis, 43) => Reply::Wrong,
        (Convention::Kattis, _) => Reply::Meaningless,
        (Convention::Testlib, _) => match testlib(status, &run.stderr, full_marks) {
            Reply::Share(0.0) => Reply::Wrong,
            reply => reply,
        },
        // A share of 0 stays a share here, because DMOJ skips no later case for it.
        (Convention::Dmoj(bridge), _) => dmoj(bridge, status, run, full_marks),
    }
}

fn testlib(status: i32, stderr: &[u8], full_marks: f64) -> Reply {
    if let Some(grade) = grade_of_pc(status, stderr) {
        return share(grade, MOST_OF_PC);
    }
    match status {
        0 => Reply::Right,
        1 | 2 | UNEXPECTED_EOF => Reply::Wrong,
        // Without a full score, 0 points would be a pass and any other number would be too many.
        GIVES_POINTS if full_marks == 0.0 => Reply::BadPoints(
            "gave points on a test that is worth none; points that only a checker sets are not supported".into(),
        ),
        GIVES_POINTS => {
            let first_word = |rest: &str| number(rest.split_whitespace().next()?.as_bytes());
            match lines_after("points ", stderr).find_map(first_word) {
                Some(points) => share(points, full_marks),
                None => lacks_line("'points X'"),
            }
        }
        _ => Reply::Meaningless,
    }
}

/// `quitf(_pc(N), ...)` prints `partially correct (N)` and exits with N. So the status alone cannot
/// tell `_pc(0)` from a right answer. A tool that is built for TESTSYS adds 50 to the status.
fn grade_of_pc(status: i32, stderr: &[u8]) -> Option<f64> {
    let rest = lines_after("partially correct (", stderr).next()?;
    let grade: u16 = rest.split_once(')')?.0.parse().ok()?;
    let statuses = [0, 50].map(|base| (base + i32::from(grade)) % 256);
    statuses.contains(&status).then_some(grade.into())
}

fn dmoj(bridge: Bridge, status: i32, run: &Run, full_marks: f64) -> Reply {
    if grade_of_pc(status, &run.stderr).is_some() {
        return Reply::BadPoints("answered with _pc, which DMOJ does not read".into());
    }
    let whole = |digits: &str| {
        let is_whole = digits.bytes().all(|byte| byte.is_ascii_digit());
        number(digits.as_bytes()).filter(|_| is_whole)
    };
    if let (Bridge::Peg, 0 | 1, Some(ratio)) = (bridge, status, ratio_of_lines(&run.stdout)) {
        return share(ratio, 1.0);
    }
    match (bridge, status) {
        (_, 0) => Reply::Right,
        (_, 1) | (Bridge::Testlib | Bridge::Coci, 2) => Reply::Wrong,
        (Bridge::Testlib, GIVES_POINTS) => {
            match lines_after("points ", &run.stderr).find_map(whole) {
                Some(points) => share(points, full_marks),
                None => lacks_line("'points N', with a whole number and nothing after it"),
            }
        }
        (Bridge::Coci, GIVES_POINTS) => {
            let fraction = |rest: &str| {
                let (above, below) = rest.split_once('/')?;
                whole(above).zip(whole(below).filter(|&below| below > 0.0))
            };
            match lines_after("partial ", &run.stderr).find_map(fraction) {
                Some((above, below)) => share(above, below),
                None => lacks_line("'partial A/B', with nothing after it"),
            }
        }
        _ => Reply::Meaningless,
    }
}

/// Finds the first two lines in a row that are numbers with a ratio above 0.
fn ratio_of_lines(stdout: &[u8]) -> Option<f64> {
    let numbers: Vec<_> = text::lines(stdout).map(|line| number(line.trim_ascii())).collect();
    let mut ratios = numbers.windows(2).filter_map(|pair| Some(pair[0]? / pair[1]?));
    ratios.find(|ratio| ratio.is_finite() && *ratio > 0.0)
}

fn share(points: f64, most: f64) -> Reply {
    if (points - most).abs() <= ROUNDING {
        Reply::Share(1.0)
    } else if (0.0..most).contains(&points) {
        Reply::Share(points / most)
    } else {
        Reply::BadPoints(format!("gave {points} points, where they go from 0 to {most}"))
    }
}

fn lacks_line(form: &str) -> Reply {
    Reply::BadPoints(format!("exited with {GIVES_POINTS}, but printed no line {form}"))
}

/// The rest of each line of `printed` that begins with `start`.
fn lines_after<'a>(start: &'a str, printed: &'a [u8]) -> impl Iterator<Item = &'a str> {
    // A tool's message may be in any encoding, and the numbers come before it.
    let valid_part = |line: &'a [u8]| Some(line.utf8_chunks().next()?.valid());
    text::lines(printed).filter_map(move |line| valid_part(line)?.strip_prefix(start))
}
