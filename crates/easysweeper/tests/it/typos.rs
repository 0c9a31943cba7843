//! "Did you mean" against brute force.

use std::cell::RefCell;
use std::collections::BTreeMap;

use easysweeper::{Level, Notice, Options};
use gridcore::Rng;

use crate::common::{generate, input, small_boards};
use crate::plain::{self, Text};

/// The lines of advice on `board`.
fn advice(board: &Text) -> Vec<String> {
    let (lines, mut output) = (RefCell::new(Vec::new()), Vec::new());
    let solved =
        easysweeper::run(input(board).as_bytes(), &mut output, &Options::default(), |notice| {
            if let Notice::Repairs(_, repairs) = notice {
                lines.replace(repairs.to_string().lines().map(String::from).collect());
            }
        });
    let is_printed_as_solved = solved.unwrap() || !output.contains(&b'?');
    assert!(lines.borrow().is_empty() || !is_printed_as_solved, "{}", input(board));
    lines.into_inner()
}

/// Every slip that could be undone: the question that suggests it, its size and the board it makes.
fn edits(board: &Text) -> BTreeMap<String, (u8, Text)> {
    let place = |(r, c): plain::Place| format!("row {}, column {}", r + 1, c + 1);
    let name = |(r, c): plain::Place| format!("the {} at {}", board[r][c] as char, place((r, c)));
    let mut edits = BTreeMap::new();
    for (r, c) in plain::clues(board) {
        for meant in (b'0'..=b'9').filter(|&meant| meant != board[r][c]) {
            let mut edited = board.clone();
            edited[r][c] = meant;
            let question = format!("did you mean {} for {}?", meant as char, name((r, c)));
            edits.insert(question, (meant.abs_diff(board[r][c]), edited));
        }
        for (y, x) in plain::places(board) {
            if r.abs_diff(y) + c.abs_diff(x) != 1 || board[r][c] == board[y][x] {
                continue;
            }
            let mut edited = board.clone();
            (edited[r][c], edited[y][x]) = (board[y][x], board[r][c]);
            let (first, second) = ((r, c).min((y, x)), (r, c).max((y, x)));
            let question = match board[y][x] {
                b'-' => format!("did you mean {} to be at {}?", name((r, c)), place((y, x))),
                _ => format!("did you mean to swap {} and {}?", name(first), name(second)),
            };
            edits.insert(question, (2, edited));
        }
    }
    edits
}

fn has_one_solution(board: &Text) -> bool {
    plain::solve(board).is_some_and(|cells| !cells.concat().contains(&b'?'))
}

/// `meant`, with one random slip.
fn mistyped(meant: &Text, rng: &mut Rng) -> Text {
    let mut slips: Vec<_> = edits(meant).into_values().filter(|(size, _)| *size <= 2).collect();
    slips.swap_remove(rng.range(0..=slips.len() - 1)).1
}

#[test]
fn the_repairs_are_those_of_brute_force_and_the_smallest_come_first() {
    let levels = [Level::Easy, Level::Medium, Level::Hard];
    let puzzles = levels.map(|level| plain::boards(&generate(1, 5, 12, level))).concat();
    let (mut rng, mut seen) = (Rng::new(1), BTreeMap::new());
    for board in small_boards(6, 120).chain(puzzles.iter().map(|meant| mistyped(meant, &mut rng))) {
        let (lines, context) = (advice(&board), input(&board));
        if has_one_solution(&board) {
            assert!(lines.is_empty(), "{context}");
            continue;
        }
        let mut repairs = edits(&board);
        repairs.retain(|_, (_, edited)| has_one_solution(edited));
        let mut sizes: Vec<_> = repairs.values().map(|(size, _)| *size).collect();
        sizes.sort();

        let (shown, rest) = lines.split_at(lines.len().min(5));
        let size_of = |line| repairs.get(line).unwrap_or_else(|| panic!("{line}\n{context}")).0;
        let shown_sizes: Vec<_> = shown.iter().map(size_of).collect();
        let is_ambiguous = plain::solve(&board).is_some();
        if is_ambiguous && lines.is_empty() {
            // Either there is no repair, or none stands out.
            assert!(sizes.is_empty() || sizes.len() > 5 && sizes[5] == sizes[0], "{context}");
            continue;
        }
        assert_eq!(shown_sizes, sizes[..sizes.len().min(5)], "{lines:?}\n{context}");
        let more = rest.first().map_or(0, |line| line.split(' ').next().unwrap().parse().unwrap());
        assert_eq!(shown.len() + more, repairs.len(), "{lines:?}\n{context}");
        for kind in ["for the", "to be at", "to swap", "more change"] {
            *seen.entry((kind, is_ambiguous)).or_insert(0) += lines.concat().matches(kind).count();
        }
    }
    assert!(seen.len() == 8 && seen.values().all(|&count| count > 0), "{seen:?}");
}

#[test]
fn on_a_board_of_several_tiles_the_slip_is_found() {
    let rng = &mut Rng::new(2);
    let mut meant = plain::boards(&generate(2, 32, 1, Level::Easy)).remove(0);
    let mines = plain::basic(&meant).unwrap();
    // With clues to spare, a slip leaves no solution rather than several.
    for (r, c) in plain::places(&meant).into_iter().filter(|_| rng.percent(60)) {
        meant[r][c] = b'0' + plain::around(&mines, (r, c), b'M').len() as u8;
    }
    let mut unsolvable = 0;
    for _ in 0..10 {
        let typed = mistyped(&meant, rng);
        if plain::basic(&typed).is_none() {
            let (lines, edits) = (advice(&typed), edits(&typed));
            assert!(lines.iter().any(|line| edits[line].1 == meant), "{}", input(&typed));
            assert!(lines.iter().all(|line| has_one_solution(&edits[line].1)), "{}", input(&typed));
            unsolvable += 1;
        }
    }
    assert!(unsolvable >= 5, "{unsolvable}");
}
