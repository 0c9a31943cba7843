//! Turns a folder, a package or an archive into cases, groups and settings. It runs nothing.

mod archive;
mod case;
mod data;
mod discover;
mod expectation;
mod filter;
mod folder;
mod kattis;
mod layout;
mod listing;
mod missing;
mod pairing;
mod place;
mod polygon;
mod problem_toml;
pub mod rules;
mod scoring;
pub mod settings;
mod yaml;

pub use self::case::{Answer, Case, EXTRA, STRESS, SUBMISSIONS};
pub use self::data::{Data, Problem, Timing, Validator};
pub use self::expectation::{Class, Rule};
pub use self::layout::{is_named_as_a_case, looks_like_a_case};
pub use self::place::{holds_problems, is_package, Place, Purpose};
pub use self::scoring::{Award, Passed, Score, Scoring};
