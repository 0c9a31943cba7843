//! Reads `problem.toml`. Each such file overrides, key by key, the settings of the folder above it.

use std::path::Path;

use anyhow::Result;
use toml::de::DeValue;

use super::settings;
use super::settings::{choice, Compare, Convention, Settings, Tolerance, Tool};
use crate::support::toml_file::{number_text, TomlFile};
use crate::support::{files, text};

pub const FILE_NAME: &str = "problem.toml";

/// The settings that a problem's `folder` inherits from `own_data`, the workspace's problems.
pub fn inherited(problem: &str, folder: &Path, own_data: Option<&Path>) -> Result<Settings> {
    let mut settings = Settings::default();
    let Some(own_data) = own_data else { return Ok(settings) };
    let (data, inner) = (files::resolved(own_data), files::resolved(folder));
    // A part of the workspace's data keeps the limits of the folders above it.
    let above = inner.ancestors().skip(1).filter(|it| it.starts_with(&data) && *it != data);
    let own = own_data.join(problem);
    let layers: Vec<_> = above.chain([own.as_path()]).collect();
    for layer in layers.into_iter().rev() {
        apply(&mut settings, layer)?;
    }
    Ok(settings)
}

/// Applies the file in `folder`, if there is one. Returns its `points`, which no folder inherits.
pub fn apply(settings: &mut Settings, folder: &Path) -> Result<Option<f64>> {
    let path = &folder.join(FILE_NAME);
    if !path.exists() {
        return Ok(None);
    }
    let file = TomlFile { path, source: &files::read_text(path)? };
    let mut points = None;
    file.each_key(&file.parse()?, |key, value| {
        if key == "points" {
            points = Some(settings::not_negative(&number_text(value))?);
            return Ok(());
        }
        set(settings, key, value, folder)
    })?;
    Ok(points)
}

fn set(
    settings: &mut Settings,
    key: &str,
    value: &DeValue,
    folder: &Path,
) -> Result<(), &'static str> {
    let (number, word) = (&number_text(value), value.as_str().unwrap_or_default());
    // `false` takes back what a folder above has set.
    let is_false = value.as_bool() == Some(false);
    match key {
        "time-limit" => settings.set_time_limit(settings::seconds(number)?),
        "memory-limit" => settings.limits.memory = settings::mebibytes(number)?,
        "output-limit" => settings.limits.output = settings::mebibytes(number)?,
        "compare" => {
            let mode = choice(Compare::NAMED, word);
            settings.compare = Some(mode.ok_or(r#"expected "exact", "lines" or "tokens""#)?);
        }
        "ignore-case" => settings.ignore_case = value.as_bool().ok_or("expected true or false")?,
        "tolerance" if is_false => settings.tolerance = None,
        "tolerance" => {
            settings.tolerance = Some(Tolerance::either(settings::not_negative(number)?))
        }
        "checker" if is_false => settings.checkers.clear(),
        "checker" => settings.checkers = vec![tool(folder, word)?],
        "interactor" if is_false => settings.interactor = None,
        "interactor" => settings.interactor = Some(tool(folder, word)?),
        "validator" if is_false => settings.validator = None,
        "validator" => settings.validator = Some(tool(folder, word)?.path),
        "convention" => {
            let convention = choice(Convention::NAMED, word);
            settings.convention = convention.ok_or(r#"expected "testlib" or "kattis""#)?;
        }
        "input-file" if is_false => settings.input_file = None,
        "input-file" => settings.input_file = Some(settings::file_name(word)?),
        "output-file" if is_false => settings.output_file = None,
        "output-file" => settings.output_file = Some(settings::file_name(word)?),
        "sizes" => {
            settings.sizes =
                sizes(value).ok_or("expected a list of whole numbers, such as [3, 5, 7]")?
        }
        _ => {
            return Err("unknown key; expected time-limit, memory-limit, output-limit, compare, \
                        tolerance, ignore-case, checker, interactor, validator, convention, \
                        input-file, output-file, points or sizes")
        }
    }
    Ok(())
}

fn tool(folder: &Path, name: &str) -> Result<Tool, &'static str> {
    let path = folder.join(name);
    if name.is_empty() || !path.exists() {
        return Err("expected the path of a file, from this problem.toml's folder");
    }
    Ok(Tool::at(path))
}

fn sizes(value: &DeValue) -> Option<Vec<u64>> {
    let sizes = value.as_array()?.iter().map(|size| number_text(size.get_ref()).parse().ok());
    let mut sizes: Vec<u64> = sizes.collect::<Option<_>>()?;
    sizes.sort_unstable();
    sizes.dedup();
    Some(sizes)
}

/// Gives a note on each of our own settings in a package that has no effect there. They are easily
/// left behind when a plain folder is made into a package. `cases` is the sub-folder of its cases.
pub fn unused_in_package(package: &Path, cases: &str) -> Vec<String> {
    let mut notes = Vec::new();
    if let Ok(Some(_points)) = apply(&mut Settings::default(), package) {
        let file = text::path(&package.join(FILE_NAME));
        notes.push(format!("{file}: points: this key has no effect, as a package scores itself"));
    }
    let paths = files::walk(&package.join(cases)).flatten().map(|entry| entry.into_path());
    let mut paths: Vec<_> = paths.filter(|path| path.ends_with(FILE_NAME)).collect();
    paths.sort();
    if !paths.is_empty() {
        notes.push(format!(
            "only a {FILE_NAME} at the top of a package is read, so the points and settings in {} \
             have no effect",
            text::some_of(paths.iter().map(|path| text::path(path)))
        ));
    }
    notes
}
