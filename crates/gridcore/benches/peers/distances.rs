//! Finds the distance of every cell of a 4000 x 4000 maze from its corner. Only the search is
//! timed, with the memory that it takes and frees.

use std::collections::VecDeque;

use gridcore::{Grid, Pos, Size};

use crate::mazes::{cpu_seconds, each_maze, START};
use crate::support::{medians, report};

const SIZE: Size = Size::new(4000, 4000);
const UNREACHED: u32 = u32::MAX;

pub fn compare() {
    each_maze(SIZE, compare_on);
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
