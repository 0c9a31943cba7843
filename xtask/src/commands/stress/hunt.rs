//! Tries the solution on the input of seed after seed, searches for a smaller failure, and stores it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{anyhow, bail, Context, Error, Result};

use super::generator::Generator;
use crate::commands::cases;
use crate::commands::reference::{Answered, Reference};
use crate::commands::setup::Setup;
use crate::commands::validation::{lacks_subcommand, validate, Findings, WRONG_USAGE};
use crate::engine::evaluate::{evaluate, Outcome, Tools};
use crate::engine::problem::settings::Kind;
use crate::engine::problem::{Answer, Case, Problem, STRESS};
use crate::engine::program::Built;
use crate::engine::run::{End, Limits, Runner};
use crate::engine::verdict::Verdict;
use crate::present::console::Console;
use crate::present::{explain, Progress};
use crate::support::hash::Hasher;
use crate::support::parallel::Jobs;
use crate::support::scratch::Scratch;
use crate::support::text::counted;
use crate::support::{files, text};

/// How many inputs are tried in each search for a smaller failure, at most.
const MOST_TRIES: usize = 400;

pub struct Hunt<'a> {
    pub bench: &'a Bench<'a>,
    /// The seed of the first input. The others count up from it.
    pub seed: u64,
    pub time: Duration,
    pub jobs: Jobs,
}

/// The result of a search for a failure.
pub struct Search {
    /// How many inputs were tried.
    pub tried: usize,
    pub found: Option<Counterexample>,
}

/// Says which failures are wanted.
type Wanted<'a> = &'a (dyn Fn(&Counterexample) -> bool + Sync);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    First,
    Shortest,
}

impl Hunt<'_> {
    /// Looks until any input fails, or the time is up.
    pub fn first(&self) -> Result<Search> {
        self.search(&self.bench.generator.sizes, usize::MAX, self.time, Goal::First, &|_| true)
    }

    /// Replaces `found` by the smallest failure that turns up. Among equally small ones, it prefers
    /// one that `is_new`. After an error, `found` is still a failure, but perhaps not the smallest.
    pub fn find_smaller(&self, found: &mut Counterexample, is_new: Wanted) -> Result<()> {
        let sizes = &self.bench.generator.sizes;
        let smaller: Vec<_> =
            sizes.iter().copied().filter(|&size| Some(size) < found.size).collect();
        let time = (self.time / smaller.len().max(2) as u32).max(Duration::from_millis(500));
        let find = |sizes: &[u64], goal, is_wanted: Wanted| -> Result<Option<Counterexample>> {
            Ok(self.search(sizes, MOST_TRIES, time, goal, is_wanted)?.found)
        };

        let length = found.input.len();
        for size in smaller {
            if let Some(better) = find(&[size], Goal::First, &|other| other.input.len() <= length)?
            {
                *found = better;
                break;
            }
        }
        // If the generator takes no size, we keep the shortest of many failing inputs.
        if sizes.is_empty() {
            if let Some(better) = find(&[], Goal::Shortest, &|other| other.input.len() < length)? {
                *found = better;
            }
        }
        if !is_new(found) {
            let (size, length) = (found.size, found.input.len());
            let is_better = |other: &Counterexample| {
                let is_as_small = size.is_some() || other.input.len() <= length;
                is_as_small && is_new(other)
            };
            if let Some(better) = find(size.as_slice(), Goal::First, &is_better)? {
                *found = better;
            }
        }
        Ok(())
    }

    /// Looks for the wanted failure that meets `goal`, and takes `sizes` in turn.
    fn search(
        &self,
        sizes: &[u64],
        tries: usize,
        time: Duration,
        goal: Goal,
        is_wanted: Wanted,
    ) -> Result<Search> {
        let deadline = Instant::now() + time;
        let progress = Progress::start();
        let mut search = Search { tried: 0, found: None };

        let try_one = |runner: &mut Runner, index: usize| {
            let seed = self.seed.wrapping_add(index as u64);
            let size = if sizes.is_empty() { None } else { Some(sizes[index % sizes.len()]) };
            Ok(self.bench.run(runner, seed, size)?.filter(is_wanted))
        };
        let is_last = |found: &Option<Counterexample>| {
            (goal == Goal::First && found.is_some()) || Instant::now() >= deadline
        };
        let result = self.jobs.run(tries, try_one, is_last, |found| {
            search.record(found, goal);
            progress.show(counted(search.tried, "input"));
            Ok(())
        });
        // Another core may have met an error on a later seed. A failure that was found still counts.
        if search.found.is_none() {
            result?;
        }
        Ok(search)
    }
}

impl Search {
    /// Counts an input, and keeps its failure if that is the best so far.
    fn record(&mut self, failure: Option<Counterexample>, goal: Goal) {
        self.tried += 1;
        let Some(failure) = failure else { return };
        let is_best = match &self.found {
            Some(best) => goal == Goal::Shortest && failure.input.len() < best.input.len(),
            None => true,
        };
        if is_best {
            self.found = Some(failure);
        }
    }
}

/// A generated input on which the solution fails.
pub struct Counterexample {
    pub seed: u64,
    pub size: Option<u64>,
    pub input: Vec<u8>,
    /// There is no answer where a checker or an interactor needs none.
    pub answer: Option<Vec<u8>>,
    pub outcome: Outcome,
    /// The index in [`Bench::on_trial`] of the program that failed.
    pub culprit: usize,
}

/// A program that is tried, and what the report calls it.
pub struct OnTrial {
    pub built: Built,
    pub name: String,
}

/// The programs of a stress test. Each round generates an input, gets the reference's answer, and
/// judges the solution on it.
pub struct Bench<'a> {
    pub problem: &'a Problem,
    pub generator: &'a Generator,
    pub reference: Option<Reference>,
    /// One solution, or a crate's binary and its `contest.rs`.
    pub on_trial: &'a [OnTrial],
    pub tools: &'a Tools,
}

impl Bench<'_> {
    /// Gives `None` if the solution passes. A failure of any other program is an error.
    pub fn run(
        &self,
        runner: &mut Runner,
        seed: u64,
        size: Option<u64>,
    ) -> Result<Option<Counterexample>> {
        let scratch = Scratch::new(&self.tools.cache)?;
        let input = self.generate(runner, seed, size)?;
        let case = self.case(&input, &scratch)?;
        let failed = |who: &str, outcome: &Outcome| {
            let headline = format!("{who} on the input of {}", self.generator.recipe(seed, size));
            self.error_on_input(
                headline,
                &input,
                explain::details(outcome, None, &Console::plain()),
            )
        };
        let mut answered = None;
        if let Some(Reference { built, name }) = &self.reference {
            // The reference is often a brute force, so the contest's limits do not hold for it.
            let run = Answered::by(built, Limits::TOOL, runner, &case, self.tools)
                .context("the reference failed")?;
            if !run.outcome.passed() {
                return Err(failed(&format!("the reference, {name}, failed"), &run.outcome));
            }
            if let Some(flaw) = run.flaw(built) {
                return Err(failed(
                    &format!("the reference, {name}, gave no answer ({flaw})"),
                    &run.outcome,
                ));
            }
            answered = Some(run);
        }

        let case = answered.as_ref().map_or(&case, |answered| &answered.case);
        let Some((culprit, outcome)) = self.first_failure(runner, case)? else { return Ok(None) };
        if let Some(answered) = &mut answered {
            answered.check(runner, self.tools)?;
            if !answered.outcome.passed() {
                return Err(failed("the reference's own answer did not pass", &answered.outcome));
            }
        }
        let answer = answered.map(|answered| answered.outcome.output);
        if outcome.verdict() == Verdict::JudgeError {
            return Err(failed("JE: nothing could be judged", &outcome));
        }
        Ok(Some(Counterexample { seed, size, input, answer, outcome, culprit }))
    }

    fn first_failure(&self, runner: &mut Runner, case: &Case) -> Result<Option<(usize, Outcome)>> {
        for (index, program) in self.on_trial.iter().enumerate() {
            let outcome = evaluate(runner, &program.built, case, self.tools)?;
            if !outcome.passed() {
                return Ok(Some((index, outcome)));
            }
        }
        Ok(None)
    }

    /// Fails if the problem's validators refuse the input, which then proves nothing.
    pub fn validate(&self, found: &Counterexample, setup: &Setup) -> Result<()> {
        let scratch = Scratch::new(&self.tools.cache)?;
        let name = self.problem.name.as_str();
        let case = self.case(&found.input, &scratch)?;
        let binary = setup.binary_if_any(name)?;
        let mut findings = Findings::default();
        validate(self.problem, &[&case], binary.as_ref(), setup, &mut findings)?;
        if findings.validated == 0 {
            return Ok(());
        }
        let Some(refusal) = findings.faults.first() else { return Ok(()) };
        let recipe = self.generator.recipe(found.seed, found.size);
        let why = refusal.replace(&text::path(&case.input), "input");
        let headline = format!("the generator made an illegal input: {recipe}");
        Err(self.error_on_input(headline, &found.input, why.lines().map(String::from).collect()))
    }

    /// Makes a case in `scratch` that has no answer yet.
    pub fn case(&self, input: &[u8], scratch: &Scratch) -> Result<Case> {
        let path = scratch.path().join("input");
        let answer = scratch.path().join("answer");
        files::put(&path, input)?;
        let Problem { name, settings, .. } = self.problem;
        Ok(Case::plain(name, STRESS.into(), path, Answer::Missing(answer), settings.clone()))
    }

    fn generate(&self, runner: &mut Runner, seed: u64, size: Option<u64>) -> Result<Vec<u8>> {
        let program = &self.generator.program;
        let instance = program.instance(Limits::TOOL)?;
        let mut job = instance.job();
        job.command.extend(self.generator.args(seed, size));
        let run = runner.run(&job).context("the generator failed")?;
        if run.end == End::Exit(0) && !run.stdout.is_empty() {
            return Ok(run.stdout);
        }

        let recipe = self.generator.recipe(seed, size);
        if run.end == End::Exit(0) {
            bail!("the generator printed nothing: {recipe}");
        }
        let may_lack_it = self.generator.is_subcommand && run.end == WRONG_USAGE;
        if may_lack_it && lacks_subcommand(runner, program, "generate")? {
            bail!(
                "{} has no generate; name a generator with --gen, a source file or a command that \
                 prints an input for the seed in its first argument, or add the tools that \
                 `new --tools` writes",
                self.problem.name
            );
        }
        let mut why = vec![explain::ending(&run.end, job.limits)];
        why.extend(explain::denial(run.was_denied));
        why.extend(explain::end_of_stderr(&instance.without_folder(&run.stderr)));
        Err(self.error_on_input(format!("the generator failed: {recipe}"), &run.stdout, why))
    }

    /// The error for an input on which another program than the solution failed. The input is kept
    /// in the cache and not among the cases, since nobody knows its answer.
    fn error_on_input(&self, headline: String, input: &[u8], why: Vec<String>) -> Error {
        let name = format!("{}.in", &Hasher::default().add(input).finish()[..8]);
        let path = self.tools.cache.join("kept").join(&self.problem.name).join(name);
        let kept = match files::replace(&path, input) {
            Ok(()) => format!("the input is kept as {}", text::path(&path)),
            Err(error) => format!("{error:#}"),
        };
        let lines = [explain::titled("input:", text::preview(input)), why, vec![kept]].concat();
        anyhow!("{headline}\n    {}", lines.join("\n    "))
    }
}

/// Keeps a failing input as a case, beside those that the problem has.
pub struct Store<'a> {
    pub folder: &'a Path,
    pub cases: &'a [Case],
}

impl Store<'_> {
    /// The stored cases with this very input.
    fn with_input<'a>(&'a self, found: &'a Counterexample) -> impl Iterator<Item = &'a Case> {
        let is_plain = |case: &&Case| case.args.is_empty() && case.complaints.is_none();
        let is_same = |case: &&Case| {
            files::length(&case.input) == found.input.len() as u64
                && fs::read(&case.input).is_ok_and(|input| input == found.input)
        };
        self.cases.iter().filter(is_plain).filter(is_same)
    }

    /// A stored case with this very input and answer.
    pub fn twin<'a>(&'a self, found: &'a Counterexample) -> Option<&'a Case> {
        self.with_input(found).find(|case| agrees(case, found))
    }

    /// A stored case with this very input, and another answer. One of the two is wrong.
    pub fn rival<'a>(&'a self, found: &'a Counterexample) -> Option<&'a Path> {
        self.with_input(found).filter(|case| !agrees(case, found)).find_map(Case::answer_file)
    }

    /// Returns the case's name.
    pub fn save(&self, found: &Counterexample) -> Result<PathBuf> {
        let name = self.free_name(found).context("found no free name for the case")?;
        files::create(&self.file(&name, "in"), &found.input)?;
        if let Some(answer) = &found.answer {
            files::create(&self.file(&name, "ans"), answer)?;
        }
        Ok(name)
    }

    fn free_name(&self, found: &Counterexample) -> Option<PathBuf> {
        let stem = match found.size {
            Some(size) => format!("size-{size}-seed-{}", found.seed),
            None => format!("seed-{}", found.seed),
        };
        for copy in 1..1000 {
            let suffix = if copy == 1 { String::new() } else { format!("-{copy}") };
            let name = Path::new(STRESS).join(format!("{stem}{suffix}"));
            let extensions = ["in", "ans", "out", "err", "args"];
            if !extensions.iter().any(|extension| self.file(&name, extension).exists()) {
                return Some(name);
            }
        }
        None
    }

    pub fn file(&self, name: &Path, extension: &str) -> PathBuf {
        files::named(&self.folder.join(name), extension)
    }
}

/// Whether the stored answer and the new one can both be right.
fn agrees(case: &Case, found: &Counterexample) -> bool {
    // Where a checker or an interactor decides, two different answers can both be right.
    if !matches!(case.settings.kind(), Kind::Compared(_)) {
        return true;
    }
    let (Some(path), Some(new)) = (case.answer_file(), &found.answer) else { return false };
    cases::file_has_text(path, new, case.settings.rules())
}
