//! Sorts a problem's files into those of each case. For what is left over, it says where a missing
//! answer belongs, and which file may be that answer under a wrong name.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use super::layout;
use super::layout::{is_named_as_a_case, lower_case, AnswerPath, Kind};
use crate::engine::problem::data::Answer;
use crate::support::files::natural;
use crate::support::{files, text};

pub struct Pairing {
    /// The cases are in natural order.
    pub cases: Vec<CaseFiles>,
    /// Files that belong to no case.
    pub others: Vec<PathBuf>,
    pub has_pairs: bool,
    claims: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Pairing {
    /// The inputs that the table of layouts has paired with `answer`. It is a fault if there are two.
    pub fn inputs_claiming(&self, answer: &Path) -> &[PathBuf] {
        self.claims.get(answer).map_or(&[], Vec::as_slice)
    }
}

/// Our own layout comes first. The table of layouts is tried on what that leaves over.
pub fn pair(files: &[PathBuf]) -> Pairing {
    let mut sorter = Sorter::default();
    let inputs = files.iter().filter(|path| Kind::of(path) == Some(Kind::Input));
    let folders_of_inputs = inputs.filter_map(|input| input.parent()).collect();
    let mut working_files = Vec::new();
    for path in files {
        if is_working_file(path, &folders_of_inputs) {
            working_files.push(path.clone());
        } else {
            sorter.add_by_extension(path.clone());
        }
    }
    sorter.pair_leftovers();
    sorter.others.extend(working_files);
    sorter.finish()
}

/// Many solutions read `input.txt` and write `output.txt`. Beside `NAME.in` files, those two are
/// what a run has left behind, and its output must not be taken for an answer.
fn is_working_file(path: &Path, folders_of_inputs: &HashSet<&Path>) -> bool {
    let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
    (name == "input.txt" || name == "output.txt")
        && path.parent().is_some_and(|folder| folders_of_inputs.contains(folder))
}

#[derive(Default)]
struct Sorter {
    /// The cases so far, each under its name.
    cases: BTreeMap<PathBuf, CaseFiles>,
    others: BTreeSet<PathBuf>,
}

/// A file that may be an input, with the leftovers that would answer it.
struct Candidate {
    input: PathBuf,
    answers: Vec<AnswerPath>,
}

impl Sorter {
    fn case(&mut self, name: PathBuf) -> &mut CaseFiles {
        self.cases.entry(name.clone()).or_insert(CaseFiles { name, ..CaseFiles::default() })
    }

    fn add_by_extension(&mut self, path: PathBuf) {
        let Some(kind) = Kind::of(&path) else {
            self.others.insert(path);
            return;
        };
        let case = self.case(path.with_extension(""));
        match kind {
            Kind::Input => case.inputs.push(path),
            Kind::Answer => case.answers.push(path),
            Kind::Error => case.errors.push(path),
            Kind::Args => case.args.push(path),
        }
    }

    fn pair_leftovers(&mut self) {
        let leftovers = self.leftovers();
        if leftovers.by_lower_case.is_empty() {
            return;
        }
        self.note_rivals(&leftovers);
        let candidates = self.candidates(&leftovers);

        let mut rows_in_use = HashSet::new();
        let mut answers = BTreeSet::new();
        for answer in candidates.iter().flat_map(|candidate| &candidate.answers) {
            rows_in_use.insert(answer.row);
            answers.insert(answer.path.clone());
        }
        self.take_out(&answers);
        for candidate in candidates {
            if !answers.contains(&candidate.input) {
                self.add_candidate(candidate, &rows_in_use);
            }
        }
        self.add_answers_without_input(&rows_in_use);
    }

    fn leftovers(&self) -> Leftovers {
        let answers = self.cases.values().flat_map(CaseFiles::answers_without_input);
        let paths = self.others.iter().chain(answers);
        Leftovers { by_lower_case: paths.map(|path| (lower_case(path), path.clone())).collect() }
    }

    fn note_rivals(&mut self, leftovers: &Leftovers) {
        for case in self.cases.values_mut().filter(|case| case.expects_something()) {
            if let Some(input) = case.inputs.first() {
                case.rival = leftovers.answers_to(input).pop().map(|rival| rival.path);
            }
        }
    }

    /// The possible inputs are each leftover, and each `.in` file that has no answer so far.
    fn candidates(&self, leftovers: &Leftovers) -> Vec<Candidate> {
        let mut inputs: Vec<_> = leftovers.by_lower_case.values().collect();
        for case in self.cases.values().filter(|case| !case.expects_something()) {
            inputs.extend(case.inputs.first());
        }
        inputs
            .into_iter()
            .map(|input| Candidate { input: input.clone(), answers: leftovers.answers_to(input) })
            .collect()
    }

    fn take_out(&mut self, answers: &BTreeSet<PathBuf>) {
        self.others.retain(|path| !answers.contains(path));
        for case in self.cases.values_mut() {
            case.answers.retain(|path| !answers.contains(path));
        }
    }

    fn add_candidate(&mut self, candidate: Candidate, rows_in_use: &HashSet<usize>) {
        let Candidate { input, answers } = candidate;
        let Some(place) = self.answer_place(&input, rows_in_use) else { return };
        let case = if self.others.remove(&input) {
            let case = self.case(self.free_name(&input));
            case.inputs.push(input);
            case
        } else {
            // Its extension has put it in a case already.
            self.case(input.with_extension(""))
        };
        case.answers.extend(answers.into_iter().map(|answer| answer.path));
        case.answers.dedup();
        case.answer_place = Some(place);
    }

    /// Where the answer to `input` belongs, or `None` if that is no input after all.
    ///
    /// It is one only if its layout is in use, or if its name leaves no doubt.
    fn answer_place(&self, input: &Path, rows_in_use: &HashSet<usize>) -> Option<PathBuf> {
        let places = layout::answers_to(input);
        if let Some(place) = places.iter().find(|place| rows_in_use.contains(&place.row)) {
            return Some(place.path.clone());
        }
        if self.others.contains(input) && layout::looks_like_a_case(input) {
            return Some(places.first()?.path.clone());
        }
        None
    }

    /// The name for a new case. The input keeps its extensions if the bare name is taken.
    fn free_name(&self, input: &Path) -> PathBuf {
        let name = layout::case_name(input);
        match self.cases.get(&name) {
            Some(other) if !other.inputs.is_empty() => input.into(),
            _ => name,
        }
    }

    /// A leftover that is named like an answer, in a layout that is in use, has lost its input.
    fn add_answers_without_input(&mut self, rows_in_use: &HashSet<usize>) {
        for path in self.others.clone() {
            let is_answer = rows_in_use.iter().any(|&row| layout::is_answer_in(row, &path));
            if is_answer || layout::looks_like_a_case(&path) {
                self.others.remove(&path);
                self.case(path.clone()).answers.push(path);
            }
        }
    }

    fn finish(self) -> Pairing {
        let mut cases: Vec<_> = self.cases.into_values().collect();
        // A case is empty if another has taken its only file as an answer.
        cases.retain(|case| case.all().next().is_some());
        cases.sort_by(|a, b| natural(&a.name, &b.name));

        let mut claims = HashMap::<PathBuf, Vec<PathBuf>>::new();
        for case in cases.iter().filter(|case| case.answer_place.is_some()) {
            for answer in &case.answers {
                claims.entry(answer.clone()).or_default().extend_from_slice(&case.inputs);
            }
        }
        let has_pairs =
            cases.iter().any(|case| !case.inputs.is_empty() && !case.answers.is_empty());
        Pairing { cases, others: self.others.into_iter().collect(), has_pairs, claims }
    }
}

/// The files that our own layout has paired with no input.
struct Leftovers {
    by_lower_case: BTreeMap<String, PathBuf>,
}

impl Leftovers {
    /// The leftovers that some layout pairs with `input`, in any letter case.
    fn answers_to(&self, input: &Path) -> Vec<AnswerPath> {
        let mut answers = Vec::new();
        for place in layout::answers_to(input) {
            if let Some(path) = self.by_lower_case.get(&lower_case(&place.path)) {
                answers.push(AnswerPath { row: place.row, path: path.clone() });
            }
        }
        answers
    }
}

/// The paths are relative to the problem's folder.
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

    fn answers_without_input(&self) -> &[PathBuf] {
        if self.inputs.is_empty() {
            &self.answers
        } else {
            &[]
        }
    }

    fn expects_something(&self) -> bool {
        !self.answers.is_empty() || !self.errors.is_empty()
    }
}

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
    let name = files::name(path);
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
