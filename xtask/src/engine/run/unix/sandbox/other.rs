//! Stands in for the sandbox on the systems that have none.

use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};

use crate::engine::run::confinement::Access;

pub fn obstacle() -> Option<&'static str> {
    Some("the judge confines programs only on Linux, on x86-64 and ARM64")
}

pub struct Sandbox;

impl Sandbox {
    pub fn new(_system_files: Vec<PathBuf>) -> Self {
        Self
    }

    pub fn spawn(&mut self, _command: Command, _access: &Access) -> io::Result<Child> {
        Err(io::Error::other("programs cannot be confined here"))
    }
}
