//! Random grids.

use gridcore::{Grid, Pos, Rng, Size};

/// Mostly tiny. Some are tall, to cross the bands in which a search keeps its rows.
pub fn any_size(rng: &mut Rng) -> Size {
    let most_rows = if rng.percent(15) { 40 } else { 6 };
    Size::new(rng.range(1..=most_rows), rng.range(1..=6))
}

pub fn any_pos(size: Size, rng: &mut Rng) -> Pos {
    Pos::new(rng.range(0..=size.rows - 1), rng.range(0..=size.cols - 1))
}

/// Cells of `#` and `.`, in any proportion.
pub fn any_maze(rng: &mut Rng) -> Grid<char> {
    let walls = rng.range(0..=7) * 10;
    Grid::from_fn(any_size(rng), |_| if rng.percent(walls) { '#' } else { '.' })
}
