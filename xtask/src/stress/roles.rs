//! Who makes the inputs, who is trusted with the answers, and who is on trial.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{bail, Result};

use crate::flags::Solution;
use crate::problem::Problem;
use crate::program::{Built, Program};
use crate::run::{Job, Limits, Runner};
use crate::setup::Setup;
use crate::shell::{self, quote, CommandLine};
use crate::text;

const SEED: &str = "{seed}";
const SIZE: &str = "{size}";
/// For a generator that takes a size, where the problem lists none.
const USUAL_SIZES: [u64; 13] = [1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 100];

/// `typed` as a source file if it names one, and else as a command.
pub fn source_or_command(typed: &str, setup: &Setup) -> Result<Solution> {
    let path = Path::new(typed);
    if path.is_dir()
        || (setup.languages.of(path).is_some() && (path.exists() || !typed.contains(' ')))
    {
        return Ok(Solution::Source(path.into()));
    }
    Ok(Solution::Command(typed.parse().map_err(|why| anyhow::anyhow!("'{typed}': {why}"))?))
}

/// What a report calls a solution.
pub fn describe(solution: &Solution, problem: &Problem) -> String {
    solution.typed().map_or(format!("the workspace's {}", text::visible(&problem.name)), quote)
}

/// Builds a program that has to work, whose `role` is for the message.
pub fn build(role: &str, solution: &Solution, problem: &Problem, setup: &Setup) -> Result<Program> {
    match setup.solution(solution, problem)? {
        Built::Ready(program, _) => Ok(program),
        Built::Failed(message) => {
            bail!(
                "the {role}, {}, does not compile:\n{}",
                describe(solution, problem),
                text::preview(&message).join("\n")
            )
        }
    }
}

pub struct Generator {
    pub program: Program,
    /// What reports call the program.
    name: String,
    /// With places for the seed and the size.
    args: Vec<String>,
    /// In rising order. Empty if it takes no size.
    pub sizes: Vec<u64>,
}

impl Generator {
    /// The `generate` of the workspace's binary.
    pub fn of_workspace(problem: &Problem, setup: &Setup) -> Result<Self> {
        let program = build("generator", &Solution::Binary, problem, setup)?;
        let sizes = match &problem.settings.sizes[..] {
            [] => ask_for_sizes(&program)?,
            listed => listed.into(),
        };
        let args = ["generate", "--seed", SEED, "--size", SIZE]
            [..if sizes.is_empty() { 3 } else { 5 }]
            .iter();
        Ok(Self {
            program,
            name: text::visible(&problem.name),
            args: args.map(|&arg| arg.into()).collect(),
            sizes,
        })
    }

    /// A source file or a command, either of which may be followed by arguments.
    pub fn parse(typed: &str, problem: &Problem, setup: &Setup) -> Result<Self> {
        let words = match source_or_command(typed, setup)? {
            Solution::Command(command) => command.words,
            _ => vec![typed.into()],
        };
        let mut words: Vec<String> =
            words.iter().map(|word| word.to_string_lossy().into()).collect();
        let (first, mut args) = (words.remove(0), words);
        let program = match source_or_command(&first, setup) {
            Ok(source @ Solution::Source(_)) => source,
            _ => Solution::Command(CommandLine {
                typed: shell::quote(&first),
                words: vec![first.clone().into()],
            }),
        };
        let has = |place| args.iter().any(|arg| arg.contains(place));
        let sizes = match &problem.settings.sizes[..] {
            _ if !has(SIZE) => Vec::new(),
            [] => USUAL_SIZES.into(),
            listed => listed.into(),
        };
        if !has(SEED) && !has(SIZE) {
            // In `python3 gen.py`, the generator's first argument comes after the last word.
            args.insert(
                if matches!(program, Solution::Source(_)) { 0 } else { args.len() },
                SEED.into(),
            );
        }
        Ok(Self {
            program: build("generator", &program, problem, setup)?,
            name: quote(first),
            args,
            sizes,
        })
    }

    pub fn args(&self, seed: u64, size: Option<u64>) -> Vec<OsString> {
        let (seed, size) = (seed.to_string(), size.unwrap_or(0).to_string());
        self.args.iter().map(|arg| arg.replace(SEED, &seed).replace(SIZE, &size).into()).collect()
    }

    /// How an input was made.
    pub fn recipe(&self, seed: u64, size: Option<u64>) -> String {
        self.args(seed, size)
            .iter()
            .fold(self.name.clone(), |recipe, arg| format!("{recipe} {}", quote(arg)))
    }
}

/// Some sizes from the range that a binary on `gridcore::shell` names when given a wrong one. That
/// lets a problem state its range once, in its source. Empty for any other binary.
fn ask_for_sizes(binary: &Program) -> Result<Vec<u64>> {
    let args = ["generate", "--size", "none"].map(OsString::from);
    let command = [binary.command(Limits::TOOL), args.into()].concat();
    let run =
        Runner::start()?.run(&Job { command, input: None, folder: None, limits: Limits::TOOL })?;
    let complaint = String::from_utf8_lossy(&run.stderr);
    let range = complaint.split_once("--size takes a number from ").and_then(|(_, rest)| {
        let (least, most) = rest.split(';').next()?.split_once(" to ")?;
        Some((least.parse::<u64>().ok()?, most.parse::<u64>().ok()?))
    });
    let Some((least, most)) = range else { return Ok(Vec::new()) };
    // Small sizes matter most, so the steps grow.
    let next =
        |&size: &u64| (size < most).then(|| size.saturating_add(1 + (size - least) / 4).min(most));
    Ok(std::iter::successors(Some(least), next).collect())
}
