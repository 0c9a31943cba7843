//! The tests of a `<testset>`, and how they are scored.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{bail, Result};

use super::xml::Element;
use crate::engine::problem::scoring::{Combine, Group, ScoredCase, Scoring};
use crate::engine::problem::settings::not_negative;

/// A test's paths are relative to the package's folder.
pub struct Test<'a> {
    pub input: PathBuf,
    pub answer: PathBuf,
    pub group: Option<&'a str>,
    pub points: f64,
}

/// The set that solutions are judged on. There may be others, such as pretests.
pub fn find(judging: Element<'_>) -> Result<Element<'_>> {
    let testsets = judging.children("testset");
    match testsets.into_iter().find(|testset| testset.attribute("name") == Some("tests")) {
        Some(testset) => Ok(testset),
        None => judging.child("testset"),
    }
}

/// A note on each set but the `used` one.
pub fn notes_on_others(judging: Element, used: Element) -> Vec<String> {
    let mut others = judging.children("testset");
    others.retain(|other| other.attribute("name") != used.attribute("name"));
    others
        .iter()
        .map(|other| other.error("is not the main one, so it is not run").to_string())
        .collect()
}

pub fn tests(testset: Element<'_>) -> Result<Vec<Test<'_>>> {
    let count = testset.child("test-count")?.number(1.0, str::parse::<u16>)?;
    let mut descriptions = testset.listed("tests", "test").into_iter();
    let mut tests = Vec::new();
    for number in 1..=count {
        let input = numbered(testset.child("input-path-pattern")?, number)?;
        let answer = numbered(testset.child("answer-path-pattern")?, number)?;
        let mut test = Test { input, answer, group: None, points: 0.0 };
        if let Some(description) = descriptions.next() {
            test.group = description.attribute("group");
            test.points = points_of(description)?.unwrap_or(0.0);
        }
        tests.push(test);
    }
    Ok(tests)
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(pattern: Element, number: u16) -> Result<PathBuf> {
    let Some(path) = fill_in(pattern.text(), number) else {
        bail!(pattern.error("holds no pattern such as tests/%02d"));
    };
    pattern.path_within(&path)
}

fn fill_in(pattern: &str, number: u16) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width: u8 = if width.is_empty() { 0 } else { width.parse().ok()? };
    Some(format!("{before}{number:0width$}{after}", width = width.into()))
}

fn points_of(element: Element) -> Result<Option<f64>> {
    let Some(points) = element.attribute("points") else { return Ok(None) };
    not_negative(points).map(Some).map_err(|why| element.error(why))
}

pub fn scoring(testset: Element, tests: &[Test]) -> Result<Scoring> {
    let mut groups = groups_of(tests);
    let descriptions = testset.listed("groups", "group");
    for &description in &descriptions {
        let Some(group) = groups.get_mut(name_of(description)) else { continue };
        if description.attribute("points-policy") == Some("complete-group") {
            group.combine = Combine::AllOrNothing;
            group.most = points_of(description)?.or(group.most);
        }
    }
    // A group may need one that is listed after it, and chains are no longer than the list.
    for _ in 0..descriptions.len() {
        for &description in &descriptions {
            let needs = needed_cases(description, &groups);
            if let Some(group) = groups.get_mut(name_of(description)) {
                group.needs = needs;
            }
        }
    }
    let all = Group::sum_of(groups.into_values().collect());
    let has_points = all.most.is_some_and(|most| most > 0.0);
    Ok(if has_points { Scoring::Groups(all) } else { Scoring::Share })
}

/// The groups by name, each as the sum of its tests.
fn groups_of<'a>(tests: &[Test<'a>]) -> BTreeMap<&'a str, Group> {
    let mut groups = BTreeMap::new();
    for test in tests {
        let name = test.group.unwrap_or_default();
        let group = groups.entry(name).or_insert(Group::empty(name.into(), Combine::Sum, None));
        group.cases.push(ScoredCase { name: test.input.clone(), worth: Some(test.points) });
        group.most = Some(group.most.unwrap_or(0.0) + test.points);
    }
    groups
}

fn name_of(group: Element<'_>) -> &str {
    group.attribute("name").unwrap_or_default()
}

fn needed_cases(description: Element, groups: &BTreeMap<&str, Group>) -> Vec<PathBuf> {
    let mut cases = Vec::new();
    for dependency in description.listed("dependencies", "dependency") {
        if let Some(group) = dependency.attribute("group").and_then(|name| groups.get(name)) {
            cases.extend(group.all_cases());
        }
    }
    cases
}
