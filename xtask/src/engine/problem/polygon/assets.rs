//! The programs in `<assets>`: the checker, the interactor, validators and solutions.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::testset::Test;
use super::xml::Element;
use crate::engine::problem::data::{StatedProgram, Validator};
use crate::engine::problem::expectation::{Cases, Expectations, Rule};
use crate::engine::problem::scoring::Class;
use crate::engine::problem::settings::{Convention, Tool};
use crate::support::text;

const DO_NOT_RUN: &str = "do-not-run";

/// The checker or the interactor, if there is one.
pub fn tool(assets: Element, tag: &str) -> Result<Option<Tool>> {
    let Some(tool) = assets.optional_child(tag) else { return Ok(None) };
    Ok(Some(Tool { convention: Some(Convention::Testlib), ..Tool::at(tool.source()?) }))
}

pub fn validators(assets: Element, tests: &[Test]) -> Result<Vec<Validator>> {
    let mut args = BTreeMap::new();
    for test in tests {
        let mut words = vec!["--testset".into(), "tests".into()];
        if let Some(group) = test.group {
            words.extend(["--group".into(), group.into()]);
        }
        args.insert(test.input.clone(), words);
    }
    let mut validators = Vec::new();
    for validator in assets.listed("validators", "validator") {
        validators.push(Validator { path: validator.source()?, accepts: 0, args: args.clone() });
    }
    Ok(validators)
}

/// The programs whose `<source>` has a `type`, which names their language.
pub fn stated_programs(assets: Element) -> Result<Vec<StatedProgram>> {
    let all = [
        assets.children("checker"),
        assets.children("interactor"),
        assets.listed("validators", "validator"),
        assets.listed("solutions", "solution"),
    ];
    let mut programs = Vec::new();
    for program in all.concat() {
        if let Some(language) = program.child("source")?.attribute("type") {
            let (path, language) = (program.source()?, Some(language.into()));
            programs.push(StatedProgram { path, language, entrypoint: None });
        }
    }
    Ok(programs)
}

#[derive(Default)]
pub struct Solutions {
    pub paths: Vec<PathBuf>,
    pub expectations: Expectations,
}

pub fn solutions(
    assets: Element,
    testset: Element,
    tests: &[Test],
    folder: &Path,
) -> Result<Solutions> {
    let mut solutions = Solutions::default();
    for solution in assets.listed("solutions", "solution") {
        let path = solution.source()?;
        let mut tags = vec![solution];
        // Only one set of tests is run, so a tag for another set says nothing here.
        tags.extend(solution.listed("extra-tags", "extra-tag").into_iter().filter(|extra| {
            extra.attribute("testset").is_none_or(|name| Some(name) == testset.attribute("name"))
        }));
        let is_left_out = |tag: &Element| {
            tag.attribute("tag") == Some(DO_NOT_RUN) && tag.attribute("group").is_none()
        };
        if tags.iter().any(is_left_out) {
            continue;
        }
        let name = text::slashed(path.strip_prefix(folder).unwrap_or(&path));
        add_rules(&mut solutions.expectations, &name, &tags, tests);
        solutions.paths.push(path);
    }
    Ok(solutions)
}

/// Adds a rule for each of one solution's `tags`. A tag that names a group is about its tests.
fn add_rules(all: &mut Expectations, solution: &str, tags: &[Element], tests: &[Test]) {
    // We run every test, but nothing is expected of those that Polygon would leave out.
    let unrun = tags.iter().filter(|element| element.attribute("tag") == Some(DO_NOT_RUN));
    let unrun: Vec<_> = unrun.map(|element| element.attribute("group")).collect();
    for element in tags {
        let Some(tag) = element.attribute("tag").filter(|tag| *tag != DO_NOT_RUN) else { continue };
        let Some(mut rule) = rule_of(tag) else {
            let note = element.error(&format!("has the tag '{tag}', which is not followed"));
            all.notes.push(note.to_string());
            continue;
        };
        let group = element.attribute("group");
        let is_covered = |test: &&Test| {
            group.is_none_or(|name| test.group == Some(name)) && !unrun.contains(&test.group)
        };
        let names: BTreeSet<_> =
            tests.iter().filter(is_covered).map(|it| it.input.clone()).collect();
        if names.is_empty() {
            all.notes.push(element.error("is about no test, so it is not followed").to_string());
            continue;
        }
        if let Some(group) = group {
            rule.name = format!("{} on group {}", rule.name, text::visible(group));
        }
        all.rules.push(Rule { solutions: solution.into(), cases: Cases::Named(names), ..rule });
    }
}

/// Most tags mean the same as one of Kattis's folders.
fn rule_of(tag: &str) -> Option<Rule> {
    let one_of = |failures: &[Class]| {
        let permitted = [&[Class::Accepted], failures].concat();
        Some(Rule { permitted, required: failures.into(), ..Rule::about(tag) })
    };
    match tag {
        "main" | "accepted" => Rule::of_folder("accepted"),
        "wrong-answer" | "presentation-error" => Rule::of_folder("wrong_answer"),
        "time-limit-exceeded" => Rule::of_folder("time_limit_exceeded"),
        "memory-limit-exceeded" => one_of(&[Class::OutOfMemory]),
        // Polygon's API calls this tag RE.
        "failed" => Rule::of_folder("run_time_error"),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            one_of(&[Class::TooSlow, Class::OutOfMemory])
        }
        "time-limit-exceeded-or-accepted" => {
            Some(Rule { permitted: vec![Class::Accepted, Class::TooSlow], ..Rule::about(tag) })
        }
        "rejected" => Rule::of_folder("rejected"),
        _ => None,
    }
}
