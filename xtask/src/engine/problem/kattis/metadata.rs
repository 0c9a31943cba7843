//! Reads the settings for a whole package, such as its type and its limits. They are in `problem.yaml`,
//! and in the two files that DOMjudge adds.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, bail, Result};

use super::programs;
use crate::engine::problem::data::{Package, Timing};
use crate::engine::problem::settings::{mebibytes, seconds, Settings};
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
    let mut settings = limit_settings(&yaml.get("limits"), folder, &mut notes)?;
    settings.limits.streams_share_output = !is_legacy;
    if kind.is_multi_pass {
        settings.most_passes = passes(&yaml.get("limits"))?;
    }

    // Only the legacy format has to be told to use the validator that it has.
    let has = |name: &str| folder.join(name).is_dir();
    if kind.needs_validator() || has(programs::OUTPUT_VALIDATOR) || !is_legacy || !yaml.is_set() {
        settings.checkers = programs::output_validators(folder)?;
    } else if has(programs::OUTPUT_VALIDATORS) {
        let note = "output_validators/ is not used, as problem.yaml lacks `validation: custom`";
        notes.push(note.into());
    }
    if settings.checkers.is_empty() {
        check_names_no_program(folder)?;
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
        timing: timing(&yaml.get("limits"), is_legacy)?,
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

const LEGACY_TIMING: Timing = Timing { above_accepted: 5.0, below_too_slow: 2.0, resolution: 1.0 };

/// The keys below `limits` that are followed.
pub const LIMIT_KEYS: [&str; 8] = [
    "memory",
    "output",
    "validation_time",
    "time_limit",
    "time_resolution",
    "time_multipliers",
    "time_multiplier",
    "time_safety_margin",
];

/// The limits on time, memory and output. If a package states two time limits, the one that does
/// not count is added to `notes`.
fn limit_settings(limits: &Value, folder: &Path, notes: &mut Vec<String>) -> Result<Settings> {
    let mut settings = Settings { time_limit_is_open: true, ..Settings::default() };
    // Where a package is silent, the format suggests these.
    settings.limits.memory = limits.get("memory").parse(mebibytes)?.unwrap_or(2048 << 20);
    settings.limits.output = limits.get("output").parse(mebibytes)?.unwrap_or(8 << 20);
    settings.tool_time = limits.get("validation_time").parse(seconds)?.or(Some(Package::TOOL_TIME));

    let mut time_limit = limits.get("time_limit").parse(seconds)?;
    for (file, time) in domjudge_time_limits(folder)? {
        if *time_limit.get_or_insert(time) != time {
            let (file, time) = (text::path(&file), text::seconds(time));
            notes.push(format!("{file}: its {time} has no effect, as the package states another"));
        }
    }
    if let Some(time) = time_limit {
        settings.set_time_limit(time);
    }
    Ok(settings)
}

fn timing(limits: &Value, is_legacy: bool) -> Result<Timing> {
    let usual = if is_legacy { LEGACY_TIMING } else { Timing::default() };
    let multipliers = limits.get("time_multipliers");
    let above = multipliers.get("ac_to_time_limit").or(limits.get("time_multiplier"));
    let below = multipliers.get("time_limit_to_tle").or(limits.get("time_safety_margin"));
    Ok(Timing {
        above_accepted: above.parse(factor)?.unwrap_or(usual.above_accepted),
        below_too_slow: below.parse(factor)?.unwrap_or(usual.below_too_slow),
        resolution: limits.get("time_resolution").parse(factor)?.unwrap_or(usual.resolution),
    })
}

/// The most passes of a multi-pass problem.
fn passes(limits: &Value) -> Result<u32> {
    let passes = limits.get("validation_passes").parse(|text| match text.parse() {
        Ok(passes) if passes >= 2 => Ok(passes),
        _ => Err("expected a whole number, 2 or more"),
    })?;
    Ok(passes.unwrap_or(2))
}

fn factor(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(number) if (1e-3..=1e3).contains(&number) => Ok(number),
        _ => Err("expected a number, from 0.001 to 1000"),
    }
}

pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";

/// These keys only say how a contest presents the problem, so there is nothing to follow.
const DESCRIPTIONS: [&str; 7] =
    ["name", "short-name", "probid", "externalid", "color", "allow_submit", "allow_judge"];

/// A line `key = value` of the `.ini` file.
struct Setting {
    key: String,
    value: String,
    /// The file and the line.
    place: String,
}

/// Each time limit that the two files state, with its file. The first one counts.
fn domjudge_time_limits(folder: &Path) -> Result<Vec<(PathBuf, Duration)>> {
    let mut limits = Vec::new();
    let plain = folder.join(".timelimit");
    if plain.exists() {
        let place = format!("{}:1", text::path(&plain));
        limits.push((plain.clone(), seconds_at(unquoted(&files::read_text(&plain)?), &place)?));
    }
    for setting in domjudge_settings(folder)?.iter().filter(|setting| setting.key == "timelimit") {
        limits.push((folder.join(DOMJUDGE_FILE), seconds_at(&setting.value, &setting.place)?));
    }
    Ok(limits)
}

/// Fails if the settings ask for one of the programs that are installed with DOMjudge.
fn check_names_no_program(folder: &Path) -> Result<()> {
    for Setting { key, value, place } in domjudge_settings(folder)? {
        if key.starts_with("special_") && !value.is_empty() {
            bail!("{place}: special_compare and special_run name programs that the package lacks");
        }
    }
    Ok(())
}

/// A note on each setting that has no effect here.
pub fn unused_domjudge_keys(folder: &Path) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for Setting { key, value, place } in domjudge_settings(folder)? {
        if key != "timelimit" && !DESCRIPTIONS.contains(&key.as_str()) && !value.is_empty() {
            notes.push(format!("{place}: {}: this key has no effect here", text::visible(key)));
        }
    }
    Ok(notes)
}

fn domjudge_settings(folder: &Path) -> Result<Vec<Setting>> {
    let file = folder.join(DOMJUDGE_FILE);
    let source = if file.exists() { files::read_text(&file)? } else { String::new() };
    let mut settings = Vec::new();
    for (line, number) in source.lines().zip(1..) {
        let is_comment = line.trim_start().starts_with([';', '#']);
        if let Some((key, value)) = line.split_once('=').filter(|_| !is_comment) {
            let place = format!("{}:{number}", text::path(&file));
            settings.push(Setting { key: key.trim().into(), value: unquoted(value).into(), place });
        }
    }
    Ok(settings)
}

fn unquoted(value: &str) -> &str {
    value.trim().trim_matches(['\'', '"'])
}

fn seconds_at(value: &str, place: &str) -> Result<Duration> {
    seconds(value).map_err(|why| anyhow!("{place}: {why}"))
}
