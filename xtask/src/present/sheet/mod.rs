//! The marks of several hand-ins, in each form that `mark` gives them.

mod data;
mod feedback;
mod marks;
mod page;
mod remarks;
mod terminal;

pub use self::data::{
    csv, has_only_our_columns, json, standings_csv, CSV_START, STANDINGS_CSV_START,
};
pub use self::feedback::{feedback, feedback_for_author};
pub use self::marks::{Sheet, Standings};
pub use self::page::{page, PAGE_START};
pub use self::remarks::{how_the_limit_was_found, remarks, why_there_is_no_limit};
pub use self::terminal::{sheet_for_terminal, standings_for_terminal};
