//! What the benchmarks of the searches share: their mazes, and their clock.

use std::hint::black_box;

use gridcore::{Direction, Grid, Pos, Rng, Size};
use nix::sys::resource::{getrusage, UsageWho};
use nix::sys::time::TimeValLike;

pub const START: Pos = Pos::new(0, 0);

/// Compares the contenders on each kind of maze, in which `#` is a wall.
pub fn each_maze(size: Size, compare: impl Fn(&str, &Grid<u8>)) {
    compare("corridors", &corridors(size));
    compare("30% walls", &scattered_walls(size, 30));
    compare("no walls", &scattered_walls(size, 0));
}

pub fn cpu_seconds<T>(work: impl Fn() -> T) -> f64 {
    let total = || {
        let usage = getrusage(UsageWho::RUSAGE_SELF).unwrap();
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
    };
    let before = total();
    drop(black_box(work()));
    total() - before
}

/// A maze with one way between any two rooms, dug by a random walk that backs out of dead ends.
fn corridors(size: Size) -> Grid<u8> {
    let mut rng = Rng::new(1);
    let mut maze = Grid::filled(size, b'#');
    maze[START] = b'.';
    let mut walk = vec![START];
    while let Some(&room) = walk.last() {
        let mut directions = Direction::ALL;
        rng.shuffle(&mut directions);
        let undug = directions.into_iter().find_map(|direction| {
            let door = size.step(room, direction)?;
            let next = size.step(door, direction)?;
            (maze[next] == b'#').then_some((door, next))
        });
        if let Some((door, next)) = undug {
            (maze[door], maze[next]) = (b'.', b'.');
            walk.push(next);
        } else {
            walk.pop();
        }
    }
    maze
}

fn scattered_walls(size: Size, percent: usize) -> Grid<u8> {
    let mut rng = Rng::new(1);
    let mut is_wall = |pos: Pos| pos.distance(START) > 10 && rng.percent(percent);
    Grid::from_fn(size, |pos| if is_wall(pos) { b'#' } else { b'.' })
}
