//! Names the settings in a package that have no effect here. A slip in a key would otherwise change
//! the verdicts without a word.

use anyhow::Result;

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

#[derive(Default)]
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
    /// Records each key of `map` that is not among the `followed` ones.
    pub fn add_all_but(&mut self, map: &Value, followed: &[&str]) -> Result<()> {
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

fn lists(words: &str, key: &str) -> bool {
    words.split_whitespace().any(|word| word == key)
}
