//! The program that makes the inputs, and how it is told the seed and the size.

use std::ffi::OsString;
use std::ops::RangeInclusive;

use anyhow::Result;

use crate::commands::flags::Solution;
use crate::commands::reference::{build, source_or_command};
use crate::commands::setup::Setup;
use crate::engine::problem::Problem;
use crate::engine::program::Program;
use crate::engine::run::{Limits, Runner};
use crate::support::shell::{quote, CommandLine};
use crate::support::text;

const SEED: &str = "{seed}";
const SIZE: &str = "{size}";
/// A generator that takes a size gets these, unless the problem lists its own.
const USUAL_SIZES: [u64; 13] = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100];

pub struct Generator {
    pub program: Program,
    /// What reports call the program.
    name: String,
    /// These arguments have places for the seed and the size.
    args: Vec<String>,
    /// The sizes to ask for, in rising order. There are none if the program takes no size.
    pub sizes: Vec<u64>,
    /// Whether it is the `generate` of the workspace's binary.
    pub is_subcommand: bool,
}

impl Generator {
    /// The `generate` of the workspace's binary.
    pub fn of_workspace(problem: &Problem, setup: &Setup) -> Result<Self> {
        let program = build("generator", &Solution::Binary, problem, setup)?;
        let mut sizes = problem.settings.sizes.clone();
        if sizes.is_empty() {
            sizes = ask_for_sizes(&program)?;
        }
        let mut args = vec!["generate".into(), "--seed".into(), SEED.into()];
        if !sizes.is_empty() {
            args.extend(["--size".into(), SIZE.into()]);
        }
        Ok(Self { program, name: text::visible(&problem.name), args, sizes, is_subcommand: true })
    }

    /// A source file or a command, either of which may be followed by arguments.
    pub fn parse(typed: &str, problem: &Problem, setup: &Setup) -> Result<Self> {
        let mut args = words(typed, setup)?;
        let first = args.remove(0);
        let name = quote(&first);
        let named = match source_or_command(&first, setup) {
            Ok(Solution::Source(path)) => Solution::Source(path),
            _ => Solution::Command(CommandLine { typed: name.clone(), words: vec![first.into()] }),
        };

        let has_seed = args.iter().any(|arg| arg.contains(SEED));
        let has_size = args.iter().any(|arg| arg.contains(SIZE));
        if !has_seed && !has_size {
            // In `python3 gen.py`, the generator's first argument comes after the last word.
            let place = if matches!(named, Solution::Source(_)) { 0 } else { args.len() };
            args.insert(place, SEED.into());
        }
        let sizes = if !has_size {
            Vec::new()
        } else if problem.settings.sizes.is_empty() {
            USUAL_SIZES.into()
        } else {
            problem.settings.sizes.clone()
        };
        Ok(Self {
            program: build("generator", &named, problem, setup)?,
            name,
            args,
            sizes,
            is_subcommand: false,
        })
    }

    pub fn args(&self, seed: u64, size: Option<u64>) -> Vec<OsString> {
        let (seed, size) = (seed.to_string(), size.unwrap_or(0).to_string());
        self.args.iter().map(|arg| arg.replace(SEED, &seed).replace(SIZE, &size).into()).collect()
    }

    /// The command that makes the input of this seed and size.
    pub fn recipe(&self, seed: u64, size: Option<u64>) -> String {
        let mut words = vec![self.name.clone()];
        words.extend(self.args(seed, size).iter().map(quote));
        words.join(" ")
    }
}

/// Splits into one word or more. The path of a source file is one word, even if it has spaces.
fn words(typed: &str, setup: &Setup) -> Result<Vec<String>> {
    let Solution::Command(command) = source_or_command(typed, setup)? else {
        return Ok(vec![typed.into()]);
    };
    Ok(command.words.iter().map(|word| word.to_string_lossy().into()).collect())
}

/// Some sizes from the range that a binary on `gridcore::shell` prints, such as `1..=100`. That
/// lets a problem state its range once, in its source. Any other binary gives no sizes.
fn ask_for_sizes(binary: &Program) -> Result<Vec<u64>> {
    let mut job = binary.instance(Limits::TOOL)?.job();
    job.command.extend(["generate", "--sizes"].map(OsString::from));
    let run = Runner::start()?.run(&job)?;
    let range = range_in(&String::from_utf8_lossy(&run.stdout));
    Ok(range.map(spread_over).unwrap_or_default())
}

fn range_in(output: &str) -> Option<RangeInclusive<u64>> {
    let (least, most) = output.trim().split_once("..=")?;
    Some(least.parse().ok()?..=most.parse().ok()?)
}

/// Small sizes matter most, so the steps grow.
fn spread_over(range: RangeInclusive<u64>) -> Vec<u64> {
    let (least, most) = range.into_inner();
    let mut size = least;
    let mut sizes = vec![size];
    while size < most {
        let step = 1 + (size - least) / 4;
        size = size.saturating_add(step).min(most);
        sizes.push(size);
    }
    sizes
}
