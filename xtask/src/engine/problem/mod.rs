//! Turns a folder, a package or an archive into cases, groups and settings. It runs nothing.
//!
//! [`DataSource`] is the way in. It hands each problem to the reader of its package format, which
//! it finds in the table in [`data_source`], or else to [`plain`].

// Finding the problems.
pub mod archive;
mod data_source;
mod discover;
mod filter;

// The readers.
mod dmoj;
mod kattis;
mod plain;
mod polygon;
mod problem_toml;
mod yaml;

// What the readers produce.
mod data;
mod expectation;
mod scoring;
pub mod settings;

pub use self::data::{
    Answer, Case, Data, DataFault, Problem, Timing, Validator, EXTRA, STRESS, SUBMISSIONS,
};
pub use self::data_source::{
    holds_problems, is_case_or_setting, is_package, DataSource, Purpose, Surroundings,
};
pub use self::discover::{Discovery, Mismatch, UNSOLVED};
pub use self::expectation::{Performance, Rule};
pub use self::plain::{is_named_as_a_case, looks_like_a_case};
pub use self::problem_toml::FILE_NAME as SETTINGS_FILE;
pub use self::scoring::{Award, Earned, Grade, Losses, Results, Score, Scoring, Stakes, Total};
