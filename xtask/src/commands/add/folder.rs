//! Finds the folder that a problem goes in, and adds cases to it. Nothing is overwritten, and
//! nothing is stored twice.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{ensure, Result};

use crate::commands::cases;
use crate::commands::home::Home;
use crate::commands::workspace::check_crate_name;
use crate::engine::problem::settings::Rules;
use crate::engine::problem::{
    holds_problems, is_package, Answer, Case, DataSource, STRESS, UNSOLVED,
};
use crate::support::shell::{flag, quote};
use crate::support::{files, text};

/// The folder of problems, which need not exist yet.
pub struct Destination<'a> {
    pub root: PathBuf,
    /// Whether the root is the workspace's `judge-data`.
    is_own_data: bool,
    /// Whether the next command needs `--data` to find the root.
    needs_flag: bool,
    home: &'a Home,
}

impl<'a> Destination<'a> {
    pub fn new(data: Option<&Path>, home: &'a Home) -> Result<Self> {
        let root = home.data_folder(data)?;
        ensure!(!root.is_file(), "{} is a file; expected a folder of problems", text::path(&root));
        let is_own_data = home.surroundings().is_own_data(&root);
        Ok(Self { root, is_own_data, needs_flag: data.is_some() && !is_own_data, home })
    }

    /// Reads the cases that the problem has so far. This writes nothing.
    pub fn open(&self, name: &str) -> Result<ProblemFolder> {
        let path = cases::folder_of_problem(name, &self.root, self.home)?;
        let needs_mark = self.is_own_data && !self.home.solves(name) && !path.exists();
        ProblemFolder::read(name, path, needs_mark, self.home)
    }

    /// Opens the root itself as a problem, for a case that is added with no problem's name.
    pub fn open_root(&self) -> Result<ProblemFolder> {
        let root = &self.root;
        let mut problems = files::sub_folders(root).unwrap_or_default();
        let holds_several = holds_problems(root, &self.home.surroundings());
        if !holds_several {
            problems.retain(|folder| cases::is_laid_out_as_a_problem(folder));
        }
        ensure!(
            !holds_several && (problems.is_empty() || cases::is_laid_out_as_a_problem(root)),
            "name the problem; {} has {}",
            text::path(root),
            if problems.is_empty() { "none yet".into() } else { cases::names_of(&problems) }
        );
        let full = files::resolved(root);
        let name = files::name(&full);
        ProblemFolder::read(&name, root.clone(), false, self.home)
    }

    pub fn next_command(&self, folder: &ProblemFolder) -> String {
        let Self { is_own_data, needs_flag, home, .. } = *self;
        let (xtask, name) = (home.command, &folder.name);
        let can_be_crate = home.workspace().is_ok_and(|it| check_crate_name(name, it).is_ok());
        if is_own_data && can_be_crate {
            return format!("{xtask} new {name}");
        }
        let solution = if home.solves(name) { "" } else { " YOUR_SOLUTION" };
        if needs_flag {
            format!("{xtask} judge{solution}{}", flag("data", &folder.path))
        } else if folder.path == self.root {
            format!("{xtask} judge{solution}")
        } else {
            format!("{xtask} judge {}{solution}", quote(name))
        }
    }
}

const SAMPLE: &str = "sample";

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
    InputAlone(PathBuf),
    /// The input was there with no answer, and now has one.
    Answered(PathBuf),
    AlreadyThere(PathBuf),
    /// The input is there with another answer. Nothing was written.
    Conflict(PathBuf),
}

impl fmt::Display for Stored {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::New(input) => write!(f, "wrote {} and its answer", text::path(input)),
            Self::InputAlone(input) => write!(f, "wrote {}, with no answer", text::path(input)),
            Self::Answered(input) => write!(f, "wrote the answer to {}", text::path(input)),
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

    pub fn has_cases(&self) -> bool {
        !self.cases.is_empty()
    }

    pub fn has_case(&self, input: &[u8], answer: &[u8]) -> bool {
        self.case_with(input).is_some_and(|case| agrees(case, answer))
    }

    /// The case with this input, apart from its line ends and final newlines.
    fn case_with(&self, input: &[u8]) -> Option<&Case> {
        let has_input = |case: &&Case| cases::file_has_text(&case.input, input, Rules::default());
        self.cases.iter().filter(|case| case.args.is_empty()).find(has_input)
    }

    pub fn store(&mut self, input: &[u8], answer: Option<&[u8]>) -> Result<Stored> {
        if let Some(case) = self.case_with(input) {
            let input = case.input.clone();
            let Some(answer) = answer.filter(|answer| !agrees(case, answer)) else {
                return Ok(Stored::AlreadyThere(input));
            };
            let Some(place) = case.answer_place().filter(|_| case.unanswered().is_some()) else {
                return Ok(Stored::Conflict(input));
            };
            files::create(place, answer)?;
            return Ok(Stored::Answered(input));
        }
        // Of a package's folders, only `stress/` is read in every format.
        let part = self.path.join(if self.is_package { STRESS } else { SAMPLE });
        let stem = part.join(next_number(&part).to_string());
        let (input_file, answer_file) = (files::named(&stem, "in"), files::named(&stem, "ans"));
        self.create(&input_file, input)?;
        let Some(answer) = answer else { return Ok(Stored::InputAlone(input_file)) };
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

/// Whether the stored answer and the new one can both be right.
fn agrees(case: &Case, answer: &[u8]) -> bool {
    let tool_decides = case.settings.tools().next().is_some();
    let rules = case.settings.rules();
    tool_decides || case.answer_file().is_some_and(|path| cases::file_has_text(path, answer, rules))
}

/// One more than the highest number that names a file in `folder`, such as `7.in` or `07.out`.
fn next_number(folder: &Path) -> u64 {
    let mut highest = 0;
    for path in files::children(folder).unwrap_or_default() {
        let name = files::name(&path);
        let number: Option<u32> = name.split('.').next().and_then(|stem| stem.parse().ok());
        highest = highest.max(number.unwrap_or(0));
    }
    u64::from(highest) + 1
}
