//! One attempt: generate an input, get the reference's answer, and judge the solution on it.

use std::path::Path;

use anyhow::{anyhow, Context, Error, Result};

use super::roles::Generator;
use crate::console::Console;
use crate::evaluate::{evaluate, Outcome, Tools, Verdict};
use crate::hash::Hasher;
use crate::present::explain;
use crate::problem::{Answer, Case, Problem};
use crate::program::Built;
use crate::run::{End, Job, Limits, Runner};
use crate::scratch::Scratch;
use crate::{files, text};

pub struct Counterexample {
    pub seed: u64,
    pub size: Option<u64>,
    pub input: Vec<u8>,
    /// `None` where a checker or an interactor needs none.
    pub answer: Option<Vec<u8>>,
    pub outcome: Outcome,
}

pub struct Attempts<'a> {
    pub problem: &'a Problem,
    pub generator: &'a Generator,
    /// With what reports call it.
    pub reference: Option<(Built, String)>,
    pub solution: &'a Built,
    pub tools: &'a Tools,
}

impl Attempts<'_> {
    /// A failure of any program but the solution is an error.
    pub fn run(
        &self,
        runner: &mut Runner,
        seed: u64,
        size: Option<u64>,
    ) -> Result<Option<Counterexample>> {
        let scratch = Scratch::new(&self.tools.cache)?;
        let input = self.generate(runner, seed, size, scratch.path())?;
        let [input_path, answer_path] = ["input", "answer"].map(|name| scratch.path().join(name));
        files::put(&input_path, &input)?;
        let Problem { name, settings, .. } = self.problem;
        let mut case = Case::plain(
            name,
            "stress".into(),
            input_path,
            Answer::Missing(answer_path.clone()),
            settings.clone(),
        );
        let failed = |who: String, outcome: &Outcome| {
            let headline = format!("{who} on the input of {}", self.generator.recipe(seed, size));
            self.mishap(headline, &input, explain::details(outcome, None, &Console::plain()))
        };

        let mut answer = None;
        if let Some((reference, name)) = &self.reference {
            // A reference is often a brute force, which no contest limit is about.
            let mut unchecked = case.clone();
            (unchecked.settings.limits, unchecked.settings.checker) = (Limits::TOOL, None);
            let outcome = evaluate(runner, reference, &unchecked, self.tools)
                .context("the reference failed")?;
            if !outcome.passed() {
                return Err(failed(format!("the reference, {name}, failed"), &outcome));
            }
            files::put(&answer_path, &outcome.output)?;
            (case.answer, answer) = (Answer::Stored(answer_path), Some(outcome.output));
        }
        let outcome = evaluate(runner, self.solution, &case, self.tools)?;
        match outcome.verdict() {
            Verdict::Accepted => Ok(None),
            Verdict::JudgeError => Err(failed("JE: nothing could be judged".into(), &outcome)),
            _ => Ok(Some(Counterexample { seed, size, input, answer, outcome })),
        }
    }

    fn generate(
        &self,
        runner: &mut Runner,
        seed: u64,
        size: Option<u64>,
        scratch: &Path,
    ) -> Result<Vec<u8>> {
        let program = &self.generator.program;
        let command = [program.command(Limits::TOOL), self.generator.args(seed, size)].concat();
        let folder = program.is_from_source().then(|| scratch.into());
        let job = Job { command, input: None, folder, limits: program.limits(Limits::TOOL) };
        let run = runner.run(&job).context("the generator failed")?;
        match run.end {
            End::Exit(0) => Ok(run.stdout),
            End::Exit(2) if String::from_utf8_lossy(&run.stderr).contains("has no generate") => Err(anyhow!(
                "{} has no generate; name a generator with --gen, a source file or a command that prints \
                 an input for the seed in its first argument, or add the tools that `new --tools` writes",
                self.problem.name
            )),
            end => {
                let said = explain::titled("standard error ends with:", text::tail(&program.without_build_folder(&run.stderr)));
                let headline = format!("the generator failed: {}", self.generator.recipe(seed, size));
                Err(self.mishap(headline, &run.stdout, [vec![explain::ending(&end, job.limits)], said].concat()))
            }
        }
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
