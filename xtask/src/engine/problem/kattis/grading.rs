//! The grading rules of a legacy package, from its `testdata.yaml` files and its `graders/`.

use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use super::metadata::Metadata;
use super::programs;
use super::tree::{Folder, Member};
use crate::engine::problem::scoring::{
    DefaultGrader, Graded, GradedGroup, Grader, Grading, Objective,
};
use crate::engine::problem::yaml::Value;
use crate::support::text;

/// The keys of `testdata.yaml` that are read here.
pub const KEYS: [&str; 6] =
    ["grading", "grader_flags", "on_reject", "accept_score", "reject_score", "range"];
/// Of those, these also bear on a pass-fail problem.
pub const VERDICT_KEYS: [&str; 3] = ["grading", "grader_flags", "on_reject"];

/// Whether these rules apply to a package. The early drafts kept them for scoring problems.
pub fn applies(metadata: &Metadata, data: &Folder) -> bool {
    let has_keys = |folder: &&Folder| folder.own().any_of(&KEYS).is_set();
    metadata.is_legacy || (metadata.is_scoring && data.with_inner_folders().iter().any(has_keys))
}

/// `data` is the package's `data/` folder. What has no effect is added to `notes`.
pub fn read(
    package: &Path,
    data: &Folder,
    metadata: &Metadata,
    notes: &mut Vec<String>,
) -> Result<Grading> {
    let mut reader = Reader { package, metadata, custom_grader: None, notes };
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

struct Reader<'a> {
    package: &'a Path,
    metadata: &'a Metadata,
    /// This is set when the first group asks for it.
    custom_grader: Option<PathBuf>,
    notes: &'a mut Vec<String>,
}

impl Reader<'_> {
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
