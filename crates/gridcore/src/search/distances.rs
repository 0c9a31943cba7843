//! Breadth-first search.

use std::collections::VecDeque;

use super::bands::Bands;
use crate::{Grid, Pos, Size};

/// The fewest moves to each cell, as found by [`Grid::distances`] or [`Grid::distances_by`].
///
/// ```
/// # use gridcore::{Grid, Pos};
/// let maze = Grid::from_text("S#.\n...")?;
/// let distances = maze.distances(maze.find('S'), |&cell| cell != '#');
/// assert_eq!(distances.to(Pos::new(0, 2)), Some(4));
/// # Ok::<(), gridcore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Distances {
    size: Size,
    bands: Bands,
    /// For each index of `bands`, its distance plus 1, or 0 if it was not reached. Fresh memory is
    /// zero already.
    waves: Vec<u32>,
    /// The cell before each on its path. Steps across sides need none: they can be retraced.
    came_from: Option<Grid<Pos>>,
}

impl<T> Grid<T> {
    /// The fewest steps up, down, left or right to each cell, from the nearest of `starts`.
    ///
    /// A step may enter only a cell that `is_open`. A start is at distance 0, open or not.
    ///
    /// O(cells + starts), with about 5 bytes for each cell. Panics if a start is outside, or if the
    /// grid has 2^32 cells or more.
    ///
    /// ```
    /// # use gridcore::{Grid, Pos};
    /// let forest = Grid::from_text("F...F#.")?;
    /// let fire = forest.distances(forest.find_all('F'), |&cell| cell == '.');
    /// assert_eq!(fire.to(Pos::new(0, 3)), Some(1));
    /// assert_eq!(fire.to(Pos::new(0, 6)), None);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    #[track_caller]
    pub fn distances(
        &self,
        starts: impl IntoIterator<Item = Pos>,
        mut is_open: impl FnMut(&T) -> bool,
    ) -> Distances {
        let mut distances = Distances::none_reached(self.size());
        let bands = distances.bands;
        let mut can_enter = vec![false; bands.length()];
        for (row, cells) in self.rows().enumerate() {
            let from_first = &mut can_enter[bands.index_of(Pos::new(row, 0))..];
            for (cell, slot) in cells.iter().zip(from_first.chunks_mut(bands.column_step())) {
                slot[0] = is_open(cell);
            }
        }
        let mut front = Vec::new();
        for start in starts {
            self.size().check(start);
            can_enter[bands.index_of(start)] = false;
            front.push(bands.index_of(start));
        }
        distances.spread(front, &mut can_enter);
        distances
    }

    /// As [`distances`](Self::distances), for any moves: a knight's, wrapping ones, or portals.
    ///
    /// `moves` lists the cells one move from a cell, and `can_move(from, to)` may forbid a move.
    ///
    /// O(cells + starts + moves), with about 20 bytes for each cell. Panics if a start or a move is
    /// outside, or if the grid has 2^32 cells or more.
    ///
    /// ```
    /// # use gridcore::{Grid, Offset, Pos, Size};
    /// let size = Size::square(8);
    /// let board = Grid::filled(size, '.');
    /// let knight = board.distances_by(
    ///     [Pos::new(0, 0)],
    ///     |pos| size.neighbours(pos, &Offset::KNIGHT),
    ///     |_from, to| board[to] == '.',
    /// );
    /// assert_eq!(knight.to(Pos::new(7, 7)), Some(6));
    /// ```
    #[track_caller]
    pub fn distances_by<Moves: IntoIterator<Item = Pos>>(
        &self,
        starts: impl IntoIterator<Item = Pos>,
        mut moves: impl FnMut(Pos) -> Moves,
        mut can_move: impl FnMut(Pos, Pos) -> bool,
    ) -> Distances {
        let mut distances = Distances::none_reached(self.size());
        let mut came_from = Grid::from_fn(self.size(), |pos| pos);
        let mut queue = VecDeque::new();
        for start in starts {
            if distances.to(start).is_none() {
                distances.waves[distances.bands.index_of(start)] = 1;
                queue.push_back(start);
            }
        }
        while let Some(from) = queue.pop_front() {
            let wave = distances.waves[distances.bands.index_of(from)];
            for to in moves(from) {
                if distances.to(to).is_none() && can_move(from, to) {
                    distances.waves[distances.bands.index_of(to)] = wave + 1;
                    came_from[to] = from;
                    queue.push_back(to);
                }
            }
        }
        Distances { came_from: Some(came_from), ..distances }
    }
}

impl Distances {
    /// The fewest moves to `goal`, or `None` if none lead there. Panics if `goal` is outside. O(1).
    ///
    /// ```
    /// # use gridcore::{Grid, Pos};
    /// let distances = Grid::from_text("..#")?.distances([Pos::new(0, 0)], |&cell| cell == '.');
    /// assert_eq!(distances.to(Pos::new(0, 1)), Some(1));
    /// assert_eq!(distances.to(Pos::new(0, 2)), None);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    #[inline]
    #[track_caller]
    pub fn to(&self, goal: Pos) -> Option<usize> {
        self.size.check(goal);
        (self.waves[self.bands.index_of(goal)] as usize).checked_sub(1)
    }

    /// The cells of one shortest path, from a start to `goal` with both ends, or `None` if there is
    /// none. Panics if `goal` is outside. O(path).
    ///
    /// ```
    /// # use gridcore::{Grid, Pos};
    /// let distances = Grid::from_text(".#\n..")?.distances([Pos::new(0, 0)], |&cell| cell == '.');
    /// let path = distances.path_to(Pos::new(1, 1));
    /// assert_eq!(path, Some(vec![Pos::new(0, 0), Pos::new(1, 0), Pos::new(1, 1)]));
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    #[track_caller]
    pub fn path_to(&self, goal: Pos) -> Option<Vec<Pos>> {
        let mut path = vec![goal];
        let mut pos = goal;
        for distance in (0..self.to(goal)?).rev() {
            pos = match &self.came_from {
                Some(came_from) => came_from[pos],
                None => self.size.neighbours4(pos).find(|&next| self.to(next) == Some(distance))?,
            };
            path.push(pos);
        }
        path.reverse();
        Some(path)
    }

    /// Each cell that was reached, with its distance, in reading order. O(cells) in all.
    ///
    /// ```
    /// # use gridcore::{Grid, Pos};
    /// let distances = Grid::from_text("...#.")?.distances([Pos::new(0, 0)], |&cell| cell == '.');
    /// let farthest = distances.reached().max_by_key(|&(_, distance)| distance);
    /// assert_eq!(farthest, Some((Pos::new(0, 2), 2)));
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn reached(&self) -> impl Iterator<Item = (Pos, usize)> + '_ {
        self.size.positions().filter_map(|pos| Some((pos, self.to(pos)?)))
    }

    #[track_caller]
    fn none_reached(size: Size) -> Self {
        assert!(u32::try_from(size.area()).is_ok(), "{size:?} is too large to search");
        let bands = Bands::new(size);
        Self { size, bands, waves: vec![0; bands.length()], came_from: None }
    }

    /// Marks the cells of `front`, then all that are one step further, and so on.
    fn spread(&mut self, mut front: Vec<usize>, can_enter: &mut [bool]) {
        let mut next_front = Vec::new();
        let (mut wave, mut length) = (0, front.len());
        while length > 0 {
            wave += 1;
            if next_front.len() < 4 * length {
                next_front.resize(4 * length, 0);
            }
            let mut found = 0;
            for &index in &front[..length] {
                self.waves[index] = wave;
                for side in self.bands.sides_of(index) {
                    // No processor can guess where a maze has walls. So instead of an `if`, every
                    // side is written down, and the next one overwrites it unless it counted.
                    next_front[found] = side;
                    found += usize::from(std::mem::take(&mut can_enter[side]));
                }
            }
            std::mem::swap(&mut front, &mut next_front);
            length = found;
        }
    }
}
