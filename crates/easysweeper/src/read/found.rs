//! What a parser hands back: its boards, and a note for each size that it had to infer.

use gridcore::{Diagnostic, Line, Size};

use crate::board::Board;

#[derive(Default)]
pub(super) struct Found {
    pub boards: Vec<Board>,
    pub notes: Vec<Diagnostic>,
}

impl Found {
    /// Boards whose sizes were plain to see.
    pub fn plain(boards: Vec<Board>) -> Self {
        Self { boards, notes: Vec::new() }
    }

    /// One board. If its size was inferred, `inferred_at` is its first line.
    pub fn one(board: Board, inferred_at: Option<&Line>) -> Self {
        let mut found = Self::default();
        found.push(board, inferred_at);
        found
    }

    /// Adds a board, as for [`one`](Self::one). A run of boards of one size gets a single note.
    pub fn push(&mut self, board: Board, inferred_at: Option<&Line>) {
        let Size { rows, cols } = board.size();
        let is_noted =
            !self.notes.is_empty() && self.boards.last().map(Board::size) == Some(board.size());
        if let (Some(line), false) = (inferred_at, is_noted) {
            self.notes.push(line.note(format!(
                "read this board as {rows}x{cols}; for another size, put a 'ROWS COLS' line above it"
            )));
        }
        self.boards.push(board);
    }
}
