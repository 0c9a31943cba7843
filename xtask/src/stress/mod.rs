//! `cargo xtask stress`: runs a solution against the workspace's on generated inputs.

mod attempt;
mod save;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};

use self::attempt::{Attempts, Counterexample};
use self::save::Store;
use crate::console::{Console, GOOD};
use crate::data::settings::{seconds, Overrides, Settings};
use crate::judge;
use crate::parallel::Jobs;
use crate::shell::CommandLine;
use crate::text::{self, counted};
use crate::workspace::Workspace;

/// How many inputs of each smaller size are tried, at most.
const SHRINK_TRIES: usize = 400;

#[derive(clap::Args)]
pub struct Args {
    problem: String,
    /// The solution to test
    #[arg(long, value_name = "CMD")]
    cmd: CommandLine,
    /// How long to look for a failure; looking for a smaller one comes on top
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// The first input's seed; the others count up from it [default: picked]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Where problem.toml is read and a failure is saved [default: the workspace's judge-data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    jobs: Jobs,
}

pub fn run(args: &Args, workspace: &Workspace, console: &Console) -> Result<bool> {
    let problem = args.problem.trim_end_matches('/');
    workspace.package_of(problem)?;
    let store = Store::open(problem, args.data.as_deref(), workspace)?;
    // As the saved case will be judged.
    let settings = Settings::of(problem, &store.folder, workspace)?
        .within(&store.folder.join(save::FOLDER))?;
    let (limits, compare) = args.overrides.apply(&settings);
    let reference = workspace.build([problem])?[problem].clone();
    let attempts = Attempts::new(reference, &args.cmd.words, limits, compare, workspace, console)?;
    let seed = args.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000_000);
    let hunt = Hunt { attempts, seed, jobs: args.jobs };

    let sizes = &settings.sizes;
    let (tried, found) = hunt.first(sizes, usize::MAX, args.seconds, |_| true)?;
    let Some(mut found) = found else {
        console.say(console.paint(
            GOOD.bold(),
            format!("no failure in {}, from seed {seed}", counted(tried, "input")),
        ))?;
        return Ok(true);
    };

    let smaller: Vec<_> = sizes.iter().copied().filter(|&size| Some(size) < found.size).collect();
    let share = (args.seconds / smaller.len().max(1) as u32).max(Duration::from_millis(500));
    for size in smaller {
        if let (_, Some(smallest)) = hunt.first(&[size], SHRINK_TRIES, share, |_| true)? {
            found = smallest;
            break;
        }
    }
    // Small inputs are few, and a copy of a stored case would fail `verify`.
    if store.twin(&found).is_some_and(|twin| !twin.starts_with(save::FOLDER)) {
        let is_new = |other: &Counterexample| store.twin(other).is_none();
        found = hunt.first(found.size.as_slice(), SHRINK_TRIES, share, is_new)?.1.unwrap_or(found);
    }

    let (name, note) = store.save(&found)?;
    let rerun =
        judge::rerun(&store.filter(&name), args.data.as_ref(), Some(&args.cmd), &args.overrides);
    let label = format!("{problem} {}", found.recipe.join(" "));
    let lines = [
        vec!["input:".into()],
        text::preview(&found.input),
        found.failure.lines,
        vec![note, format!("rerun: {rerun}")],
    ];
    console.say(
        judge::block(found.failure.verdict, &label, found.usage, &lines.concat(), console)
            .trim_end(),
    )?;
    Ok(false)
}

struct Hunt<'a> {
    attempts: Attempts<'a>,
    seed: u64,
    jobs: Jobs,
}

impl Hunt<'_> {
    /// Tries seed after seed, taking `sizes` in turn. Returns how many inputs that was, and the
    /// first failure that `is_wanted`.
    fn first(
        &self,
        sizes: &[u64],
        tries: usize,
        time: Duration,
        is_wanted: impl Fn(&Counterexample) -> bool + Sync,
    ) -> Result<(usize, Option<Counterexample>)> {
        let deadline = Instant::now() + time;
        let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let (mut tried, mut first) = (0, None);
        self.jobs.run(
            tries,
            |runner, index| {
                let size = index.checked_rem(sizes.len()).map(|turn| sizes[turn]);
                Ok(self
                    .attempts
                    .run(runner, self.seed.wrapping_add(index as u64), size)?
                    .filter(&is_wanted))
            },
            |found| found.is_some() || Instant::now() >= deadline,
            |found| {
                tried += 1;
                bar.set_message(counted(tried, "input"));
                first = first.take().or(found);
                Ok(())
            },
        )?;
        Ok((tried, first))
    }
}
