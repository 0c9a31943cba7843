//! Reads a Polygon package, by its `problem.xml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure, Context, Error, Result};
use roxmltree::{Document, Node};

use super::case::{Answer, Case};
use super::data::{Data, Package, Problem, Validator};
use super::expectation::{Class, Expectations, Rule};
use super::filter::Filters;
use super::problem_toml;
use super::scoring::{Combine, Group, Scoring};
use super::settings::{self, Convention, Settings, Tool};
use crate::{files, text};

const FILE_NAME: &str = "problem.xml";

pub fn is_package(folder: &Path) -> bool {
    let path = folder.join(FILE_NAME);
    path.is_file()
        && files::read(&path)
            .is_ok_and(|xml| String::from_utf8_lossy(&text::decode(xml)).contains("<judging"))
}

pub fn read(data: &mut Data, name: &str, folder: &Path, filters: &mut Filters) -> Result<()> {
    let path = folder.join(FILE_NAME);
    let source = files::read_text(&path)?;
    let document = Document::parse(&source).with_context(|| text::path(&path))?;
    let xml = Xml { folder, root: document.root_element() };
    let judging = xml.child(xml.root, "judging")?;
    let mut testsets = all(judging, "testset");
    let testset =
        testsets.clone().find(|set| set.attribute("name") == Some("tests")).or(testsets.next());
    let testset = testset.ok_or_else(|| xml.error(judging, "has no <testset>"))?;
    let mut settings = xml.settings(judging, testset)?;
    problem_toml::apply(&mut settings, folder)?;

    let tests = xml.tests(testset)?;
    let mut absent = Vec::new();
    for test in &tests {
        if !filters.select(&[&test.input, &test.answer].map(|path| Path::new(name).join(path))) {
            continue;
        }
        let (input, answer) = (folder.join(&test.input), folder.join(&test.answer));
        if !input.is_file() || !(answer.is_file() || settings.interactor.is_some()) {
            absent.push(text::path(if input.is_file() { &test.answer } else { &test.input }));
            continue;
        }
        let answer =
            if answer.is_file() { Answer::Stored(answer) } else { Answer::Withheld(String::new()) };
        data.cases.push(Case::plain(name, test.input.clone(), input, answer, settings.clone()));
    }
    if !absent.is_empty() {
        data.faults.push(format!(
            "{} lacks {}; a standard Polygon package leaves out what is generated, so get the full one",
            text::path(folder),
            text::some_of(absent)
        ));
    }

    let (solutions, expectations) = xml.solutions()?;
    let package = Package {
        validators: xml.validators(&tests)?,
        solutions: Some(solutions),
        ..Package::default()
    };
    let scoring = xml.scoring(testset, &tests)?;
    let (name, folder) = (name.into(), folder.into());
    data.problems.push(Problem {
        name,
        folder,
        settings,
        scoring,
        expectations,
        package: Some(package),
    });
    Ok(())
}

struct Test<'a> {
    input: PathBuf,
    answer: PathBuf,
    group: Option<&'a str>,
    points: Option<f64>,
}

struct Xml<'a> {
    folder: &'a Path,
    root: Node<'a, 'a>,
}

fn all<'a>(parent: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> + Clone {
    parent.children().filter(move |node| node.has_tag_name(tag))
}

/// The elements `item` in the elements `list` of `parent`.
fn listed<'a>(
    parent: Node<'a, 'a>,
    list: &'static str,
    item: &'static str,
) -> impl Iterator<Item = Node<'a, 'a>> {
    all(parent, list).flat_map(move |list| all(list, item))
}

impl<'a> Xml<'a> {
    fn error(&self, node: Node, why: &str) -> Error {
        let at = node.document().text_pos_at(node.range().start);
        anyhow!(
            "{}:{at}: <{}> {why}",
            text::path(&self.folder.join(FILE_NAME)),
            node.tag_name().name()
        )
    }

    fn child(&self, parent: Node<'a, 'a>, tag: &'static str) -> Result<Node<'a, 'a>> {
        all(parent, tag).next().ok_or_else(|| self.error(parent, &format!("has no <{tag}>")))
    }

    /// The number in a child, divided by `unit` and read by `parse`.
    fn number<T>(
        &self,
        parent: Node<'a, 'a>,
        tag: &'static str,
        unit: f64,
        parse: fn(&str) -> Result<T, &'static str>,
    ) -> Result<T> {
        let node = self.child(parent, tag)?;
        let number = node.text().unwrap_or_default().trim().parse::<f64>();
        number
            .ok()
            .and_then(|number| parse(&(number / unit).to_string()).ok())
            .ok_or_else(|| self.error(node, "holds no usable number"))
    }

    /// A path in the package, which cannot lead out of it.
    fn path(&self, node: Node, path: &str) -> Result<PathBuf> {
        let is_inside = Path::new(path)
            .components()
            .all(|part| matches!(part, std::path::Component::Normal(_)));
        ensure!(
            is_inside && !path.is_empty(),
            self.error(node, "names no file within the package")
        );
        Ok(path.into())
    }

    fn source(&self, program: Node<'a, 'a>) -> Result<PathBuf> {
        let source = self.child(program, "source")?;
        Ok(self.folder.join(self.path(source, source.attribute("path").unwrap_or_default())?))
    }

    fn assets(&self) -> Node<'a, 'a> {
        all(self.root, "assets").next().unwrap_or(self.root)
    }

    fn settings(&self, judging: Node<'a, 'a>, testset: Node<'a, 'a>) -> Result<Settings> {
        if judging.attribute("run-count").is_some_and(|count| count != "1") {
            bail!(self.error(judging, "has a run-count: multi-pass problems are not supported"));
        }
        let is_for_solutions = |file: &Node| {
            listed(*file, "assets", "asset").any(|it| it.attribute("name") == Some("solution"))
        };
        if let Some(file) = all(self.root, "files")
            .flat_map(|files| listed(files, "resources", "file"))
            .find(is_for_solutions)
        {
            bail!(self.error(file, "is built into solutions: included code is not supported"));
        }
        let file = |attribute| {
            let name =
                judging.attribute(attribute).filter(|name| !["", "stdin", "stdout"].contains(name));
            name.map(settings::file_name)
                .transpose()
                .map_err(|why| self.error(judging, &format!("{attribute}: {why}")))
        };
        let tool = |tag| {
            let path = all(self.assets(), tag).next().map(|node| self.source(node)).transpose()?;
            anyhow::Ok(
                path.map(|path| Tool { convention: Some(Convention::Testlib), ..Tool::at(path) }),
            )
        };
        let mut settings = Settings {
            checker: tool("checker")?,
            interactor: tool("interactor")?,
            input_file: file("input-file")?,
            output_file: file("output-file")?,
            ..Settings::default()
        };
        settings.limits.time = self.number(testset, "time-limit", 1e3, settings::seconds)?;
        settings.limits.memory =
            self.number(testset, "memory-limit", f64::from(1 << 20), settings::mebibytes)?;
        Ok(settings)
    }

    fn tests(&self, testset: Node<'a, 'a>) -> Result<Vec<Test<'a>>> {
        let count = |text: &str| text.parse::<u16>().or(Err(""));
        let mut described = listed(testset, "tests", "test");
        let test = |number| {
            let node = described.next();
            let points = node.and_then(|node| Some((node, node.attribute("points")?)));
            let points = points.map(|(node, points)| {
                settings::not_negative(points).map_err(|why| self.error(node, why))
            });
            Ok(Test {
                input: self.numbered(self.child(testset, "input-path-pattern")?, number)?,
                answer: self.numbered(self.child(testset, "answer-path-pattern")?, number)?,
                group: node.and_then(|node| node.attribute("group")),
                points: points.transpose()?,
            })
        };
        (1..=self.number(testset, "test-count", 1.0, count)?).map(test).collect()
    }

    /// Fills in a pattern such as `tests/%02d`.
    fn numbered(&self, pattern: Node, number: u16) -> Result<PathBuf> {
        let parts =
            pattern.text().unwrap_or_default().trim().split_once('%').and_then(|(before, rest)| {
                let (width, after) = rest.split_once('d')?;
                Some((before, if width.is_empty() { 0 } else { width.parse::<u8>().ok()? }, after))
            });
        let (before, width, after) =
            parts.ok_or_else(|| self.error(pattern, "holds no pattern such as tests/%02d"))?;
        self.path(pattern, &format!("{before}{number:0width$}{after}", width = width.into()))
    }

    fn scoring(&self, testset: Node<'a, 'a>, tests: &[Test]) -> Result<Scoring> {
        let mut groups = BTreeMap::<&str, Group>::new();
        for test in tests {
            let name = test.group.unwrap_or_default();
            let empty = || Group {
                combine: Combine::Sum,
                ..Group::all_or_nothing(name.into(), 0.0, [].into_iter())
            };
            let (group, worth) =
                (groups.entry(name).or_insert_with(empty), test.points.unwrap_or(0.0));
            group.cases.push((test.input.clone(), Some(worth)));
            group.most = group.most.map(|most| most + worth);
        }
        let described: Vec<_> = listed(testset, "groups", "group").collect();
        for &node in &described {
            let Some(group) = groups.get_mut(node.attribute("name").unwrap_or_default()) else {
                continue;
            };
            if node.attribute("points-policy") == Some("complete-group") {
                group.combine = Combine::AllOrNothing;
                let points = node.attribute("points").map(settings::not_negative).transpose();
                group.most = points.map_err(|why| self.error(node, why))?.or(group.most);
            }
        }
        // A group may need one that is listed after it, and chains are no longer than the list.
        for &node in described.iter().cycle().take(described.len().pow(2)) {
            let needed = listed(node, "dependencies", "dependency")
                .filter_map(|it| groups.get(it.attribute("group")?));
            let needs = needed.flat_map(Group::all_cases).collect();
            groups
                .entry(node.attribute("name").unwrap_or_default())
                .and_modify(|group| group.needs = needs);
        }
        let all = Group::sum_of(groups.into_values().collect());
        Ok(if all.most > Some(0.0) { Scoring::Groups(all) } else { Scoring::Share })
    }

    fn validators(&self, tests: &[Test]) -> Result<Vec<Validator>> {
        let args = |test: &Test| {
            let group = test.group.into_iter().flat_map(|group| ["--group", group]);
            (
                test.input.clone(),
                ["--testset", "tests"].into_iter().chain(group).map(String::from).collect(),
            )
        };
        let validator = |node| {
            Ok(Validator {
                path: self.source(node)?,
                accepts: 0,
                args: tests.iter().map(args).collect(),
            })
        };
        listed(self.assets(), "validators", "validator").map(validator).collect()
    }

    fn solutions(&self) -> Result<(Vec<PathBuf>, Expectations)> {
        let (mut paths, mut expectations) = (Vec::new(), Expectations::default());
        for node in listed(self.assets(), "solutions", "solution") {
            let (tag, path) = (node.attribute("tag").unwrap_or_default(), self.source(node)?);
            let permitting =
                |class| Some(Rule { permitted: vec![Class::Accepted, class], ..Rule::about(tag) });
            let rule = match tag {
                "do-not-run" => continue,
                "main" | "accepted" => Rule::of_folder("accepted"),
                "wrong-answer" | "presentation-error" => Rule::of_folder("wrong_answer"),
                "time-limit-exceeded" => Rule::of_folder("time_limit_exceeded"),
                "memory-limit-exceeded" => Rule::of_folder("run_time_error"),
                "time-limit-exceeded-or-memory-limit-exceeded" => Rule::of_folder("brute_force"),
                "time-limit-exceeded-or-accepted" => permitting(Class::TooSlow),
                "rejected" => Rule::of_folder("rejected"),
                _ => None,
            };
            let solutions = text::slashed(path.strip_prefix(self.folder).unwrap_or(&path));
            expectations.rules.extend(rule.map(|rule| Rule { solutions, ..rule }));
            paths.push(path);
        }
        Ok((paths, expectations))
    }
}
