//! Generated boards are what they are said to be, and `validate` holds files to the statement.

use easysweeper::{validate, Level};

use crate::common::generate;
use crate::plain;

#[test]
fn boards_are_of_exactly_their_level() {
    for level in [Level::Easy, Level::Medium, Level::Hard] {
        for side in [5, 6, 8] {
            for board in plain::boards(&generate(side as u64, side, 2, level)) {
                assert_eq!(plain::grade(&board), level.to_string(), "{}", plain::show(&board));
            }
        }
    }
}

#[test]
fn an_easy_board_has_no_clue_to_spare() {
    let is_easy = |board: &plain::Text| !plain::basic(board).unwrap().concat().contains(&b'?');
    // Past 22 a side, clues are judged through windows.
    for side in [5, 13, 30] {
        let board = plain::boards(&generate(9, side, 1, Level::Easy)).remove(0);
        assert!(is_easy(&board));
        for (r, c) in plain::clues(&board) {
            let mut fewer = board.clone();
            fewer[r][c] = b'-';
            assert!(!is_easy(&fewer), "{r}, {c}\n{}", plain::show(&board));
        }
    }
}

#[test]
fn every_contest_size_is_legal() {
    for side in 5..=20 {
        validate(generate(0, side, 5, Level::Easy).as_bytes()).unwrap();
    }
}

#[test]
fn a_seed_keeps_its_meaning() {
    assert_eq!(generate(3, 5, 1, Level::Hard), "---3-\n-8---\n--75-\n-76--\n4--5-\n");
    assert_eq!(generate(1, 5, 1, Level::Easy), "-2---\n0-4-4\n--3-5\n---76\n-1---\n");
    assert_eq!(generate(1, 6, 1, Level::Hard), "---2--\n-66--1\n6-643-\n-5-22-\n2-1-1-\n------\n");
}

#[test]
fn validate_refuses_what_the_solver_forgives() {
    let good = "0--0-\n-----\n-----\n0--0-\n-----\n".to_owned();
    validate(good.as_bytes()).unwrap();
    for (input, expected) in [
        (good.repeat(6), "26:1: expected the end"),
        (good.replace('-', "."), "1:2: found '.'"),
        (good.replacen("0--0-", "-----", 1), "1:1: the basic rules do not finish board 1"),
        (good.replacen("-----", "-9---", 1), "1:1: board 1 has no solution"),
        (good.replacen("-----", "----", 1), "2:5: this row's length is 4"),
        (good.clone() + "-----\n", "6:1: too few rows"),
        ("0--0\n".repeat(4), "1:1: this row makes N = 4"),
        (generate(1, 21, 1, Level::Easy), "1:1: this row makes N = 21"),
    ] {
        let error = validate(input.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{input}: {error}");
    }
}
