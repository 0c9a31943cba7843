//! The two files that DOMjudge adds to a package.

use std::path::Path;
use std::time::Duration;

use anyhow::{anyhow, bail, Result};

use crate::engine::problem::settings;
use crate::support::{files, text};

pub const FILE_NAME: &str = "domjudge-problem.ini";

pub fn time_limit(folder: &Path) -> Result<Option<Duration>> {
    let plain = folder.join(".timelimit");
    if plain.exists() {
        return seconds(&files::read_text(&plain)?, &plain, 1).map(Some);
    }
    let ini = folder.join(FILE_NAME);
    if !ini.exists() {
        return Ok(None);
    }
    for (index, line) in files::read_text(&ini)?.lines().enumerate() {
        let Some((key, value)) = line.split_once('=') else { continue };
        if key.trim() == "timelimit" {
            return seconds(value, &ini, index + 1).map(Some);
        }
    }
    Ok(None)
}

fn seconds(value: &str, file: &Path, line: usize) -> Result<Duration> {
    let seconds = settings::seconds(value.trim().trim_matches(['\'', '"']));
    seconds.map_err(|why| anyhow!("{}:{line}: {why}", text::path(file)))
}

/// Fails if the settings ask for one of the programs that are installed with DOMjudge.
pub fn check_names_no_program(folder: &Path) -> Result<()> {
    let ini = folder.join(FILE_NAME);
    for line in files::read_text(&ini).unwrap_or_default().lines() {
        let Some((key, value)) = line.split_once('=') else { continue };
        if key.trim().starts_with("special_") && !value.trim_matches([' ', '\'', '"']).is_empty() {
            let shown = text::path(&ini);
            bail!("{shown}: special_compare and special_run name programs that the package lacks");
        }
    }
    Ok(())
}
