//! `cargo xtask stress`: looks for a generated input on which a solution and a reference disagree.

mod args;
mod attempt;
mod hunt;
mod report;
mod roles;
mod save;

use std::hash::{BuildHasher, RandomState};

use anyhow::{bail, ensure, Context, Result};

pub use self::args::Args;
use self::attempt::{Attempts, Counterexample};
use self::hunt::Hunt;
use self::report::Report;
use self::roles::{describe, source_or_command, Generator};
use self::save::Store;
use crate::console::{Console, GOOD};
use crate::evaluate::{Outcome, Reason, Tools};
use crate::flags::Solution;
use crate::home::Home;
use crate::present::explain;
use crate::problem::{Case, Problem, Purpose, STRESS};
use crate::program::Built;
use crate::setup::{note_caveats, settle, Setup};
use crate::text::{self, counted};

pub fn run(args: &Args, home: &Home, console: &Console) -> Result<bool> {
    let name = args.problem.as_deref().map(|problem| problem.trim_end_matches('/'));
    let place = save::place(name, args.data.as_deref(), home)?;
    let mut data = place.survey(&[], Purpose::Checking, home)?;
    settle(&mut data, &args.overrides);
    let problem = data.problems.first().context("found no problem")?;
    let setup = &Setup::new(home)?;
    let (solution, reference) = cast(args, problem, &data.cases, setup)?;
    let on_trial = describe(&solution, problem);
    note_caveats([&problem.settings].into_iter(), matches!(solution, Solution::Binary));

    let generator = &match &args.generator {
        Some(typed) => Generator::parse(typed, problem, setup)?,
        None => Generator::of_workspace(problem, setup)?,
    };
    let built = &setup.solution(&solution, problem)?;
    if let Built::Failed(message) = built {
        let reason = Reason::DoesNotCompile(message.clone());
        let outcome = Outcome::without_run(reason, problem.settings.limits);
        say(&outcome, &on_trial, &explain::details(&outcome, None, console), console)?;
        return Ok(false);
    }
    let mut tools = Tools { built: Default::default(), cache: home.cache.clone() };
    setup.add_tools(&mut tools, &problem.settings, problem)?;
    let mut attempts =
        Attempts { problem, generator, reference: None, solution: built, tools: &tools };
    if let Some(reference) = &reference {
        let program = roles::build("reference", reference, problem, setup)?;
        attempts.reference =
            Some((Built::Ready(program, String::new()), describe(reference, problem)));
    }

    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
    let hunt = Hunt { attempts: &attempts, seed, time: args.seconds, jobs: args.jobs.get() };
    let (tried, found) = hunt.first()?;
    let Some(mut found) = found else {
        let against = attempts.reference.map(|(_, name)| format!(" against {name}"));
        console.say(format_args!("{on_trial} was on trial{}", against.unwrap_or_default()))?;
        let summary = format!("no failure in {}, from seed {seed}", counted(tried, "input"));
        console.say(console.paint(GOOD.bold(), summary))?;
        return Ok(true);
    };

    // Small inputs are few, and a copy of a stored case would fail `verify`.
    let store = Store { folder: &problem.folder, cases: &data.cases };
    let is_new = |found: &Counterexample| store.twin(found).is_none_or(|twin| twin.is_in(STRESS));
    if let Err(error) = hunt.shrink(&mut found, &is_new) {
        Console::note(&format!("the look for a smaller input ended early, as {error:#}"));
    }
    if args.generator.is_some() {
        attempts.validate(&found, setup)?;
    }

    let reference = reference.as_ref();
    let report = Report { args, home, problem, solution: &solution, reference, seed };
    let lines = [
        explain::titled("input:", text::preview(&found.input)),
        explain::details(&found.outcome, built.program(), console),
        report.save(&found, &store)?,
    ];
    say(&found.outcome, &generator.recipe(found.seed, found.size), &lines.concat(), console)?;
    Ok(false)
}

fn say(outcome: &Outcome, label: &str, lines: &[String], console: &Console) -> Result<()> {
    console.say(explain::block(outcome.verdict(), label, outcome.usage, lines, console).trim_end())
}

/// The solution on trial, and the one that is trusted, unless the problem's tools need none.
fn cast(
    args: &Args,
    problem: &Problem,
    cases: &[Case],
    setup: &Setup,
) -> Result<(Solution, Option<Solution>)> {
    let solution = args.solution.get();
    let is_binary = matches!(solution, Solution::Binary);
    let has_binary = setup.home.solves(&problem.name);
    let lacking = format!("no binary of the workspace solves '{}', so name", problem.name);
    ensure!(has_binary || !is_binary, "{lacking} the solution with --source or --cmd");
    ensure!(has_binary || args.generator.is_some(), "{lacking} a generator with --gen");

    if problem.settings.interactor.is_some() {
        ensure!(args.reference.is_none(), "the interactor decides, so leave out --reference");
        return Ok((solution, None));
    }
    // Only cases that have no answers show that a checker can do without.
    let has_no_answers = !cases.is_empty() && cases.iter().all(|case| case.answer_file().is_none());
    let reference = match &args.reference {
        Some(typed) => Some(source_or_command(typed, setup)?),
        None if has_binary && !is_binary => Some(Solution::Binary),
        None if problem.settings.checker.is_some() && has_no_answers => None,
        None if is_binary => {
            bail!("name a solution to try (--source, --cmd) or to trust (--reference)")
        }
        None => bail!("{lacking} a solution to trust with --reference"),
    };
    Ok((solution, reference))
}
