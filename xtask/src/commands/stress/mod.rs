//! `cargo xtask stress`: looks for a generated input on which a solution and a reference disagree.
//!
//! This file reads the command line and prints the report. `generator` makes the inputs, and
//! `hunt` tries them and stores a failure as a case.

mod generator;
mod hunt;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{bail, ensure, Context, Result};

use self::generator::Generator;
use self::hunt::{Bench, Counterexample, Hunt, OnTrial, Search, Store};
use crate::commands::cases;
use crate::commands::flags::{JobsFlag, Overrides, Rerun, Solution, SolutionFlags};
use crate::commands::home::Home;
use crate::commands::reference::{describe, source_or_command, Reference};
use crate::commands::setup::{note_caveats, settle, Setup};
use crate::commands::shrink::{shrink, Shrinker, Shrunk};
use crate::commands::validation::unnamed_validators;
use crate::engine::evaluate::{Outcome, Reason, Tools};
use crate::engine::problem::settings::seconds;
use crate::engine::problem::{Case, DataSource, Problem, Purpose, STRESS};
use crate::engine::program::Built;
use crate::present::console::{Console, GOOD};
use crate::present::explain;
use crate::support::scratch::Scratch;
use crate::support::shell::{flag, quote};
use crate::support::text::counted;
use crate::support::{files, text};

#[derive(clap::Args)]
pub struct Args {
    /// The problem [default: the one in --data, or in the current folder], and a source file to try
    #[arg(value_name = "PROBLEM | FILE")]
    words: Vec<PathBuf>,
    #[command(flatten)]
    solution: SolutionFlags,
    /// The solution whose answers are trusted: a source file or a command [default: the workspace's
    /// binary, if another solution is on trial]
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<String>,
    /// A source file or a command that prints an input. It gets a seed as its first argument,
    /// unless {seed} and {size} say otherwise [default: the workspace binary's generate]
    #[arg(long = "gen", value_name = "PROGRAM")]
    generator: Option<String>,
    /// How long to look for a failure. Shrinking it then takes more time
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// The first input's seed; the others count up from it [default: a random one]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Where the settings are read and a failure is saved [default: the workspace's judge-data, or
    /// else the current folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args, home: &Home, console: &Console) -> Result<bool> {
    let (solution, names) = args.solution.resolve(&args.words, args.data.as_deref(), home)?;
    ensure!(names.len() < 2, "name one problem, and not {}", cases::names_of(&names));
    let name = names.first().map(|name| name.to_string_lossy());
    let name = name.as_deref().map(|name| name.trim_end_matches('/'));
    let source = find_problem(name, args.data.as_deref(), home)?;
    let mut data = cases::select_if_any(&source, &[], home)?;
    settle(&mut data, &args.overrides);
    let problem = data.problems.first().context("found no problem")?;
    let setup = &Setup::new(home)?;
    for note in unnamed_validators(&data, &setup.languages) {
        Console::note(&note);
    }
    let Roles { solution, reference } = assign_roles(args, solution, problem, &data.cases, setup)?;

    note_caveats([&problem.settings].into_iter(), matches!(solution, Solution::Binary));

    let generator = &match &args.generator {
        Some(typed) => Generator::parse(typed, problem, setup)?,
        None => Generator::of_workspace(problem, setup)?,
    };
    let on_trial = &build(&solution, problem, setup)?;
    for OnTrial { built, name } in on_trial {
        if let Built::Failed(message) = built {
            let reason = Reason::DoesNotCompile(message.clone());
            let outcome = Outcome::without_run(reason, problem.settings.limits);
            say(&outcome, name, &explain::details(&outcome, None, console), console)?;
            return Ok(false);
        }
    }
    let mut tools = Tools::new(&home.cache);
    setup.add_tools(&mut tools, &problem.settings, problem)?;
    let trusted = match &reference {
        Some(reference) => Some(Reference::build(reference, problem, setup)?),
        None => None,
    };
    let bench = Bench { problem, generator, reference: trusted, on_trial, tools: &tools };

    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
    let hunt = Hunt { bench: &bench, seed, time: args.seconds, jobs: args.jobs.get() };
    let Search { tried, found } = hunt.first()?;
    let Some(mut found) = found else {
        say_that_none_failed(&hunt, tried, console)?;
        return Ok(true);
    };
    let store = Store { folder: &problem.folder, cases: &data.cases };
    generate_smaller(&hunt, &mut found, &store);
    if args.generator.is_some() || problem.settings.validator.is_some() {
        bench.validate(&found, setup)?;
    }

    let (culprit, reference) = (&on_trial[found.culprit], reference.as_ref());
    let report = Report { args, name, home, problem, solution: &solution, reference, seed };
    let lines = [
        explain::titled("input:", text::preview(&found.input)),
        explain::details(&found.outcome, culprit.built.program(), console),
        vec![format!("on trial: {}", culprit.name)],
        report.save(&found, &store)?,
    ];
    say(&found.outcome, &generator.recipe(found.seed, found.size), &lines.concat(), console)?;
    cut_down(&bench, &found, args, setup, console)?;
    Ok(false)
}

/// A crate's `contest.rs` is on trial whenever its binary is, as under `judge`.
fn build(solution: &Solution, problem: &Problem, setup: &Setup) -> Result<Vec<OnTrial>> {
    let name = describe(solution, problem);
    if !matches!(solution, Solution::Binary) {
        return Ok(vec![OnTrial { built: setup.solution(solution, problem)?, name }]);
    }
    let build = setup.cargo_build([problem.name.as_str()])?;
    let mut on_trial = vec![OnTrial { built: setup.binary_in(&build, &problem.name)?, name }];
    let named = |built| OnTrial { built, name: "its contest.rs".into() };
    on_trial.extend(setup.contest_files(&build)?.into_values().map(named));
    Ok(on_trial)
}

/// Shrinks the saved input as `judge --shrink` does. It is silent if nothing smaller fails alike.
fn cut_down(
    bench: &Bench,
    found: &Counterexample,
    args: &Args,
    setup: &Setup,
    console: &Console,
) -> Result<()> {
    let Bench { problem, on_trial, tools, .. } = *bench;
    let solution = &on_trial[found.culprit].built;
    let Some(reference) = &bench.reference else { return Ok(()) };
    let scratch = Scratch::new(&tools.cache)?;
    let case = &bench.case(&found.input, &scratch)?;
    let (data, time) = (args.data.as_deref(), args.seconds);
    let shrinker = Shrinker { problem, case, solution, reference, tools, setup, data, time };
    match shrink(&shrinker, "that input", console) {
        Ok(Shrunk::Smaller(report)) => console.say(format_args!("\n{report}"))?,
        Ok(Shrunk::Nothing(_)) => {}
        Err(error) => Console::note(&format!("that input cannot be shrunk: {error:#}")),
    }
    Ok(())
}

/// Looks for a smaller failure among the generator's inputs. It prefers one that is no case yet,
/// because `verify` refuses two cases with the same input.
fn generate_smaller(hunt: &Hunt, found: &mut Counterexample, store: &Store) {
    let is_new = |found: &Counterexample| store.twin(found).is_none_or(|twin| twin.is_in(STRESS));
    if let Err(error) = hunt.find_smaller(found, &is_new) {
        Console::note(&format!("the search for a smaller input ended early, as {error:#}"));
    }
}

fn say_that_none_failed(hunt: &Hunt, tried: usize, console: &Console) -> Result<()> {
    let against = match &hunt.bench.reference {
        Some(reference) => format!(" against {}", reference.name),
        None => String::new(),
    };
    for OnTrial { name, .. } in hunt.bench.on_trial {
        console.say(format_args!("{name} was on trial{against}"))?;
    }
    let summary = format!("no failure in {}, from seed {}", counted(tried, "input"), hunt.seed);
    console.say(console.paint(GOOD.bold(), summary))
}

fn say(outcome: &Outcome, label: &str, lines: &[String], console: &Console) -> Result<()> {
    console.say(explain::block(outcome.verdict(), label, outcome.usage, lines, console).trim_end())
}

/// Finds the folder from which the settings are read, and in which a failure is saved. It need not
/// exist yet.
fn find_problem(problem: Option<&str>, data: Option<&Path>, home: &Home) -> Result<DataSource> {
    match problem {
        Some(problem) => problem_named(problem, data, home),
        None => problem_in(&home.data_folder(data)?, home),
    }
}

fn problem_in(data: &Path, home: &Home) -> Result<DataSource> {
    if !data.exists() {
        return Ok(DataSource::of_problem(&files::name(data), data, home.surroundings()));
    }
    let source = DataSource::open(data, Purpose::Checking, home.surroundings())?;
    if source.single_problem.is_none() {
        let mut problems = files::children(&source.folder)?;
        problems.retain(|path| path.is_dir());
        let names = cases::names_of(&problems);
        bail!("{} holds several problems; name one of {names}", text::path(data));
    }
    ensure!(!source.is_archive(), "a case cannot be saved into an archive; unpack it first");
    Ok(source)
}

fn problem_named(problem: &str, data: Option<&Path>, home: &Home) -> Result<DataSource> {
    ensure!(
        Path::new(problem).file_name() == Some(problem.as_ref()),
        "'{problem}' is no problem's name; give a folder with --data"
    );
    let root = &home.data_folder(data)?;
    let folder = cases::folder_of_problem(problem, root, home)?;
    let others = files::sub_folders(root).unwrap_or_default();
    if !folder.exists() && !others.is_empty() {
        let others = cases::names_of(&others);
        Console::note(&format!("'{problem}' is a new problem; those with cases are {others}"));
    }
    Ok(DataSource::of_problem(problem, &folder, home.surroundings()))
}

struct Roles {
    /// The solution on trial.
    solution: Solution,
    /// The solution that is trusted, unless the problem's tools need none.
    reference: Option<Solution>,
}

/// Decides which solution is on trial, and which is trusted with the answers.
fn assign_roles(
    args: &Args,
    solution: Solution,
    problem: &Problem,
    cases: &[Case],
    setup: &Setup,
) -> Result<Roles> {
    let is_binary = matches!(solution, Solution::Binary);
    let has_binary = setup.home.solves(&problem.name);
    // In a workspace, the likely cause of a lack is a misspelt problem.
    let lacking = |what: &str| match setup.home.workspace() {
        Ok(workspace) => format!("{}; name {what}", workspace.no_such_binary(&problem.name)),
        Err(_) => format!("name {what}"),
    };
    ensure!(
        has_binary || !is_binary,
        lacking("a solution: a source file, or a command with --cmd")
    );
    ensure!(has_binary || args.generator.is_some(), lacking("a generator with --gen"));

    if problem.settings.interactor.is_some() {
        ensure!(args.reference.is_none(), "the interactor decides, so leave out --reference");
        return Ok(Roles { solution, reference: None });
    }
    // We know that a checker needs no answer only if the problem's own cases have none.
    let has_no_answers = !cases.is_empty() && cases.iter().all(|case| case.answer_file().is_none());
    let reference = match &args.reference {
        Some(typed) => Some(source_or_command(typed, setup)?),
        None if has_binary && !is_binary => Some(Solution::Binary),
        None if !problem.settings.checkers.is_empty() && has_no_answers => None,
        None if is_binary => {
            bail!("name a solution to try, or one to trust with --reference")
        }
        None => bail!(lacking("a solution to trust with --reference")),
    };
    Ok(Roles { solution, reference })
}

/// Saves a failure, and says where it is, whose answer it has, and what to do next.
struct Report<'a> {
    args: &'a Args,
    /// The problem's name, if the user typed it.
    name: Option<&'a str>,
    home: &'a Home,
    problem: &'a Problem,
    solution: &'a Solution,
    reference: Option<&'a Solution>,
    seed: u64,
}

impl Report<'_> {
    fn save(&self, found: &Counterexample, store: &Store) -> Result<Vec<String>> {
        let (name, input, saved) = match store.twin(found) {
            Some(twin) => (twin.name.clone(), twin.input.clone(), "already saved"),
            None => {
                let name = store.save(found)?;
                (name.clone(), store.file(&name, "in"), "saved")
            }
        };
        let whose = match self.reference {
            Some(reference) => format!("the answer of {}", describe(reference, self.problem)),
            None => "no answer".into(),
        };
        let mut lines = vec![format!("{saved} as {}, with {whose}", text::path(&input))];
        if let Some(rival) = store.rival(found).map(text::path) {
            lines.push(format!("{rival} is another answer to this input; delete the wrong case"));
        }

        let rerun = Rerun {
            command: self.home.command,
            data: self.args.data.as_deref(),
            solution: self.solution,
            overrides: &self.args.overrides,
        };
        lines.push(format!("rerun: {}", rerun.of(&Path::new(&self.problem.name).join(&name))));
        if let Some(reference) = self.reference {
            let delete = if name.starts_with(STRESS) { "delete the case and " } else { "" };
            let swapped = self.swapped(reference);
            lines.push(format!(
                "if that answer is the wrong one, {delete}swap the roles: {swapped}"
            ));
        }
        Ok(lines)
    }

    /// The same command, with the reference on trial and the solution trusted.
    fn swapped(&self, reference: &Solution) -> String {
        let mut command = format!("{} stress", self.home.command);
        if let Some(problem) = self.name {
            command += &format!(" {}", quote(problem));
        }
        command += &reference.words(self.args.data.as_deref());
        if let Some(data) = &self.args.data {
            command += &flag("data", data);
        }
        if let Some(typed) = self.solution.typed() {
            command += &flag("reference", typed);
        }
        if let Some(typed) = &self.args.generator {
            command += &flag("gen", typed);
        }
        format!("{command} --seed {}{}", self.seed, self.args.overrides.flags())
    }
}
