//! The integration tests. They are one program, since each program is compiled and linked anew.

mod cases;
mod cli;
mod grids;
mod plain;
