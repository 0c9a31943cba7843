//! The grid: its cells, its text, and its turned and mirrored copies.

mod cells;
mod text;
mod turn;

pub use cells::Grid;
