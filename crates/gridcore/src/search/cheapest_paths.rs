//! Dijkstra's search.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::{Grid, Pos};

/// The lowest cost of a way to each cell, as found by [`Grid::cheapest_paths`] or
/// [`Grid::cheapest_paths_by`].
///
/// ```
/// # use gridcore::{Grid, Pos, Size};
/// let tolls = Grid::from_vec(Size::square(2), vec![5, 9, 2, 1]);
/// let paths = tolls.cheapest_paths([Pos::new(0, 0)], |&toll| Some(toll));
/// assert_eq!(paths.cost_to(Pos::new(1, 1)), Some(2 + 1));
/// ```
#[derive(Clone, Debug)]
pub struct CheapestPaths {
    costs: Grid<Option<u64>>,
    /// The cell before each on its path. A start has itself.
    came_from: Grid<Pos>,
}

impl<T> Grid<T> {
    /// The cheapest way to each cell from any of `starts`, by steps up, down, left or right.
    ///
    /// `cost_to_enter` gives the price of a step into a cell, or `None` for a wall. A start costs
    /// 0, whatever it holds.
    ///
    /// O(cells log cells + starts), with 32 bytes for each cell. Panics if a start is outside, or
    /// if a sum of costs overflows.
    ///
    /// ```
    /// # use gridcore::{Grid, Pos};
    /// let land = Grid::from_text("S#4\n123")?;
    /// let paths = land.cheapest_paths(land.find('S'), |cell| cell.to_digit(10).map(u64::from));
    /// assert_eq!(paths.cost_to(Pos::new(0, 2)), Some(1 + 2 + 3 + 4));
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    #[track_caller]
    pub fn cheapest_paths(
        &self,
        starts: impl IntoIterator<Item = Pos>,
        mut cost_to_enter: impl FnMut(&T) -> Option<u64>,
    ) -> CheapestPaths {
        let size = self.size();
        let moves = |pos| size.neighbours4(pos);
        self.cheapest_paths_by(starts, moves, |_, to| cost_to_enter(&self[to]))
    }

    /// As [`cheapest_paths`](Self::cheapest_paths), for any moves and costs.
    ///
    /// `moves` lists the cells one move from a cell. `cost(from, to)` gives the price of a move, or
    /// `None` to forbid it.
    ///
    /// O(cells + starts + moves log moves). Panics if a start or a move is outside, or if a sum of
    /// costs overflows.
    ///
    /// ```
    /// # use gridcore::{Grid, Pos, Size};
    /// let size = Size::square(2);
    /// let heights = Grid::from_vec(size, vec![3_u64, 9, 0, 5]);
    /// let climbs = heights.cheapest_paths_by(
    ///     [Pos::new(0, 0)],
    ///     |pos| size.neighbours8(pos),
    ///     |from, to| Some(heights[from].abs_diff(heights[to])),
    /// );
    /// assert_eq!(climbs.cost_to(Pos::new(1, 1)), Some(2));
    /// ```
    #[track_caller]
    pub fn cheapest_paths_by<Moves: IntoIterator<Item = Pos>>(
        &self,
        starts: impl IntoIterator<Item = Pos>,
        mut moves: impl FnMut(Pos) -> Moves,
        mut cost: impl FnMut(Pos, Pos) -> Option<u64>,
    ) -> CheapestPaths {
        let mut costs = Grid::filled(self.size(), None);
        let mut came_from = Grid::from_fn(self.size(), |pos| pos);
        let mut queue = BinaryHeap::new();
        for start in starts {
            if costs[start].replace(0).is_none() {
                queue.push(Reverse((0_u64, start)));
            }
        }
        while let Some(Reverse((so_far, from))) = queue.pop() {
            // A cheaper way was found while this one waited.
            if costs[from] != Some(so_far) {
                continue;
            }
            for to in moves(from) {
                let best = costs[to];
                let Some(price) = cost(from, to) else { continue };
                let total = so_far.checked_add(price).expect("the cost of a path overflows u64");
                if !best.is_some_and(|best| best <= total) {
                    costs[to] = Some(total);
                    came_from[to] = from;
                    queue.push(Reverse((total, to)));
                }
            }
        }
        CheapestPaths { costs, came_from }
    }
}

impl CheapestPaths {
    /// The lowest cost of a way to `goal`, or `None` if there is none. Panics if `goal` is outside.
    /// O(1).
    ///
    /// ```
    /// # use gridcore::{Grid, Pos, Size};
    /// let tolls = Grid::from_vec(Size::new(1, 3), vec![Some(1), Some(7), None]);
    /// let paths = tolls.cheapest_paths([Pos::new(0, 0)], |&toll| toll);
    /// assert_eq!(paths.cost_to(Pos::new(0, 1)), Some(7));
    /// assert_eq!(paths.cost_to(Pos::new(0, 2)), None);
    /// ```
    #[track_caller]
    pub fn cost_to(&self, goal: Pos) -> Option<u64> {
        self.costs[goal]
    }

    /// The cells of one cheapest path, from a start to `goal` with both ends, or `None` if there is
    /// none. Panics if `goal` is outside. O(path).
    ///
    /// ```
    /// # use gridcore::{Grid, Pos, Size};
    /// let tolls = Grid::from_vec(Size::square(2), vec![5, 9, 2, 1]);
    /// let paths = tolls.cheapest_paths([Pos::new(0, 0)], |&toll| Some(toll));
    /// let path = paths.path_to(Pos::new(1, 1));
    /// assert_eq!(path, Some(vec![Pos::new(0, 0), Pos::new(1, 0), Pos::new(1, 1)]));
    /// ```
    #[track_caller]
    pub fn path_to(&self, goal: Pos) -> Option<Vec<Pos>> {
        self.cost_to(goal)?;
        let mut path = vec![goal];
        let mut pos = goal;
        while self.came_from[pos] != pos {
            pos = self.came_from[pos];
            path.push(pos);
        }
        path.reverse();
        Some(path)
    }

    /// Each cell that was reached, with its lowest cost, in reading order. O(cells) in all.
    ///
    /// ```
    /// # use gridcore::{Grid, Pos, Size};
    /// let tolls = Grid::filled(Size::new(1, 9), 2);
    /// let paths = tolls.cheapest_paths([Pos::new(0, 0)], |&toll| Some(toll));
    /// assert_eq!(paths.reached().filter(|&(_, cost)| cost <= 5).count(), 3);
    /// ```
    pub fn reached(&self) -> impl Iterator<Item = (Pos, u64)> + '_ {
        self.costs.enumerate().filter_map(|(pos, &cost)| Some((pos, cost?)))
    }
}
