//! Judges a program on a case, and gives the verdict with its reason.
//!
//! `solution` starts the program that is on trial, and `tools` starts a checker or an interactor. All
//! of them get copies of the stored files.

mod built_in;
pub mod compare;
mod outcome;
mod reply;
mod solution;
mod tools;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::{fs, io};

use anyhow::Result;
use memchr::memchr;

use self::outcome::Role;
pub use self::outcome::{Outcome, Reason, ToolFailure, Untidy};
use self::solution::SolutionRun;
use self::tools::{cannot_start, unbuffered, Call, Workplace};
pub use self::tools::{threw_in_a_thread, tools_of, Tools};
use crate::engine::problem::settings::{BuiltIn, Kind, Rules, Tool};
use crate::engine::problem::{Case, EXTRA};
use crate::engine::program::{Built, Program};
use crate::engine::run::{CannotStart, End, Runner, Speaker, Usage};
use crate::engine::verdict::Verdict;
use crate::support::scratch::Scratch;
use crate::support::{files, text};

/// Judges `solution` on `case`, under the case's settings.
///
/// An `Err` is a fault of the case's files or of the machine. It says nothing of the solution.
pub fn evaluate(
    runner: &mut Runner,
    solution: &Built,
    case: &Case,
    tools: &Tools,
) -> Result<Outcome> {
    let limits = case.settings.limits;
    if let Some(reason) = tools.first_broken(&case.settings) {
        return Ok(Outcome::without_run(reason, limits));
    }
    let program = match solution {
        Built::Ready(program, _) => program,
        Built::Failed(message) => {
            return Ok(Outcome::without_run(Reason::DoesNotCompile(message.clone()), limits));
        }
    };
    let as_stored = run_passes(runner, program, case, tools)?;
    if as_stored.passed() {
        return Ok(as_stored);
    }
    Ok(on_clean_input(runner, program, case, tools)?.unwrap_or(as_stored))
}

/// A solution may have failed only because an editor saved the input with CRLF or the like, which
/// no contest does. This gives its outcome on the clean form, unless the input is not to blame.
fn on_clean_input(
    runner: &mut Runner,
    program: &Program,
    case: &Case,
    tools: &Tools,
) -> Result<Option<Outcome>> {
    let Some((clean_case, untidy, _file)) = with_clean_input(case, &tools.cache)? else {
        return Ok(None);
    };
    let outcome = run_passes(runner, program, &clean_case, tools)?;
    // A solution that now passes on the stored form too is flaky, and its first failure stands.
    if outcome.passed() && run_passes(runner, program, case, tools)?.passed() {
        return Ok(None);
    }
    Ok(Some(Outcome { cleaned: Some(untidy), ..outcome }))
}

/// Runs the solution once or, in a multi-pass problem, for as long as the tool asks for that.
fn run_passes(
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

/// One run of the solution, and the check of what it did. Each kind of problem has its own way.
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

/// `case` with its input as a contest would give it, what was untidy, and the file that holds the new
/// input. Gives `None` if the input stays as it is.
pub fn with_clean_input(case: &Case, cache: &Path) -> Result<Option<(Case, Untidy, Scratch)>> {
    // In `extra/`, an untidy input may be the very point of the case.
    if case.is_in(EXTRA) {
        return Ok(None);
    }
    let Some((input, untidy)) = clean_form(&case.input)? else { return Ok(None) };
    let file = Scratch::reserve(cache)?;
    files::put(file.path(), &input)?;
    Ok(Some((Case { input: file.path().into(), ..case.clone() }, untidy, file)))
}

/// The byte order marks of UTF-8, and of UTF-16 in both orders.
const BYTE_ORDER_MARKS: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];

/// The input at `path` with no byte order mark, LF line ends and a final newline. Gives `None` if
/// the file is like that already.
pub fn clean_form(path: &Path) -> Result<Option<(Vec<u8>, Untidy)>> {
    if is_surely_tidy(path).unwrap_or(false) {
        return Ok(None);
    }
    Ok(clean(files::read(path)?))
}

/// A quick look, which spares most inputs from being read whole into memory.
fn is_surely_tidy(path: &Path) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let mut chunk = vec![0; 1 << 16];
    let mut last_byte = None;
    loop {
        let length = file.read(&mut chunk)?;
        if length == 0 {
            return Ok(last_byte == Some(b'\n'));
        }
        let may_have_mark = last_byte.is_none() && !chunk[0].is_ascii();
        if may_have_mark || memchr(b'\r', &chunk[..length]).is_some() {
            return Ok(false);
        }
        last_byte = Some(chunk[length - 1]);
    }
}

fn clean(input: Vec<u8>) -> Option<(Vec<u8>, Untidy)> {
    let has_byte_order_mark = BYTE_ORDER_MARKS.iter().any(|mark| input.starts_with(mark));
    let input = text::decode(input);
    let untidy = Untidy {
        has_byte_order_mark,
        has_crlf: text::mentions(&input, &["\r\n"]),
        lacks_final_newline: input.last().is_some_and(|&last| last != b'\n'),
    };
    if untidy == Untidy::default() {
        return None;
    }
    let is_broken = || String::from_utf8_lossy(&input).contains(char::REPLACEMENT_CHARACTER);
    let is_binary = memchr(0, &input).is_some() || (has_byte_order_mark && is_broken());
    if is_binary {
        return None;
    }
    let mut clean = text::replaced(&input, b"\r\n", b"\n");
    if untidy.lacks_final_newline {
        clean.push(b'\n');
    }
    Some((clean, untidy))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_an_editor_adds_is_removed() {
        let cleaned = |input: &[u8]| clean(input.into()).map(|(text, _)| text);
        assert_eq!(cleaned(b"\xEF\xBB\xBFa \r\n\r\nb").unwrap(), b"a \n\nb\n");
        assert_eq!(cleaned(b"a\r\n\r\n").unwrap(), b"a\n\n");
        for as_it_is in [&b""[..], b"a\n", b"a\rb\n", b"\0\r\n"] {
            assert_eq!(cleaned(as_it_is), None);
        }
    }
}
