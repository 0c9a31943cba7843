//! What holds for a whole package, by its `problem.yaml`.

use std::path::Path;

use anyhow::{bail, Result};

use super::{domjudge, limits, output_validator};
use crate::engine::problem::data::Timing;
use crate::engine::problem::settings::Settings;
use crate::engine::problem::yaml::Value;
use crate::support::{files, text};

pub const FILE_NAME: &str = "problem.yaml";

pub struct Metadata {
    pub is_legacy: bool,
    pub is_scoring: bool,
    pub settings: Settings,
    /// The legacy format's arguments for the output validator, which come before a group's.
    pub validator_flags: Value,
    pub constants: Vec<(String, String)>,
    pub timing: Timing,
    pub notes: Vec<String>,
}

pub fn read(folder: &Path) -> Result<Metadata> {
    let yaml = Value::load(&folder.join(FILE_NAME), &[])?;
    let is_legacy = is_legacy(&yaml.get("problem_format_version"))?;
    let kind = Kind::of(&yaml)?;
    let included = folder.join("include");
    if included.is_dir() && !files::below(&included)?.is_empty() {
        bail!("{}: included code is not supported", text::path(&included));
    }
    let mut settings = limits::settings(&yaml.get("limits"), folder)?;

    // Only the legacy format has to be told to use the validator that it has.
    let has = |name: &str| folder.join(name).is_dir();
    let may_use_validator =
        kind.needs_validator() || has(output_validator::FOLDER) || !is_legacy || !yaml.is_set();
    let validator = if may_use_validator { output_validator::find(folder)? } else { None };
    let mut notes = unknown_keys(&yaml)?;
    if !may_use_validator && has(output_validator::LEGACY_FOLDER) {
        let note = "output_validators/ is not used, as problem.yaml lacks `validation: custom`";
        notes.push(note.into());
    }
    if validator.is_none() {
        domjudge::check_names_no_program(folder)?;
        if kind.needs_validator() {
            bail!(yaml.error("it asks for an output validator, and the package has none"));
        }
    }
    if kind.is_interactive {
        settings.interactor = validator;
    } else {
        settings.checkers = Vec::from_iter(validator);
    }

    Ok(Metadata {
        is_legacy,
        is_scoring: kind.is_scoring,
        settings,
        validator_flags: yaml.get("validator_flags"),
        constants: constants(&yaml.get("constants"))?,
        timing: limits::timing(&yaml.get("limits"), is_legacy)?,
        notes,
    })
}

fn is_legacy(version: &Value) -> Result<bool> {
    match version.text()?.as_deref() {
        None | Some("legacy" | "legacy-icpc") => Ok(true),
        Some("draft") => Ok(false),
        Some(date) if date.starts_with("2023-07") || date.starts_with("2025-09") => Ok(false),
        Some(_) => {
            let why = "this version is not supported; legacy, 2023-07-draft and 2025-09 are";
            Err(version.error(why))
        }
    }
}

/// What the keys `type` and `validation` say.
#[derive(Default)]
struct Kind {
    is_scoring: bool,
    is_interactive: bool,
    is_custom: bool,
}

impl Kind {
    fn of(yaml: &Value) -> Result<Self> {
        let mut kind = Self::default();
        for value in [yaml.get("type"), yaml.get("validation")] {
            for word in words_or_true_keys(&value)? {
                match word.as_str() {
                    "scoring" => kind.is_scoring = true,
                    "interactive" => kind.is_interactive = true,
                    "custom" => kind.is_custom = true,
                    "pass-fail" | "default" | "score" => {}
                    other => bail!(value.error(&format!("{other} problems are not supported"))),
                }
            }
        }
        Ok(kind)
    }

    fn needs_validator(&self) -> bool {
        self.is_custom || self.is_interactive
    }
}

/// One draft has the words of `validation` as keys that are true or false.
fn words_or_true_keys(value: &Value) -> Result<Vec<String>> {
    if !value.is_map() {
        return value.words();
    }
    let mut words = Vec::new();
    for (key, truth) in value.entries()? {
        if truth.is("true")? {
            words.push(key);
        }
    }
    Ok(words)
}

/// A slip in a key would otherwise change the verdicts without a word.
fn unknown_keys(yaml: &Value) -> Result<Vec<String>> {
    const TOP: &str =
        "problem_format_version type name uuid version credits author source source_url \
        license rights_owner embargo_until limits keywords languages allow_file_writing constants \
        validation validator_flags scoring grading";
    const LIMITS: &str =
        "time_multipliers time_limit time_resolution time_multiplier time_safety_margin \
        memory output code compilation_time compilation_memory validation_time validation_memory \
        validation_output validation_passes visualization_time generator_time visualizer_time";
    let mut notes = Vec::new();
    for (map, known) in [(yaml.clone(), TOP), (yaml.get("limits"), LIMITS)] {
        for (key, value) in map.entries()? {
            if !known.split_whitespace().any(|known| known == key) {
                notes.push(value.note("the format has no such key, so it is not followed"));
            }
        }
    }
    Ok(notes)
}

/// Each way to spell a constant, and what replaces it.
fn constants(yaml: &Value) -> Result<Vec<(String, String)>> {
    let mut constants = Vec::new();
    for (name, value) in yaml.entries()? {
        let variants =
            if value.is_map() { value.entries()? } else { vec![("value".into(), value)] };
        for (variant, value) in variants {
            let value = value.text()?.unwrap_or_default();
            if variant == "value" {
                constants.push((in_braces(&name), value.clone()));
            }
            constants.push((in_braces(&format!("{name}.{variant}")), value));
        }
    }
    Ok(constants)
}

fn in_braces(name: &str) -> String {
    ["{{", name, "}}"].concat()
}
