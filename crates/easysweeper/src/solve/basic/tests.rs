//! Both kernels against the contest solution and the plain solver, at sizes on either side of every tile boundary.

use gridcore::Rng;

use super::*;
use crate::{contest, plain};

fn check(text: &plain::Text) {
    let size = Size { rows: text.len(), cols: text[0].len() };
    let board = Board(Grid::from_vec(size, text.concat()));
    let expected = plain::basic(text).map(|cells| plain::show(&cells));
    let by_contest =
        contest::find_mines(&Grid::from_fn(size, |pos| board.clue(pos).map(usize::from)));
    assert_eq!(by_contest.map(|cells| cells.to_string()), expected, "\n{board}");
    for kernel in [&Kernel::PORTABLE, fastest_kernel()] {
        let tiles = Tiles::load(&board, kernel).run();
        let mut found = Vec::new();
        if tiles.is_answer() {
            tiles.write(&mut found).unwrap();
        } else {
            crate::solve::answer::write_cells(&tiles.cells(), &mut found).unwrap();
        }
        let found =
            (!board.is_broken_by(&tiles.cells())).then(|| String::from_utf8(found).unwrap());
        assert_eq!(found, expected, "\n{}", plain::show(text));
        assert_eq!(tiles.broken_clue(&board).is_some(), expected.is_none(), "\n{board}");
        assert_eq!(tiles.is_answer(), found.is_some_and(|found| !found.contains('?')));
    }
}

#[test]
fn solved_stuck_and_contradictory_boards_agree_with_the_plain_forms() {
    let rng = &mut Rng::new(2014);
    for rows in [1, 2, 3, 20, 21, 22, 23, 24, 44, 45, 67] {
        for cols in [1, 2, 20, 29, 30, 31, 32, 33, 60, 61, 91] {
            for (density, shown) in [(30, 100), (75, 85), (50, 60)] {
                let mut board = plain::random_board(rng, (rows, cols), density, shown);
                check(&board);
                board[rng.range(0..=rows - 1)][rng.range(0..=cols - 1)] =
                    b'0' + rng.range(0..=9) as u8;
                check(&board);
            }
        }
    }
}

#[test]
fn a_wave_crosses_tiles_in_every_direction() {
    let mut board = plain::wave(70, |step| step % 2 == 0);
    for _ in 0..4 {
        assert!(!plain::basic(&board).unwrap().concat().contains(&b'?'));
        check(&board);
        board = (0..70).map(|col| board.iter().rev().map(|row| row[col]).collect()).collect();
    }
}
