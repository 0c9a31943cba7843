//! The scoring rules of a package whose type is `scoring`.

use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use super::tree::{Folder, Member};
use crate::problem::scoring::{Combine, Graded, Group, Scoring};
use crate::problem::settings::not_negative;
use crate::text;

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
    let folder = |name: &str| data.folders().find(|folder| folder.name == Path::new(name));
    let sample = folder("sample").map_or(Vec::new(), names);
    let mut earlier = vec![("sample".into(), sample)];
    folder("secret").map_or(Ok(Scoring::Share), |secret| {
        Ok(Scoring::Groups(group(secret, true, &mut earlier)?))
    })
}

fn refusal(folder: &Folder) -> Result<Option<String>> {
    let (grading, fixed) =
        (folder.own().get("grading"), folder.own().get("static_validation_score"));
    if !grading.is_map() && grading.text()?.as_deref() == Some("custom") {
        return Ok(Some(grading.error("a custom grader is not supported").to_string()));
    } else if grading.is_map() {
        return Ok(Some(grading.error("this draft's way of grading is not supported").to_string()));
    } else if fixed.is_set() {
        return Ok(Some(fixed.error("a static validator is not supported").to_string()));
    }
    folder.folders().map(refusal).find_map(Result::transpose).transpose()
}

fn names(folder: &Folder) -> Vec<PathBuf> {
    folder.cases().into_iter().map(|(name, _)| name.into()).collect()
}

fn graded(folder: &Folder) -> Result<Graded> {
    let inherited = |key| folder.inherited([key; 2]);
    let score = |key, usual| {
        let number = |text: &str| {
            text.parse().ok().filter(|it: &f64| it.is_finite()).ok_or("expected a number")
        };
        anyhow::Ok(inherited(key).parse(number)?.unwrap_or(usual))
    };
    let (accept_score, reject_score) = (score("accept_score", 1.0)?, score("reject_score", 0.0)?);
    let mut flags = inherited("grader_flags").words()?;
    if let Some(unknown) = flags.iter().find(|flag| !Graded::FLAGS.contains(&flag.as_str())) {
        bail!(inherited("grader_flags").error(&format!("unknown flag '{unknown}'")));
    }
    // It is inherited with the others, but means something only at the top.
    flags.retain(|flag| flag != "ignore_sample" || folder.name == Path::new(""));
    let member = |member: &Member| match member {
        Member::Case(name) => Ok(Graded::Case { name: name.clone(), accept_score, reject_score }),
        Member::Folder(folder) => graded(folder),
    };
    let stops_at_failure = inherited("on_reject").text()?.as_deref() != Some("continue");
    Ok(Graded::Group {
        members: folder.members.iter().map(member).collect::<Result<_>>()?,
        stops_at_failure,
        flags,
    })
}

/// `earlier` has the groups that this one may need, each with the cases that it needs in turn.
fn group(
    folder: &Folder,
    is_top: bool,
    earlier: &mut Vec<(PathBuf, Vec<PathBuf>)>,
) -> Result<Group> {
    // One draft has these keys under `scoring`.
    let value =
        |key, old_key| folder.own().get(key).or(folder.own().get("scoring").any_of([key, old_key]));
    let most = value("max_score", "score");
    let most = match most.text()?.as_deref() {
        Some("unbounded") => None,
        Some(_) => most.parse(not_negative)?,
        None => is_top.then_some(100.0),
    };
    let combine = value("score_aggregation", "aggregation").parse(|word| match word {
        "pass-fail" => Ok(Combine::AllOrNothing),
        "sum" => Ok(Combine::Sum),
        "min" => Ok(Combine::Min),
        _ => Err("expected pass-fail, sum or min"),
    })?;
    let combine = combine.unwrap_or(if is_top { Combine::Sum } else { Combine::AllOrNothing });
    if combine == Combine::AllOrNothing && most.is_none() {
        bail!(folder.own().error("a pass-fail group needs a max_score"));
    }

    let (required, mut needs) = (value("require_pass", "require-pass"), Vec::new());
    for name in required.words()? {
        let Some((_, cases)) = earlier.iter().find(|(group, _)| *group == Path::new(&name)) else {
            bail!(required.error(&format!("'{}' is no earlier group", text::visible(name))));
        };
        needs.extend(cases.iter().cloned());
    }
    // A folder with no file of its own is no group, and only keeps cases tidy.
    let mut groups = Vec::new();
    for inner in folder.folders().filter(|inner| inner.has_file) {
        groups.push(group(inner, false, earlier)?);
    }
    let mut cases = names(folder);
    cases.retain(|case| !groups.iter().any(|group| case.starts_with(&group.name)));
    let worth =
        most.map(|most| if combine == Combine::Sum { most / cases.len() as f64 } else { most });
    let cases = cases.into_iter().map(|case| (case, worth)).collect();
    let group = Group { name: folder.name.clone(), combine, most, cases, groups, needs };
    earlier.push((group.name.clone(), group.all_cases()));
    Ok(group)
}
