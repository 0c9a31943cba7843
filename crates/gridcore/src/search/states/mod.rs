//! Searches over states of any type, such as a cell with a direction, or with a set of keys.
//!
//! Both are Dijkstra's search, which here works in waves. A wave is all the waiting states of the
//! lowest cost. Where each move costs 1, that is a breadth-first search.

mod queue;
mod table;

use std::hash::Hash;

use self::queue::WaveQueue;
use self::table::StateTable;

/// What [`breadth_first`] or [`cheapest_first`] found.
///
/// A search that met no goal knows every state that can be reached. One that stopped at a goal
/// knows every state that costs less than the goal, and none that costs more.
///
/// ```
/// let found = gridcore::breadth_first([1], |&n| [n + 1, 2 * n], |&n| n == 10);
/// assert_eq!((found.goal(), found.cost()), (Some(&10), Some(4)));
/// assert_eq!((found.cost_to(&8), found.cost_to(&32)), (Some(3), None));
/// ```
#[derive(Clone, Debug)]
pub struct Explored<S> {
    /// It numbers the states. The numbers are indices into `costs` and `came_from`.
    table: StateTable<S>,
    costs: Vec<u64>,
    /// The state before each on its path. A start has itself.
    came_from: Vec<u32>,
    goal: Option<u32>,
}

/// Finds the fewest moves from any of `starts` to a state that `is_goal`, and stops there.
///
/// `moves` lists the states one move from a state. To find the distance to every state, pass
/// `|_| false` as `is_goal`. There may be endlessly many states, if a goal can be reached.
///
/// Expected O(states + moves). Each state is kept once, with 28 to 44 bytes beside it. Panics past
/// 2^31 states.
///
/// ```
/// // Jugs of 3 and 5 litres can be filled, emptied or poured into each other. Measure 4 litres.
/// let moves = |&(a, b): &(u8, u8)| {
///     let (to_b, to_a) = (a.min(5 - b), b.min(3 - a));
///     [(3, b), (a, 5), (0, b), (a, 0), (a - to_b, b + to_b), (a + to_a, b - to_a)]
/// };
/// let found = gridcore::breadth_first([(0, 0)], moves, |&(_, b)| b == 4);
/// assert_eq!(found.cost(), Some(6));
/// ```
pub fn breadth_first<S: Eq + Hash, Moves: IntoIterator<Item = S>>(
    starts: impl IntoIterator<Item = S>,
    mut moves: impl FnMut(&S) -> Moves,
    is_goal: impl FnMut(&S) -> bool,
) -> Explored<S> {
    cheapest_first(starts, |state| moves(state).into_iter().map(|next| (next, 1)), is_goal)
}

/// Finds the cheapest way from any of `starts` to a state that `is_goal`, and stops there.
///
/// `moves` lists the states one move from a state, each with the price of that move. A price may be
/// 0. To find the cost of every state, pass `|_| false` as `is_goal`.
///
/// Expected O(states + moves log C), where C is the highest cost. Each state is kept once, with 28
/// to 44 bytes beside it. Panics past 2^31 states, or if a sum of costs overflows.
///
/// ```
/// // Adding 1 costs 1, and doubling costs 3.
/// let found = gridcore::cheapest_first([1], |&n| [(n + 1, 1), (2 * n, 3)], |&n| n == 10);
/// assert_eq!((found.cost(), found.path()), (Some(7), Some(vec![1, 2, 3, 4, 5, 10])));
/// ```
pub fn cheapest_first<S: Eq + Hash, Moves: IntoIterator<Item = (S, u64)>>(
    starts: impl IntoIterator<Item = S>,
    mut moves: impl FnMut(&S) -> Moves,
    mut is_goal: impl FnMut(&S) -> bool,
) -> Explored<S> {
    /// So many states have their moves looked up together. See [`StateTable::preload`].
    const BATCH: usize = 64;

    let mut found =
        Explored { table: StateTable::new(), costs: Vec::new(), came_from: Vec::new(), goal: None };
    let mut queue = WaveQueue::new();
    for state in starts {
        let hash = found.table.hash(&state);
        found.offer(Arrival { state, hash, cost: 0, from: None }, &mut queue);
    }
    let (mut wave, mut arrivals) = (Vec::new(), Vec::new());
    while let Some(so_far) = queue.pop_wave(&mut wave) {
        // A cheaper way to some of these was found while they waited.
        wave.retain(|&number| found.costs[number as usize] == so_far);
        found.goal = wave.iter().copied().find(|&number| is_goal(found.table.state(number)));
        if found.goal.is_some() {
            break;
        }
        for batch in wave.chunks(BATCH) {
            for &from in batch {
                // Moves are often a `chain`, over which `for_each` is faster than a `for` loop.
                moves(found.table.state(from)).into_iter().for_each(|(state, price)| {
                    let cost = so_far.checked_add(price).expect("the cost of a path overflows u64");
                    let hash = found.table.hash(&state);
                    arrivals.push(Arrival { state, hash, cost, from: Some(from) });
                });
            }
            found.table.preload(arrivals.iter().map(|arrival| arrival.hash));
            for arrival in arrivals.drain(..) {
                found.offer(arrival, &mut queue);
            }
        }
    }
    found
}

/// One way to a state.
struct Arrival<S> {
    state: S,
    hash: u32,
    cost: u64,
    /// The number of the state before it, unless it is a start.
    from: Option<u32>,
}

impl<S: Eq + Hash> Explored<S> {
    /// The goal at which the search stopped, or `None` if none can be reached. O(1).
    ///
    /// ```
    /// let found = gridcore::breadth_first([1], |&n| [2 * n], |&n| n > 100);
    /// assert_eq!(found.goal(), Some(&128));
    /// ```
    pub fn goal(&self) -> Option<&S> {
        Some(self.table.state(self.goal?))
    }

    /// The cost of the [`goal`](Self::goal). For [`breadth_first`], that is its number of moves.
    /// O(1).
    ///
    /// ```
    /// let found = gridcore::breadth_first([1], |&n| [2 * n], |&n| n > 100);
    /// assert_eq!(found.cost(), Some(7));
    /// ```
    pub fn cost(&self) -> Option<u64> {
        Some(self.costs[self.goal? as usize])
    }

    /// The states of one best path, from a start to the [`goal`](Self::goal) with both ends.
    /// O(path).
    ///
    /// ```
    /// let found = gridcore::breadth_first([1, 3], |&n| [2 * n], |&n| n > 10);
    /// assert_eq!(found.path(), Some(vec![3, 6, 12]));
    /// ```
    pub fn path(&self) -> Option<Vec<S>>
    where
        S: Clone,
    {
        self.path_to(self.goal()?)
    }

    /// The lowest cost of a way to `state`, or `None` if the search did not reach it. Expected O(1).
    ///
    /// ```
    /// let found = gridcore::breadth_first([1], |&n| [2 * n % 7], |_| false);
    /// assert_eq!((found.cost_to(&4), found.cost_to(&3)), (Some(2), None));
    /// ```
    pub fn cost_to(&self, state: &S) -> Option<u64> {
        self.final_cost(self.table.number_of(state)?)
    }

    /// The states of one best path, from a start to `state` with both ends, or `None` if the search
    /// did not reach it. Expected O(path).
    ///
    /// ```
    /// let found = gridcore::breadth_first([1], |&n| [2 * n % 7], |_| false);
    /// assert_eq!(found.path_to(&4), Some(vec![1, 2, 4]));
    /// ```
    pub fn path_to(&self, state: &S) -> Option<Vec<S>>
    where
        S: Clone,
    {
        let mut number = self.table.number_of(state)?;
        self.final_cost(number)?;
        let mut path = vec![state.clone()];
        while self.came_from[number as usize] != number {
            number = self.came_from[number as usize];
            path.push(self.table.state(number).clone());
        }
        path.reverse();
        Some(path)
    }

    /// Each state that was reached, with its lowest cost. They come in the order in which the search
    /// first saw them, which is the same on every run. O(states) in all.
    ///
    /// ```
    /// let found = gridcore::breadth_first([1], |&n| [2 * n % 7], |_| false);
    /// assert!(found.reached().eq([(&1, 0), (&2, 1), (&4, 2)]));
    /// ```
    pub fn reached(&self) -> impl Iterator<Item = (&S, u64)> + '_ {
        (0..self.costs.len() as u32)
            .filter_map(|number| Some((self.table.state(number), self.final_cost(number)?)))
    }

    /// The search stopped at the goal, so it may not know the best way to a state that costs more.
    fn final_cost(&self, number: u32) -> Option<u64> {
        Some(self.costs[number as usize]).filter(|&cost| cost <= self.cost().unwrap_or(u64::MAX))
    }

    /// Keeps `arrival` and puts its state in the queue, unless a way that is as cheap is known.
    #[inline]
    fn offer(&mut self, Arrival { state, hash, cost, from }: Arrival<S>, queue: &mut WaveQueue) {
        let number = self.table.insert(state, hash);
        let (index, from) = (number as usize, from.unwrap_or(number));
        if index == self.costs.len() {
            self.costs.push(cost);
            self.came_from.push(from);
        } else if cost < self.costs[index] {
            (self.costs[index], self.came_from[index]) = (cost, from);
        } else {
            return;
        }
        queue.push(cost, number);
    }
}
