//! One attempt of a solution at a case. Each kind of problem has its own way to run and check it.

use crate::engine::verdict::Verdict;
use std::fs;

use anyhow::Result;

use super::built_in;
use super::call::{cannot_start, unbuffered, Call, Workplace};
use super::outcome::{Outcome, Reason, Role, ToolFailure};
use super::solution::SolutionRun;
use super::tools::Tools;
use crate::engine::problem::rules::{BuiltIn, Rules};
use crate::engine::problem::settings::{Kind, Tool};
use crate::engine::problem::Case;
use crate::engine::program::Program;
use crate::engine::run::{CannotStart, End, Runner, Speaker, Usage};
use crate::support::{files, text};

/// Runs the solution once or, in a multi-pass problem, for as long as the tool asks for that.
pub fn run_passes(
    runner: &mut Runner,
    program: &Program,
    case: &Case,
    tools: &Tools,
) -> Result<Outcome> {
    if case.settings.most_passes == 1 {
        return Pass { program, case, tools, shared: None }.run(runner);
    }
    // The tool's files last from one pass to the next. The solution's do not.
    let shared = Workplace::new(&tools.cache)?;
    let role = if case.settings.interactor.is_some() { Role::Interactor } else { Role::Checker };
    let mut case = case.clone();
    let mut most_used = Usage::default();
    let mut next_input;
    let mut pass = 1;
    loop {
        let mut outcome =
            Pass { program, case: &case, tools, shared: Some(&shared) }.run(runner)?;
        // The limits hold for each pass alone.
        most_used = most_used.most_of(outcome.usage);
        (outcome.usage, outcome.pass) = (most_used, Some(pass));

        next_input = shared.take_next_input(&tools.cache)?;
        let Some(input) = &next_input else { return Ok(outcome) };
        let failure = match outcome.reason {
            Reason::Passed(_) if pass < case.settings.most_passes => {
                case.input = input.path().into();
                pass += 1;
                continue;
            }
            Reason::Passed(_) => ToolFailure::TooManyPasses(pass),
            Reason::Rejected(..) => ToolFailure::RejectedAndWentOn,
            _ => return Ok(outcome),
        };
        return Ok(Outcome { reason: Reason::ToolFailed(role, failure, Vec::new()), ..outcome });
    }
}

/// One run of the solution, and the check of what it did.
struct Pass<'a> {
    program: &'a Program,
    case: &'a Case,
    tools: &'a Tools,
    /// In a multi-pass problem, this is where the tool works in all passes.
    shared: Option<&'a Workplace>,
}

impl Pass<'_> {
    fn run(&self, runner: &mut Runner) -> Result<Outcome> {
        let solution = SolutionRun::prepare(self.program, self.case, &self.tools.cache)?;
        match self.case.settings.kind() {
            Kind::Compared(rules) => {
                solution.run_alone(runner, |_, output| compare(output, self.case, rules))
            }
            Kind::BuiltIn(checker) => self.check_by_built_in(runner, solution, checker),
            Kind::Checked(checkers) => solution.run_alone(runner, |runner, output| {
                self.tools.ask_checkers(runner, checkers, self.case, output, self.shared)
            }),
            Kind::Interactive { interactor, checkers } => {
                self.converse(runner, solution, interactor, checkers)
            }
        }
    }

    fn check_by_built_in(
        &self,
        runner: &mut Runner,
        solution: SolutionRun,
        checker: &BuiltIn,
    ) -> Result<Outcome> {
        let Some(path) = self.case.answer_file() else {
            return solution.run_alone(runner, |_, _| Ok(Reason::Passed(None)));
        };
        let answer = files::read(path)?;
        let mut outcome =
            solution.run_alone(runner, |_, output| built_in::check(checker, &answer, output))?;
        let has_crashed_or_run_out =
            matches!(outcome.reason, Reason::OutOfMemory | Reason::Ended(_))
                && outcome.verdict() != Verdict::OutputLimit;
        if *checker == BuiltIn::LineCount && has_crashed_or_run_out {
            outcome.salvaged = match built_in::check(checker, &answer, &outcome.output)? {
                Reason::Passed(_) => Some(1.0),
                Reason::PartlyRight(_, share, _) => Some(share),
                _ => None,
            };
        }
        Ok(outcome)
    }

    fn converse(
        &self,
        runner: &mut Runner,
        mut solution: SolutionRun,
        interactor: &Tool,
        checkers: &[Tool],
    ) -> Result<Outcome> {
        let Self { case, tools, .. } = *self;
        let workplace = match self.shared {
            Some(shared) => shared,
            None => &Workplace::new(&tools.cache)?,
        };
        let program = tools.program(interactor)?;
        let call = Call::new(Role::Interactor, interactor, program, case, workplace, &tools.cache)?;
        // The problem's output limit is for an answer. Questions are the interactor's to count.
        solution.job.limits.output = solution.job.limits.output.max(call.job.limits.output);
        if case.settings.is_unbuffered {
            solution.job.command = unbuffered(solution.job.command);
        }
        let dialogue = match runner.converse(&solution.job, &call.job, call.statuses_that_wait()) {
            Ok(dialogue) => dialogue,
            Err(error) if is_from_interactor(&error) => {
                let reason = cannot_start(Role::Interactor, error.downcast()?);
                return Ok(Outcome::without_run(reason, solution.job.limits));
            }
            Err(error) => return Err(error),
        };

        self.program.ensure_checks_work(&dialogue.solution.stderr)?;

        // The end of its input did not wake the interactor, so it was not waiting for the solution.
        let interactor_hangs =
            dialogue.solution.end == End::WallGuard && dialogue.interactor.end == End::WallGuard;
        // An interactor that throws in a thread may still exit as if all were well. The solution
        // then fails for want of input, which is not its own failure.
        let interactor_threw =
            dialogue.interactor.end == End::Exit(0) && call.has_thrown(&dialogue.interactor);
        let interactor_decides =
            dialogue.interactor_failed_first || interactor_hangs || interactor_threw;
        let mut reason = match solution.check_end(&dialogue.solution) {
            Some(failure) if !interactor_decides => failure,
            _ => call.verdict(dialogue.interactor),
        };
        // An interactor that gives points has the last word.
        if matches!(reason, Reason::Passed(None)) && !checkers.is_empty() {
            let written = fs::read(workplace.output_file()).unwrap_or_default();
            reason = tools.ask_checkers(runner, checkers, case, &written, None)?;
        }
        let outcome = solution.outcome(reason, dialogue.solution);
        Ok(Outcome { exchange: Some(dialogue.exchange), ..outcome })
    }
}

fn is_from_interactor(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(CannotStart { speaker: Speaker::Interactor, .. }))
}

/// A case with no stored answer takes any output. That is how an answer is first made.
fn compare(output: &[u8], case: &Case, rules: Rules) -> Result<Reason> {
    let Some(path) = case.answer_file() else { return Ok(Reason::Passed(None)) };
    let stored = files::read(path)?;
    // This comes before decoding, since a blessed output may itself start with a byte order mark.
    if stored == output {
        return Ok(Reason::Passed(None));
    }
    let answer = text::decode(stored);
    match rules.first_difference(&rules.prepare(&answer), &rules.prepare(output)) {
        Some(at) => Ok(Reason::Differs { answer, rules, at }),
        None => Ok(Reason::Passed(None)),
    }
}
