//! Advice on the files that did not pair: where a missing answer belongs, which file may be that
//! answer under a wrong name, and which other files look like cases.

use std::fs;
use std::path::{Path, PathBuf};

use super::layout::{is_named_as_a_case, lower_case};
use super::pairing::{CaseFiles, Pairing};
use crate::engine::problem::case::Answer;
use crate::support::{files, text};

/// The answer of a case that has none, with paths from `folder`.
///
/// Writing one is offered only if no unpaired file could be it. Otherwise a wrong program's
/// output would become the truth, with the real answer lying beside it.
pub fn missing_answer(case: &CaseFiles, pairing: &Pairing, folder: &Path) -> Answer {
    let input = &case.inputs[0];
    let place = match &case.answer_place {
        Some(place) => folder.join(place),
        None => folder.join(input.with_extension("ans")),
    };
    let suspect = match unpaired_suspect(input, pairing) {
        Some(suspect) => Some(folder.join(suspect)),
        None => suspect_next_door(input, folder),
    };
    match suspect {
        Some(suspect) => Answer::Withheld(format!(
            "{} pairs with nothing, and may be it; the name {} would pair",
            text::path(&suspect),
            text::path(&place)
        )),
        None if pairing.has_pairs => Answer::Missing(place),
        None => Answer::NoneStored(place),
    }
}

/// The unpaired file that is likeliest to be the answer to `input`.
fn unpaired_suspect<'a>(input: &Path, pairing: &'a Pairing) -> Option<&'a PathBuf> {
    let mut suspects = Vec::new();
    for case in &pairing.cases {
        suspects.extend(case.answers_without_input());
    }
    suspects.extend(pairing.others.iter().filter(|other| could_answer(other, input)));
    let with_same_number = suspects.iter().find(|suspect| digits(suspect) == digits(input));
    with_same_number.or(suspects.first()).copied()
}

/// A likely answer in a folder such as `../out`. The user may have named only the inputs' folder.
fn suspect_next_door(input: &Path, folder: &Path) -> Option<PathBuf> {
    let folder = fs::canonicalize(folder).ok()?;
    for neighbour in files::children(folder.parent()?).ok()? {
        let name = lower_case_name(&neighbour);
        let is_for_answers = ["out", "ans", "exp"].iter().any(|word| name.starts_with(word));
        if neighbour == folder || !is_for_answers {
            continue;
        }
        for file in files::children(&neighbour).unwrap_or_default() {
            if have_like_names(&file, input) && !file.with_extension("in").exists() {
                return Some(file);
            }
        }
    }
    None
}

fn could_answer(other: &Path, input: &Path) -> bool {
    const WORDS: &[&str] = &["ans", "out", "exp", "res", "sol", "correct", "key"];
    if is_never_a_case(other) {
        return false;
    }
    have_like_names(other, input) || WORDS.iter().any(|word| lower_case(other).contains(word))
}

/// Whether two files have one name up to the first dot, or one number.
fn have_like_names(a: &Path, b: &Path) -> bool {
    let has_same_stem =
        lower_case_name(a).split('.').next() == lower_case_name(b).split('.').next();
    has_same_stem || (!digits(a).is_empty() && digits(a) == digits(b))
}

fn lower_case_name(path: &Path) -> String {
    lower_case(Path::new(path.file_name().unwrap_or_default()))
}

/// The digits of a file's name, without leading zeros.
fn digits(path: &Path) -> String {
    let name = files::name(&path);
    name.chars().filter(char::is_ascii_digit).skip_while(|&digit| digit == '0').collect()
}

/// Whether `path` has the extension of a program, a document or a picture.
fn is_never_a_case(path: &Path) -> bool {
    const EXTENSIONS: &[&str] = &[
        "c", "cc", "cpp", "h", "hpp", "java", "js", "py", "rs", "sh", "md", "pdf", "html", "png",
        "jpg", "svg", "toml", "yaml", "desc", "zip",
    ];
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    EXTENSIONS.iter().any(|never| extension == *never)
}

/// Whether `path` is named like a case, as `test3.txt`, `big_input.dat` and `answers/x` are.
pub fn may_be_a_case(path: &Path) -> bool {
    const WORDS: &[&str] = &[
        "in", "inp", "input", "inputs", "out", "output", "outputs", "ans", "answer", "answers",
        "expected",
    ];
    if is_never_a_case(path) {
        return false;
    }
    let text = lower_case(path);
    let name = text.rsplit('/').next().unwrap_or_default();
    let is_data = name.ends_with(".txt") || name.ends_with(".dat");
    is_named_as_a_case(path)
        || (is_data && name.contains(|c: char| c.is_ascii_digit()))
        || text.split(|c: char| !c.is_alphabetic()).any(|word| WORDS.contains(&word))
}
