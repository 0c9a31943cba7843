//! The library's public functions. Each joins the reader to the solver, or to an explanation.
//!
//! They take readers and writers, and never print or exit. The binary does that, in `cli`.

mod batch;
mod explain;
mod grade;
mod run;
mod solution;
mod validate;

pub use self::explain::{explain, explain_svg};
pub use self::grade::grade;
pub use self::run::{run, run_svg};
pub use self::solution::{parse, solve, Solution};
pub use self::validate::validate;
