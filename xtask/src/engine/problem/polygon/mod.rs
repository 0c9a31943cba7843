//! Reads a Polygon package, by its `problem.xml`.

mod assets;
mod testset;
mod xml;

use std::path::Path;

use anyhow::{bail, Context, Result};
use roxmltree::Document;

use self::testset::Test;
use self::xml::{Element, FILE_NAME};
use super::case::{Answer, Case};
use super::data::{Data, DataFault, Package, Problem};
use super::filter::Filters;
use super::settings::{self, Settings};
use super::{own_settings, problem_toml};
use crate::support::{files, text};

const MILLISECONDS_PER_SECOND: f64 = 1000.0;
const BYTES_PER_MIB: f64 = 1024.0 * 1024.0;

pub fn is_package(folder: &Path) -> bool {
    let path = folder.join(FILE_NAME);
    if !path.is_file() {
        return false;
    }
    let xml = text::decode(files::read(&path).unwrap_or_default());
    String::from_utf8_lossy(&xml).contains("<judging")
}

pub fn read(data: &mut Data, name: &str, folder: &Path, filters: &mut Filters) -> Result<()> {
    let path = folder.join(FILE_NAME);
    let source = files::read_text(&path)?;
    let document = Document::parse(&source).with_context(|| text::path(&path))?;
    let root = Element::root(&document, folder);
    let assets = root.optional_child("assets").unwrap_or(root);
    let judging = root.child("judging")?;
    let testset = testset::find(judging)?;
    check_supported(root, judging)?;

    let mut settings = settings_of(assets, judging, testset)?;
    problem_toml::apply(&mut settings, folder)?;
    let tests = testset::tests(testset)?;
    let solutions = assets::solutions(assets, testset, &tests, folder)?;
    let package = Package {
        validators: assets::validators(assets, &tests)?,
        solutions: Some(solutions.paths),
        prefers_pypy: true,
        stated: assets::stated_programs(assets)?,
        ..Package::default()
    };
    let problem = Problem {
        name: name.into(),
        folder: folder.into(),
        settings,
        scoring: testset::scoring(testset, &tests)?,
        expectations: solutions.expectations,
        package: Some(package),
    };
    add_cases(data, &problem, &tests, gives_percent(judging), filters);
    data.notes.extend(testset::notes_on_others(judging, testset));
    data.notes.extend(own_settings::unused(folder, "tests"));
    data.problems.push(problem);
    Ok(())
}

fn check_supported(root: Element, judging: Element) -> Result<()> {
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        bail!(judging.error("has a run-count: multi-pass problems are not supported"));
    }
    if let Some(scorer) = root.descendant("scorer") {
        bail!(scorer.error("works out the score: a scorer is not supported"));
    }
    for files in root.children("files") {
        for file in files.listed("resources", "file") {
            let users = file.listed("assets", "asset");
            if users.iter().any(|user| user.attribute("name") == Some("solution")) {
                bail!(file.error("is built into solutions: included code is not supported"));
            }
        }
    }
    Ok(())
}

fn settings_of(assets: Element, judging: Element, testset: Element) -> Result<Settings> {
    let mut settings = Settings {
        checkers: Vec::from_iter(assets::tool(assets, "checker")?),
        interactor: assets::tool(assets, "interactor")?,
        input_file: file_name(judging, "input-file")?,
        output_file: file_name(judging, "output-file")?,
        tool_time: Some(Package::TOOL_TIME),
        ..Settings::default()
    };
    let time = testset.child("time-limit")?;
    settings.limits.time = time.number(MILLISECONDS_PER_SECOND, settings::seconds)?;
    let memory = testset.child("memory-limit")?;
    settings.limits.memory = memory.number(BYTES_PER_MIB, settings::mebibytes)?;
    if gives_percent(judging) {
        settings.full_marks = 100.0;
    }
    Ok(settings)
}

/// Whether the checker's `points X` is a percentage of a test's points, and not a number of them.
fn gives_percent(judging: Element) -> bool {
    judging.attribute("treat-points-from-checker-as-percent") == Some("true")
}

/// The file that a solution opens in place of a standard stream, if any.
fn file_name(judging: Element, attribute: &str) -> Result<Option<String>> {
    match judging.attribute(attribute) {
        None | Some("" | "stdin" | "stdout") => Ok(None),
        Some(name) => match settings::file_name(name) {
            Ok(name) => Ok(Some(name)),
            Err(why) => Err(judging.error(&format!("{attribute}: {why}"))),
        },
    }
}

/// Adds the selected tests, and one fault for all the files that they lack.
fn add_cases(
    data: &mut Data,
    problem: &Problem,
    tests: &[Test],
    gives_percent: bool,
    filters: &mut Filters,
) {
    let Problem { name, folder, settings, .. } = problem;
    let mut absent = Vec::new();
    for test in tests {
        let ids = [Path::new(name).join(&test.input), Path::new(name).join(&test.answer)];
        if !filters.select(&ids) {
            continue;
        }
        let input = folder.join(&test.input);
        if !input.is_file() {
            absent.push(text::path(&test.input));
            continue;
        }
        let answer = match folder.join(&test.answer) {
            path if path.is_file() => Answer::Stored(path),
            _ if settings.interactor.is_some() => Answer::Withheld(String::new()),
            _ => {
                absent.push(text::path(&test.answer));
                continue;
            }
        };
        let full_marks = if gives_percent { 100.0 } else { test.points };
        let settings = Settings { full_marks, ..settings.clone() };
        data.cases.push(Case::plain(name, test.input.clone(), input, answer, settings));
    }
    if !absent.is_empty() {
        let message = format!(
            "{} lacks {}; a standard Polygon package leaves out what is generated, so get the \
             full one",
            text::path(folder),
            text::some_of(absent)
        );
        data.faults.push(DataFault::in_problem(name, message));
    }
}
