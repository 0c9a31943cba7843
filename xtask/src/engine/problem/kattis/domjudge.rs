//! The two files that DOMjudge adds to a package.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, bail, Result};

use crate::engine::problem::settings;
use crate::support::{files, text};

pub const FILE_NAME: &str = "domjudge-problem.ini";

/// These keys only say how a contest presents the problem, so there is nothing to follow.
const DESCRIPTIONS: [&str; 7] =
    ["name", "short-name", "probid", "externalid", "color", "allow_submit", "allow_judge"];

/// A line `key = value` of the `.ini` file.
struct Setting {
    key: String,
    value: String,
    /// The file and the line.
    place: String,
}

/// Each time limit that the two files state, with its file. The first one counts.
pub fn time_limits(folder: &Path) -> Result<Vec<(PathBuf, Duration)>> {
    let mut limits = Vec::new();
    let plain = folder.join(".timelimit");
    if plain.exists() {
        let place = format!("{}:1", text::path(&plain));
        limits.push((plain.clone(), seconds(unquoted(&files::read_text(&plain)?), &place)?));
    }
    for setting in read(folder)?.iter().filter(|setting| setting.key == "timelimit") {
        limits.push((folder.join(FILE_NAME), seconds(&setting.value, &setting.place)?));
    }
    Ok(limits)
}

/// Fails if the settings ask for one of the programs that are installed with DOMjudge.
pub fn check_names_no_program(folder: &Path) -> Result<()> {
    for Setting { key, value, place } in read(folder)? {
        if key.starts_with("special_") && !value.is_empty() {
            bail!("{place}: special_compare and special_run name programs that the package lacks");
        }
    }
    Ok(())
}

/// A note on each setting that has no effect here.
pub fn unused_keys(folder: &Path) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for Setting { key, value, place } in read(folder)? {
        if key != "timelimit" && !DESCRIPTIONS.contains(&key.as_str()) && !value.is_empty() {
            notes.push(format!("{place}: {}: this key has no effect here", text::visible(key)));
        }
    }
    Ok(notes)
}

fn read(folder: &Path) -> Result<Vec<Setting>> {
    let file = folder.join(FILE_NAME);
    let source = if file.exists() { files::read_text(&file)? } else { String::new() };
    let mut settings = Vec::new();
    for (line, number) in source.lines().zip(1..) {
        let is_comment = line.trim_start().starts_with([';', '#']);
        if let Some((key, value)) = line.split_once('=').filter(|_| !is_comment) {
            let place = format!("{}:{number}", text::path(&file));
            settings.push(Setting { key: key.trim().into(), value: unquoted(value).into(), place });
        }
    }
    Ok(settings)
}

fn unquoted(value: &str) -> &str {
    value.trim().trim_matches(['\'', '"'])
}

fn seconds(value: &str, place: &str) -> Result<Duration> {
    settings::seconds(value).map_err(|why| anyhow!("{place}: {why}"))
}
