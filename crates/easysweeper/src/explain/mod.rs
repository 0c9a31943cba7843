//! Explains one board: lists its deductions in an order that a person could follow.
//!
//! [`walk`] chooses the steps. [`text`] writes them as sentences, and [`strip`] draws them.

mod chain;
mod count;
mod diagram;
mod start;
pub(crate) mod strip;
pub(crate) mod text;
mod walk;
mod windows;
mod words;
