//! What holds for a whole package: `problem.yaml`, and DOMjudge's two files for the time limit.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, bail, Result};

use super::yaml::Value;
use crate::problem::data::Timing;
use crate::problem::settings::{self, Convention, Settings, Tool};
use crate::{files, text};

pub const FILE_NAME: &str = "problem.yaml";
pub const DOMJUDGE_FILE_NAME: &str = "domjudge-problem.ini";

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
    let version = yaml.get("problem_format_version");
    let is_legacy = match version.text()?.as_deref() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some(later)
            if later == "draft" || later.starts_with("2023-07") || later.starts_with("2025-09") =>
        {
            false
        }
        Some(_) => {
            bail!(version
                .error("this version is not supported; legacy, 2023-07-draft and 2025-09 are"))
        }
    };
    let kinds = kinds(&yaml)?;
    let is = |kind: &str| kinds.iter().any(|own| own == kind);
    let included = folder.join("include");
    if included.is_dir() && !files::below(&included)?.is_empty() {
        bail!("{}: included code is not supported", text::path(&included));
    }

    let limits = yaml.get("limits");
    // Where a package is silent, the format suggests these.
    let mut settings = Settings { time_limit_is_open: true, ..Settings::default() };
    settings.limits.memory = limits.get("memory").parse(settings::mebibytes)?.unwrap_or(2048 << 20);
    settings.limits.output = limits.get("output").parse(settings::mebibytes)?.unwrap_or(8 << 20);
    settings.tool_time = limits.get("validation_time").parse(settings::seconds)?;
    if let Some(time) = limits
        .get("time_limit")
        .parse(settings::seconds)?
        .map_or_else(|| domjudge_time(folder), |time| Ok(Some(time)))?
    {
        settings.set_time_limit(time);
    }

    // Only the legacy format has to be told to use the validator that it has.
    let needs_validator = is("custom") || is("interactive");
    let [own, listed] = VALIDATOR_FOLDERS.map(|name| folder.join(name).is_dir());
    let may_have_one = needs_validator || own || !is_legacy || !yaml.is_set();
    let validator = if may_have_one { output_validator(folder)? } else { None };
    let mut notes = unknown_keys(&yaml)?;
    if listed && !may_have_one {
        notes.push(
            "output_validators/ is not used, as problem.yaml lacks `validation: custom`".into(),
        );
    }
    let ini = folder.join(DOMJUDGE_FILE_NAME);
    if validator.is_none() && files::read_text(&ini).is_ok_and(names_a_program) {
        bail!(
            "{}: special_compare and special_run name programs that the package lacks",
            text::path(&ini)
        );
    }
    if needs_validator && validator.is_none() {
        bail!(yaml.error("it asks for an output validator, and the package has none"));
    }
    let tool =
        validator.map(|path| Tool { convention: Some(Convention::Kattis), ..Tool::at(path) });
    *if is("interactive") { &mut settings.interactor } else { &mut settings.checker } = tool;

    Ok(Metadata {
        is_legacy,
        is_scoring: is("scoring"),
        settings,
        validator_flags: yaml.get("validator_flags"),
        constants: constants(&yaml.get("constants"))?,
        timing: timing(&limits, is_legacy)?,
        notes,
    })
}

/// The words of `type` and `validation`. One draft has the latter as keys that are true or false.
fn kinds(yaml: &Value) -> Result<Vec<String>> {
    let mut kinds = Vec::new();
    for value in [yaml.get("type"), yaml.get("validation")] {
        let mut words = if value.is_map() { Vec::new() } else { value.words()? };
        for (key, truth) in if value.is_map() { value.entries()? } else { Vec::new() } {
            words.extend((truth.text()?.as_deref() == Some("true")).then_some(key));
        }
        for word in &words {
            match word.as_str() {
                "pass-fail" | "scoring" | "interactive" | "default" | "custom" | "score" => {}
                other => bail!(value.error(&format!("{other} problems are not supported"))),
            }
        }
        kinds.extend(words);
    }
    Ok(kinds)
}

/// Whether DOMjudge's settings ask for one of its installed programs.
fn names_a_program(ini: String) -> bool {
    let mut settings = ini.lines().filter_map(|line| line.split_once('='));
    settings.any(|(key, value)| {
        key.trim().starts_with("special_") && !value.trim_matches([' ', '\'', '"']).is_empty()
    })
}

fn domjudge_time(folder: &Path) -> Result<Option<Duration>> {
    let parse = |path: &Path, line: usize, text: &str| {
        let seconds = settings::seconds(text.trim().trim_matches(['\'', '"']));
        seconds.map(Some).map_err(|why| anyhow!("{}:{line}: {why}", text::path(path)))
    };
    let (plain, ini) = (folder.join(".timelimit"), folder.join(DOMJUDGE_FILE_NAME));
    if plain.exists() {
        return parse(&plain, 1, &files::read_text(&plain)?);
    }
    let source = if ini.exists() { files::read_text(&ini)? } else { String::new() };
    for (index, line) in source.lines().enumerate() {
        if let Some((_, value)) = line.split_once('=').filter(|(key, _)| key.trim() == "timelimit")
        {
            return parse(&ini, index + 1, value);
        }
    }
    Ok(None)
}

/// The folders for the output validator. The first is the program, and the second holds it.
pub const VALIDATOR_FOLDERS: [&str; 2] = ["output_validator", "output_validators"];

fn output_validator(folder: &Path) -> Result<Option<PathBuf>> {
    let [one, many] = VALIDATOR_FOLDERS.map(|name| folder.join(name));
    let Some(place) = [&one, &many].into_iter().find(|place| place.is_dir()) else {
        return Ok(None);
    };
    let mut programs = files::children(place)?;
    let is_aside = |path: &Path| {
        ["h", "hpp", "md", "txt"].iter().any(|it| path.extension() == Some(it.as_ref()))
    };
    programs.retain(|path| !is_aside(path));
    match &programs[..] {
        [] => Ok(None),
        [only] if only.is_dir() => Ok(Some(only.clone())),
        [_, _, ..] if *place == many => {
            bail!("{}: more than one output validator is not supported", text::path(place))
        }
        _ => Ok(Some(place.clone())),
    }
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
                notes.push(
                    value.error("the format has no such key, so it is not followed").to_string(),
                );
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
                constants.push((format!("{{{{{name}}}}}"), value.clone()));
            }
            constants.push((format!("{{{{{name}.{variant}}}}}"), value));
        }
    }
    Ok(constants)
}

fn timing(limits: &Value, is_legacy: bool) -> Result<Timing> {
    let usual = match is_legacy {
        true => Timing { above_accepted: 5.0, below_too_slow: 2.0, resolution: 1.0 },
        false => Timing::default(),
    };
    let factor = |value: Value, usual| {
        let parse = |text: &str| {
            text.parse()
                .ok()
                .filter(|it| (1e-3..=1e3).contains(it))
                .ok_or("expected a number, from 0.001 to 1000")
        };
        anyhow::Ok(value.parse(parse)?.unwrap_or(usual))
    };
    let multipliers = limits.get("time_multipliers");
    Ok(Timing {
        above_accepted: factor(
            multipliers.get("ac_to_time_limit").or(limits.get("time_multiplier")),
            usual.above_accepted,
        )?,
        below_too_slow: factor(
            multipliers.get("time_limit_to_tle").or(limits.get("time_safety_margin")),
            usual.below_too_slow,
        )?,
        resolution: factor(limits.get("time_resolution"), usual.resolution)?,
    })
}
