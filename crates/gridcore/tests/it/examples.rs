//! The examples, against brute force on plain vectors.

#![allow(dead_code)] // Each example has a `main`.

#[path = "../../examples/harvest.rs"]
mod harvest;
#[path = "../../examples/islands.rs"]
mod islands;
#[path = "../../examples/maze.rs"]
mod maze;
#[path = "../../examples/robot.rs"]
mod robot;

use std::collections::BTreeSet;

use gridcore::{Error, Rng, Scanner, Size};

use crate::common::{any_maze, any_pos, any_size};

fn run(solve: fn(&mut Scanner, &mut Vec<u8>) -> Result<(), Error>, input: &str) -> String {
    let mut out = Vec::new();
    let result = solve(&mut Scanner::new(input.as_bytes()), &mut out);
    result.map_or_else(|error| error.to_string(), |()| String::from_utf8(out).unwrap())
}

type Place = (i32, i32);

/// Where `input`, below its line with the size, has one of the characters `wanted`.
fn places(input: &str, wanted: &str) -> Vec<Place> {
    let rows = input.lines().skip(1).zip(0..);
    let cells = rows.flat_map(|(row, r)| row.chars().zip(0..).map(move |(cell, c)| (cell, (r, c))));
    cells.filter(|&(cell, _)| wanted.contains(cell)).map(|(_, place)| place).collect()
}

/// What can be reached from `start` in no step, in at most one, in at most two, and so on.
fn floods(start: Place, open: &[Place]) -> Vec<Vec<Place>> {
    let mut floods = vec![vec![start]];
    loop {
        let wet = floods.last().unwrap();
        let is_near = |a: &Place| wet.iter().any(|b| (a.0 - b.0).abs() + (a.1 - b.1).abs() <= 1);
        let next: Vec<_> = open.iter().copied().filter(is_near).collect();
        if next.len() == wet.len() {
            return floods;
        }
        floods.push(next);
    }
}

#[test]
fn the_maze_is_left_by_a_shortest_way() {
    let rng = &mut Rng::new(4);
    let mut solved = 0;
    for _ in 0..400 {
        let mut grid = any_maze(rng);
        let size = grid.size();
        grid[any_pos(size, rng)] = 'S';
        grid[any_pos(size, rng)] = 'E';
        let input = format!("{} {}\n{grid}", size.rows, size.cols);
        let output = run(maze::solve, &input);
        let (open, exit) = (places(&input, "S.E"), places(&input, "E")[0]);
        let Some(mut at) = places(&input, "S").pop() else {
            assert!(output.ends_with("expected an S and an E in the maze"), "{input}");
            continue;
        };
        let Some(fewest) = floods(at, &open).iter().position(|wet| wet.contains(&exit)) else {
            assert_eq!(output, "no way out\n", "{input}");
            continue;
        };
        let letters = output.strip_prefix(&format!("{fewest}\n")).expect(&input).trim_end();
        for letter in letters.chars() {
            let (rows, cols) = [(-1, 0), (1, 0), (0, -1), (0, 1)]["UDLR".find(letter).unwrap()];
            at = (at.0 + rows, at.1 + cols);
            assert!(open.contains(&at), "{input}");
        }
        assert_eq!((at, letters.len()), (exit, fewest), "{input}");
        solved += 1;
    }
    assert!((100..350).contains(&solved), "{solved}");
}

/// The first second at which the robot can be at `exit`, by listing where it can be at each second.
fn quickest(start: Place, exit: Place, open: &[Place]) -> usize {
    let ways = [(-1, 0), (1, 0), (0, -1), (0, 1)];
    let mut seconds = vec![BTreeSet::from(ways.map(|way| (start, way)))];
    loop {
        let mut next = seconds[seconds.len() - 1].clone();
        if next.iter().any(|&(at, _)| at == exit) {
            return seconds.len() - 1;
        }
        let steps = next.clone().into_iter().map(|((r, c), way)| ((r + way.0, c + way.1), way));
        next.extend(steps.filter(|(at, _)| open.contains(at)));
        for &(at, (rows, cols)) in seconds.iter().rev().nth(4).into_iter().flatten() {
            next.extend([(at, (cols, rows)), (at, (-cols, -rows))]);
        }
        seconds.push(next);
    }
}

#[test]
fn the_robot_takes_a_quickest_way() {
    let rng = &mut Rng::new(7);
    let mut solved = 0;
    for _ in 0..100 {
        let mut grid = any_maze(rng).map(|&cell| if cell == '.' { ' ' } else { cell });
        let size = grid.size();
        grid[any_pos(size, rng)] = 'E';
        grid[any_pos(size, rng)] = 'S';
        let input = format!("{} {}\n{grid}", size.rows, size.cols);
        let output = run(robot::solve, &input);
        let (start, open) = (places(&input, "S")[0], places(&input, "S E"));
        let reached = floods(start, &open).pop().unwrap();
        let Some(exit) = places(&input, "E").pop().filter(|exit| reached.contains(exit)) else {
            assert_eq!(output, "no way out\n", "{input}");
            continue;
        };
        let seconds = quickest(start, exit, &open);
        assert_eq!(output.replace('.', " "), format!("{seconds}\n{grid}"), "{input}");
        let dotted = places(&output, "S.E");
        assert!(floods(start, &dotted).pop().unwrap().contains(&exit), "{output}");
        assert_eq!(quickest(start, exit, &dotted), seconds, "{output}");
        solved += 1;
    }
    assert!((25..90).contains(&solved), "{solved}");
}

#[test]
fn islands_are_counted() {
    let rng = &mut Rng::new(5);
    for _ in 0..300 {
        let grid = any_maze(rng);
        let input = format!("{} {}\n{grid}", grid.size().rows, grid.size().cols);
        let mut land = places(&input, "#");
        let (mut count, mut largest) = (0, 0);
        while let Some(&first) = land.first() {
            let island = floods(first, &land).pop().unwrap();
            land.retain(|place| !island.contains(place));
            (count, largest) = (count + 1, island.len().max(largest));
        }
        assert_eq!(run(islands::solve, &input), format!("{count} {largest}\n"), "{input}");
    }
}

#[test]
fn rectangles_are_added_up() {
    let rng = &mut Rng::new(6);
    for _ in 0..300 {
        let Size { rows, cols } = any_size(rng);
        let gains: Vec<i32> =
            (0..rows * cols).map(|_| rng.range(0..=u32::MAX as usize) as i32).collect();
        let words: Vec<_> = gains.iter().map(i32::to_string).collect();
        let (mut input, mut expected) =
            (format!("{rows} {cols}\n{}\n5\n", words.join(" ")), String::new());
        for _ in 0..5 {
            let [r1, c1, r2, c2] = [rows, cols, rows, cols].map(|last| rng.range(1..=last));
            let mut total = 0;
            for r in r1.min(r2)..=r1.max(r2) {
                for c in c1.min(c2)..=c1.max(c2) {
                    total += i64::from(gains[(r - 1) * cols + c - 1]);
                }
            }
            input += &format!("{r1} {c1} {r2} {c2}\n");
            expected += &format!("{total}\n");
        }
        assert_eq!(run(harvest::solve, &input), expected, "{input}");
    }
    let outside = run(harvest::solve, "1 1\n7\n1\n1 1 2 1\n");
    assert_eq!(outside, "4:5: expected a number from 1 to 1; found '2'");
}
