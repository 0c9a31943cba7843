//! Turns outcomes into text: diffs, reports, tables and files. It knows nothing of how they were
//! got.

pub mod console;
pub mod diagnosis;
mod diff;
pub mod doubt;
mod entry;
pub mod explain;
pub mod export;
mod progress;
pub mod report;
pub mod sheet;

pub use self::entry::{Entry, Failed};
pub use self::progress::Progress;
