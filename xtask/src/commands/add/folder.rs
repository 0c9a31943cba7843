//! Adds cases to one problem's folder. Nothing is overwritten, and nothing is stored twice.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::Result;

use crate::commands::cases;
use crate::commands::home::Home;
use crate::engine::problem::rules::Rules;
use crate::engine::problem::{is_package, Answer, Case, DataSource, STRESS, UNSOLVED};
use crate::support::{files, text};

pub const SAMPLE: &str = "sample";

pub struct ProblemFolder {
    pub name: String,
    pub path: PathBuf,
    pub is_package: bool,
    cases: Vec<Case>,
    /// Whether `judge` must still be told that this new folder is no misspelt one.
    needs_mark: bool,
}

/// What became of a case. Each variant has the path of an input.
pub enum Stored {
    New(PathBuf),
    AlreadyThere(PathBuf),
    /// The input is there, with another answer or with none. Nothing was written.
    Conflict(PathBuf),
}

impl fmt::Display for Stored {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::New(input) => write!(f, "wrote {} and its answer", text::path(input)),
            Self::AlreadyThere(input) => write!(f, "{} has this case already", text::path(input)),
            Self::Conflict(input) => {
                write!(
                    f,
                    "{} has this input, but not this answer, so the case is not stored",
                    text::path(input)
                )
            }
        }
    }
}

impl ProblemFolder {
    pub fn read(name: &str, path: PathBuf, needs_mark: bool, home: &Home) -> Result<Self> {
        let source = DataSource::of_problem(name, &path, home.surroundings());
        let cases = cases::select_if_any(&source, &[], home)?.cases;
        Ok(Self { name: name.into(), is_package: is_package(&path), path, cases, needs_mark })
    }

    pub fn store(&mut self, input: &[u8], answer: &[u8]) -> Result<Stored> {
        let has_input = |case: &&Case| case.args.is_empty() && holds(&case.input, input);
        if let Some(case) = self.cases.iter().find(has_input) {
            let input = case.input.clone();
            return Ok(if agrees(case, answer) {
                Stored::AlreadyThere(input)
            } else {
                Stored::Conflict(input)
            });
        }
        // Of a package's folders, only `stress/` is read in every format.
        let part = self.path.join(if self.is_package { STRESS } else { SAMPLE });
        let stem = part.join(next_number(&part).to_string());
        let (input_file, answer_file) = (files::named(&stem, "in"), files::named(&stem, "ans"));
        self.create(&input_file, input)?;
        if let Err(error) = self.create(&answer_file, answer) {
            // Half a case would be a fault in every later run.
            let _ = fs::remove_file(&input_file);
            return Err(error);
        }
        let answer = Answer::Stored(answer_file);
        self.cases.push(Case::plain(
            &self.name,
            stem,
            input_file.clone(),
            answer,
            Default::default(),
        ));
        Ok(Stored::New(input_file))
    }

    /// Writes a new file in the folder.
    pub fn create(&mut self, path: &Path, contents: &[u8]) -> Result<()> {
        if std::mem::take(&mut self.needs_mark) {
            let why = "This problem has no crate yet, so `cargo xtask judge` passes it over.\n";
            files::create(&self.path.join(UNSOLVED), why.as_bytes())?;
        }
        files::create(path, contents)
    }
}

/// Whether the file at `path` has this text, apart from its line ends and final newlines.
fn holds(path: &Path, text: &[u8]) -> bool {
    is_same_text(path, text, Rules::default())
}

/// Whether the stored answer and the new one can both be right.
fn agrees(case: &Case, answer: &[u8]) -> bool {
    let tool_decides = case.settings.tools().next().is_some();
    let rules = case.settings.rules();
    tool_decides || case.answer_file().is_some_and(|path| is_same_text(path, answer, rules))
}

fn is_same_text(path: &Path, text: &[u8], rules: Rules) -> bool {
    let Ok(stored) = fs::read(path).map(text::decode) else { return false };
    rules.first_difference(&rules.prepare(&stored), &rules.prepare(text)).is_none()
}

/// One more than the highest number that names a file in `folder`, such as `7.in` or `07.out`.
fn next_number(folder: &Path) -> u64 {
    let mut highest = 0;
    for path in files::children(folder).unwrap_or_default() {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let number: Option<u32> = name.split('.').next().and_then(|stem| stem.parse().ok());
        highest = highest.max(number.unwrap_or(0));
    }
    u64::from(highest) + 1
}
