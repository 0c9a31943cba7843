//! The integration tests. They are one program, since each program is compiled and linked anew.

mod cases;
mod cli;
mod common;
mod documents;
mod explain;
mod generate;
mod layers;
mod pictures;
mod plain;
mod read;
mod solve;
mod typos;
