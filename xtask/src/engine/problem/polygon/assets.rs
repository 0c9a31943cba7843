//! The programs in `<assets>`: the checker, the interactor, validators and solutions.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::testset::Test;
use super::xml::Element;
use crate::engine::problem::data::{StatedProgram, Validator};
use crate::engine::problem::expectation::{Expectations, Rule};
use crate::engine::problem::scoring::Class;
use crate::engine::problem::settings::{Convention, Tool};
use crate::support::text;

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

pub fn solutions(assets: Element, folder: &Path) -> Result<Solutions> {
    let mut solutions = Solutions::default();
    for solution in assets.listed("solutions", "solution") {
        let path = solution.source()?;
        let tag = solution.attribute("tag").unwrap_or_default();
        if tag == "do-not-run" {
            continue;
        }
        if let Some(mut rule) = rule_of(tag) {
            rule.solutions = text::slashed(path.strip_prefix(folder).unwrap_or(&path));
            solutions.expectations.rules.push(rule);
        } else if !tag.is_empty() {
            let note = solution.error(&format!("has the tag '{tag}', which is not followed"));
            solutions.expectations.notes.push(note.to_string());
        }
        solutions.paths.push(path);
    }
    Ok(solutions)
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
