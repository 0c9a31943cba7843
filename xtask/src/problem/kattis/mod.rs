//! Reads a Kattis problem package: the `legacy` and `2025-09` versions, and the drafts between.

mod groups;
mod metadata;
mod submissions;
mod tree;
mod yaml;

use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use self::metadata::Metadata;
use self::tree::Folder;
use self::yaml::Value;
use super::case::{Answer, Case};
use super::data::{Data, Package, Problem, Validator};
use super::filter::Filters;
use super::problem_toml;
use super::scoring::Scoring;
use super::settings::{not_negative, Settings};
use crate::compare::{Compare, Tolerance};
use crate::files::{self, named, natural};
use crate::text;

const OUTPUT_ARGS: [&str; 2] = ["output_validator_args", "output_validator_flags"];
const INPUT_ARGS: [&str; 2] = ["input_validator_args", "input_validator_flags"];

pub fn is_package(folder: &Path) -> bool {
    let has = |name| folder.join(name).exists();
    (has(metadata::FILE_NAME) || has(metadata::DOMJUDGE_FILE_NAME))
        && (has("data/secret") || has("data/sample"))
}

pub fn read(data: &mut Data, name: &str, folder: &Path, filters: &mut Filters) -> Result<()> {
    let metadata = metadata::read(folder)?;
    let tree = Folder::read(&folder.join("data"), &metadata.constants)?;
    let settings_with = |args: Value| {
        let mut settings = with_validator_args(&metadata, &args)?;
        problem_toml::apply(&mut settings, folder).map(|_| settings)
    };
    let mut validators = input_validators(folder)?;
    let mut listed = tree.cases();
    listed.sort_by(|a, b| natural(a.0, b.0));
    for (case_name, group) in listed {
        let file = |extension| named(&folder.join("data").join(case_name), extension);
        let ids = [
            case_name.into(),
            named(case_name, "in"),
            Path::new("data").join(case_name),
            named(&Path::new("data").join(case_name), "in"),
        ];
        if !filters.select(&ids.map(|id: PathBuf| Path::new(name).join(id))) {
            continue;
        } else if file("in").symlink_metadata().is_err() {
            data.faults.push(format!("{}: no input file goes with it", text::path(&file("ans"))));
            continue;
        }
        let own = Value::load(&file("yaml"), &[])?;
        let value = |keys| own.any_of(keys).or(group.inherited(keys));
        let answer = match file("ans") {
            path if path.exists() => Answer::Stored(path),
            path => Answer::Withheld(format!("the package lacks {}", text::path(&path))),
        };
        let args = value(["args"; 2]).words()?;
        for validator in &mut validators {
            let own_args = args_for(&value(INPUT_ARGS), &validator.path)?;
            validator.args.insert(case_name.into(), [own_args, args.clone()].concat());
        }
        data.cases.push(Case {
            args: args.into_iter().map(Into::into).collect(),
            files: Some(file("files")).filter(|files| files.is_dir()),
            ..Case::plain(
                name,
                case_name.into(),
                file("in"),
                answer,
                settings_with(value(OUTPUT_ARGS))?,
            )
        });
    }
    if folder.join("static_validator").is_dir() {
        data.notes.push("the package's static validator is not run".into());
    }

    let secret = tree.folders().find(|folder| folder.name == Path::new("secret")).unwrap_or(&tree);
    let tests =
        ["invalid_input", "invalid_inputs", "invalid_output", "invalid_outputs", "valid_output"];
    let tests =
        tests.iter().map(|tests| folder.join("data").join(tests)).filter(|tests| tests.is_dir());
    data.problems.push(Problem {
        name: name.into(),
        folder: folder.into(),
        settings: settings_with(secret.inherited(OUTPUT_ARGS))?,
        scoring: if metadata.is_scoring {
            groups::scoring(&tree, metadata.is_legacy)?
        } else {
            Scoring::Share
        },
        expectations: submissions::expectations(folder, metadata.is_legacy)?,
        package: Some(Package {
            constants: metadata.constants.clone(),
            validators,
            solutions: None,
            timing: metadata.timing,
            unchecked: tests.map(|tests| text::path(&tests)).collect(),
        }),
    });
    Ok(())
}

/// The package's settings, with these arguments for its output validator or the default one.
fn with_validator_args(metadata: &Metadata, args: &Value) -> Result<Settings> {
    let mut settings = metadata.settings.clone();
    let own = if args.is_map() { args.get("flags") } else { args.clone() };
    let words = [metadata.validator_flags.words()?, own.words()?].concat();
    if let Some(tool) = settings.checker.as_mut().or(settings.interactor.as_mut()) {
        tool.args = words;
        return Ok(settings);
    }
    let error = |why: &str| own.clone().or(metadata.validator_flags.clone()).error(why);
    (settings.compare, settings.ignore_case) = (Some(Compare::Tokens), true);
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let mut number = || {
            not_negative(words.next().map_or("", String::as_str))
                .map_err(|why| error(&format!("{word}: {why}")))
        };
        match word.as_str() {
            "case_sensitive" => settings.ignore_case = false,
            "space_change_sensitive" => settings.compare = Some(Compare::Bytes),
            "float_tolerance" => settings.tolerance = Some(Tolerance::either(number()?)),
            "float_absolute_tolerance" => {
                settings.tolerance.get_or_insert_default().absolute = number()?
            }
            "float_relative_tolerance" => {
                settings.tolerance.get_or_insert_default().relative = number()?
            }
            _ => bail!(error(&format!("the default validator has no flag '{word}'"))),
        }
    }
    Ok(settings)
}

fn input_validators(folder: &Path) -> Result<Vec<Validator>> {
    let mut paths = Vec::new();
    for place in ["input_validators", "input_format_validators"].map(|name| folder.join(name)) {
        if place.is_dir() {
            paths.extend(files::children(&place)?);
        }
    }
    Ok(paths
        .into_iter()
        .map(|path| Validator { path, accepts: 42, args: Default::default() })
        .collect())
}

/// Arguments are for all input validators, or for each by its name.
fn args_for(args: &Value, validator: &Path) -> Result<Vec<String>> {
    if !args.is_map() {
        return args.words();
    }
    let [name, stem] = [validator.file_name(), validator.file_stem()]
        .map(|name| name.unwrap_or_default().to_string_lossy());
    let is_named = args.get("name").text()?.is_some_and(|named| named == name || named == stem);
    if is_named { args.get("flags") } else { args.any_of([&name, &stem]) }.words()
}
