//! The scoring rules of a package whose type is `scoring`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use super::tree::{Folder, Member};
use crate::engine::problem::scoring::{Combine, Graded, Grader, Group, ScoredCase, Scoring};
use crate::engine::problem::settings::not_negative;
use crate::engine::problem::yaml::Value;
use crate::support::text;

pub fn scoring(data: &Folder, is_legacy: bool) -> Result<Scoring> {
    if let Some(refusal) = refusal(data)? {
        return Ok(Scoring::Refused(refusal));
    }
    // The early drafts kept the legacy keys.
    if is_legacy || data.sets(&["grader_flags", "accept_score", "on_reject", "range"]) {
        let range = data.own().get("range").words()?;
        let most = range.get(1).and_then(|most| not_negative(most).ok());
        return Ok(Scoring::Graded(graded(data)?, most));
    }
    let Some(secret) = data.folder("secret") else { return Ok(Scoring::Share) };
    let sample = data.folder("sample").map(Folder::case_names).unwrap_or_default();
    let mut earlier = Earlier::from([("sample".into(), sample)]);
    Ok(Scoring::Groups(group(secret, &mut earlier)?))
}

/// Why `folder`, or one in it, cannot be scored here.
fn refusal(folder: &Folder) -> Result<Option<String>> {
    let grading = folder.own().get("grading");
    if grading.is_map() {
        return Ok(Some(grading.note("this draft's way of grading is not supported")));
    }
    if grading.is("custom")? {
        return Ok(Some(grading.note("a custom grader is not supported")));
    }
    let static_score = folder.own().get("static_validation_score");
    if static_score.is_set() {
        return Ok(Some(static_score.note("a static validator is not supported")));
    }
    for inner in folder.folders() {
        if let Some(why) = refusal(inner)? {
            return Ok(Some(why));
        }
    }
    Ok(None)
}

/// A group of the legacy format.
fn graded(folder: &Folder) -> Result<Graded> {
    let accept_score = folder.inherited(&["accept_score"]).parse(finite)?.unwrap_or(1.0);
    let reject_score = folder.inherited(&["reject_score"]).parse(finite)?.unwrap_or(0.0);
    let grader = grader(folder)?;
    let mut members = Vec::new();
    for member in &folder.members {
        members.push(match member {
            Member::Case(name) => Graded::Case { name: name.clone(), accept_score, reject_score },
            Member::Folder(inner) => graded(inner)?,
        });
    }
    Ok(Graded::Group { members, grader })
}

fn finite(text: &str) -> Result<f64, &'static str> {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err("expected a number"),
    }
}

fn grader(folder: &Folder) -> Result<Grader> {
    let flags = folder.inherited(&["grader_flags"]);
    let mut grader = Grader::with_flags(&flags.words()?)
        .map_err(|unknown| flags.error(&format!("unknown flag '{unknown}'")))?;
    // It is inherited with the others, but means something only at the top.
    grader.ignores_sample &= folder.name == Path::new("");
    grader.stops_at_failure = !folder.inherited(&["on_reject"]).is("continue")?;
    Ok(grader)
}

/// The groups that a later one may need, each with the cases that must then pass.
type Earlier = BTreeMap<PathBuf, Vec<PathBuf>>;

/// A group of the later formats.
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
