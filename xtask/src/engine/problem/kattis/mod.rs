//! Reads a Kattis problem package: the `legacy` and `2025-09` versions, and the drafts between.

mod domjudge;
mod grading;
mod metadata;
mod programs;
mod submissions;
mod tree;
mod unused;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use self::metadata::Metadata;
use self::tree::{Folder, ListedCase};
use self::unused::Unused;
use super::case::{Answer, Case};
use super::data::{Data, DataFault, Package, Problem, StatedProgram, Validator};
use super::expectation::Expectations;
use super::filter::Filters;
use super::problem_toml;
use super::scoring::Scoring;
use super::settings::Settings;
use super::yaml::Value;
use crate::support::files::named;
use crate::support::text;

const OUTPUT_ARGS: &[&str] = &["output_validator_args", "output_validator_flags"];
const INPUT_ARGS: &[&str] = &["input_validator_args", "input_validator_flags"];
/// The sub-folders of `data/` with which a package tests its own validators.
const SELF_TESTS: [&str; 5] =
    ["invalid_input", "invalid_inputs", "invalid_output", "invalid_outputs", "valid_output"];

pub fn is_package(folder: &Path) -> bool {
    const MARKS: [&str; 4] = [
        metadata::FILE_NAME,
        domjudge::FILE_NAME,
        programs::OUTPUT_VALIDATOR,
        programs::OUTPUT_VALIDATORS,
    ];
    let has = |name: &str| folder.join(name).exists();
    MARKS.into_iter().any(has) && (has("data/secret") || has("data/sample"))
}

pub fn read(data: &mut Data, name: &str, folder: &Path, filters: &mut Filters) -> Result<()> {
    let metadata = metadata::read(folder)?;
    let tree = Folder::read(&folder.join("data"), &metadata)?;
    let validators = programs::input_validators(folder)?;
    let unused = Unused::in_package(&metadata, &tree)?;
    let mut reader = Reader { name, folder, metadata: &metadata, validators, unused };

    let mut marking_notes = Vec::new();
    // Only `mark` needs these rules, so `judge` still works when they have a fault.
    let marking =
        reader.rules_for_marking(&tree, &mut marking_notes).unwrap_or_else(|error| ForMarking {
            scoring: Scoring::Refused(format!("{error:#}")),
            expectations: Expectations::default(),
            stated: Vec::new(),
        });
    let score_files = grading::score_files(&marking.scoring);

    // The cases keep the format's order, so that the first failure is the contest's too.
    for listed in tree.cases() {
        let listed_name = listed.name;
        if filters.select(&ids(name, listed_name)) {
            match reader.case(listed) {
                Ok(mut case) => {
                    case.settings.score_files =
                        score_files.get(listed_name).copied().unwrap_or_default();
                    data.cases.push(case);
                }
                Err(fault) => data.faults.push(DataFault::in_problem(name, format!("{fault:#}"))),
            }
        }
    }
    data.notes.extend(metadata.notes.iter().cloned());
    if folder.join("static_validator").is_dir() {
        data.notes.push("the package's static validator is not run".into());
    }
    for path in tree.with_inner_folders().iter().flat_map(|folder| &folder.misnamed) {
        data.notes
            .push(format!("{} is left out, as the format forbids its name", text::path(path)));
    }
    data.notes.extend(reader.unused.notes());
    data.notes.extend(domjudge::unused_keys(folder)?);
    data.notes.extend(problem_toml::unused_in_package(folder, "data"));
    data.notes.extend(marking_notes);
    data.problems.push(reader.problem(&tree, marking)?);
    Ok(())
}

/// A filter may name a case as the format does or by its path, with or without `.in`.
fn ids(problem: &str, case: &Path) -> [PathBuf; 4] {
    let by_name = Path::new(problem).join(case);
    let by_path = Path::new(problem).join("data").join(case);
    [by_name.clone(), by_path.clone(), named(&by_name, "in"), named(&by_path, "in")]
}

struct Reader<'a> {
    name: &'a str,
    folder: &'a Path,
    metadata: &'a Metadata,
    /// The input validators. Each case adds its arguments to them.
    validators: Vec<Validator>,
    unused: Unused,
}

struct ForMarking {
    scoring: Scoring,
    expectations: Expectations,
    stated: Vec<StatedProgram>,
}

impl Reader<'_> {
    fn case(&mut self, ListedCase { name, group }: ListedCase) -> Result<Case> {
        let stem = self.folder.join("data").join(name);
        let input = input_of(&stem)?;
        let own = Value::load(&named(&stem, "yaml"), &[])?;
        self.unused.add_from_case(&own)?;
        let value = |keys: &[&str]| own.any_of(keys).or(group.inherited(keys));
        let args = value(&["args"]).words()?;
        for validator in &mut self.validators {
            let own_args = programs::input_args_for(&validator.path, &value(INPUT_ARGS))?;
            validator.args.insert(name.into(), [own_args, args.clone()].concat());
        }

        let settings = self.settings(&value(OUTPUT_ARGS))?;
        let mut case = Case::plain(self.name, name.into(), input, answer_of(&stem), settings);
        case.args = args.into_iter().map(OsString::from).collect();
        let files = named(&stem, "files");
        if files.is_dir() {
            case.files = Some(files);
        }
        Ok(case)
    }

    /// The package's settings, with these arguments for its output validator.
    fn settings(&self, args: &Value) -> Result<Settings> {
        let mut settings = self.metadata.settings.clone();
        programs::apply_output_args(&mut settings, &self.metadata.validator_flags, args)?;
        problem_toml::apply(&mut settings, self.folder)?;
        Ok(settings)
    }

    fn problem(self, tree: &Folder, marking: ForMarking) -> Result<Problem> {
        let secret = tree.folder("secret").unwrap_or(tree);
        let settings = self.settings(&secret.inherited(OUTPUT_ARGS))?;
        let ForMarking { scoring, expectations, stated } = marking;
        let self_tests = SELF_TESTS.iter().map(|name| self.folder.join("data").join(name));
        let package = Package {
            constants: self.metadata.constants.clone(),
            validators: self.validators,
            solutions: None,
            languages: self.metadata.languages.clone(),
            prefers_pypy: true,
            stated,
            include: Some(self.folder.join("include")).filter(|folder| folder.is_dir()),
            timing: self.metadata.timing,
            unchecked: self_tests.filter(|it| it.is_dir()).map(|it| text::path(&it)).collect(),
        };
        let (name, folder) = (self.name.into(), self.folder.into());
        Ok(Problem { name, folder, settings, scoring, expectations, package: Some(package) })
    }

    fn rules_for_marking(&self, tree: &Folder, notes: &mut Vec<String>) -> Result<ForMarking> {
        let scoring = grading::read(self.folder, tree, self.metadata, notes)?;
        let expectations = submissions::expectations(self.folder, self.metadata.is_legacy)?;
        Ok(ForMarking { scoring, expectations, stated: submissions::stated_programs(self.folder)? })
    }
}

/// `stem` is the path of a case's files, without an extension.
fn input_of(stem: &Path) -> Result<PathBuf> {
    let input = named(stem, "in");
    if input.symlink_metadata().is_ok() {
        return Ok(input);
    }
    let answer = named(stem, "ans");
    let stray = if answer.exists() { answer } else { named(stem, "IN") };
    bail!("{}: no input file goes with it; expected {}", text::path(&stray), text::path(&input))
}

fn answer_of(stem: &Path) -> Answer {
    let path = named(stem, "ans");
    if path.exists() {
        Answer::Stored(path)
    } else {
        Answer::Withheld(format!("the package lacks {}", text::path(&path)))
    }
}
