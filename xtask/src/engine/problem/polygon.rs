//! Reads a Polygon package, by its `problem.xml`.
//!
//! `<judging>` holds the limits, the tests and their groups. `<assets>` names the programs: the
//! checker, the interactor, the validators, and the solutions with their tags.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};

use anyhow::{anyhow, bail, ensure, Context, Error, Result};
use roxmltree::{Document, Node};

use super::data::{Answer, Case, Data, DataFault, Package, Problem, StatedProgram, Validator};
use super::expectation::{Cases, Expectations, Rule};
use super::filter::Filters;
use super::scoring::{Combine, Group, ScoredCase, Scoring};
use super::settings::{not_negative, Convention, Settings, Tool};
use super::{problem_toml, settings};
use crate::engine::verdict::Verdict;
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
    let testset = main_testset(judging)?;
    check_supported(root, judging)?;

    let mut settings = settings_of(assets, judging, testset)?;
    problem_toml::apply(&mut settings, folder)?;
    let tests = tests_of(testset)?;
    let solutions = solutions_of(assets, testset, &tests, folder)?;
    let package = Package {
        validators: validators(assets, &tests)?,
        solutions: Some(solutions.paths),
        prefers_pypy: true,
        stated: stated_programs(assets)?,
        ..Package::default()
    };
    let problem = Problem {
        name: name.into(),
        folder: folder.into(),
        settings,
        scoring: scoring(testset, &tests)?,
        expectations: solutions.expectations,
        package: Some(package),
    };
    add_cases(data, &problem, &tests, gives_percent(judging), filters);
    data.notes.extend(notes_on_other_testsets(judging, testset));
    data.notes.extend(problem_toml::unused_in_package(folder, "tests"));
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
        checkers: Vec::from_iter(tool(assets, "checker")?),
        interactor: tool(assets, "interactor")?,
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

/// A test's paths are relative to the package's folder.
struct Test<'a> {
    input: PathBuf,
    answer: PathBuf,
    group: Option<&'a str>,
    points: f64,
}

/// The set that solutions are judged on. There may be others, such as pretests.
fn main_testset(judging: Element<'_>) -> Result<Element<'_>> {
    let testsets = judging.children("testset");
    match testsets.into_iter().find(|testset| testset.attribute("name") == Some("tests")) {
        Some(testset) => Ok(testset),
        None => judging.child("testset"),
    }
}

/// Gives a note on each test set that is not run.
fn notes_on_other_testsets(judging: Element, used: Element) -> Vec<String> {
    let mut others = judging.children("testset");
    others.retain(|other| other.attribute("name") != used.attribute("name"));
    others
        .iter()
        .map(|other| other.error("is not the main one, so it is not run").to_string())
        .collect()
}

fn tests_of(testset: Element<'_>) -> Result<Vec<Test<'_>>> {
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

fn scoring(testset: Element, tests: &[Test]) -> Result<Scoring> {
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

const DO_NOT_RUN: &str = "do-not-run";

/// The checker or the interactor, if there is one.
fn tool(assets: Element, tag: &str) -> Result<Option<Tool>> {
    let Some(tool) = assets.optional_child(tag) else { return Ok(None) };
    Ok(Some(Tool { convention: Some(Convention::Testlib), ..Tool::at(tool.source()?) }))
}

fn validators(assets: Element, tests: &[Test]) -> Result<Vec<Validator>> {
    let mut args = HashMap::new();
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
fn stated_programs(assets: Element) -> Result<Vec<StatedProgram>> {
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
struct Solutions {
    paths: Vec<PathBuf>,
    expectations: Expectations,
}

fn solutions_of(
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
    let one_of = |failures: &[Verdict]| {
        let permitted = [&[Verdict::Accepted], failures].concat();
        Some(Rule { permitted, required: failures.into(), ..Rule::about(tag) })
    };
    match tag {
        "main" | "accepted" => Rule::of_folder("accepted"),
        "wrong-answer" | "presentation-error" => Rule::of_folder("wrong_answer"),
        "time-limit-exceeded" => Rule::of_folder("time_limit_exceeded"),
        "memory-limit-exceeded" => one_of(&[Verdict::MemoryLimit]),
        // Polygon's API calls this tag RE.
        "failed" => Rule::of_folder("run_time_error"),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            one_of(&[Verdict::TimeLimit, Verdict::MemoryLimit])
        }
        "time-limit-exceeded-or-accepted" => Some(Rule {
            permitted: vec![Verdict::Accepted, Verdict::TimeLimit],
            ..Rule::about(tag)
        }),
        "rejected" => Rule::of_folder("rejected"),
        _ => None,
    }
}

const FILE_NAME: &str = "problem.xml";

#[derive(Clone, Copy)]
struct Element<'a> {
    node: Node<'a, 'a>,
    /// The package's folder.
    folder: &'a Path,
}

impl<'a> Element<'a> {
    fn root(document: &'a Document, folder: &'a Path) -> Self {
        Self { node: document.root_element(), folder }
    }

    fn children(self, tag: &str) -> Vec<Self> {
        let nodes = self.node.children().filter(|node| node.has_tag_name(tag));
        nodes.map(|node| Self { node, ..self }).collect()
    }

    fn optional_child(self, tag: &str) -> Option<Self> {
        self.children(tag).first().copied()
    }

    /// The first element of this name, at any depth.
    fn descendant(self, tag: &str) -> Option<Self> {
        let node = self.node.descendants().find(|node| node.has_tag_name(tag))?;
        Some(Self { node, ..self })
    }

    fn child(self, tag: &str) -> Result<Self> {
        self.optional_child(tag).ok_or_else(|| self.error(&format!("has no <{tag}>")))
    }

    /// The items of a list, such as each `<test>` in the child `<tests>`.
    fn listed(self, list: &str, item: &str) -> Vec<Self> {
        self.children(list).into_iter().flat_map(|list| list.children(item)).collect()
    }

    fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name)
    }

    fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    /// The number that this element holds, divided by `unit` and then read by `parse`.
    fn number<T, E>(self, unit: f64, parse: fn(&str) -> Result<T, E>) -> Result<T> {
        let unusable = || self.error("holds no usable number");
        let number: f64 = self.text().parse().map_err(|_| unusable())?;
        parse(&(number / unit).to_string()).map_err(|_| unusable())
    }

    /// Checks that a `path` which this element names does not lead out of the package.
    fn path_within(self, path: &str) -> Result<PathBuf> {
        let is_within = Path::new(path).components().all(|it| matches!(it, Component::Normal(_)));
        ensure!(is_within && !path.is_empty(), self.error("names no file within the package"));
        Ok(path.into())
    }

    /// The file of the program that this element describes.
    fn source(self) -> Result<PathBuf> {
        let source = self.child("source")?;
        let path = source.path_within(source.attribute("path").unwrap_or_default())?;
        Ok(self.folder.join(path))
    }

    fn error(self, why: &str) -> Error {
        let file = text::path(&self.folder.join(FILE_NAME));
        let at = self.node.document().text_pos_at(self.node.range().start);
        anyhow!("{file}:{at}: <{}> {why}", self.node.tag_name().name())
    }
}
