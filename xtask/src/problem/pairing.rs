//! Sorts a problem's files into those of each case.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::case::Answer;
use super::layout::{self, Kind};
use crate::{files, text};

/// The files of one case. Paths count from the problem's folder.
#[derive(Default)]
pub struct CaseFiles {
    pub name: PathBuf,
    /// A sound case has one input, and at most one of each other kind.
    pub inputs: Vec<PathBuf>,
    pub answers: Vec<PathBuf>,
    pub errors: Vec<PathBuf>,
    pub args: Vec<PathBuf>,
    /// Where its layout would have the answer.
    pub answer_place: Option<PathBuf>,
    /// A file that would be the answer if our own layout did not name another.
    pub rival: Option<PathBuf>,
}

impl CaseFiles {
    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.inputs.iter().chain(&self.answers).chain(&self.errors).chain(&self.args)
    }
}

pub struct Pairing {
    pub cases: Vec<CaseFiles>,
    /// Files that belong to no case.
    pub others: Vec<PathBuf>,
    pub has_pairs: bool,
}

pub fn pair(files: &[PathBuf]) -> Pairing {
    let mut cases = BTreeMap::<PathBuf, CaseFiles>::new();
    let mut others = BTreeSet::new();
    for path in files {
        match Kind::of(path) {
            Some(kind) => {
                let case = entry(&mut cases, path.with_extension(""));
                match kind {
                    Kind::Input => case.inputs.push(path.clone()),
                    Kind::Answer => case.answers.push(path.clone()),
                    Kind::Error => case.errors.push(path.clone()),
                    Kind::Args => case.args.push(path.clone()),
                }
            }
            None => drop(others.insert(path.clone())),
        }
    }
    pair_by_layouts(&mut cases, &mut others);
    let cases = cases.into_values().filter(|case| case.all().next().is_some());
    let cases: Vec<_> = cases.collect();
    let has_pairs = cases.iter().any(|case| !case.inputs.is_empty() && !case.answers.is_empty());
    Pairing { cases, others: others.into_iter().collect(), has_pairs }
}

fn entry(cases: &mut BTreeMap<PathBuf, CaseFiles>, name: PathBuf) -> &mut CaseFiles {
    cases.entry(name.clone()).or_insert_with(|| CaseFiles { name, ..CaseFiles::default() })
}

/// Tries the table of layouts on what our own layout has left over.
fn pair_by_layouts(cases: &mut BTreeMap<PathBuf, CaseFiles>, others: &mut BTreeSet<PathBuf>) {
    let orphans =
        cases.values().filter(|case| case.inputs.is_empty()).flat_map(|case| &case.answers);
    let loose = others.iter().chain(orphans);
    let loose: BTreeMap<_, _> = loose.map(|path| (lower_case(path), path.clone())).collect();
    let fitting = |input: &Path| {
        let places = layout::answers_to(input).into_iter();
        places
            .filter_map(|(row, place)| Some((row, loose.get(&lower_case(&place))?.clone())))
            .collect::<Vec<_>>()
    };

    let mut inputs: Vec<_> = loose.values().cloned().collect();
    for case in cases.values_mut().filter(|_| !loose.is_empty()) {
        match (case.inputs.first(), case.answers.is_empty() && case.errors.is_empty()) {
            (Some(input), true) => inputs.push(input.clone()),
            (Some(input), false) => case.rival = fitting(input).pop().map(|(_, rival)| rival),
            (None, _) => {}
        }
    }
    let pairs: Vec<_> = inputs.iter().map(|input| (input, fitting(input))).collect();
    let rows_in_use: BTreeSet<_> =
        pairs.iter().flat_map(|(_, fits)| fits).map(|(row, _)| *row).collect();
    let taken: BTreeSet<_> =
        pairs.iter().flat_map(|(_, fits)| fits).map(|(_, path)| path.clone()).collect();
    others.retain(|path| !taken.contains(path));
    cases.values_mut().for_each(|case| case.answers.retain(|path| !taken.contains(path)));

    for (input, fits) in pairs.into_iter().filter(|(input, _)| !taken.contains(*input)) {
        // With no answer, it is an input only if its layout is in use, or its name leaves no doubt.
        let mut places = layout::answers_to(input);
        places.retain(|(row, _)| {
            rows_in_use.contains(row)
                || (others.contains(input) && layout::looks_like_a_case(input))
        });
        places.sort_by_key(|(row, _)| !rows_in_use.contains(row));
        let Some((_, place)) = places.into_iter().next() else { continue };
        let mut name = layout::case_name(input);
        if others.remove(input) {
            if cases.get(&name).is_some_and(|other| !other.inputs.is_empty()) {
                name = input.clone();
            }
            entry(cases, name.clone()).inputs.push(input.clone());
        } else {
            name = input.with_extension("");
        }
        let case = entry(cases, name);
        case.answers.extend(fits.into_iter().map(|(_, answer)| answer));
        case.answers.dedup();
        case.answer_place = Some(place);
    }

    // What is named as an answer of a layout in use has lost its input.
    let is_answer = |path: &PathBuf| {
        layout::looks_like_a_case(path)
            || rows_in_use.iter().any(|&row| layout::is_answer_in(row, path))
    };
    for path in others.clone().into_iter().filter(is_answer) {
        others.remove(&path);
        entry(cases, path.clone()).answers.push(path);
    }
}

fn lower_case(path: &Path) -> String {
    text::slashed(path).to_ascii_lowercase()
}

impl Pairing {
    /// The answer of a case that has none, with paths from `folder`.
    ///
    /// Writing one is offered only if no unpaired file could be it. Otherwise a wrong program's
    /// output would become the truth, with the real answer lying beside it.
    pub fn lacking_answer(&self, case: &CaseFiles, folder: &Path) -> Answer {
        let input = &case.inputs[0];
        let orphans = self
            .cases
            .iter()
            .filter(|other| other.inputs.is_empty())
            .flat_map(|other| &other.answers);
        let mut suspects: Vec<_> =
            orphans.chain(self.others.iter().filter(|other| could_answer(other, input))).collect();
        suspects.sort_by_key(|other| digits(other) != digits(input));
        let place = folder.join(case.answer_place.clone().unwrap_or(input.with_extension("ans")));
        match suspects.first().map(|it| folder.join(it)).or_else(|| next_door(folder, input)) {
            Some(suspect) => Answer::Withheld(format!(
                "{} pairs with nothing, and may be it; the name {} would pair",
                text::path(&suspect),
                text::path(&place)
            )),
            None if self.has_pairs => Answer::Missing(place),
            None => Answer::NoneStored(place),
        }
    }
}

/// A file in a folder such as `../out`, for when `--data` names only the folder of the inputs.
fn next_door(folder: &Path, input: &Path) -> Option<PathBuf> {
    let folder = fs::canonicalize(folder).ok()?;
    let is_for_answers = |other: &PathBuf| {
        let name = lower_case(Path::new(other.file_name().unwrap_or_default()));
        *other != folder && ["out", "ans", "exp"].iter().any(|word| name.starts_with(word))
    };
    let others = files::children(folder.parent()?).ok()?.into_iter().filter(is_for_answers);
    let mut files = others.flat_map(|other| files::children(&other).unwrap_or_default());
    files.find(|file| is_akin(file, input) && !file.with_extension("in").exists())
}

/// Whether two files have one name up to the first dot, or one number.
fn is_akin(a: &Path, b: &Path) -> bool {
    let stem =
        |path: &Path| lower_case(Path::new(path.file_name()?)).split('.').next().map(String::from);
    stem(a) == stem(b) || (!digits(a).is_empty() && digits(a) == digits(b))
}

fn could_answer(other: &Path, input: &Path) -> bool {
    const NEVER: &[&str] = &[
        "c", "cc", "cpp", "h", "hpp", "java", "js", "py", "rs", "sh", "md", "pdf", "html", "png",
        "jpg", "svg", "toml", "yaml", "desc", "zip",
    ];
    const WORDS: &[&str] = &["ans", "out", "exp", "res", "sol", "correct", "key"];
    let extension = other.extension().unwrap_or_default().to_ascii_lowercase();
    let is_named_so = WORDS.iter().any(|word| lower_case(other).contains(word));
    !NEVER.iter().any(|never| extension == *never) && (is_akin(other, input) || is_named_so)
}

/// The digits of a file's name, without leading zeros.
fn digits(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.chars().filter(char::is_ascii_digit).skip_while(|&digit| digit == '0').collect()
}
