//! Searches a 1000 x 1000 maze from its corner, beside the `pathfinding` crate. A state is a cell
//! and one of four directions, and a move is a step forward or a quarter turn. The goal is the open
//! cell that is furthest away. Both sides find the path, and only that is timed.

#[path = "../peers/mazes.rs"]
mod mazes;
#[path = "../../../../xtask/benches/support/mod.rs"]
mod support;

use gridcore::{breadth_first, cheapest_first, Direction, Grid, Pos, Size};
use pathfinding::prelude::{bfs, dijkstra};

use self::mazes::{cpu_seconds, each_maze, START};
use self::support::{medians, report};

type State = (Pos, Direction);

const SIZE: Size = Size::new(1000, 1000);
const FIRST: State = (START, Direction::Right);

fn main() {
    each_maze(SIZE, compare_on);
}

fn compare_on(name: &str, maze: &Grid<u8>) {
    let distances = maze.distances([START], |&cell| cell != b'#');
    let (goal, _) = distances.reached().max_by_key(|&(_, distance)| distance).unwrap();
    let is_goal = |&(pos, _): &State| pos == goal;
    let moves = |&(pos, facing): &State, turn: u64| {
        let turns = [facing.turned_left(), facing.turned_right()].map(|way| ((pos, way), turn));
        let ahead = SIZE.step(pos, facing).filter(|&next| maze[next] != b'#');
        turns.into_iter().chain(ahead.map(|next| ((next, facing), 1)))
    };

    let next_states = |state: &State| moves(state, 1).map(|(next, _)| next);
    race(
        &format!("{name}, fewest moves"),
        || breadth_first([FIRST], next_states, is_goal).path().unwrap().len(),
        || bfs(&FIRST, next_states, is_goal).unwrap().len(),
    );
    for turn in [5, 1000] {
        let priced = |state: &State| moves(state, turn);
        race(
            &format!("{name}, a turn costs {turn}"),
            || {
                let found = cheapest_first([FIRST], priced, is_goal);
                std::hint::black_box(found.path());
                found.cost().unwrap()
            },
            || dijkstra(&FIRST, priced, is_goal).unwrap().1,
        );
    }
}

fn race<T: PartialEq>(name: &str, ours: impl Fn() -> T, theirs: impl Fn() -> T) {
    assert!(ours() == theirs(), "{name}: the answers differ");
    let [ours, theirs] = medians(5, [&|| cpu_seconds(&ours), &|| cpu_seconds(&theirs)]);
    report(name, ours, "pathfinding", theirs);
}
