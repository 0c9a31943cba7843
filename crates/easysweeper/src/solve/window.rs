//! Cuts a small board out of a large one, so that a question about one place costs little to
//! answer.

use gridcore::{Grid, Pos, Rect, Size};

use crate::board::{Board, Cell, NO_CLUE};

/// A part of a board as a board of its own, without the clues that see past its edge.
pub(crate) struct Window {
    pub board: Board,
    whole: Size,
    corner: Pos,
    focus: Pos,
}

impl Window {
    /// At most `side` cells each way, with `focus` as near to the centre as the board allows.
    pub fn around(board: &Board, focus: Pos, side: usize) -> Self {
        let whole = board.size();
        let size = Size { rows: side.min(whole.rows), cols: side.min(whole.cols) };
        let row = focus.row.saturating_sub(side / 2).min(whole.rows - size.rows);
        let col = focus.col.saturating_sub(side / 2).min(whole.cols - size.cols);
        let mut cells = Vec::with_capacity(size.area());
        for line in board.0.rows().skip(row).take(size.rows) {
            cells.extend_from_slice(&line[col..col + size.cols]);
        }
        let board = Board(Grid::from_vec(size, cells));
        let mut window = Self { board, whole, corner: Pos { row, col }, focus };
        window.cut_edges(1).for_each(|pos| window.board.0[pos] = NO_CLUE);
        window
    }

    pub fn is_whole(&self) -> bool {
        self.board.size() == self.whole
    }

    /// Where a cell of the window lies on the whole board.
    pub fn on_whole_board(&self, at: Pos) -> Pos {
        Pos { row: self.corner.row + at.row, col: self.corner.col + at.col }
    }

    /// The block around the focus.
    pub fn block(&self) -> impl Iterator<Item = Pos> {
        let (focus, corner) = (self.focus, self.corner);
        self.board.size().block(Pos { row: focus.row - corner.row, col: focus.col - corner.col })
    }

    /// The cells along the window's cut edges, with the values that they have in `layout`, the
    /// whole board's solution. Only these cells can be seen by a clue that the window leaves out.
    pub fn rim<'a>(&'a self, layout: &'a Grid<Cell>) -> impl Iterator<Item = (Pos, Cell)> + 'a {
        self.cut_edges(2).map(|at| (at, layout[self.on_whole_board(at)]))
    }

    /// The cells within `depth` of each side at which the window was cut from the board.
    fn cut_edges(&self, depth: usize) -> impl Iterator<Item = Pos> {
        let (corner, size) = (self.corner, self.board.size());
        let (flat, upright) = (Size { rows: depth, ..size }, Size { cols: depth, ..size });
        let edge = |row, col, size| Rect { corner: Pos { row, col }, size };
        let edges = [
            (corner.row > 0).then_some(edge(0, 0, flat)),
            (corner.col > 0).then_some(edge(0, 0, upright)),
            (corner.row + size.rows < self.whole.rows).then_some(edge(size.rows - depth, 0, flat)),
            (corner.col + size.cols < self.whole.cols).then_some(edge(
                0,
                size.cols - depth,
                upright,
            )),
        ];
        edges.into_iter().flatten().flat_map(Rect::positions)
    }
}

/// Each of `places` once, in reading order.
pub(crate) fn in_reading_order(places: impl Iterator<Item = Pos>) -> Vec<Pos> {
    let mut places: Vec<_> = places.collect();
    places.sort_unstable();
    places.dedup();
    places
}
