//! The searches over states, against relaxing every move until nothing changes.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use gridcore::{breadth_first, cheapest_first, Direction, Explored, Grid, Pos, Rng, Size};

use crate::common::{any_maze, any_pos};

/// A cell, a direction, and whether the robot has been to the top row, which opens the walls.
type State = (Pos, Direction, bool);

/// The prices of a step, a left turn and a right turn.
type Prices = [u64; 3];

fn moves(maze: &Grid<char>, prices: Prices, (pos, facing, has_key): State) -> Vec<(State, u64)> {
    let ahead = maze.size().step(pos, facing).filter(|&next| has_key || maze[next] == '.');
    let step = ahead.map(|next| (next, facing, has_key || next.row == 0));
    let turns = [facing.turned_left(), facing.turned_right()].map(|way| Some((pos, way, has_key)));
    let all = [step, turns[0], turns[1]].into_iter().zip(prices);
    all.filter_map(|(state, price)| Some((state?, price))).collect()
}

fn plain_costs(maze: &Grid<char>, prices: Prices, starts: &[State]) -> BTreeMap<State, u64> {
    let mut costs: BTreeMap<_, _> = starts.iter().map(|&start| (start, 0)).collect();
    let mut changed = starts.to_vec();
    while !changed.is_empty() {
        for from in std::mem::take(&mut changed) {
            for (to, price) in moves(maze, prices, from) {
                let total = costs[&from] + price;
                if !costs.get(&to).is_some_and(|&known| known <= total) {
                    costs.insert(to, total);
                    changed.push(to);
                }
            }
        }
    }
    costs
}

/// Holds a search to the plain costs, on mazes with up to three starts and up to two goal cells.
fn check(
    any_prices: fn(&mut Rng) -> Prices,
    search: impl Fn(&Grid<char>, Prices, &[State], &[Pos]) -> Explored<State>,
) {
    let rng = &mut Rng::new(7);
    let mut stopped_early = 0;
    for _ in 0..200 {
        let (maze, prices) = (any_maze(rng), any_prices(rng));
        let size = maze.size();
        let starts: Vec<_> = (0..rng.range(0..=3))
            .map(|_| (any_pos(size, rng), Direction::ALL[rng.range(0..=3)], false))
            .collect();
        let goals: Vec<_> = (0..rng.range(0..=2)).map(|_| any_pos(size, rng)).collect();
        let context = format!("from {starts:?} to {goals:?} at {prices:?} in\n{maze}");
        let price_of = |path: Vec<State>, end: State| -> u64 {
            assert!(starts.contains(&path[0]) && path.ends_with(&[end]), "{context}");
            let price = |pair: &[State]| {
                moves(&maze, prices, pair[0]).iter().find(|it| it.0 == pair[1]).expect(&context).1
            };
            path.windows(2).map(price).sum()
        };

        let found = search(&maze, prices, &starts, &goals);
        let costs = plain_costs(&maze, prices, &starts);
        let at_goals = costs.iter().filter(|(state, _)| goals.contains(&state.0));
        let best = at_goals.map(|(_, &cost)| cost).min();
        assert_eq!(found.cost(), best, "{context}");
        assert!(found.goal().iter().all(|goal| goals.contains(&goal.0)), "{context}");
        let paid = found.path().map(|path| price_of(path, *found.goal().unwrap()));
        assert_eq!(paid, best, "{context}");

        let mut reached = Vec::new();
        for (&state, &cost) in &costs {
            let told = found.cost_to(&state);
            // A state that costs just as much as the goal may be known or not.
            if Some(cost) != best || told.is_some() {
                assert_eq!(told, (cost <= best.unwrap_or(cost)).then_some(cost), "{context}");
            }
            assert_eq!(found.path_to(&state).map(|path| price_of(path, state)), told, "{context}");
            reached.extend(told.map(|cost| (state, cost)));
        }
        let mut listed: Vec<_> = found.reached().map(|(&state, cost)| (state, cost)).collect();
        listed.sort();
        assert_eq!(listed, reached, "{context}");
        stopped_early += usize::from(reached.len() < costs.len());
    }
    assert!((40..160).contains(&stopped_early), "{stopped_early}");
}

#[test]
fn breadth_first_finds_the_fewest_moves() {
    check(
        |_| [1; 3],
        |maze, prices, starts, goals| {
            let next = |&state: &State| moves(maze, prices, state).into_iter().map(|it| it.0);
            breadth_first(starts.to_vec(), next, |state| goals.contains(&state.0))
        },
    );
}

#[test]
fn cheapest_first_finds_the_lowest_costs_with_prices_from_zero_to_huge() {
    check(
        |rng| [0; 3].map(|_| [0, 1, 2, 3, 7, 1000, 1 << 50][rng.range(0..=6)]),
        |maze, prices, starts, goals| {
            let next = |&state: &State| moves(maze, prices, state);
            cheapest_first(starts.to_vec(), next, |state| goals.contains(&state.0))
        },
    );
}

#[test]
fn wide_waves_lose_no_state() {
    let (size, centre) = (Size::square(101), Pos::new(50, 50));
    let found = breadth_first([centre], |&pos| size.neighbours8(pos), |_| false);
    assert!(size.positions().all(|pos| found.cost_to(&pos) == Some(pos.distance(centre) as u64)));
}

#[test]
fn states_with_one_hash_are_told_apart() {
    #[derive(PartialEq, Eq)]
    struct Clashing(u64);
    impl Hash for Clashing {
        fn hash<H: Hasher>(&self, _: &mut H) {}
    }
    let found = breadth_first([Clashing(0)], |state| [Clashing((state.0 + 1) % 100)], |_| false);
    assert!((0..100).all(|n| found.cost_to(&Clashing(n)) == Some(n)));
}

#[test]
#[should_panic(expected = "overflows u64")]
fn a_cost_never_wraps() {
    cheapest_first([0], |&n| [(n + 1, u64::MAX)], |_| false);
}
