//! One attempt: generate an input, get the reference's answer, and judge the solution on it.

use anyhow::{anyhow, bail, Context, Error, Result};

use super::generator::Generator;
use crate::commands::reference::{Answered, Reference};
use crate::commands::setup::Setup;
use crate::commands::validation::{lacks_subcommand, validate, Findings, WRONG_USAGE};
use crate::engine::evaluate::{evaluate, Outcome, Tools, Verdict};
use crate::engine::problem::{Answer, Case, Problem, STRESS};
use crate::engine::program::Built;
use crate::engine::run::{End, Limits, Runner};
use crate::present::console::Console;
use crate::present::explain;
use crate::support::hash::Hasher;
use crate::support::scratch::Scratch;
use crate::support::{files, text};

pub struct Counterexample {
    pub seed: u64,
    pub size: Option<u64>,
    pub input: Vec<u8>,
    /// There is no answer where a checker or an interactor needs none.
    pub answer: Option<Vec<u8>>,
    pub outcome: Outcome,
}

pub struct Attempts<'a> {
    pub problem: &'a Problem,
    pub generator: &'a Generator,
    pub reference: Option<Reference>,
    pub solution: &'a Built,
    pub tools: &'a Tools,
}

impl Attempts<'_> {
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
            self.mishap(headline, &input, explain::details(outcome, None, &Console::plain()))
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
        let outcome = evaluate(runner, self.solution, case, self.tools)?;
        if outcome.passed() {
            return Ok(None);
        }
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
        Ok(Some(Counterexample { seed, size, input, answer, outcome }))
    }

    /// Fails if the problem's validators refuse the input, which then proves nothing.
    pub fn validate(&self, found: &Counterexample, setup: &Setup) -> Result<()> {
        let scratch = Scratch::new(&self.tools.cache)?;
        let name = self.problem.name.as_str();
        let case = self.case(&found.input, &scratch)?;
        let binary =
            if setup.home.solves(name) { setup.binaries([name])?.remove(name) } else { None };
        let mut findings = Findings::default();
        validate(self.problem, &[&case], binary.as_ref(), setup, &mut findings)?;
        if findings.validated == 0 {
            return Ok(());
        }
        let Some(refusal) = findings.faults.first() else { return Ok(()) };
        let recipe = self.generator.recipe(found.seed, found.size);
        let why = refusal.replace(&text::path(&case.input), "input");
        let headline = format!("the generator made an illegal input: {recipe}");
        Err(self.mishap(headline, &found.input, why.lines().map(String::from).collect()))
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
        Err(self.mishap(format!("the generator failed: {recipe}"), &run.stdout, why))
    }

    /// Keeps the input, away from the cases, since nobody knows its answer.
    fn mishap(&self, headline: String, input: &[u8], why: Vec<String>) -> Error {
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
