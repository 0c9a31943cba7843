//! The marks of several solutions, in each form that `mark` gives them.

mod column;
mod data;
mod feedback;
mod page;
mod row;
mod standings;
mod table;

pub use self::data::{csv, json, standings_csv, CSV_START, STANDINGS_CSV_START};
pub use self::feedback::feedback;
pub use self::page::{page, PAGE_START};
pub use self::row::{Mark, PassedOver, Row, Sheet};
pub use self::standings::{Author, Gap, Standings};
pub use self::table::terminal;
