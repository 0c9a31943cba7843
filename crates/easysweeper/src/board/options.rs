//! The settings that solving, grading and explaining share.

use std::time::Duration;

use super::marks::Marks;

/// How to read and solve. Start from the default, which is the contest's way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// A blank line ends a board, so boards need not be square.
    pub rect: bool,
    /// One more character that stands for no clue. With a space, the input is one board.
    pub blank: Option<char>,
    /// Accept one of several solutions.
    pub any: bool,
    /// How long each board may be searched.
    pub timeout: Duration,
    /// What a person has filled in so far, for explanations to go on from.
    pub marks: Marks,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rect: false,
            blank: None,
            any: false,
            timeout: Duration::from_secs(60),
            marks: Marks::default(),
        }
    }
}
