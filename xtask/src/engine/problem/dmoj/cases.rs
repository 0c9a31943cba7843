//! The cases and batches of a DMOJ problem, in the order in which DMOJ runs them.
//!
//! `init.yml` either lists them, or leaves them to be found in its archive by patterns. The [`Store`]
//! gives their files in the form in which DMOJ gives them to programs, and [`Keys`] says which keys a
//! case inherits.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};
use memchr::memchr;
use regex_lite::{Match, Regex};

use crate::engine::problem::settings::not_negative;
use crate::engine::problem::yaml::Value;
use crate::support::cache::mark_as_used;
use crate::support::hash::Hasher;
use crate::support::{files, text};

/// One member of `test_cases`: a batch, or a case that is in no batch.
pub struct Entry {
    pub tests: Vec<Test>,
    pub is_batch: bool,
    /// The indices of the earlier entries that must pass.
    pub needs: Vec<usize>,
}

pub struct Test {
    /// The names of its files. A file that is not named counts as empty.
    pub input: Option<String>,
    pub answer: Option<String>,
    pub points: f64,
    pub keys: Keys,
}

impl Test {
    fn with(keys: Keys) -> Result<Self> {
        let file = |key| keys.parse(key, |name| Ok(name.to_owned()));
        let (input, answer) = (file("in")?, file("out")?);
        Ok(Self { input, answer, points: points_of(&keys)?, keys })
    }
}

pub fn points_of(keys: &Keys) -> Result<f64> {
    Ok(keys.parse("points", not_negative)?.unwrap_or(1.0))
}

/// The pretests, and then the other cases and batches.
pub fn entries(root: &Value, keys: &Keys, store: &Store) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    add_listed(&mut entries, &root.get("pretest_test_cases"), keys)?;
    // DMOJ takes the points from a pretest, but not from the cases in a batch of pretests.
    for entry in entries.iter_mut().filter(|entry| !entry.is_batch) {
        entry.tests[0].points = 0.0;
    }
    let (pretests, test_cases) = (entries.len(), root.get("test_cases"));
    if test_cases.is_list() {
        add_listed(&mut entries, &test_cases, keys)?;
    } else if let Some(names) = store.archived_names()? {
        entries.extend(found_by_patterns(&test_cases, &names, keys)?);
    } else {
        bail!(test_cases.error("expected a list, since patterns find files only in an archive"));
    }
    ensure!(entries.len() > pretests, test_cases.error("there are no cases"));
    Ok(entries)
}

/// Adds the members of `list` to the `entries` that come before them.
fn add_listed(entries: &mut Vec<Entry>, list: &Value, of_problem: &Keys) -> Result<()> {
    for item in list.items()? {
        let entry = if item.get("batched").is_set() {
            batch(&item, entries, of_problem)?
        } else {
            let test = Test::with(of_problem.with(&item, &[])?)?;
            Entry { tests: vec![test], is_batch: false, needs: Vec::new() }
        };
        entries.push(entry);
    }
    Ok(())
}

fn batch(batch: &Value, earlier: &[Entry], of_problem: &Keys) -> Result<Entry> {
    let keys = of_problem.with(batch, OF_BATCH)?;
    let mut tests = Vec::new();
    for item in batch.get("batched").items()? {
        ensure!(!item.get("batched").is_set(), item.error("a batch cannot hold a batch"));
        tests.push(Test::with(keys.with(&item, &[])?)?);
    }
    ensure!(!tests.is_empty(), batch.error("the batch has no cases"));

    // A dependency counts only batches, and from 1.
    let batches: Vec<_> = (0..earlier.len()).filter(|&index| earlier[index].is_batch).collect();
    let mut needs = Vec::new();
    for dependency in batch.get("dependencies").items()? {
        let number = dependency.parse(whole)?.unwrap_or(0) as usize;
        if !(1..=batches.len()).contains(&number) {
            bail!(dependency.error("expected the number of an earlier batch, from 1"));
        }
        needs.push(batches[number - 1]);
    }
    Ok(Entry { tests, is_batch: true, needs })
}

/// By default the last number in a name is the case. The number before it is the batch, unless it
/// is the end of a word, as in `p4.1.in`.
const NUMBERS: &str = r".*?(?:(?:^|\W)(?P<batch>\d+)[^\d\s]+)?(?P<case>\d+)[^\d\s]*$";

/// What a pattern has matched as a batch or a case. DMOJ puts words before numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Label {
    Word(String),
    Number(u128),
}

impl Label {
    fn of(found: Match) -> Self {
        found.as_str().parse().map_or_else(|_| Self::Word(found.as_str().into()), Self::Number)
    }
}

/// The files that share a batch's label. A case in no batch counts as a batch of its own number.
#[derive(Default)]
struct Found {
    is_batch: bool,
    /// The input and the answer of each case.
    cases: BTreeMap<Label, [Option<String>; 2]>,
}

/// Finds the cases by the names of the files in the archive, where `init.yml` lists none.
///
/// `options` is `test_cases`, which may be left out. `names` are those of the archive's files.
fn found_by_patterns(options: &Value, names: &[String], keys: &Keys) -> Result<Vec<Entry>> {
    allow_only(options, &["input_format", "output_format", "case_points"])?;
    let mut all = BTreeMap::<Label, Found>::new();
    for (side, (key, word)) in [("input_format", "in"), ("output_format", "out")].iter().enumerate()
    {
        let format = options.get(key);
        let own_pattern = format.text()?;
        let pattern = compile(own_pattern.as_deref().unwrap_or(NUMBERS), &format)?;
        for name in names.iter().filter(|name| own_pattern.is_some() || has_word(name, word)) {
            let Some(groups) = pattern.captures(name) else { continue };
            let Some(case) = groups.name("case").map(Label::of) else {
                bail!(format.error("the pattern needs a group (?P<case>...)"));
            };
            let batch = groups.name("batch").map(Label::of);
            let found = all.entry(batch.clone().unwrap_or(case.clone())).or_default();
            found.is_batch |= batch.is_some();
            if let Some(other) = found.cases.entry(case).or_default()[side].replace(name.clone()) {
                let (other, name) = (text::visible(other), text::visible(name));
                bail!(options.error(&format!("{other} and {name} would be the same case")));
            }
        }
    }

    let case_points = options.get("case_points");
    let points = case_points.items()?;
    let too_few = format!("expected {} numbers, one for each case or batch", all.len());
    ensure!(points.is_empty() || points.len() >= all.len(), case_points.error(&too_few));
    let mut entries = Vec::new();
    for (index, Found { is_batch, cases }) in all.into_values().enumerate() {
        let own_points = points.get(index).map_or(Ok(None), |value| value.parse(not_negative))?;
        let points = own_points.unwrap_or(points_of(keys)?);
        let test = |[input, answer]: [_; 2]| Test { input, answer, points, keys: keys.clone() };
        entries.push(Entry {
            tests: cases.into_values().map(test).collect(),
            is_batch,
            needs: Vec::new(),
        });
    }
    Ok(entries)
}

/// By default an input's name starts with `in` or has `.in` in it, and an answer's has `out` so.
fn has_word(name: &str, word: &str) -> bool {
    let name = name.to_lowercase();
    name.starts_with(word) || name.contains(&format!(".{word}"))
}

/// DMOJ matches a pattern from the start of a name, and ignores the case of letters.
fn compile(pattern: &str, place: &Value) -> Result<Regex> {
    Regex::new(&format!("(?i)^(?:{pattern})"))
        .map_err(|why| place.error(&format!("this pattern is not supported: {why}")))
}

pub struct Store<'a> {
    pub folder: &'a Path,
    /// The folder into which the problem's archive has been unpacked.
    pub unpacked: Option<PathBuf>,
    pub cache: &'a Path,
}

impl Store<'_> {
    /// The names of the files in the archive. `None` if there is no archive.
    fn archived_names(&self) -> Result<Option<Vec<String>>> {
        let Some(unpacked) = &self.unpacked else { return Ok(None) };
        let mut names = Vec::new();
        for path in files::below(unpacked)? {
            names.push(text::slashed(path.strip_prefix(unpacked)?));
        }
        Ok(Some(names))
    }

    /// Finds the file `name`, first in the problem's folder and then in its archive.
    ///
    /// Unless the data `is_binary`, DMOJ ends each line with LF, even the last. Where that changes
    /// the file, or there is no `name`, the result is a file in the cache.
    pub fn file(&self, name: Option<&str>, is_binary: bool) -> Result<PathBuf> {
        let Some(name) = name else { return self.keep(b"") };
        let folders = [Some(self.folder), self.unpacked.as_deref()].into_iter().flatten();
        let path = folders.filter_map(|folder| path_inside(folder, name)).find(|it| it.is_file());
        let path =
            path.with_context(|| format!("the problem has no file {}", text::visible(name)))?;
        if is_binary {
            return Ok(path);
        }
        let stored = files::read(&path)?;
        if memchr(b'\r', &stored).is_none() && stored.last().is_none_or(|&last| last == b'\n') {
            return Ok(path);
        }
        self.keep(&with_lf_after_each_line(stored))
    }

    fn keep(&self, contents: &[u8]) -> Result<PathBuf> {
        let path = self.cache.join("normalised").join(Hasher::default().add(contents).finish());
        if !path.is_file() {
            files::replace(&path, contents)?;
        }
        mark_as_used(&path);
        Ok(path)
    }
}

fn with_lf_after_each_line(mut stored: Vec<u8>) -> Vec<u8> {
    // `normalise` drops empty lines at the very end, and this last byte protects them.
    stored.push(b'.');
    let mut text = text::normalise(&stored).into_owned();
    text.pop();
    if !text.ends_with(b"\n") {
        text.push(b'\n');
    }
    text
}

/// Joins `name` to `folder`, unless it would lead out of it.
pub fn path_inside(folder: &Path, name: &str) -> Option<PathBuf> {
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    Path::new(name).components().all(is_plain).then(|| folder.join(name))
}

/// These may stand on a case, on its batch or at the top of the file.
const INHERITED: [&str; 9] = [
    "in",
    "out",
    "points",
    "checker",
    "binary_data",
    "output_limit_length",
    "wall_time_factor",
    // DMOJ shows this much of a wrong output, which changes no verdict.
    "output_prefix_length",
    // DMOJ's judge accepts this key, and never reads it.
    "short_circuit",
];

const OF_PROBLEM: &[&str] =
    &["archive", "test_cases", "pretest_test_cases", "interactive", "unbuffered", "hints"];
const OF_BATCH: &[&str] = &["batched", "dependencies"];

/// The keys of one case. Its own come first, then those of its batch, and then the problem's.
#[derive(Clone)]
pub struct Keys(Vec<(String, Value)>);

impl Keys {
    pub fn of_problem(root: &Value) -> Result<Self> {
        Self(Vec::new()).with(root, OF_PROBLEM)
    }

    /// Adds the keys of a batch or a case. Beside the inherited keys, it may have only its `own`.
    pub fn with(&self, inner: &Value, own: &[&str]) -> Result<Self> {
        allow_only(inner, &[own, &INHERITED].concat())?;
        let mut keys = inner.entries()?;
        keys.retain(|(key, _)| INHERITED.contains(&key.as_str()));
        keys.extend(self.0.iter().cloned());
        Ok(Self(keys))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|(own, _)| own == key).map(|(_, value)| value)
    }

    pub fn parse<T>(
        &self,
        key: &str,
        parse: impl Fn(&str) -> Result<T, &'static str>,
    ) -> Result<Option<T>> {
        self.get(key).map_or(Ok(None), |value| value.parse(parse))
    }
}

/// Refuses the first key of `map` that is not among the `known`.
pub fn allow_only(map: &Value, known: &[&str]) -> Result<()> {
    for (key, value) in map.entries()? {
        if !known.contains(&key.as_str()) {
            bail!(value.error(why_refused(&key)));
        }
    }
    Ok(())
}

fn why_refused(key: &str) -> &'static str {
    match key {
        "generator" | "generator_args" | "generator_in" => {
            "generators are not supported; store the cases as files"
        }
        "signature_grader" => "signature graders are not supported",
        "custom_judge" => "graders that are written against DMOJ's Python API are not supported",
        "symlinks" => "links in the solution's folder are not supported",
        _ if key.ends_with('+') => "keys that are worked out by Python code are not supported",
        _ => "this key is not supported here",
    }
}

/// DMOJ reads the older YAML 1.1, in which `yes` and `on` are true as well.
pub fn truth(text: &str) -> Result<bool, &'static str> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Ok(true),
        "false" | "no" | "off" => Ok(false),
        _ => Err("expected true or false"),
    }
}

pub fn whole(text: &str) -> Result<u32, &'static str> {
    text.parse().map_err(|_| "expected a whole number, 0 or more")
}
