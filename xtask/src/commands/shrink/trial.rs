//! Tries one candidate: it must be legal, the reference must answer it, and the solution must fail.

use std::collections::HashSet;
use std::mem::{discriminant, Discriminant};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{bail, Result};

use super::search::Tester;
use crate::commands::reference::{Answered, Reference};
use crate::commands::setup::Setup;
use crate::commands::validation::Validators;
use crate::engine::evaluate::compare::is_space;
use crate::engine::evaluate::{evaluate, Outcome, Reason, Tools};
use crate::engine::problem::settings::{Compare, Rules};
use crate::engine::problem::{Case, Problem};
use crate::engine::program::Built;
use crate::engine::run::{End, Limits, Runner};
use crate::engine::verdict::Verdict;
use crate::present::explain;
use crate::present::explain::last_error_line;
use crate::support::hash::Hasher;
use crate::support::scratch::Scratch;
use crate::support::{files, text};

/// All that is needed to shrink one failing case.
pub struct Shrinker<'a> {
    pub problem: &'a Problem,
    /// The failing case, whose settings hold for every smaller input too.
    pub case: &'a Case,
    pub solution: &'a Built,
    pub reference: &'a Reference,
    pub tools: &'a Tools,
    pub setup: &'a Setup<'a>,
    /// `--data` as it was typed, for the `add` command.
    pub data: Option<&'a Path>,
    /// How long smaller inputs are tried.
    pub time: Duration,
}

/// An input on which the solution fails.
pub struct Failing {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub outcome: Outcome,
}

pub struct Trials<'a> {
    bench: Bench<'a>,
    original: Failure,
    original_length: usize,
    /// The hashes of the candidates so far, since different cuts may give the same one.
    tried: HashSet<String>,
    deadline: Instant,
    pub smallest: Failing,
}

impl<'a> Trials<'a> {
    /// Fails unless `input` is legal and the solution fails on it against the reference. Otherwise
    /// a failure on a part of it would prove nothing.
    pub fn start(shrinker: &'a Shrinker, validators: Validators, input: &[u8]) -> Result<Self> {
        let file = Scratch::reserve(&shrinker.tools.cache)?;
        let case = Case { input: file.path().into(), ..shrinker.case.clone() };
        let mut bench = Bench { shrinker, validators, runner: Runner::start()?, case, _file: file };
        let smallest = match bench.run(input, Limits::TOOL.time)? {
            Ok(failing) => failing,
            Err(why) => bail!("{why}"),
        };
        Ok(Self {
            bench,
            original: Failure::of(&smallest.outcome, &smallest.answer),
            original_length: input.len(),
            tried: HashSet::new(),
            deadline: Instant::now() + shrinker.time,
            smallest,
        })
    }

    /// A program that reads past the end of a short input may crash or hang just as it did for the
    /// real fault. Then the failure goes away when more input follows, and the real one does not.
    fn fails_for_want_of_input(&mut self, failing: &Failing) -> Result<bool> {
        const SPARE_BYTES: usize = 4096;
        if !matches!(failing.outcome.reason, Reason::Ended(_) | Reason::OutOfMemory) {
            return Ok(false);
        }
        let copies = 1 + (2 * self.original_length + SPARE_BYTES) / failing.input.len();
        let padded = self.bench.run_unchecked(&failing.input.repeat(copies))?;
        Ok(padded.verdict() != failing.outcome.verdict())
    }
}

impl Tester for Trials<'_> {
    fn still_fails(&mut self, candidate: &[u8]) -> Result<bool> {
        let is_smaller = candidate.len() < self.smallest.input.len();
        if !is_smaller || !self.tried.insert(Hasher::default().add(candidate).finish()) {
            return Ok(false);
        }
        // A reference may hang on an illegal input, and that must not outlast our time.
        let time_left = self.deadline.saturating_duration_since(Instant::now());
        let time = time_left.max(Duration::from_millis(100));
        let Ok(failing) = self.bench.run(candidate, time)? else { return Ok(false) };
        let is_alike = Failure::of(&failing.outcome, &failing.answer).is_like(&self.original);
        if !is_alike || self.fails_for_want_of_input(&failing)? {
            return Ok(false);
        }
        self.smallest = failing;
        Ok(true)
    }

    fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    fn place_of_failure(&self) -> f64 {
        let Failing { answer, outcome, .. } = &self.smallest;
        let newlines = |text: &[u8]| memchr::memchr_iter(b'\n', text).count();
        let right_lines = match &outcome.reason {
            Reason::Differs { answer, rules, at } => newlines(&rules.prepare(answer)[..at[0]]),
            _ => newlines(&outcome.output),
        };
        // The middle of the line is safe from rounding.
        (right_lines as f64 + 0.5) / newlines(answer).max(1) as f64
    }

    fn has_validator(&self) -> bool {
        self.bench.validators.cover(&self.bench.case)
    }
}

/// Runs the programs on one input after another.
struct Bench<'a> {
    shrinker: &'a Shrinker<'a>,
    validators: Validators,
    runner: Runner,
    /// It has the settings of the failing case, and its input is written anew for each run.
    case: Case,
    _file: Scratch,
}

impl Bench<'_> {
    /// The reference may take this much `time`. The inner error says why `input` is of no use.
    fn run(&mut self, input: &[u8], time: Duration) -> Result<Result<Failing, String>> {
        let Self { runner, case, .. } = self;
        let Shrinker { solution, reference, tools, .. } = *self.shrinker;
        let name = &reference.name;
        files::put(&case.input, input)?;
        if let Some(refusal) = self.validators.refusals(runner, case)?.first() {
            return Ok(Err(refusal.replace(&text::path(&case.input), "its input")));
        }
        let limits = Limits { time, ..Limits::TOOL };
        let mut answered = Answered::by(&reference.built, limits, runner, case, tools)?;
        if let Some(flaw) = answered.flaw(&reference.built) {
            return Ok(Err(format!("the reference, {name}, gives no answer to it: {flaw}")));
        }
        answered.check(runner, tools)?;
        if !answered.outcome.passed() {
            let why = explain::summary(&answered.outcome);
            return Ok(Err(format!("the reference, {name}, fails on it too: {why}")));
        }
        let outcome = evaluate(runner, solution, &answered.case, tools)?;
        Ok(match outcome.verdict() {
            Verdict::Accepted => Err(format!(
                "the solution passes it with the answer of {name}, so that or the stored answer \
                 may be wrong"
            )),
            Verdict::JudgeError => Err(explain::summary(&outcome)),
            _ => Ok(Failing { input: input.into(), answer: answered.outcome.output, outcome }),
        })
    }

    /// Runs the solution alone, to see how it ends.
    fn run_unchecked(&mut self, input: &[u8]) -> Result<Outcome> {
        let Self { runner, case, .. } = self;
        let Shrinker { solution, tools, .. } = *self.shrinker;
        files::put(&case.input, input)?;
        Ok(Answered::by(solution, case.settings.limits, runner, case, tools)?.outcome)
    }
}

/// What decides whether two failures are "the same".
///
/// A cut may swap the real fault for another. For example, a solution that always reads five boards
/// fails on any file of one, and showing that file would only mislead.
pub struct Failure {
    kind: Kind,
    /// How many more lines the output has than the answer. It is negative if there are fewer.
    surplus: isize,
}

/// Two failures are alike only if all of this is equal.
#[derive(PartialEq)]
struct Kind {
    reason: Discriminant<Reason>,
    detail: Detail,
}

#[derive(PartialEq)]
enum Detail {
    EmptyOutput,
    WhiteSpace,
    EndsEarly,
    GoesOnTooLong,
    WrongWord,
    /// Holds the words in the first line of the checker's message.
    Rejected(Vec<String>),
    /// Holds how the run ended, and the words of the program's own error.
    Ended(End, Vec<String>),
    /// The kind of reason says all.
    None,
}

impl Failure {
    pub fn of(outcome: &Outcome, answer: &[u8]) -> Self {
        let lines = |text| text::count_lines(&text::normalise(text)) as isize;
        let mut surplus = lines(&outcome.output) - lines(answer);
        let detail = match &outcome.reason {
            Reason::Differs { answer, rules, .. } => difference(answer, &outcome.output, *rules),
            Reason::Rejected(_, message) | Reason::PartlyRight(_, _, message) => {
                let first_line = text::lines(message.trim_ascii_start()).next();
                Detail::Rejected(steady_words(first_line.unwrap_or_default()))
            }
            Reason::Ended(end) => {
                // A run that was cut short has printed whatever it had time for.
                surplus = 0;
                Detail::Ended(end.clone(), steady_words(error_of(outcome, end)))
            }
            _ => Detail::None,
        };
        Self { kind: Kind { reason: discriminant(&outcome.reason), detail }, surplus }
    }

    /// The output may come closer to the answer in length, but it must not stray further.
    fn is_like(&self, original: &Self) -> bool {
        let allowed = original.surplus.min(0)..=original.surplus.max(0);
        self.kind == original.kind && allowed.contains(&self.surplus)
    }
}

fn difference(answer: &[u8], output: &[u8], rules: Rules) -> Detail {
    if output.trim_ascii().is_empty() {
        return Detail::EmptyOutput;
    }
    let by_words = Rules { compare: Compare::Tokens, ..rules };
    let Some(at) = by_words.first_difference(answer, output) else { return Detail::WhiteSpace };
    // Where one text has ended, the other is at the start of a word, and not inside one.
    let starts_word = |text: &[u8], at: usize| at == 0 || is_space(&text[at - 1]);
    if at[1] == output.len() && starts_word(answer, at[0]) {
        Detail::EndsEarly
    } else if at[0] == answer.len() && starts_word(output, at[1]) {
        Detail::GoesOnTooLong
    } else {
        Detail::WrongWord
    }
}

/// What a program that crashed has said of the cause, such as `IndexError: list index out of range`.
fn error_of<'a>(outcome: &'a Outcome, end: &End) -> &'a [u8] {
    match (&outcome.diagnosis, end) {
        (Some(diagnosis), _) => diagnosis.what.as_bytes(),
        (None, End::Exit(_) | End::Signal(_)) => {
            last_error_line(&outcome.stderr).unwrap_or_default()
        }
        _ => b"",
    }
}

/// Leaves out the numbers and the quoted words of `message`, since those change with the input.
fn steady_words(message: &[u8]) -> Vec<String> {
    let varies = |c: char| c.is_ascii_digit() || c == '\'' || c == '"';
    let message = String::from_utf8_lossy(message);
    message.split_whitespace().filter(|word| !word.contains(varies)).map(String::from).collect()
}
