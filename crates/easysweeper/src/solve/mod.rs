//! Finds the mines of a board, or the reason why they cannot be found.
//!
//! Start at [`levels`], which runs [`basic`], [`deduce`] and [`search`] in turn. If the board turns
//! out to have no solution, or several, [`typo`] looks for the mistyped clue.

pub(crate) mod answer;
pub(crate) mod basic;
pub(crate) mod choose;
pub(crate) mod clock;
pub(crate) mod deduce;
pub(crate) mod levels;
pub(crate) mod search;
#[cfg(test)]
mod tests;
pub(crate) mod typo;
pub(crate) mod window;
