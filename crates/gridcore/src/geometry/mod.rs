//! Places, extents and moves. All are `Copy`, so a loop over neighbours borrows no grid.

mod direction;
mod moves;
mod offset;
mod pos;
mod rect;
mod size;

pub use direction::Direction;
pub use offset::Offset;
pub use pos::Pos;
pub use rect::Rect;
pub use size::Size;
