//! What the verbs do before they judge: apply the flags, build the programs, and say what matters.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::console::Console;
use crate::evaluate::Tools;
use crate::flags::{Overrides, Solution};
use crate::home::Home;
use crate::problem::settings::{Convention, Settings};
use crate::problem::{Answer, Case, Data, Problem};
use crate::program::{self, Built, Constants, Languages, Source};
use crate::run::{self, Runner};
use crate::text;

pub struct Setup<'a> {
    pub home: &'a Home,
    pub languages: Languages,
}

impl<'a> Setup<'a> {
    pub fn new(home: &'a Home) -> Result<Self> {
        Ok(Self { home, languages: Languages::load(home)? })
    }

    /// Builds `solution`, for a `problem` whose name is that of the workspace's binary.
    pub fn solution(&self, solution: &Solution, problem: &Problem) -> Result<Built> {
        Ok(match solution {
            Solution::Binary => self
                .binaries([problem.name.as_str()])?
                .remove(&problem.name)
                .context("no binary was built")?,
            Solution::Command(command) => Built::command(command.words.clone()),
            Solution::Source(path) => {
                let source = Source::at(path, &self.languages)?;
                let constants = constants_for(path, problem);
                let built =
                    program::build(&mut Runner::start()?, &source, constants, &self.home.cache);
                built.with_context(|| format!("cannot build {}", text::path(path)))?
            }
        })
    }

    /// The workspace's own solutions to `problems`.
    pub fn binaries<'b>(
        &self,
        problems: impl IntoIterator<Item = &'b str>,
    ) -> Result<BTreeMap<String, Built>> {
        let binaries = self.home.workspace()?.build(problems)?.into_iter();
        Ok(binaries
            .map(|(problem, binary)| (problem, Built::command(vec![binary.into()])))
            .collect())
    }

    /// Builds the checkers and interactors of `data`.
    pub fn tools(&self, data: &Data) -> Result<Tools> {
        let mut tools = Tools { built: BTreeMap::new(), cache: self.home.cache.clone() };
        for case in &data.cases {
            if let Some(problem) = data.problem(&case.problem) {
                self.add_tools(&mut tools, &case.settings, problem)?;
            }
        }
        Ok(tools)
    }

    pub fn add_tools(
        &self,
        tools: &mut Tools,
        settings: &Settings,
        problem: &Problem,
    ) -> Result<()> {
        for (role, tool) in [("checker", &settings.checker), ("interactor", &settings.interactor)] {
            if let Some(tool) = tool.as_ref().filter(|tool| !tools.built.contains_key(&tool.path)) {
                tools.built.insert(tool.path.clone(), self.tool(role, &tool.path, problem)?);
            }
        }
        Ok(())
    }

    /// Builds a program that came with `problem`, and says so if the user may not know of it.
    pub fn tool(&self, role: &str, path: &Path, problem: &Problem) -> Result<Built> {
        let is_downloaded =
            problem.package.is_some() || problem.folder.starts_with(&self.home.cache);
        if let Some(inner) = path.strip_prefix(&problem.folder).ok().filter(|_| is_downloaded) {
            Console::note(&format!(
                "the {role} of {}, {}, is built and run as you",
                problem.name,
                inner.display()
            ));
        }
        let constants = constants_for(path, problem);
        Ok(program::build_tool(
            &mut Runner::start()?,
            path,
            &self.languages,
            constants,
            &self.home.cache,
        ))
    }
}

/// A package's constants are replaced in its own sources, and in nobody else's.
pub fn constants_for<'a>(source: &Path, problem: &'a Problem) -> &'a Constants {
    let full = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| PathBuf::from(path));
    let package = problem.package.as_ref().filter(|package| !package.constants.is_empty());
    package
        .filter(|_| full(source).starts_with(full(&problem.folder)))
        .map_or(&[], |package| &package.constants)
}

/// Applies the flags to all of `data`, and prints its notes.
pub fn settle(data: &mut Data, overrides: &Overrides) {
    const MOST_NOTES: usize = 10;
    data.cases.iter_mut().for_each(|case| overrides.apply(&mut case.settings));
    data.problems.iter_mut().for_each(|problem| overrides.apply(&mut problem.settings));
    if overrides.are_about_comparing()
        && data.cases.iter().any(|case| case.settings.tools().next().is_some())
    {
        Console::note("a checker or an interactor decides, so --compare, --tolerance and --ignore-case do not");
    }
    let is_unanswered = |case: &Case| {
        case.settings.checker.is_some()
            && case.settings.interactor.is_none()
            && matches!(case.answer, Answer::NoneStored(_))
    };
    if data.cases.iter().any(is_unanswered) {
        Console::note("no answers are stored, so the checker is given an empty file for each");
    }
    let has_last_word = |settings: &Settings| {
        let convention =
            settings.interactor.as_ref().map(|it| it.convention.unwrap_or(settings.convention));
        settings.checker.is_some() && convention == Some(Convention::Kattis)
    };
    if data.cases.iter().any(|case| has_last_word(&case.settings)) {
        Console::note("a Kattis interactor gives the verdict itself, so the checker is not asked");
    }
    data.notes.iter().take(MOST_NOTES).for_each(|note| Console::note(note));
    if data.notes.len() > MOST_NOTES {
        Console::note(&format!(
            "and {}",
            text::counted(data.notes.len() - MOST_NOTES, "more note")
        ));
    }
}

/// Says where this system keeps a promise about the limits from holding.
pub fn note_caveats<'a>(settings: impl Iterator<Item = &'a Settings>, is_binary: bool) {
    let memory: BTreeSet<_> = settings.map(|settings| settings.limits.memory).collect();
    let stack = memory.last().and_then(|&most| run::stack_caveat(most));
    // The workspace's own binaries are single processes.
    for caveat in stack.into_iter().chain(run::memory_caveat().filter(|_| !is_binary)) {
        Console::note(&caveat);
    }
}
