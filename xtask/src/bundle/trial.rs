//! Judges a compiled bundle.

use std::path::Path;

use anyhow::Result;

use crate::console::Console;
use crate::data::Selection;
use crate::judge;
use crate::shell::{quote, CommandLine};
use crate::workspace::Workspace;

/// Whether `binary` passes the contest cases of `problem`. It may be gone after this run, so the
/// report names `lasting_copy` in its place.
pub fn passes(
    problem: &str,
    binary: &Path,
    lasting_copy: &Path,
    workspace: &Workspace,
    console: &Console,
) -> Result<bool> {
    let selection = Selection { filters: vec![problem.into()], data: None };
    let cmd = CommandLine { typed: quote(lasting_copy), words: vec![binary.into()] };
    judge::run(&judge::Args { selection, cmd: Some(cmd), ..Default::default() }, workspace, console)
}
