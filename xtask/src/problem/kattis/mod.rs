//! Reads a Kattis problem package: the `legacy` and `2025-09` versions, and the drafts between.

mod groups;
mod metadata;
mod submissions;
mod tree;
mod yaml;

use std::path::Path;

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
    let has = |name: &str| folder.join(name).exists();
    let marks = [metadata::FILE_NAME, metadata::DOMJUDGE_FILE_NAME].into_iter();
    marks.chain(metadata::VALIDATOR_FOLDERS).any(has) && (has("data/secret") || has("data/sample"))
}

pub fn read(data: &mut Data, name: &str, folder: &Path, filters: &mut Filters) -> Result<()> {
    let metadata = metadata::read(folder)?;
    let tree = Folder::read(&folder.join("data"), &metadata.constants)?;
    let mut reader =
        Reader { name, folder, metadata: &metadata, validators: input_validators(folder)? };
    let mut listed = tree.cases();
    listed.sort_by(|a, b| natural(a.0, b.0));
    for (case, group) in listed {
        // A filter may name it as the format does, or by its path.
        let stems = [Path::new(name).join(case), Path::new(name).join("data").join(case)];
        if filters.select(&[stems.clone(), stems.map(|stem| named(&stem, "in"))].concat()) {
            match reader.case(case, group) {
                Ok(case) => data.cases.push(case),
                Err(fault) => data.faults.push(format!("{fault:#}")),
            }
        }
    }
    data.notes.extend(metadata.notes.iter().cloned());
    if folder.join("static_validator").is_dir() {
        data.notes.push("the package's static validator is not run".into());
    }
    data.problems.push(reader.problem(&tree)?);
    Ok(())
}

struct Reader<'a> {
    name: &'a str,
    folder: &'a Path,
    metadata: &'a Metadata,
    validators: Vec<Validator>,
}

impl Reader<'_> {
    fn case(&mut self, name: &Path, group: &Folder) -> Result<Case> {
        let file = |extension| named(&self.folder.join("data").join(name), extension);
        let (input, answer) = (file("in"), file("ans"));
        if input.symlink_metadata().is_err() {
            let stray = if answer.exists() { answer } else { file("IN") };
            bail!(
                "{}: no input file goes with it; expected {}",
                text::path(&stray),
                text::path(&input)
            );
        }
        let answer = if answer.exists() {
            Answer::Stored(answer)
        } else {
            Answer::Withheld(format!("the package lacks {}", text::path(&answer)))
        };
        let own = Value::load(&file("yaml"), &[])?;
        let value = |keys| own.any_of(keys).or(group.inherited(keys));
        let args = value(["args"; 2]).words()?;
        let files = Some(file("files")).filter(|files| files.is_dir());
        for validator in &mut self.validators {
            let own_args = args_for(&value(INPUT_ARGS), &validator.path)?;
            validator.args.insert(name.into(), [own_args, args.clone()].concat());
        }
        let case =
            Case::plain(self.name, name.into(), input, answer, self.settings(&value(OUTPUT_ARGS))?);
        Ok(Case { args: args.into_iter().map(Into::into).collect(), files, ..case })
    }

    fn settings(&self, validator_args: &Value) -> Result<Settings> {
        let mut settings = with_validator_args(self.metadata, validator_args)?;
        problem_toml::apply(&mut settings, self.folder)?;
        Ok(settings)
    }

    fn problem(self, tree: &Folder) -> Result<Problem> {
        const EXAMPLES: [&str; 5] = [
            "invalid_input",
            "invalid_inputs",
            "invalid_output",
            "invalid_outputs",
            "valid_output",
        ];
        let Metadata { is_legacy, is_scoring, .. } = *self.metadata;
        let secret = tree.folders().find(|folder| folder.name == Path::new("secret"));
        let settings = self.settings(&secret.unwrap_or(tree).inherited(OUTPUT_ARGS))?;
        let for_marking = || {
            let scoring =
                if is_scoring { groups::scoring(tree, is_legacy)? } else { Scoring::Share };
            anyhow::Ok((scoring, submissions::expectations(self.folder, is_legacy)?))
        };
        // A fault in those keeps nobody from judging one solution.
        let refusal = |error| (Scoring::Refused(format!("{error:#}")), Default::default());
        let (scoring, expectations) = for_marking().unwrap_or_else(refusal);
        let examples = EXAMPLES.iter().map(|name| self.folder.join("data").join(name));
        let package = Package {
            constants: self.metadata.constants.clone(),
            validators: self.validators,
            solutions: None,
            timing: self.metadata.timing,
            unchecked: examples.filter(|it| it.is_dir()).map(|it| text::path(&it)).collect(),
        };
        let (name, folder) = (self.name.into(), self.folder.into());
        Ok(Problem { name, folder, settings, scoring, expectations, package: Some(package) })
    }
}

/// The package's settings, with these arguments for its output validator or the default one.
fn with_validator_args(metadata: &Metadata, args: &Value) -> Result<Settings> {
    let mut settings = metadata.settings.clone();
    let own = if args.is_map() { args.get("flags") } else { args.clone() };
    if let Some(tool) = settings.checker.as_mut().or(settings.interactor.as_mut()) {
        tool.args = [metadata.validator_flags.words()?, own.words()?].concat();
    } else {
        (settings.compare, settings.ignore_case) = (Some(Compare::Tokens), true);
        apply_default_validator_flags(&mut settings, &metadata.validator_flags)?;
        apply_default_validator_flags(&mut settings, &own)?;
    }
    Ok(settings)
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
