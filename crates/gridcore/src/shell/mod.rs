//! The start-up that every binary shares: arguments, buffered output, messages and exit status.
//!
//! A contest solution needs only [`run`], and [`run_with_tools`] adds a generator and a validator.
//! A binary with an argument parser of its own is put together from the other functions.
//!
//! The exit status is 0 on success, 1 on bad input or an I/O failure, and 2 on wrong usage. When
//! the output's reader goes away, as `head` does, the program ends quietly with 0.
//!
//! Beyond the work that it is given, a function here takes time in proportion to the arguments that
//! it reads or the text that it prints.

mod arguments;
mod exit;
mod solution;
mod tools;

pub use arguments::lone_file;
pub use exit::{finish, print, say, usage_error};
pub use solution::{run, Output};
pub use tools::{pick_seed, run_with_tools};
