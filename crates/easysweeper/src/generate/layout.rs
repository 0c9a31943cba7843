//! Mine layouts that the basic rules can find when every clue is shown.

use gridcore::{Grid, Pos, Rng, Size};

use crate::board::{Board, Cell};
use crate::solve::basic::Tiles;

/// Returns a random layout, repaired where the rules get stuck, and the board with all its clues.
///
/// A repair makes all the unknown cells of one block alike, so that the block's clue settles them.
/// It cannot undo an earlier deduction, because no clue that has been used sees an unknown cell. So
/// each round settles more cells, and the loop ends.
pub(super) fn easy(size: Size, rng: &mut Rng) -> (Grid<Cell>, Board) {
    let density = rng.range(35..=65);
    let mut layout = Grid::from_fn(size, |_| Cell::from(rng.percent(density)));
    // Deductions start at blocks that are all mines or all safe, so add some. A large board with
    // few of them would be one long chain, and testing whether a clue can be dropped would mean
    // solving all of it.
    let fewest = size.area().saturating_sub(400) / 20;
    for _ in 0..rng.range(fewest..=size.area() / 15) {
        let centre = Pos { row: rng.range(0..=size.rows - 1), col: rng.range(0..=size.cols - 1) };
        size.block(centre).for_each(|pos| layout[pos] = layout[centre]);
    }
    loop {
        let mines = |pos| size.block(pos).filter(|&at| layout[at] == Cell::Mine).count() as u8;
        let board = Board(Grid::from_fn(size, |pos| b'0' + mines(pos)));
        let tiles = Tiles::solved(&board);
        if tiles.is_answer() {
            return (layout, board);
        }
        let unknown: Vec<_> =
            size.positions().filter(|&pos| tiles.cell(pos) == Cell::Unknown).collect();
        for _ in 0..=unknown.len() / 400 {
            let centre = unknown[rng.range(0..=unknown.len() - 1)];
            for pos in size.block(centre).filter(|&pos| tiles.cell(pos) == Cell::Unknown) {
                layout[pos] = layout[centre];
            }
        }
    }
}
