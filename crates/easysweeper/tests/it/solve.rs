//! Answers, grades and clashes against brute force.

use std::collections::BTreeMap;
use std::time::Duration;

use easysweeper::{Doubt, Level, Options};
use gridcore::Rng;

use crate::common::{self, capture, input, small_boards, solve};
use crate::plain;

/// The named clues cannot all hold, and any fewer can.
fn check_clash(board: &plain::Text, doubt: Option<Doubt>) {
    let Some(Doubt::Unsolvable { clues, .. }) = doubt else {
        panic!("{doubt:?}\n{}", input(board))
    };
    let places: Vec<_> = clues.iter().map(|(pos, _)| (pos.row, pos.col)).collect();
    let cells = &mut plain::filled(board, b'?');
    assert!(!plain::is_possible(board, cells, &places), "{}", input(board));
    for spared in 0..places.len() {
        let others = [&places[..spared], &places[spared + 1..]].concat();
        assert!(plain::is_possible(board, cells, &others), "{}", input(board));
    }
}

/// Random boards are hardly ever hard. These are, or are one clue away from it.
fn near_hard_boards() -> Vec<plain::Text> {
    let mut boards = plain::boards(&common::generate(1, 6, 6, Level::Hard));
    for hard in boards.clone() {
        for (index, (r, c)) in plain::clues(&hard).into_iter().enumerate() {
            let mut changed = hard.clone();
            changed[r][c] = if index % 2 == 0 { b'-' } else { hard[r][c] ^ 1 };
            boards.push(changed);
        }
    }
    boards
}

#[test]
fn small_boards_are_solved_and_graded_as_by_brute_force() {
    let mut grades = BTreeMap::new();
    for board in small_boards(1, 3000).chain(near_hard_boards()) {
        let text = input(&board);
        let (output, doubt) = solve(&board, &Options::default());
        match plain::solve(&board).map(|cells| plain::show(&cells)) {
            Some(expected) => {
                let expected_doubt = expected.contains('?').then_some(Doubt::Ambiguous);
                assert_eq!((output, doubt), (expected, expected_doubt), "{text}");
            }
            None => {
                assert_eq!(output, plain::show(&plain::filled(&board, b'?')), "{text}");
                check_clash(&board, doubt);
            }
        }
        let (line, _) = capture(|out, notify| {
            easysweeper::grade(text.as_bytes(), out, &Options::default(), notify)
        });
        let grade = plain::grade(&board);
        assert_eq!(
            line,
            format!("board 1: {}x{} {grade}\n", board.len(), board[0].len()),
            "{text}"
        );
        *grades.entry(grade).or_insert(0) += 1;
    }
    assert!(grades.len() == 5 && grades.values().all(|&count| count >= 5), "{grades:?}");
}

#[test]
fn any_prints_a_solution_where_there_is_one() {
    let mut options = Options::default();
    options.any = true;
    for board in small_boards(2, 1000) {
        let (output, doubt) = solve(&board, &options);
        let clues = plain::clues(&board);
        if plain::is_possible(&board, &mut plain::filled(&board, b'?'), &clues) {
            assert!(doubt.is_none() && !output.contains('?'), "{}", input(&board));
            assert!(
                plain::is_possible(&board, &mut plain::parse(&output), &clues),
                "{}",
                input(&board)
            );
        } else {
            check_clash(&board, doubt);
        }
    }
}

#[test]
fn a_large_loose_region_marks_exactly_the_cells_that_differ() {
    // Long and thin: large enough to be narrowed window by window, and in reach of brute force.
    let rng = &mut Rng::new(3);
    for shown in [30, 40, 50, 60] {
        let board = plain::random_board(rng, (3, 400), 50, shown);
        let (output, doubt) = solve(&board, &Options::default());
        assert_eq!((output, doubt), (plain::show(&by_columns(&board)), Some(Doubt::Ambiguous)));
    }
}

/// What all solutions of a board of three rows agree on, by carrying the possible pairs of columns
/// from the left and back.
fn by_columns(board: &plain::Text) -> plain::Text {
    let width = board[0].len();
    let fits = |c: usize, columns: [u8; 3]| {
        let mines = |r: usize| {
            columns.iter().map(|column| (column & [3, 7, 6][r]).count_ones() as u8).sum::<u8>()
        };
        (0..3).all(|r| board[r][c] == b'-' || board[r][c] == b'0' + mines(r))
    };
    let triples = || (0..512_u16).map(|bits| [6, 3, 0].map(|shift| (bits >> shift & 7) as u8));
    let mut states: Vec<Vec<[u8; 3]>> = Vec::new();
    for c in 0..width {
        let follows = |t: &[u8; 3]| {
            states.last().map_or(t[0] == 0, |left| left.iter().any(|s| s[1..] == t[..2]))
        };
        states.push(
            triples()
                .filter(|t| fits(c, *t) && follows(t) && (c + 1 < width || t[2] == 0))
                .collect(),
        );
    }
    let mut cells = plain::filled(board, b'?');
    for c in (0..width).rev() {
        if let Some(right) = states.get(c + 1).cloned() {
            states[c].retain(|s| right.iter().any(|t| s[1..] == t[..2]));
        }
        for (r, row) in cells.iter_mut().enumerate() {
            let all = |bit| states[c].iter().all(|s| s[1] >> r & 1 == bit);
            row[c] = if all(1) {
                b'M'
            } else if all(0) {
                b'.'
            } else {
                b'?'
            };
        }
    }
    cells
}

#[test]
fn a_search_that_gives_up_prints_only_true_cells() {
    let board = plain::boards(&common::generate(1, 8, 1, Level::Hard)).remove(0);
    let mut options = Options::default();
    options.timeout = Duration::ZERO;
    let (output, doubt) = solve(&board, &options);
    assert_eq!(doubt, Some(Doubt::GaveUp));
    let solution = plain::show(&plain::solve(&board).unwrap());
    assert!(output.contains('?'));
    assert!(output.chars().zip(solution.chars()).all(|(ours, right)| ours == '?' || ours == right));
}

#[test]
fn a_region_past_the_limit_is_refused() {
    // No rule can act on clues that are this far apart, but their blocks all touch.
    let mut board = vec![vec![b'-'; 503]; 503];
    for (r, c) in plain::places(&board).into_iter().filter(|(r, c)| r % 2 == 1 && c % 2 == 1) {
        board[r][c] = b'4';
    }
    let doubt = solve(&board, &Options::default()).1.unwrap();
    assert_eq!(doubt, Doubt::TooLarge);
    assert!(doubt.to_string().contains("250000"));
}

#[test]
fn the_typed_solution_says_what_the_text_says() {
    let options = Options::default();
    for text in small_boards(5, 300) {
        let boards = easysweeper::parse(input(&text).repeat(2).as_bytes(), &options).unwrap();
        assert_eq!((boards.len(), boards[1].to_string()), (2, plain::show(&text)));
        let solution = easysweeper::solve(&boards[0], &options);
        let expected = plain::solve(&text).unwrap_or_else(|| plain::filled(&text, b'?'));
        assert_eq!(solution.to_string(), plain::show(&expected), "{}", input(&text));
        for pos in boards[0].size().positions() {
            let cell = expected[pos.row][pos.col];
            assert_eq!(solution.is_mine(pos), (cell != b'?').then_some(cell == b'M'));
        }
        let grade = match (solution.level(), solution.doubt()) {
            (Some(level), None) => level.to_string(),
            (None, Some(Doubt::Ambiguous)) => "ambiguous".into(),
            (None, Some(Doubt::Unsolvable { .. })) => "unsolvable".into(),
            other => panic!("{other:?}"),
        };
        assert_eq!(grade, plain::grade(&text), "{}", input(&text));
    }
}
