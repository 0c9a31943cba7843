//! What the verbs do before they judge: apply the flags, build the programs, and say what matters.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, Context, Result};

use crate::commands::contest_file::Compiled;
use crate::commands::flags::{Overrides, Solution};
use crate::commands::home::Home;
use crate::commands::workspace::{CargoBuild, Profile};
use crate::commands::{confine, contest_file};
use crate::engine::doubt::Doubt;
use crate::engine::evaluate::{tools_of, Tools};
use crate::engine::hand_ins::{place_of_solution, place_of_tool, Finder, HandIn};
use crate::engine::problem::settings::{Kind, Settings};
use crate::engine::problem::{Answer, Case, Data, Problem};
use crate::engine::program::{Builder, Built, Checks, Languages, OwnFiles, Reach, Source};
use crate::engine::run;
use crate::engine::run::{Confinement, Runner};
use crate::present::console::Console;
use crate::present::doubt;
use crate::support::parallel::Jobs;
use crate::support::text;

pub struct Setup<'a> {
    pub home: &'a Home,
    pub languages: Languages,
    /// Whether solutions are built with their language's checks on. Tools never are.
    pub with_checks: bool,
}

impl<'a> Setup<'a> {
    pub fn new(home: &'a Home) -> Result<Self> {
        Ok(Self { home, languages: home.languages()?, with_checks: false })
    }

    pub fn builder(&self) -> Builder<'_> {
        Builder {
            languages: &self.languages,
            cache: &self.home.cache,
            with_checks: self.with_checks,
        }
    }

    pub fn finder(&self) -> Finder<'_> {
        Finder::new(&self.languages, &self.home.cache)
    }

    /// The file or the folder that `solution` names.
    pub fn hand_in(&self, solution: &Solution, problem: &Problem) -> Result<HandIn> {
        let path = Path::new(solution.typed().context("no source is named")?);
        confine::note_if_impossible();
        self.finder().named(path, matches!(solution, Solution::Alone(_)), problem)
    }

    /// Builds `solution`, for a `problem` whose name is that of the workspace's binary.
    pub fn solution(&self, solution: &Solution, problem: &Problem) -> Result<Built> {
        match solution {
            Solution::Binary => {
                self.binary_in(&self.cargo_build([problem.name.as_str()])?, &problem.name)
            }
            Solution::Command(command) => {
                Ok(Built::command(command.words.clone(), &self.home.cache))
            }
            Solution::Source(path) | Solution::Alone(path) => {
                let built = self.whole_source(&self.hand_in(solution, problem)?, problem);
                built.with_context(|| format!("cannot build {}", text::path(path)))
            }
        }
    }

    /// Builds a hand-in with all its files, for a use in which no stored answer can tell which of
    /// its programs is meant, or which files that needs.
    fn whole_source(&self, hand_in: &HandIn, problem: &Problem) -> Result<Built> {
        let in_words = |doubt| anyhow!(doubt::in_words(&doubt));
        let (builder, runner) = (self.builder(), &mut Runner::start()?);
        let mut candidates = Vec::new();
        for part in &hand_in.parts {
            let place = place_of_solution(part, hand_in, problem, &builder)?;
            let found = match place.reach {
                Reach::Alone => builder.programs(runner, &place),
                Reach::Beside | Reach::Folder(_) => builder.whole(runner, &place),
            };
            candidates.extend(found.map_err(in_words)?);
        }
        if candidates.len() > 1 {
            let names = candidates.iter().map(|it| text::path(&it.source.name_of(&it.source.main)));
            bail!("it holds more than one program; name one of them: {}", text::some_of(names));
        }
        let nothing = || in_words(hand_in.untried.first().cloned().unwrap_or(Doubt::NoSource));
        let candidate = candidates.pop().ok_or_else(nothing)?;
        self.note_interpreter(&candidate.source, &hand_in.name);
        candidate.built.map_err(in_words)
    }

    pub fn note_interpreter(&self, source: &Source, name: &Path) {
        if let Some(interpreter) = &source.interpreter {
            Console::note(&format!("{} runs with {interpreter}", text::path(name)));
        }
    }

    /// The workspace's binaries for `problems`.
    pub fn binaries<'b>(
        &self,
        problems: impl IntoIterator<Item = &'b str>,
    ) -> Result<BTreeMap<String, Built>> {
        self.binaries_in(&self.cargo_build(problems)?)
    }

    /// Builds the workspace's binary for `problem`, if it has one.
    pub fn binary_if_any(&self, problem: &str) -> Result<Option<Built>> {
        if !self.home.solves(problem) {
            return Ok(None);
        }
        Ok(self.binaries([problem])?.remove(problem))
    }

    pub fn cargo_build<'b>(
        &self,
        problems: impl IntoIterator<Item = &'b str>,
    ) -> Result<CargoBuild> {
        let profile = if self.with_checks { Profile::Checked } else { Profile::Release };
        self.home.workspace()?.build(profile, problems)
    }

    pub fn binary_in(&self, build: &CargoBuild, problem: &str) -> Result<Built> {
        self.binaries_in(build)?.remove(problem).context("no binary was built")
    }

    pub fn binaries_in(&self, build: &CargoBuild) -> Result<BTreeMap<String, Built>> {
        let mut built = BTreeMap::new();
        for (problem, binary) in &build.binaries {
            built.insert(problem.clone(), self.workspace_program(problem, binary.clone())?);
        }
        Ok(built)
    }

    /// Builds the `contest.rs` of each problem in `build` where that file is not the binary.
    pub fn contest_files(&self, build: &CargoBuild) -> Result<BTreeMap<String, Built>> {
        let workspace = self.home.workspace()?;
        let problems: Vec<_> = build.binaries.keys().collect();
        let mut results = Vec::new();
        Jobs::default().each(
            &problems,
            |(), problem| contest_file::compile(problem, build, workspace),
            |problem, compiled| results.push((problem, compiled)),
        )?;
        let mut built = BTreeMap::new();
        for (problem, compiled) in results {
            let program = match compiled? {
                Compiled::Absent => continue,
                Compiled::Program(path) => self.workspace_program(problem, path)?,
                Compiled::Failed(message) => Built::Failed(message),
            };
            built.insert(problem.to_string(), program);
        }
        Ok(built)
    }

    /// The program at `path`, which was compiled from the workspace's sources for `problem`.
    fn workspace_program(&self, problem: &str, path: PathBuf) -> Result<Built> {
        let workspace = self.home.workspace()?;
        let sources = workspace.package_of(problem)?.sources_of(problem);
        let checks = Checks { are_on: self.with_checks, ..self.languages.rust_checks() };
        Ok(Built::binary(path, OwnFiles::in_place(sources, &workspace.root), checks))
    }

    /// Builds the checkers and interactors of `data`.
    pub fn tools(&self, data: &Data) -> Result<Tools> {
        let mut tools = Tools::new(&self.home.cache);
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
        for (role, tool) in tools_of(settings) {
            if !tools.built.contains_key(&tool.path) {
                tools.built.insert(tool.path.clone(), self.tool(role.name(), &tool.path, problem)?);
            }
        }
        Ok(())
    }

    /// Builds a program that came with `problem`. Whatever keeps it from starting is a failed build.
    pub fn tool(&self, role: &str, path: &Path, problem: &Problem) -> Result<Built> {
        Ok(self.tool_if_possible(role, path, problem)?.unwrap_or_else(failed_tool))
    }

    /// As [`Self::tool`], but this tells a faulty tool from one that this machine cannot build.
    pub fn tool_if_possible(
        &self,
        role: &str,
        path: &Path,
        problem: &Problem,
    ) -> Result<Result<Built, Doubt>> {
        let is_downloaded =
            problem.package.is_some() || problem.folder.starts_with(&self.home.cache);
        confine::note_if_impossible();
        if is_downloaded && !Confinement::get().is_on {
            if let Ok(inner) = path.strip_prefix(&problem.folder) {
                let (name, inner) = (&problem.name, inner.display());
                Console::note(&format!("the {role} of {name}, {inner}, is built and run as you"));
            }
        }
        let (builder, runner) =
            (Builder { with_checks: false, ..self.builder() }, &mut Runner::start()?);
        let place = place_of_tool(path, problem, &builder).map_err(|error| Doubt::trouble(&error));
        Ok(place.and_then(|place| builder.tool(runner, &place)))
    }
}

/// The build of a tool that cannot be built or started, for the reason in `doubt`.
pub fn failed_tool(doubt: Doubt) -> Built {
    Built::Failed(match doubt {
        Doubt::UnknownLanguage(_) => {
            "it does not start: it is in no known language, has no #! line, and is not executable"
                .into()
        }
        doubt => doubt::in_words(&doubt).into(),
    })
}

/// Applies the flags to all of `data`, and prints its notes.
pub fn settle(data: &mut Data, overrides: &Overrides) {
    const MOST_NOTES: usize = 10;
    for case in &mut data.cases {
        overrides.apply(&mut case.settings);
    }
    for problem in &mut data.problems {
        overrides.apply(&mut problem.settings);
    }
    note_surprises(&data.cases, overrides);
    for note in data.notes.iter().take(MOST_NOTES) {
        Console::note(note);
    }
    if data.notes.len() > MOST_NOTES {
        let more = text::counted(data.notes.len() - MOST_NOTES, "more note");
        Console::note(&format!("and {more}"));
    }
}

/// Says where a checker or an interactor works otherwise than the user may think.
fn note_surprises(cases: &[Case], overrides: &Overrides) {
    let has_tool = |case: &Case| !matches!(case.settings.kind(), Kind::Compared(_));
    if overrides.are_about_comparing() && cases.iter().any(has_tool) {
        Console::note(
            "a checker or an interactor decides, so --compare, --tolerance and --ignore-case \
             do not",
        );
    }
    let tolerances = cases.iter().filter_map(|case| case.settings.tolerance);
    if let Some(error) = tolerances.map(|it| it.relative).find(|&error| error >= 1.0) {
        Console::note(&format!(
            "a tolerance of {error} lets nearly any number pass; a small one has a minus sign, as \
             1e-6 has"
        ));
    }
    if cases.iter().any(checker_gets_no_answer) {
        Console::note("no answers are stored, so the checker is given an empty file for each");
    }
    if cases.iter().any(checker_is_not_asked) {
        Console::note("a Kattis interactor gives the verdict itself, so the checker is not asked");
    }
}

fn checker_gets_no_answer(case: &Case) -> bool {
    matches!(case.settings.kind(), Kind::Checked(_)) && matches!(case.answer, Answer::NoneStored(_))
}

fn checker_is_not_asked(case: &Case) -> bool {
    !case.settings.checkers.is_empty()
        && matches!(case.settings.kind(), Kind::Interactive { checkers: [], .. })
}

/// Says where this system keeps a promise about the limits from holding.
pub fn note_caveats<'a>(settings: impl Iterator<Item = &'a Settings>, is_binary: bool) {
    let most_memory = settings.map(|settings| settings.limits.memory).max();
    if let Some(caveat) = most_memory.and_then(run::stack_caveat) {
        Console::note(&caveat);
    }
    // The workspace's own binaries are single processes.
    if !is_binary {
        if let Some(caveat) = run::memory_caveat() {
            Console::note(&caveat);
        }
    }
}
