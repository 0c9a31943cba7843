//! `cargo xtask stress`: looks for a generated input on which a solution and a reference disagree.

mod attempt;
mod hunt;
mod roles;
mod save;

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{bail, ensure, Context, Result};

use self::attempt::{Attempts, Counterexample};
use self::hunt::Hunt;
use self::roles::{describe, source_or_command, Generator};
use self::save::Store;
use crate::console::{Console, GOOD};
use crate::evaluate::{Outcome, Reason, Tools, Verdict};
use crate::flags::{JobsFlag, Overrides, Rerun, Solution, SolutionFlags};
use crate::home::Home;
use crate::present::explain;
use crate::problem::settings::seconds;
use crate::problem::{Problem, Purpose, STRESS};
use crate::program::Built;
use crate::setup::{note_caveats, settle, Setup};
use crate::shell::{flag, quote};
use crate::text::{self, counted};

#[derive(clap::Args)]
pub struct Args {
    /// The problem [default: the one in --data]
    problem: Option<String>,
    #[command(flatten)]
    solution: SolutionFlags,
    /// The solution whose answers are trusted: a source file or a command [default: the workspace's binary, which is otherwise the one on trial]
    #[arg(long, value_name = "PROGRAM")]
    reference: Option<String>,
    /// A source file or a command that prints an input. It gets a seed as its first argument, unless {seed} and {size} say otherwise [default: the workspace binary's generate]
    #[arg(long = "gen", value_name = "PROGRAM")]
    generator: Option<String>,
    /// How long to look for a failure; looking for a smaller one comes on top
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// The first input's seed; the others count up from it [default: picked]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Where the settings are read and a failure is saved [default: the workspace's judge-data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn run(args: &Args, home: &Home, console: &Console) -> Result<bool> {
    let name = args.problem.as_deref().map(|problem| problem.trim_end_matches('/'));
    let mut data =
        save::place(name, args.data.as_deref(), home)?.survey(&[], Purpose::Checking, home)?;
    settle(&mut data, &args.overrides);
    let problem = data.problems.first().context("found no problem")?;
    let setup = &Setup::new(home)?;
    let (solution, reference) = cast(args, problem, setup)?;
    note_caveats([&problem.settings].into_iter(), matches!(solution, Solution::Binary));

    let generator = &match &args.generator {
        Some(typed) => Generator::parse(typed, problem, setup)?,
        None => Generator::of_workspace(problem, setup)?,
    };
    let built = &setup.solution(&solution, problem)?;
    if let Built::Failed(message) = built {
        let outcome =
            Outcome::without_run(Reason::DoesNotCompile(message.clone()), problem.settings.limits);
        let lines = explain::details(&outcome, None, console);
        console.say(
            explain::block(
                Verdict::CompileError,
                &describe(&solution, problem),
                outcome.usage,
                &lines,
                console,
            )
            .trim_end(),
        )?;
        return Ok(false);
    }
    let trusted = reference.as_ref().map(|reference| {
        let program = roles::build("reference", reference, problem, setup)?;
        anyhow::Ok((Built::Ready(program, String::new()), describe(reference, problem)))
    });
    let mut tools = Tools { built: Default::default(), cache: home.cache.clone() };
    setup.add_tools(&mut tools, &problem.settings, problem)?;
    let attempts = &Attempts {
        problem,
        generator,
        reference: trusted.transpose()?,
        solution: built,
        tools: &tools,
    };

    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
    let hunt = Hunt { attempts, seed, time: args.seconds, jobs: args.jobs.get() };
    let (tried, found) = hunt.first()?;
    let Some(found) = found else {
        let against = attempts
            .reference
            .as_ref()
            .map_or(String::new(), |(_, name)| format!(" against {name}"));
        console.say(format_args!("{} was on trial{against}", describe(&solution, problem)))?;
        console.say(console.paint(
            GOOD.bold(),
            format!("no failure in {}, from seed {seed}", counted(tried, "input")),
        ))?;
        return Ok(true);
    };
    // Small inputs are few, and a copy of a stored case would fail `verify`.
    let store = Store { folder: &problem.folder, cases: &data.cases };
    let found =
        hunt.shrink(found, &|found| store.twin(found).is_none_or(|twin| twin.is_in(STRESS)))?;

    let report =
        Report { args, home, problem, solution: &solution, reference: reference.as_ref(), seed };
    let lines = [
        explain::titled("input:", text::preview(&found.input)),
        explain::details(&found.outcome, built.program(), console),
        report.save(&found, &store)?,
    ];
    let label = generator.recipe(found.seed, found.size);
    console.say(
        explain::block(
            found.outcome.verdict(),
            &label,
            found.outcome.usage,
            &lines.concat(),
            console,
        )
        .trim_end(),
    )?;
    Ok(false)
}

/// The solution on trial, and the one that is trusted, unless the problem's tools need none.
fn cast(args: &Args, problem: &Problem, setup: &Setup) -> Result<(Solution, Option<Solution>)> {
    let (solution, has_binary) = (args.solution.get(), setup.home.solves(&problem.name));
    let named =
        args.reference.as_deref().map(|typed| source_or_command(typed, setup)).transpose()?;
    let is_binary = matches!(solution, Solution::Binary);
    let lacking = |what: &str| {
        format!("no binary of the workspace solves '{}', so name {what}", problem.name)
    };
    ensure!(has_binary || !is_binary, lacking("the solution with --source or --cmd"));
    ensure!(has_binary || args.generator.is_some(), lacking("a generator with --gen"));
    let reference = match named {
        Some(_) if problem.settings.interactor.is_some() => {
            bail!("the interactor decides, so leave out --reference")
        }
        None if problem.settings.interactor.is_some() => None,
        Some(named) => Some(named),
        None if has_binary && !is_binary => Some(Solution::Binary),
        None if problem.settings.checker.is_some() => None,
        None if is_binary => {
            bail!("name a solution to try with --source or --cmd, or one to trust with --reference")
        }
        None => bail!(lacking("a solution to trust with --reference")),
    };
    Ok((solution, reference))
}

struct Report<'a> {
    args: &'a Args,
    home: &'a Home,
    problem: &'a Problem,
    solution: &'a Solution,
    reference: Option<&'a Solution>,
    seed: u64,
}

impl Report<'_> {
    /// Saves the case, and says where it is, whose answer it has, and what to do next.
    fn save(&self, found: &Counterexample, store: &Store) -> Result<Vec<String>> {
        let (name, saved) = match store.twin(found) {
            Some(twin) => {
                (twin.name.clone(), format!("already saved as {}", text::path(&twin.input)))
            }
            None => {
                let name = store.save(found)?;
                let saved = format!("saved as {}", text::path(&store.file(&name, "in")));
                (name, saved)
            }
        };
        let whose = self.reference.map_or("with no answer".into(), |it| {
            format!("with the answer of {}", describe(it, self.problem))
        });
        let mut lines = vec![
            format!("on trial: {}", describe(self.solution, self.problem)),
            format!("{saved}, {whose}"),
        ];
        lines.extend(store.rival(found).map(|rival| {
            format!(
                "{} is another answer to this input; delete the case that is wrong",
                text::path(rival)
            )
        }));
        let Args { data, overrides, .. } = self.args;
        let rerun = Rerun {
            command: self.home.command,
            data: data.as_deref(),
            solution: self.solution,
            overrides,
        };
        lines.push(format!("rerun: {}", rerun.of(&Path::new(&self.problem.name).join(name))));
        lines.extend(self.reference.map(|reference| {
            format!(
                "if that answer is the wrong one, delete the case and swap the roles: {}",
                self.swapped(reference)
            )
        }));
        Ok(lines)
    }

    fn swapped(&self, reference: &Solution) -> String {
        let Args { problem, data, generator, overrides, .. } = self.args;
        let parts = [
            problem.as_ref().map(|problem| format!(" {}", quote(problem))),
            data.as_ref().map(|data| flag("data", data)),
            Some(reference.flag()),
            self.solution.typed().map(|typed| flag("reference", typed)),
            generator.as_ref().map(|typed| flag("gen", typed)),
            Some(format!(" --seed {}{}", self.seed, overrides.flags())),
        ];
        format!("{} stress{}", self.home.command, parts.into_iter().flatten().collect::<String>())
    }
}
