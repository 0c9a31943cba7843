//! Reads a package's `problem.yaml`, which has the settings for the whole package.

use std::path::Path;

use anyhow::{bail, Result};

use super::{domjudge, limits, output_validator};
use crate::engine::problem::data::Timing;
use crate::engine::problem::settings::Settings;
use crate::engine::problem::yaml::Value;

pub const FILE_NAME: &str = "problem.yaml";

pub struct Metadata {
    pub is_legacy: bool,
    pub is_scoring: bool,
    pub settings: Settings,
    /// The legacy format's arguments for the output validator, which come before a group's.
    pub validator_flags: Value,
    pub constants: Vec<(String, String)>,
    /// The languages that solutions may be in. If there are none, all are allowed.
    pub languages: Vec<String>,
    pub timing: Timing,
    /// The legacy format's settings for the graders of all groups.
    pub grading: Value,
    pub notes: Vec<String>,
    /// The whole file.
    pub yaml: Value,
}

pub fn read(folder: &Path) -> Result<Metadata> {
    let yaml = Value::load(&folder.join(FILE_NAME), &[])?;
    let is_legacy = is_legacy(&yaml.get("problem_format_version"))?;
    let kind = Kind::of(&yaml)?;
    let mut notes = Vec::new();
    let mut settings = limits::settings(&yaml.get("limits"), folder, &mut notes)?;
    settings.limits.streams_share_output = !is_legacy;
    if kind.is_multi_pass {
        settings.most_passes = limits::passes(&yaml.get("limits"))?;
    }

    // Only the legacy format has to be told to use the validator that it has.
    let has = |name: &str| folder.join(name).is_dir();
    if kind.needs_validator() || has(output_validator::FOLDER) || !is_legacy || !yaml.is_set() {
        settings.checkers = output_validator::find(folder)?;
    } else if has(output_validator::LEGACY_FOLDER) {
        let note = "output_validators/ is not used, as problem.yaml lacks `validation: custom`";
        notes.push(note.into());
    }
    if settings.checkers.is_empty() {
        domjudge::check_names_no_program(folder)?;
        if kind.needs_validator() {
            bail!(yaml.error("it asks for an output validator, and the package has none"));
        }
    }
    if settings.checkers.len() > 1 && (!is_legacy || kind.is_interactive || kind.is_multi_pass) {
        bail!(yaml.error("a problem of this version and type can have only one output validator"));
    }
    if kind.is_interactive {
        settings.interactor = settings.checkers.pop();
    }

    Ok(Metadata {
        is_legacy,
        is_scoring: kind.is_scoring,
        settings,
        validator_flags: yaml.get("validator_flags"),
        constants: constants(&yaml.get("constants"))?,
        languages: languages(&yaml.get("languages"))?,
        timing: limits::timing(&yaml.get("limits"), is_legacy)?,
        grading: yaml.any_of(&["scoring", "grading"]),
        notes,
        yaml,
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
    is_multi_pass: bool,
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
                    "multi-pass" | "multipass" => kind.is_multi_pass = true,
                    "custom" => kind.is_custom = true,
                    "pass-fail" | "default" | "score" => {}
                    other => bail!(value.error(&format!("{other} problems are not supported"))),
                }
            }
        }
        Ok(kind)
    }

    fn needs_validator(&self) -> bool {
        self.is_custom || self.is_interactive || self.is_multi_pass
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

fn languages(value: &Value) -> Result<Vec<String>> {
    let codes = value.words()?;
    Ok(if codes == ["all"] { Vec::new() } else { codes })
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
