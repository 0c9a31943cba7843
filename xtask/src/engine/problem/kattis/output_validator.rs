//! What checks an output: the package's own program, or the format's default validator.

use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use crate::engine::problem::rules::{Compare, Tolerance};
use crate::engine::problem::settings::{not_negative, Convention, Settings, Tool};
use crate::engine::problem::yaml::Value;
use crate::support::{files, text};

/// The folder that is the program.
pub const FOLDER: &str = "output_validator";
/// The legacy format's folder, which holds the program.
pub const LEGACY_FOLDER: &str = "output_validators";

/// The package's own program, if it has one.
pub fn find(package: &Path) -> Result<Option<Tool>> {
    let Some(name) = [FOLDER, LEGACY_FOLDER].into_iter().find(|name| package.join(name).is_dir())
    else {
        return Ok(None);
    };
    let folder = package.join(name);
    let path: PathBuf = match &programs_in(&folder)?[..] {
        [] => return Ok(None),
        [only] if only.is_dir() => only.clone(),
        [_, _, ..] if name == LEGACY_FOLDER => {
            bail!("{}: more than one output validator is not supported", text::path(&folder))
        }
        _ => folder,
    };
    Ok(Some(Tool { convention: Some(Convention::Kattis), ..Tool::at(path) }))
}

/// What lies in `folder`, apart from headers and notes.
fn programs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::children(folder)?;
    paths.retain(|path| {
        let extension = path.extension().unwrap_or_default();
        !matches!(extension.to_str(), Some("h" | "hpp" | "md" | "txt"))
    });
    Ok(paths)
}

/// Gives the validator the arguments of the whole package, and then those of a group or a case.
pub fn apply_args(settings: &mut Settings, of_package: &Value, own: &Value) -> Result<()> {
    let own = if own.is_map() { own.get("flags") } else { own.clone() };
    if let Some(tool) = settings.checkers.first_mut().or(settings.interactor.as_mut()) {
        tool.args = [of_package.words()?, own.words()?].concat();
        return Ok(());
    }
    settings.compare = Some(Compare::Tokens);
    settings.ignore_case = true;
    apply_default_validator_flags(settings, of_package)?;
    apply_default_validator_flags(settings, &own)
}

fn apply_default_validator_flags(settings: &mut Settings, flags: &Value) -> Result<()> {
    let mut words = flags.words()?.into_iter();
    while let Some(word) = words.next() {
        let mut number = || {
            let number = not_negative(&words.next().unwrap_or_default());
            number.map_err(|why| flags.error(&format!("{word}: {why}")))
        };
        let tolerance = &mut settings.tolerance;
        match word.as_str() {
            "case_sensitive" => settings.ignore_case = false,
            "space_change_sensitive" => settings.compare = Some(Compare::Bytes),
            "float_tolerance" => *tolerance = Some(Tolerance::either(number()?)),
            "float_absolute_tolerance" => tolerance.get_or_insert_default().absolute = number()?,
            "float_relative_tolerance" => tolerance.get_or_insert_default().relative = number()?,
            _ => bail!(flags.error(&format!("the default validator has no flag '{word}'"))),
        }
    }
    Ok(())
}
