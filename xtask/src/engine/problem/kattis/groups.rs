//! The scoring rules of a 2025-09 package whose type is `scoring`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use super::tree::Folder;
use crate::engine::problem::scoring::{Combine, Group, ScoredCase, Scoring};
use crate::engine::problem::settings::{not_negative, ScoreFiles};
use crate::engine::problem::yaml::Value;
use crate::support::text;

/// The keys of `test_group.yaml` that are read here.
pub const KEYS: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];
/// One draft has those keys below `scoring`, where they may also have these names.
pub const DRAFT_KEYS: [&str; 3] = ["score", "aggregation", "require-pass"];

/// `data` is the package's `data/` folder.
pub fn scoring(data: &Folder) -> Result<Scoring> {
    check_has_no_static_score(data)?;
    let Some(secret) = data.folder("secret") else { return Ok(Scoring::Share) };
    let sample = data.folder("sample").map(Folder::case_names).unwrap_or_default();
    let mut earlier = Earlier::from([("sample".into(), sample)]);
    Ok(Scoring::Groups(group(secret, &mut earlier)?))
}

/// When the validator may give a score, for each case that lies in a scored group.
pub fn score_files(scoring: &Scoring) -> BTreeMap<&Path, ScoreFiles> {
    let Scoring::Groups(top) = scoring else { return BTreeMap::new() };
    let mut rules = BTreeMap::new();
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
type Earlier = BTreeMap<PathBuf, Vec<PathBuf>>;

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
