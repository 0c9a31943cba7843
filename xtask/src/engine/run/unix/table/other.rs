//! Stands for the table of processes on a Unix system whose table the judge cannot read.
//!
//! A program's time and memory are then known only from `wait4`, once it has ended.

use std::path::PathBuf;
use std::{env, io};

use crate::engine::run::platform::Sample;

pub fn own_program() -> io::Result<PathBuf> {
    env::current_exe()
}

pub fn memory_caveat() -> Option<String> {
    Some("on this system a program's memory is measured only when it has ended".into())
}

pub fn sample(_pids: &[i32]) -> Sample {
    Sample::default()
}

pub fn is_napping(_sample: &Sample) -> bool {
    false
}

pub fn children(_parent: i32) -> Vec<i32> {
    Vec::new()
}

pub fn group(_leader: i32) -> Vec<i32> {
    Vec::new()
}
