//! Names the settings in a package that have no effect here. A slip in a key would otherwise change
//! the verdicts without a word.

use anyhow::Result;

use super::metadata::{self, Metadata};
use super::tree::Folder;
use super::{grading, INPUT_ARGS, OUTPUT_ARGS};
use crate::engine::problem::yaml::Value;
use crate::support::text;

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
    pub fn in_package(metadata: &Metadata, data: &Folder) -> Result<Self> {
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
    pub fn add_from_case(&mut self, file: &Value) -> Result<()> {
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
