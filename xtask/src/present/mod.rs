//! Turns outcomes into text: diffs, reports, tables and files. It knows nothing of how they were
//! got.

pub mod console;
pub mod diagnosis;
mod diff;
pub mod doubt;
pub mod explain;
pub mod export;
pub mod report;
pub mod sheet;

pub use self::console::Progress;
pub use self::report::{Entry, Failed};
