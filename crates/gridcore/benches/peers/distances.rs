//! Finds the distance of every cell of a 4000 x 4000 maze from its corner. Only the search is
//! timed, with the memory that it takes and frees.

use std::collections::VecDeque;
use std::hint::black_box;

use gridcore::{Direction, Grid, Pos, Rng, Size};
use nix::sys::resource::{getrusage, UsageWho};
use nix::sys::time::TimeValLike;

use crate::support::{medians, report};

const SIZE: Size = Size::new(4000, 4000);
const START: Pos = Pos::new(0, 0);
const UNREACHED: u32 = u32::MAX;

pub fn compare() {
    compare_on("corridors", &corridors());
    compare_on("30% walls", &scattered_walls(30));
    compare_on("no walls", &scattered_walls(0));
}

fn compare_on(name: &str, maze: &Grid<u8>) {
    let nested: Vec<Vec<u8>> = maze.rows().map(<[u8]>::to_vec).collect();
    let ours = || maze.distances([START], |&cell| cell != b'#');
    let plain = || plain_search(&nested);

    let (found, expected) = (ours(), plain());
    let expected_at = |pos: Pos| Some(expected[pos.row][pos.col]).filter(|&d| d != UNREACHED);
    assert!(SIZE.positions().all(|pos| found.to(pos) == expected_at(pos).map(|d| d as usize)));
    assert!(found.reached().count() > SIZE.area() / 3, "the start is walled in");
    drop((found, expected));

    let [ours, plain] = medians(7, [&|| cpu_seconds(ours), &|| cpu_seconds(plain)]);
    report(name, ours, "VecDeque on nested vectors", plain);
}

fn plain_search(maze: &[Vec<u8>]) -> Vec<Vec<u32>> {
    let (rows, cols) = (maze.len(), maze[0].len());
    let mut distances = vec![vec![UNREACHED; cols]; rows];
    distances[START.row][START.col] = 0;
    let mut queue = VecDeque::from([(START.row, START.col)]);
    while let Some((row, col)) = queue.pop_front() {
        let distance = distances[row][col];
        let (above, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
        for (r, c) in [(above, col), (row, left), (row, col + 1), (row + 1, col)] {
            if r < rows && c < cols && maze[r][c] != b'#' && distances[r][c] == UNREACHED {
                distances[r][c] = distance + 1;
                queue.push_back((r, c));
            }
        }
    }
    distances
}

fn cpu_seconds<T>(work: impl Fn() -> T) -> f64 {
    let total = || {
        let usage = getrusage(UsageWho::RUSAGE_SELF).unwrap();
        (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
    };
    let before = total();
    drop(black_box(work()));
    total() - before
}

/// A maze with one way between any two rooms, dug by a random walk that backs out of dead ends.
fn corridors() -> Grid<u8> {
    let mut rng = Rng::new(1);
    let mut maze = Grid::filled(SIZE, b'#');
    maze[START] = b'.';
    let mut walk = vec![START];
    while let Some(&room) = walk.last() {
        let mut directions = Direction::ALL;
        rng.shuffle(&mut directions);
        let undug = directions.into_iter().find_map(|direction| {
            let door = SIZE.step(room, direction)?;
            let next = SIZE.step(door, direction)?;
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

fn scattered_walls(percent: usize) -> Grid<u8> {
    let mut rng = Rng::new(1);
    let mut is_wall = |pos: Pos| pos.distance(START) > 10 && rng.percent(percent);
    Grid::from_fn(SIZE, |pos| if is_wall(pos) { b'#' } else { b'.' })
}
