//! What checks an output: the package's own program, or the format's default validator.

use std::path::Path;

use anyhow::{bail, ensure, Result};

use super::programs;
use crate::engine::problem::rules::{Compare, Tolerance};
use crate::engine::problem::settings::{not_negative, Convention, Settings, Tool};
use crate::engine::problem::yaml::Value;

/// This folder is the program.
pub const FOLDER: &str = "output_validator";
/// In the legacy format, this folder holds the programs.
pub const LEGACY_FOLDER: &str = "output_validators";

/// The package's own validators. Only the legacy format can have several.
pub fn find(package: &Path) -> Result<Vec<Tool>> {
    let name = if package.join(FOLDER).is_dir() { FOLDER } else { LEGACY_FOLDER };
    let folder = package.join(name);
    let paths = match &programs::find(&folder)?[..] {
        [] => Vec::new(),
        [only] if only.is_dir() => vec![only.clone()],
        several @ [_, _, ..] if name == LEGACY_FOLDER => several.to_vec(),
        _ => vec![folder],
    };
    let tool = |path| Tool { convention: Some(Convention::Kattis), ..Tool::at(path) };
    Ok(paths.into_iter().map(tool).collect())
}

/// Gives each validator the arguments of the whole package, and then those of a group or a case.
pub fn apply_args(settings: &mut Settings, of_package: &Value, own: &Value) -> Result<()> {
    // In the legacy format, a map gives flags to one of several validators, by its name.
    let (name, own) = match own.is_map() {
        true => (own.get("name").text()?, own.get("flags")),
        false => (None, own.clone()),
    };
    let tools: Vec<_> = settings.checkers.iter_mut().chain(&mut settings.interactor).collect();
    if tools.is_empty() {
        settings.compare = Some(Compare::Tokens);
        settings.ignore_case = true;
        apply_default_validator_flags(settings, of_package)?;
        return apply_default_validator_flags(settings, &own);
    }
    let name = name.filter(|_| tools.len() > 1);
    let is_meant = |tool: &Tool| name.as_ref().is_none_or(|it| programs::is_named(&tool.path, it));
    ensure!(tools.iter().any(|tool| is_meant(tool)), own.error("no validator has their `name`"));
    for tool in tools {
        tool.args = of_package.words()?;
        if is_meant(tool) {
            tool.args.extend(own.words()?);
        }
    }
    Ok(())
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
