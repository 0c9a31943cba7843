//! `cargo xtask stress`: looks for a generated input on which a solution and a reference disagree.

mod args;
mod attempt;
mod generator;
mod hunt;
mod place;
mod report;
mod roles;
mod save;

use std::hash::{BuildHasher, RandomState};

use anyhow::{ensure, Context, Result};

pub use self::args::Args;
use self::attempt::{Attempts, Counterexample};
use self::generator::Generator;
use self::hunt::{Hunt, Look};
use self::report::Report;
use self::roles::Roles;
use self::save::Store;
use crate::commands::cases;
use crate::commands::flags::Solution;
use crate::commands::home::Home;
use crate::commands::reference::{describe, Reference};
use crate::commands::setup::{note_caveats, settle, Setup};
use crate::commands::shrink::{shrink, Shrinker, Shrunk};
use crate::commands::validation::unnamed_validators;
use crate::engine::evaluate::{Outcome, Reason, Tools};
use crate::engine::problem::STRESS;
use crate::engine::program::Built;
use crate::present::console::{Console, GOOD};
use crate::present::explain;
use crate::support::scratch::Scratch;
use crate::support::text::{self, counted};

pub fn run(args: &Args, home: &Home, console: &Console) -> Result<bool> {
    let (solution, names) = args.solution.resolve(&args.words, args.data.as_deref(), home)?;
    ensure!(names.len() < 2, "name one problem, and not {}", cases::names_of(&names));
    let name = names.first().map(|name| name.to_string_lossy());
    let name = name.as_deref().map(|name| name.trim_end_matches('/'));
    let source = place::find(name, args.data.as_deref(), home)?;
    let mut data = cases::select_if_any(&source, &[], home)?;
    settle(&mut data, &args.overrides);
    let problem = data.problems.first().context("found no problem")?;
    let setup = &Setup::new(home)?;
    for note in unnamed_validators(&data, &setup.languages) {
        Console::note(&note);
    }
    let Roles { solution, reference } = roles::cast(args, solution, problem, &data.cases, setup)?;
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
    let mut tools = Tools::new(&home.cache);
    setup.add_tools(&mut tools, &problem.settings, problem)?;
    let trusted = match &reference {
        Some(reference) => Some(Reference::build(reference, problem, setup)?),
        None => None,
    };
    let attempts =
        Attempts { problem, generator, reference: trusted, solution: built, tools: &tools };

    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
    let hunt = Hunt { attempts: &attempts, seed, time: args.seconds, jobs: args.jobs.get() };
    let Look { tried, found } = hunt.first()?;
    let Some(mut found) = found else {
        say_that_none_failed(&hunt, tried, &on_trial, console)?;
        return Ok(true);
    };
    let store = Store { folder: &problem.folder, cases: &data.cases };
    generate_smaller(&hunt, &mut found, &store);
    if args.generator.is_some() || problem.settings.validator.is_some() {
        attempts.validate(&found, setup)?;
    }

    let reference = reference.as_ref();
    let report = Report { args, name, home, problem, solution: &solution, reference, seed };
    let lines = [
        explain::titled("input:", text::preview(&found.input)),
        explain::details(&found.outcome, built.program(), console),
        report.save(&found, &store)?,
    ];
    say(&found.outcome, &generator.recipe(found.seed, found.size), &lines.concat(), console)?;
    cut_down(&attempts, &found, args, setup, console)?;
    Ok(false)
}

/// Shrinks the saved input as `judge --shrink` does. It is silent if nothing smaller fails alike.
fn cut_down(
    attempts: &Attempts,
    found: &Counterexample,
    args: &Args,
    setup: &Setup,
    console: &Console,
) -> Result<()> {
    let Attempts { problem, solution, tools, .. } = *attempts;
    let Some(reference) = &attempts.reference else { return Ok(()) };
    let scratch = Scratch::new(&tools.cache)?;
    let case = &attempts.case(&found.input, &scratch)?;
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
        Console::note(&format!("the look for a smaller input ended early, as {error:#}"));
    }
}

fn say_that_none_failed(
    hunt: &Hunt,
    tried: usize,
    on_trial: &str,
    console: &Console,
) -> Result<()> {
    let against = match &hunt.attempts.reference {
        Some(reference) => format!(" against {}", reference.name),
        None => String::new(),
    };
    console.say(format_args!("{on_trial} was on trial{against}"))?;
    let summary = format!("no failure in {}, from seed {}", counted(tried, "input"), hunt.seed);
    console.say(console.paint(GOOD.bold(), summary))
}

fn say(outcome: &Outcome, label: &str, lines: &[String], console: &Console) -> Result<()> {
    console.say(explain::block(outcome.verdict(), label, outcome.usage, lines, console).trim_end())
}
