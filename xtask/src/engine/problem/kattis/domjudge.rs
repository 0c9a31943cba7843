//! The two files that DOMjudge adds to a package.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, bail, Result};

use crate::engine::problem::settings;
use crate::support::{files, text};

pub const FILE_NAME: &str = "domjudge-problem.ini";

/// Each time limit that the two files state, with its file. The first one counts.
pub fn time_limits(folder: &Path) -> Result<Vec<(PathBuf, Duration)>> {
    let mut limits = Vec::new();
    let plain = folder.join(".timelimit");
    if plain.exists() {
        limits.push((plain.clone(), seconds(&files::read_text(&plain)?, &plain, 1)?));
    }
    let ini = folder.join(FILE_NAME);
    let lines = if ini.exists() { files::read_text(&ini)? } else { String::new() };
    for (index, line) in lines.lines().enumerate() {
        let Some((key, value)) = line.split_once('=') else { continue };
        if key.trim() == "timelimit" {
            limits.push((ini.clone(), seconds(value, &ini, index + 1)?));
        }
    }
    Ok(limits)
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
