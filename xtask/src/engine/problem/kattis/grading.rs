//! Reads how a package is scored.
//!
//! In the legacy format, `testdata.yaml` sets up a grader for each folder of cases. In version
//! `2025-09`, `test_group.yaml` gives each group its points.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use super::metadata::Metadata;
use super::programs;
use super::tree::{Folder, Member};
use crate::engine::problem::scoring::{
    Combine, DefaultGrader, Graded, GradedGroup, Grader, Grading, Group, Objective, ScoredCase,
    Scoring,
};
use crate::engine::problem::settings::{not_negative, ScoreFiles};
use crate::engine::problem::yaml::Value;
use crate::support::text;

/// The keys of `testdata.yaml` that are read here.
pub const GRADER_KEYS: [&str; 6] =
    ["grading", "grader_flags", "on_reject", "accept_score", "reject_score", "range"];
/// Of those, these also bear on a pass-fail problem.
pub const VERDICT_KEYS: [&str; 3] = ["grading", "grader_flags", "on_reject"];

/// Whether graders score a package. The early drafts kept them for scoring problems.
pub fn has_graders(metadata: &Metadata, data: &Folder) -> bool {
    let has_keys = |folder: &&Folder| folder.own().any_of(&GRADER_KEYS).is_set();
    metadata.is_legacy || (metadata.is_scoring && data.with_inner_folders().iter().any(has_keys))
}

/// `data` is the package's `data/` folder. What has no effect is added to `notes`.
pub fn read(
    package: &Path,
    data: &Folder,
    metadata: &Metadata,
    notes: &mut Vec<String>,
) -> Result<Scoring> {
    if has_graders(metadata, data) {
        read_graders(package, data, metadata, notes).map(Scoring::Graded)
    } else if metadata.is_scoring {
        scored_groups(data)
    } else {
        Ok(Scoring::Share)
    }
}

fn read_graders(
    package: &Path,
    data: &Folder,
    metadata: &Metadata,
    notes: &mut Vec<String>,
) -> Result<Grading> {
    let mut reader = GradingReader { package, metadata, custom_grader: None, notes };
    let top = reader.group(data)?;
    let objective = metadata.grading.get("objective").parse(|word| match word {
        "max" => Ok(Objective::Max),
        "min" => Ok(Objective::Min),
        _ => Err("expected max or min"),
    })?;
    let objective =
        if metadata.is_scoring { objective.unwrap_or(Objective::Max) } else { Objective::PassFail };
    let custom_grader = reader.custom_grader;
    if custom_grader.is_none() && package.join("graders").is_dir() {
        notes.push("graders/ is not used, as no testdata.yaml has `grading: custom`".into());
    }
    Ok(Grading { top, objective, custom_grader })
}

struct GradingReader<'a> {
    package: &'a Path,
    metadata: &'a Metadata,
    /// This is set when the first group asks for it.
    custom_grader: Option<PathBuf>,
    notes: &'a mut Vec<String>,
}

impl GradingReader<'_> {
    fn group(&mut self, folder: &Folder) -> Result<GradedGroup> {
        let accept_score = self.setting(folder, "accept_score").parse(finite)?.unwrap_or(1.0);
        let reject_score = self.setting(folder, "reject_score").parse(finite)?.unwrap_or(0.0);
        let mut members = Vec::new();
        for member in &folder.members {
            members.push(match member {
                Member::Case(name) => {
                    Graded::Case { name: name.clone(), accept_score, reject_score }
                }
                Member::Folder(inner) => Graded::Group(self.group(inner)?),
            });
        }
        let range =
            if self.metadata.is_scoring { range(&self.setting(folder, "range"))? } else { None };
        Ok(GradedGroup {
            name: folder.name.clone(),
            members,
            grader: self.grader(folder)?,
            stops_at_failure: self.stops_at_failure(folder)?,
            range: range.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]),
        })
    }

    /// Old packages have these keys in `problem.yaml`, and there they override every group's own.
    fn setting(&self, folder: &Folder, key: &str) -> Value {
        self.metadata.grading.get(key).or(folder.inherited(&[key]))
    }

    fn stops_at_failure(&self, folder: &Folder) -> Result<bool> {
        let of_package = self.metadata.grading.get("on_reject").parse(|word| match word {
            "first_error" => Ok(Some(true)),
            "grade" => Ok(Some(false)),
            // problemtools leaves the choice to each group then.
            "worst_error" => Ok(None),
            _ => Err("expected first_error, worst_error or grade"),
        })?;
        let of_group = folder.inherited(&["on_reject"]).parse(|word| match word {
            "break" => Ok(true),
            "continue" => Ok(false),
            _ => Err("expected break or continue"),
        })?;
        Ok(of_package.flatten().or(of_group).unwrap_or(true))
    }

    fn grader(&mut self, folder: &Folder) -> Result<Grader> {
        let (kind, flags) = (folder.inherited(&["grading"]), folder.inherited(&["grader_flags"]));
        if kind.is_map() {
            bail!(kind.error("this draft's way of grading is not supported"));
        }
        match kind.text()?.as_deref() {
            None | Some("default") => self.default_grader(&flags).map(Grader::Default),
            Some("custom") => {
                let [program] = &programs::find(&self.package.join("graders"))?[..] else {
                    bail!(kind.error("it needs exactly one program in graders/"));
                };
                self.custom_grader = Some(program.clone());
                Ok(Grader::Custom(flags.words()?))
            }
            Some(_) => Err(kind.error("expected default or custom")),
        }
    }

    fn default_grader(&mut self, flags: &Value) -> Result<DefaultGrader> {
        let mut grader = DefaultGrader::default();
        for flag in flags.words()? {
            if grader.set_flag(&flag) {
                continue;
            }
            // Several groups may inherit the same flags.
            let flag = text::visible(flag);
            let note = flags.note(&format!("the default grader has no flag '{flag}'"));
            if !self.notes.contains(&note) {
                self.notes.push(note);
            }
        }
        Ok(grader)
    }
}

fn finite(text: &str) -> Result<f64, &'static str> {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err("expected a number"),
    }
}

fn range(value: &Value) -> Result<Option<[f64; 2]>> {
    let bounds: Result<Vec<f64>, _> = value.words()?.iter().map(|bound| bound.parse()).collect();
    match bounds.as_deref() {
        Ok([]) => Ok(None),
        Ok(&[least, most]) if least <= most => Ok(Some([least, most])),
        _ => Err(value.error("expected the least and the most score, such as 0 100")),
    }
}

/// The keys of `test_group.yaml` that are read here.
pub const GROUP_KEYS: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];
/// One draft has those keys below `scoring`, where they may also have these names.
pub const DRAFT_KEYS: [&str; 3] = ["score", "aggregation", "require-pass"];

/// The groups of a `2025-09` package whose type is `scoring`.
fn scored_groups(data: &Folder) -> Result<Scoring> {
    check_has_no_static_score(data)?;
    let Some(secret) = data.folder("secret") else { return Ok(Scoring::Share) };
    let sample = data.folder("sample").map(Folder::case_names).unwrap_or_default();
    let mut earlier = Earlier::from([("sample".into(), sample)]);
    Ok(Scoring::Groups(group(secret, &mut earlier)?))
}

/// When the validator may give a score, for each case that lies in a scored group.
pub fn score_files(scoring: &Scoring) -> HashMap<&Path, ScoreFiles> {
    let Scoring::Groups(top) = scoring else { return HashMap::new() };
    let mut rules = HashMap::new();
    for group in top.with_inner_groups() {
        let rule = match group.combine {
            Combine::AllOrNothing => ScoreFiles::Never,
            Combine::Sum | Combine::Min => ScoreFiles::IfAccepted,
        };
        rules.extend(group.cases.iter().map(|case| (case.name.as_path(), rule)));
    }
    rules
}

fn check_has_no_static_score(folder: &Folder) -> Result<()> {
    let score = folder.own().get("static_validation_score");
    if score.is_set() {
        bail!(score.error("a static validator is not supported"));
    }
    folder.folders().try_for_each(check_has_no_static_score)
}

/// The groups that a later one may need, each with the cases that must then pass.
type Earlier = HashMap<PathBuf, Vec<PathBuf>>;

fn group(folder: &Folder, earlier: &mut Earlier) -> Result<Group> {
    let mut this = empty_group(folder)?;
    let required = setting(folder, "require_pass", "require-pass");
    for name in required.words()? {
        let Some(cases) = earlier.get(Path::new(&name)) else {
            bail!(required.error(&format!("'{}' is no earlier group", text::visible(name))));
        };
        this.needs.extend_from_slice(cases);
    }
    // A folder with no file of its own is no group, and only keeps cases tidy.
    for inner in folder.folders().filter(|inner| inner.has_file) {
        this.groups.push(group(inner, earlier)?);
    }

    let mut names = folder.case_names();
    names.retain(|name| !this.groups.iter().any(|inner| name.starts_with(&inner.name)));
    let worth = match this.combine {
        Combine::Sum => this.most.map(|most| most / names.len() as f64),
        Combine::AllOrNothing | Combine::Min => this.most,
    };
    this.cases = names.into_iter().map(|name| ScoredCase { name, worth }).collect();
    earlier.insert(this.name.clone(), this.all_cases());
    Ok(this)
}

/// What the group is worth, and how its members make that up.
fn empty_group(folder: &Folder) -> Result<Group> {
    let is_top = folder.name == Path::new("secret");
    let max_score = setting(folder, "max_score", "score");
    let most = match max_score.text()?.as_deref() {
        Some("unbounded") => None,
        Some(_) => max_score.parse(not_negative)?,
        None if is_top => Some(100.0),
        None => None,
    };
    let combine = setting(folder, "score_aggregation", "aggregation").parse(|word| match word {
        "pass-fail" => Ok(Combine::AllOrNothing),
        "sum" => Ok(Combine::Sum),
        "min" => Ok(Combine::Min),
        _ => Err("expected pass-fail, sum or min"),
    })?;
    let combine = combine.unwrap_or(if is_top { Combine::Sum } else { Combine::AllOrNothing });
    if combine == Combine::AllOrNothing && most.is_none() {
        bail!(folder.own().error("a pass-fail group needs a max_score"));
    }
    Ok(Group::empty(folder.name.clone(), combine, most))
}

/// One draft has a group's keys under `scoring`, and some by an older name.
fn setting(folder: &Folder, key: &str, old_key: &str) -> Value {
    let own = folder.own();
    own.get(key).or(own.get("scoring").any_of(&[key, old_key]))
}
