//! Applies one language's table in a `languages.toml`, and then its table for this system.

use std::env;
use std::mem::take;
use std::path::{self, Path};

use anyhow::{bail, Result};
use toml::de::DeTable;

use super::installed::find_in_path;
use super::language::Language;
use crate::support::toml_file::TomlFile;

/// The names of the sub-tables, as in `[cpp.windows]`. They are Rust's names for the systems.
const SYSTEMS: [&str; 3] = ["linux", "macos", "windows"];

pub fn apply(language: &mut Language, keys: &DeTable, file: &TomlFile) -> Result<()> {
    if keys.contains_key("run") {
        // These built-in keys belong to the built-in command, which is being replaced.
        language.in_packages = None;
        language.starts.clear();
    }
    if keys.contains_key("extensions") {
        language.is_named_only = false;
    }
    let mut systems = Vec::new();
    for (key, value) in keys {
        let (name, at) = (key.get_ref(), key.span().start);
        match value.get_ref().as_table() {
            Some(table) if SYSTEMS.contains(&name.as_ref()) => systems.push((name, table)),
            Some(_) => {
                let why = format!("{name}: unknown system; expected one of {}", SYSTEMS.join(", "));
                bail!(file.error(at, &why));
            }
            None => {
                if let Err(why) = language.set(name, value.get_ref()) {
                    bail!(file.error(at, &format!("{name}: {why}")));
                }
            }
        }
    }
    for (name, table) in systems {
        if name == env::consts::OS {
            apply(language, table, file)?;
        } else {
            // A slip in another system's keys is reported here too.
            apply(&mut Language::default(), table, file)?;
        }
    }
    add_link_flags(language);
    complete_paths(language, file.path);
    pick_interpreter(language);
    Ok(())
}

/// A path counts from the folder of the `file` that has it, or from the home folder after `~`.
fn complete_paths(language: &mut Language, file: &Path) {
    let file = path::absolute(file).unwrap_or(file.into());
    for path in language.read.iter_mut().chain(&mut language.include) {
        *path = match (path.strip_prefix("~"), env::home_dir()) {
            (Ok(inner), Some(home)) => home.join(inner),
            _ => file.parent().unwrap_or(&file).join(&path),
        };
    }
}

fn add_link_flags(language: &mut Language) {
    let flags = take(&mut language.link_flags);
    for command in &mut language.build {
        command.extend_from_slice(&flags);
    }
}

fn pick_interpreter(language: &mut Language) {
    let choices = take(&mut language.interpreters);
    let Some(usual) = language.run.first().cloned() else { return };
    // If none is installed, the last is the one that the user is told to install.
    let installed = choices.iter().find(|choice| find_in_path(&choice[0]).is_some());
    let Some(choice) = installed.or(choices.last()) else { return };
    let Language { build, run, starts, .. } = language;
    for command in build.iter_mut().chain([run, starts]) {
        if command.first() == Some(&usual) {
            command.splice(..1, choice.iter().cloned());
        }
    }
}
