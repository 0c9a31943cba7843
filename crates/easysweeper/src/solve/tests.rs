//! Time running out at every moment of a search, on a clock that ticks once each time it is read.

use std::time::{Duration, Instant};

use gridcore::{Grid, Pos, Rng, Size};

use super::clock::Clock;
use super::deduce::Deducer;
use super::levels::solve;
use super::search::Goal;
use crate::board::{Board, Cell, Doubt, Level};
use crate::plain;

/// Solves `text` with more and more ticks, until they are enough. Checks each answer that was cut
/// short, and returns how many cells the search, rather than the rules, had proved in those.
fn cut_short_at_every_tick(text: &plain::Text, goal: Goal) -> usize {
    let size = Size { rows: text.len(), cols: text[0].len() };
    let board = Board(Grid::from_vec(size, text.concat()));
    let Some(proved) = plain::solve(text) else { return 0 };
    let by_rules = Deducer::from_scratch(&board).exhaust().unwrap();
    let mut by_search = 0;
    for ticks in 0.. {
        let time = std::cell::Cell::new(Instant::now());
        let now = || time.replace(time.get() + Duration::from_millis(1));
        let clock = Clock::reading(&now, Duration::from_millis(ticks), 1, &|_| {});
        let answer = solve(&board, goal, &clock);
        if answer.doubt != Some(Doubt::GaveUp) {
            break;
        }
        let cells = answer.cells.into_grid();
        for pos in size.positions().filter(|&pos| cells[pos] != Cell::Unknown) {
            let context = format!("{pos:?} after {ticks} ticks\n{board}");
            assert_eq!(cells[pos] as u8, proved[pos.row][pos.col], "{context}");
            by_search += usize::from(by_rules[pos] == Cell::Unknown);
        }
    }
    by_search
}

#[test]
fn a_search_that_runs_out_of_time_gives_only_proved_cells() {
    let rng = &mut Rng::new(9);
    let mut boards = vec![
        plain::parse("----1-"),
        plain::parse("---2--\n-66--1\n6-643-\n-5-22-\n2-1-1-\n------"),
    ];
    for shown in [20, 40, 60, 80] {
        boards.extend((0..15).map(|_| plain::random_board(rng, (4, 7), 50, shown)));
    }
    let mut by_search = 0;
    for board in &boards {
        by_search += cut_short_at_every_tick(board, Goal::Cells);
        by_search += cut_short_at_every_tick(board, Goal::Any);
    }
    assert!(by_search > 0, "no search was stopped after it had proved a cell");
}

#[test]
fn the_rules_stop_on_a_large_board_when_time_is_up() {
    let mut board = Board(Grid::filled(Size::square(800), b'-'));
    board.set_clue(Pos { row: 0, col: 0 }, 0);
    board.set_clue(Pos { row: 5, col: 5 }, 4);
    let answer = solve(&board, Goal::Cells, &Clock::start(Duration::ZERO, 1, &|_| {}));
    assert_eq!((answer.doubt, answer.level), (Some(Doubt::GaveUp), Level::Medium));
    let cells = answer.cells.into_grid();
    assert_eq!(cells.cells().iter().filter(|&&cell| cell != Cell::Unknown).count(), 4);
}
