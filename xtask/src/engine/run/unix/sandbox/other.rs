//! Stands in for the sandbox on the systems that have none.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{bail, Result};

use crate::engine::run::confinement::Access;

pub fn obstacle() -> Option<&'static str> {
    Some("the judge confines programs only on Linux, on x86-64 and ARM64")
}

pub struct Sandbox;

impl Sandbox {
    pub fn new(_system_files: Vec<PathBuf>, _is_dedicated: bool) -> Self {
        Self
    }

    pub fn clean_up(&self) {}

    pub fn confine(&mut self, _command: &mut Command, _access: &Access) -> Result<()> {
        bail!("this system has no sandbox")
    }
}
