//! Replays explanations from their text, with the plain solver as the checker.

use std::cell::RefCell;

use easysweeper::{Level, Marks, Notice, Options};
use gridcore::Rng;

use crate::common::{self, generate, input, small_boards};
use crate::plain::{self, Place, Text};

/// The explanation, and the complaint if it failed.
fn explain(board: &Text, marks: Option<&str>, steps: Option<usize>) -> (String, Option<String>) {
    let mut options = Options::default();
    options.marks = marks.map(|marks| Marks::read(marks.as_bytes()).unwrap()).unwrap_or_default();
    let (mut out, complaint) = (Vec::new(), RefCell::new(None));
    let notify = |notice| match notice {
        Notice::Unsolved(_, doubt) => drop(complaint.replace(Some(doubt.to_string()))),
        Notice::BadMarks(_, why) => drop(complaint.replace(Some(why.to_string()))),
        _ => {}
    };
    let went_well =
        easysweeper::explain(input(board).as_bytes(), &mut out, steps, &options, notify);
    assert_eq!(went_well.unwrap(), complaint.borrow().is_none());
    (String::from_utf8(out).unwrap(), complaint.into_inner())
}

/// Every `r2c3` in `text`.
fn places(text: &str) -> Vec<Place> {
    let place = |word: &str| {
        let (row, col) = word.strip_prefix('r')?.split_once('c')?;
        Some((row.parse::<usize>().ok()? - 1, col.parse::<usize>().ok()? - 1))
    };
    text.split([' ', ',', ';', '\n']).filter_map(place).collect()
}

/// Every `the 4 at r2c3` in `text`, once each.
fn clues(board: &Text, text: &str) -> Vec<Place> {
    let named = |&(r, c): &Place| {
        let name = format!("the {} at r{}c{}", board[r][c] as char, r + 1, c + 1);
        [' ', ',', ';', '\n']
            .iter()
            .any(|end| format!("{text}\n").contains(&format!("{name}{end}")))
    };
    Vec::from_iter(
        places(text).into_iter().filter(named).collect::<std::collections::BTreeSet<_>>(),
    )
}

/// The numbered steps, each with its indented lines.
fn steps(explanation: &str) -> Vec<String> {
    let mut steps: Vec<String> = Vec::new();
    let mut is_open = false;
    for line in explanation.lines() {
        if line.starts_with(&format!("{}. ", steps.len() + 1)) {
            steps.push(String::new());
            is_open = true;
        }
        if is_open {
            *steps.last_mut().unwrap() += &format!("{}\n", line.trim());
            is_open = !line.contains("mines: ") && !line.contains("safe: ");
        }
    }
    steps
}

/// Puts each of `settled` into `cells`, once `clues` are seen to force it.
fn settle(board: &Text, cells: &mut Text, clues: &[Place], settled: &[(Place, u8)], step: &str) {
    assert!(!settled.is_empty(), "{step}");
    let before = cells.clone();
    for &((r, c), right) in settled {
        assert_eq!(std::mem::replace(&mut cells[r][c], right), b'?', "{step}");
        let mut otherwise = before.clone();
        otherwise[r][c] = if right == b'M' { b'.' } else { b'M' };
        assert!(!plain::is_possible(board, &mut otherwise, clues), "{step}{}", input(board));
    }
}

/// The cells of clauses such as `r1c1 is a mine, and r1c2 is safe`, or `mines: r1c1; safe: r1c2`.
fn values(text: &str, separator: &str) -> Vec<(Place, u8)> {
    let clause = |clause: &str| {
        let value = if clause.contains("mine") { b'M' } else { b'.' };
        places(clause).into_iter().map(move |place| (place, value))
    };
    text.split(separator).flat_map(clause).collect()
}

/// Each link follows from the ones before, and the last line's clues then break as it says.
fn check_chain(board: &Text, cells: &Text, step: &str) {
    let mut cells = cells.clone();
    for line in step.lines() {
        if let Some((_, supposed)) = line.split_once("suppose ") {
            let ((r, c), value) = values(supposed, ", and ")[0];
            cells[r][c] = value;
        } else if line.starts_with('(') {
            let (why, what) = line.split_once(", so ").unwrap();
            settle(board, &mut cells, &clues(board, why), &values(what, ", and "), step);
        } else if let Some((fault, _)) = line.split_once(", so in fact") {
            check_fault(board, &cells, fault);
            return;
        }
    }
    panic!("no clue breaks in {step}");
}

fn check_fault(board: &Text, cells: &Text, fault: &str) {
    let clues = clues(board, fault);
    assert!(!plain::is_possible(board, &mut cells.clone(), &clues), "{fault}\n{}", input(board));
    if let [clue] = clues[..] {
        let [mines, unknown] = [b'M', b'?'].map(|kind| plain::around(cells, clue, kind).len());
        let truths =
            [format!("has {mines} mine"), format!("room for only {} mine", mines + unknown)];
        let has_no_room = mines + unknown == 0 && fault.contains("no room");
        assert!(has_no_room || truths.iter().any(|truth| fault.contains(truth)), "{fault}");
    }
}

/// The cells named are the shared ones, and with fewer mines or more in them a clue breaks.
fn check_pair(board: &Text, cells: &Text, step: &str) {
    let pair = clues(board, step);
    let mut shared = plain::around(cells, pair[0], b'?');
    shared.retain(|place| plain::around(cells, pair[1], b'?').contains(place));
    let named = step.lines().next().unwrap().split_once(" share ").unwrap().1;
    assert_eq!(places(named), shared, "{step}");
    for mines in 0..=shared.len() {
        let mut filled = cells.clone();
        for (index, &(r, c)) in shared.iter().enumerate() {
            filled[r][c] = if index < mines { b'M' } else { b'.' };
        }
        let is_said = step.contains(&format!("hold exactly {mines}\n"));
        assert_eq!(plain::is_possible(board, &mut filled, &pair), is_said, "{step}");
    }
}

/// Checks each step from `cells` on, and returns the cells that they lead to.
fn replay(board: &Text, mut cells: Text, explanation: &str) -> Text {
    for step in steps(explanation) {
        let at = step.find("mines: ").or(step.find("safe: ")).unwrap();
        let (reasoning, conclusion) = step.split_at(at);
        let clues = clues(board, reasoning);
        assert_eq!(places(&step).first().map(|first| clues.contains(first)), Some(true), "{step}");
        for simpler in 1..clues.len().min(3) {
            assert_eq!(plain::step(board, &cells, simpler), None, "{step}{}", input(board));
        }
        if step.contains("suppose") {
            check_chain(board, &cells, &step);
        } else if clues.len() == 2 {
            check_pair(board, &cells, &step);
        }
        settle(board, &mut cells, &clues, &values(conclusion, "; "), &step);
    }
    cells
}

fn generated() -> Vec<Text> {
    let levels = [Level::Easy, Level::Medium, Level::Hard];
    levels.map(|level| plain::boards(&generate(5, 8, 4, level))).concat()
}

#[test]
fn each_step_follows_is_the_simplest_and_the_last_completes_the_answer() {
    let mut all = String::new();
    for board in small_boards(4, 500).chain(generated()) {
        let (explanation, complaint) = explain(&board, None, None);
        let (unknown, context) = (plain::filled(&board, b'?'), input(&board) + &explanation);
        let reached = replay(&board, unknown.clone(), &explanation);
        let contradiction = explanation.lines().find(|line| line.starts_with("contradiction"));
        if let Some(answer) = plain::solve(&board) {
            assert_eq!((&reached, contradiction), (&answer, None), "{context}");
            assert!(explanation.ends_with(&plain::show(&answer)), "{context}");
            let is_ambiguous = answer.concat().contains(&b'?');
            assert_eq!(
                complaint.map(|text| text.contains("several")),
                is_ambiguous.then_some(true)
            );
        } else {
            assert!(complaint.unwrap().starts_with("has no solution"), "{context}");
            assert!(explanation.ends_with(&plain::show(&unknown)), "{context}");
            let contradiction = contradiction.expect(&context);
            if !contradiction.contains("however") {
                check_fault(&board, &reached, contradiction);
            }
        }
        all += &explanation;
    }
    for kind in ["share", "suppose", "overlaps", "the same goes", "contradiction"] {
        assert!(all.matches(kind).count() > 5, "{kind}");
    }
}

#[test]
fn steps_by_search_follow_too() {
    let board = plain::parse("--4-2\n13-5-\n-444-\n-55--\n---32");
    let (explanation, _) = explain(&board, None, None);
    assert!(explanation.contains("by search"));
    let reached = replay(&board, plain::filled(&board, b'?'), &explanation);
    assert_eq!(Some(reached), plain::solve(&board));
}

#[test]
fn stopping_early_is_no_failure() {
    let board = plain::boards(&generate(1, 6, 1, Level::Easy)).remove(0);
    for limit in [0, 1, 2] {
        let (start, complaint) = explain(&board, None, Some(limit));
        assert_eq!((steps(&start).len(), complaint), (limit, None));
        let reached = replay(&board, plain::filled(&board, b'?'), &start);
        assert!(start.ends_with(&plain::show(&reached)), "{start}");
    }
    assert_eq!(explain(&board, None, Some(1000)), explain(&board, None, None));
}

#[test]
fn the_first_steps_come_before_a_contradiction_is_known() {
    let board = plain::parse("0---0---2-\n--------0-");
    assert_eq!(explain(&board, None, Some(2)).1, None);
    let (explanation, complaint) = explain(&board, None, None);
    assert!(complaint.is_some());
    let end = "r2c10\ncontradiction: the 2 at r1c9 has no room for a mine\n??????????\n";
    assert!(explanation.contains(end), "{explanation}");
}

#[test]
fn right_marks_are_built_on_and_wrong_ones_are_named() {
    let rng = &mut Rng::new(8);
    for board in generated() {
        let answer = plain::solve(&board).unwrap();
        let mut marks = answer.clone();
        for (r, c) in plain::places(&board).into_iter().filter(|_| rng.percent(70)) {
            marks[r][c] = b'?';
        }
        let (explanation, complaint) = explain(&board, Some(&plain::show(&marks)), None);
        assert_eq!(
            (replay(&board, marks.clone(), &explanation), complaint),
            (answer.clone(), None)
        );

        let (hint, _) = explain(&board, Some(&plain::show(&marks)), Some(1));
        assert_eq!(steps(&hint), steps(&explanation)[..1]);

        let mut expected = String::from("has 2 wrong marks");
        for (r, c) in [(0, rng.range(0..=7)), (rng.range(1..=7), 3)] {
            marks[r][c] = if answer[r][c] == b'M' { b'.' } else { b'M' };
            let mark = marks[r][c] as char;
            expected += &format!("\n  the '{mark}' at row {}, column {}", r + 1, c + 1);
        }
        let (explanation, complaint) = explain(&board, Some(&plain::show(&marks)), Some(1));
        assert_eq!((steps(&explanation).len(), complaint), (0, Some(expected)));
    }
}

#[test]
fn marks_that_do_not_fit_or_are_not_proved_are_told_apart() {
    let board = plain::parse("0--1");
    for (marks, in_output, in_complaint) in [
        ("??M?", "set aside: r1c3\n1. the 0", "has several solutions; '?'"),
        ("??MM", "", "none with all of these marks\n  the 'M' at row 1, column 3\n"),
        ("???\n???", "", "is 1x4, but its grid of marks is 2x3"),
        (". ? ? ?\r\n\r\nm", "safe: r1c2", "is not in the input"),
    ] {
        let (explanation, complaint) = explain(&board, Some(marks), None);
        assert!(explanation.contains(in_output), "{marks}: {explanation}");
        assert!(complaint.as_ref().unwrap().contains(in_complaint), "{marks}: {complaint:?}");
    }
    let (_, complaint) = explain(&plain::parse("0-3-"), Some(".???"), Some(1));
    assert!(complaint.unwrap().starts_with("has no solution"));
}

#[test]
fn a_bad_grid_of_marks_gets_a_located_error() {
    for (marks, expected) in [
        ("M.?\nM4?\n", "2:2: found '4'; expected 'M'"),
        ("M.?\nM.\n", "2:1: this row's length is 2; expected 3"),
        ("\n", "1:1: the input is empty of data"),
        (&"?\n".repeat(5000), "4098:1: the grid is larger"),
    ] {
        let error = Marks::read(marks.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn the_steps_on_a_large_board_stop_when_time_is_up() {
    // The last clue gives a step, but to come to it takes a look at every cell.
    let mut board = vec![vec![b'-'; 800]; 800];
    board[799][799] = b'0';
    let mut options = Options::default();
    options.timeout = std::time::Duration::ZERO;
    let input = common::input(&board);
    let (text, doubt) = common::capture(|out, notify| {
        easysweeper::explain(input.as_bytes(), out, Some(1), &options, notify)
    });
    assert_eq!((doubt, text.contains("safe")), (Some(easysweeper::Doubt::GaveUp), false));
}
