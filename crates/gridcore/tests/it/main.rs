//! The integration tests. They are one program, since each program is compiled and linked anew.

mod common;
mod examples;
mod geometry;
mod grid;
mod manual;
mod panics;
mod scanner;
mod search;
mod states;
