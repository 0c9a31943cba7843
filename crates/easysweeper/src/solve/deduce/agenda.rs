//! The queue of places that a rule still has to look at.

use std::collections::VecDeque;

use gridcore::{Direction, Grid, Pos, Size};

/// The places that a rule has yet to look at: at first all, and then those whose block changed.
///
/// Changed ones come first, so an explanation follows a chain as a person would.
pub(crate) struct Agenda {
    changed: VecDeque<Pos>,
    /// The first place that has never been looked at.
    unseen: Option<Pos>,
    listed: Grid<bool>,
}

impl Agenda {
    pub fn new(size: Size) -> Self {
        let listed = Grid::from_vec(size, vec![false; size.area()]);
        Self { changed: VecDeque::new(), unseen: Some(Pos { row: 0, col: 0 }), listed }
    }

    pub fn is_empty(&self) -> bool {
        self.changed.is_empty() && self.unseen.is_none()
    }

    pub fn push(&mut self, pos: Pos) {
        if !std::mem::replace(&mut self.listed[pos], true) {
            self.changed.push_back(pos);
        }
    }

    pub fn pop(&mut self) -> Option<Pos> {
        if let Some(pos) = self.changed.pop_front() {
            self.listed[pos] = false;
            return Some(pos);
        }
        let (pos, size) = (self.unseen?, self.listed.size());
        let next_row = size.step(Pos { col: 0, ..pos }, Direction::Down);
        self.unseen = size.step(pos, Direction::Right).or(next_row);
        Some(pos)
    }
}
