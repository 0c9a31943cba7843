//! Reads a Kattis problem package: the `legacy` and `2025-09` versions, and the drafts between.

mod grading;
mod metadata;
mod programs;
mod submissions;
mod tree;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use self::metadata::Metadata;
use self::tree::{Folder, ListedCase};
use crate::engine::problem::data::{
    Answer, Case, Data, DataFault, Package, Problem, StatedProgram, Validator,
};
use crate::engine::problem::expectation::Expectations;
use crate::engine::problem::filter::Filters;
use crate::engine::problem::problem_toml;
use crate::engine::problem::scoring::Scoring;
use crate::engine::problem::settings::Settings;
use crate::engine::problem::yaml::Value;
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
        metadata::DOMJUDGE_FILE,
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
    data.notes.extend(metadata::unused_domjudge_keys(folder)?);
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

/// These keys only describe the problem or a case to people, so there is nothing to follow.
const DESCRIPTIONS: &str = "name uuid version credits author source source_url license \
    rights_owner embargo_until keywords hint description";

/// The formats define these keys, though a given package may have them where they do nothing.
const DEFINED: &str = "allow_file_writing grading scoring objective show_test_data_groups code \
    compilation_time compilation_memory validation_memory validation_output validation_passes \
    visualization_time visualizer_time generator_time full_feedback input_visualizer_args \
    output_visualizer_args static_validator_args static_validation_score max_score score \
    score_aggregation aggregation require_pass require-pass grader_flags on_reject accept_score \
    reject_score range";

/// Names the settings in a package that have no effect here. A slip in a key would otherwise change
/// the verdicts without a word.
pub struct Unused {
    keys: Vec<UnusedKey>,
}

struct UnusedKey {
    key: String,
    /// The key's value in the first file that has it.
    first: Value,
    /// How many further files have it.
    others: usize,
}

impl Unused {
    /// Looks through `problem.yaml`, and the files of the groups in `data`.
    fn in_package(metadata: &Metadata, data: &Folder) -> Result<Self> {
        let mut unused = Self { keys: Vec::new() };
        let is_graded = grading::has_graders(metadata, data);
        unused.add_from_metadata(metadata, is_graded)?;
        for folder in data.with_inner_folders() {
            let mut followed = argument_keys();
            if is_graded && metadata.is_scoring {
                followed.extend(grading::GRADER_KEYS);
            } else if is_graded {
                followed.extend(grading::VERDICT_KEYS);
            } else if metadata.is_scoring && folder.name.starts_with("secret") {
                followed.extend(grading::GROUP_KEYS);
                followed.push("scoring");
                let inner = [grading::GROUP_KEYS, grading::DRAFT_KEYS].concat();
                unused.add_all_but(&folder.own().get("scoring"), &inner)?;
            }
            unused.add_all_but(folder.own(), &followed)?;
        }
        Ok(unused)
    }

    /// Looks through the YAML file of one case.
    fn add_from_case(&mut self, file: &Value) -> Result<()> {
        self.add_all_but(file, &argument_keys())
    }

    fn add_from_metadata(&mut self, metadata: &Metadata, is_graded: bool) -> Result<()> {
        let Metadata { yaml, grading, .. } = metadata;
        let mut followed = vec!["problem_format_version", "type", "validation", "validator_flags"];
        followed.extend(["limits", "constants", "languages", "grading", "scoring"]);
        // A solution may always write files here.
        if yaml.get("allow_file_writing").is("true")? {
            followed.push("allow_file_writing");
        }
        self.add_all_but(yaml, &followed)?;

        let mut followed = metadata::LIMIT_KEYS.to_vec();
        if metadata.settings.most_passes > 1 {
            followed.push("validation_passes");
        }
        self.add_all_but(&yaml.get("limits"), &followed)?;
        let multipliers = yaml.get("limits").get("time_multipliers");
        self.add_all_but(&multipliers, &["ac_to_time_limit", "time_limit_to_tle"])?;

        let mut followed = Vec::new();
        if is_graded && !grading.get("on_reject").is("worst_error")? {
            followed.push("on_reject");
        }
        if is_graded && metadata.is_scoring {
            followed.extend(["objective", "accept_score", "reject_score", "range"]);
        }
        self.add_all_but(grading, &followed)
    }

    /// Records each key of `map` that is not among the `followed` ones.
    fn add_all_but(&mut self, map: &Value, followed: &[&str]) -> Result<()> {
        for (key, value) in map.entries()? {
            if !followed.contains(&key.as_str()) && !lists(DESCRIPTIONS, &key) {
                self.add(key, value);
            }
        }
        Ok(())
    }

    fn add(&mut self, key: String, value: Value) {
        match self.keys.iter_mut().find(|known| known.key == key) {
            Some(known) => known.others += 1,
            None => self.keys.push(UnusedKey { key, first: value, others: 0 }),
        }
    }

    /// One note for each key, however many files have it.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for UnusedKey { key, first, others } in &self.keys {
            let mut note = first.note(if lists(DEFINED, key) {
                "this key has no effect here"
            } else {
                "the format has no such key, so it is not followed"
            });
            if *others > 0 {
                note += &format!(" (also in {})", text::counted(*others, "other file"));
            }
            notes.push(text::visible(note));
        }
        notes
    }
}

/// The keys that both a group and a case may have.
fn argument_keys() -> Vec<&'static str> {
    [&["args"], INPUT_ARGS, OUTPUT_ARGS].concat()
}

fn lists(words: &str, key: &str) -> bool {
    words.split_whitespace().any(|word| word == key)
}
