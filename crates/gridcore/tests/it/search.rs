//! The searches, against relaxing every move until nothing changes.

use gridcore::{Direction, Grid, Offset, Pos, Rect, Rng, Size};

use crate::common::{any_maze, any_pos, any_size};

/// The price of going straight from one cell to another, if that is allowed.
type Price<'a> = &'a dyn Fn(Pos, Pos) -> Option<u64>;

fn plain_costs(size: Size, starts: &[Pos], price: Price) -> Grid<Option<u64>> {
    let pairs = size.positions().flat_map(|from| size.positions().map(move |to| (from, to)));
    let moves: Vec<_> = pairs.filter_map(|(from, to)| Some((from, to, price(from, to)?))).collect();
    let mut costs = Grid::from_fn(size, |pos| starts.contains(&pos).then_some(0));
    loop {
        let before = costs.clone();
        for &(from, to, price) in &moves {
            costs[to] = costs[to].into_iter().chain(costs[from].map(|cost| cost + price)).min();
        }
        if costs == before {
            return costs;
        }
    }
}

/// Holds the costs and the paths of a search to the plain ones.
fn check(
    maze: &Grid<char>,
    starts: &[Pos],
    price: Price,
    reached: Vec<(Pos, u64)>,
    path_to: impl Fn(Pos) -> Option<Vec<Pos>>,
) {
    let costs = plain_costs(maze.size(), starts, price);
    let expected: Vec<_> = costs.enumerate().filter_map(|(pos, &c)| Some((pos, c?))).collect();
    assert_eq!(reached, expected, "from {starts:?} in\n{maze}");
    for (goal, &cost) in costs.enumerate() {
        let paid = path_to(goal).map(|path| {
            assert!(starts.contains(&path[0]) && path.ends_with(&[goal]), "{path:?} in\n{maze}");
            path.windows(2).map(|pair| price(pair[0], pair[1]).expect("a legal move")).sum()
        });
        assert_eq!(paid, cost, "from {starts:?} to {goal:?} in\n{maze}");
    }
}

/// Mazes with up to three starts, which may be walls or the same cell.
fn each_maze(mut test: impl FnMut(&Grid<char>, &[Pos], &mut Rng)) {
    let rng = &mut Rng::new(1);
    for _ in 0..200 {
        let maze = any_maze(rng);
        let starts: Vec<_> = (0..rng.range(0..=3)).map(|_| any_pos(maze.size(), rng)).collect();
        test(&maze, &starts, rng);
    }
}

fn gaps(a: Pos, b: Pos) -> (usize, usize) {
    (a.row.abs_diff(b.row), a.col.abs_diff(b.col))
}

fn share_a_side(a: Pos, b: Pos) -> bool {
    matches!(gaps(a, b), (0, 1) | (1, 0))
}

#[test]
fn distances_and_their_paths_are_the_shortest() {
    each_maze(|maze, starts, _| {
        let found = maze.distances(starts.to_vec(), |&cell| cell == '.');
        let price = |from, to| (share_a_side(from, to) && maze[to] == '.').then_some(1);
        let reached = found.reached().map(|(pos, steps)| (pos, steps as u64)).collect();
        check(maze, starts, &price, reached, |goal| found.path_to(goal));
    });
}

#[test]
fn distances_follow_any_moves_even_one_way() {
    each_maze(|maze, starts, _| {
        let size = maze.size();
        let can_move = |from, to| maze[from] == '.' || maze[to] == '#';
        let moves = |pos| {
            size.neighbours(pos, &Offset::KNIGHT).chain([size.wrapping_step(pos, Direction::Right)])
        };
        let found = maze.distances_by(starts.to_vec(), moves, can_move);
        let price = |from: Pos, to: Pos| {
            let is_right = to == Pos::new(from.row, (from.col + 1) % size.cols);
            let is_jump = matches!(gaps(from, to), (1, 2) | (2, 1));
            ((is_right || is_jump) && can_move(from, to)).then_some(1)
        };
        let reached = found.reached().map(|(pos, steps)| (pos, steps as u64)).collect();
        check(maze, starts, &price, reached, |goal| found.path_to(goal));
    });
}

#[test]
fn cheapest_paths_are_the_cheapest_even_with_free_cells() {
    each_maze(|maze, starts, rng| {
        let size = maze.size();
        let tolls = maze.map(|&cell| (cell == '.').then(|| rng.range(0..=4).pow(3) as u64));
        let found = tolls.cheapest_paths(starts.to_vec(), |&toll| toll);
        let price = |from, to| tolls[to].filter(|_| share_a_side(from, to));
        check(maze, starts, &price, found.reached().collect(), |goal| found.path_to(goal));

        let climb = |from, to| Some(tolls[to]?.saturating_sub(tolls[from]?));
        let found = tolls.cheapest_paths_by(starts.to_vec(), |pos| size.neighbours8(pos), climb);
        let price = |from, to| {
            climb(from, to).filter(|_| matches!(gaps(from, to), (0, 1) | (1, 0) | (1, 1)))
        };
        check(maze, starts, &price, found.reached().collect(), |goal| found.path_to(goal));
    });
}

#[test]
#[should_panic(expected = "overflows u64")]
fn a_cost_never_wraps() {
    Grid::filled(Size::new(1, 3), u64::MAX).cheapest_paths([Pos::new(0, 0)], |&toll| Some(toll));
}

#[test]
fn a_region_is_what_its_first_cell_reaches() {
    each_maze(|maze, _, _| {
        let size = maze.size();
        let same = |a, b| maze[a] == maze[b];
        let walls = maze.regions(|&cell| cell == '#');
        let patches = maze.regions_by(|_| true, |pos| size.neighbours8(pos), same);
        let by_side: Price = &|a, b| (share_a_side(a, b) && same(a, b)).then_some(0);
        let by_corner: Price =
            &|a, b| (gaps(a, b).0.max(gaps(a, b).1) == 1 && same(a, b)).then_some(0);
        for (regions, joins, members) in [(walls, by_side, "#"), (patches, by_corner, "#.")] {
            let mut expected = Grid::filled(size, None);
            let mut count = 0;
            for first in size.positions().filter(|&pos| members.contains(maze[pos])) {
                if expected[first].is_none() {
                    let costs = plain_costs(size, &[first], joins);
                    costs.find_all(Some(0)).for_each(|pos| expected[pos] = Some(count));
                    let mut cells = regions.cells(count).to_vec();
                    assert_eq!(cells[0], first, "{maze}");
                    cells.sort();
                    assert!(costs.find_all(Some(0)).eq(cells), "{maze}");
                    count += 1;
                }
            }
            assert_eq!(Grid::from_fn(size, |pos| regions.of(pos)), expected, "{maze}");
            assert_eq!((regions.count(), regions.iter().count()), (count, count), "{maze}");
        }
    });
}

#[test]
fn prefix_sums_need_no_more_room_than_the_total() {
    let rng = &mut Rng::new(2);
    for _ in 0..300 {
        let size = any_size(rng);
        let grid = Grid::from_fn(size, |_| (255 / size.area() - rng.range(0..=1)) as u8);
        let rect = Rect::between(any_pos(size, rng), any_pos(size, rng));
        let expected: u8 = rect.positions().map(|pos| grid[pos]).sum();
        assert_eq!(grid.prefix_sums(|&cell| cell).sum(rect), expected, "{rect:?} of\n{grid:4}");
    }
}

#[test]
fn a_grid_may_have_no_cells() {
    for size in [Size::new(0, 0), Size::new(0, 3), Size::new(3, 0)] {
        let grid = Grid::filled(size, 1);
        assert_eq!(grid.distances([], |_| true).reached().count(), 0);
        assert_eq!(grid.cheapest_paths([], |_| Some(1)).reached().count(), 0);
        assert_eq!(grid.regions(|_| true).count(), 0);
        assert_eq!(grid.prefix_sums(|&cell| cell).sum(Rect { corner: Pos::new(0, 0), size }), 0);
    }
}
