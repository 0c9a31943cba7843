//! Replays explanations from their text, with the plain solver as the checker.

mod common;
mod plain;

use common::{capture, generate, input, small_boards};
use easysweeper::{Doubt, Level, Options};
use plain::{Place, Text};

fn explain(board: &Text, steps: Option<usize>) -> (String, Option<Doubt>) {
    capture(|out, notify| {
        easysweeper::explain(input(board).as_bytes(), out, steps, &Options::default(), notify)
    })
}

/// Every `r2c3` in `text`.
fn places(text: &str) -> Vec<Place> {
    let place = |word: &str| {
        let (row, col) = word.strip_prefix('r')?.split_once('c')?;
        Some((row.parse::<usize>().ok()? - 1, col.parse::<usize>().ok()? - 1))
    };
    text.split([' ', ',']).filter_map(place).collect()
}

/// Checks each step, and that the board printed is the one that they lead to. Returns that board.
fn replay(board: &Text, explanation: &str) -> Text {
    let mut cells = plain::filled(board, b'?');
    for step in explanation.lines().filter(|line| line.contains(';')) {
        let mut parts = step.split("; ");
        let clues = places(parts.next().unwrap());
        assert_eq!(step.contains("by search"), clues.len() > 2, "{step}");
        for simpler in 1..clues.len().min(3) {
            assert_eq!(plain::step(board, &cells, simpler), None, "{step}\n{}", input(board));
        }
        let before = cells.clone();
        for part in parts {
            let (right, wrong) =
                if part.starts_with("mines") { (b'M', b'.') } else { (b'.', b'M') };
            for (r, c) in places(part) {
                assert_eq!(std::mem::replace(&mut cells[r][c], right), b'?', "{step}");
                let mut otherwise = before.clone();
                otherwise[r][c] = wrong;
                assert!(
                    !plain::is_possible(board, &mut otherwise, &clues),
                    "{step}\n{}",
                    input(board)
                );
            }
        }
        assert_ne!(cells, before, "{step}");
    }
    assert!(explanation.ends_with(&plain::show(&cells)), "{explanation}");
    cells
}

#[test]
fn each_step_follows_is_the_simplest_and_the_last_completes_the_answer() {
    let generated = [Level::Easy, Level::Medium, Level::Hard]
        .map(|level| plain::boards(&generate(5, 8, 4, level)));
    let mut searches = 0;
    for board in small_boards(4, 500).chain(generated.concat()) {
        let (explanation, doubt) = explain(&board, None);
        let expected = plain::solve(&board).unwrap_or_else(|| plain::filled(&board, b'?'));
        assert_eq!(replay(&board, &explanation), expected, "{}", input(&board));
        assert_eq!(doubt, common::solve(&board, &Options::default()).1);
        searches += explanation.matches("by search").count();
    }
    assert!(searches > 10);
}

#[test]
fn a_hint_stops_early_and_is_no_failure() {
    let board = plain::boards(&generate(1, 6, 1, Level::Easy)).remove(0);
    for steps in [0, 2] {
        let (hint, doubt) = explain(&board, Some(steps));
        assert_eq!((hint.lines().filter(|line| line.contains(';')).count(), doubt), (steps, None));
        assert!(replay(&board, &hint).concat().contains(&b'?'));
    }
    assert_eq!(explain(&board, Some(1000)), explain(&board, None));
}
