//! Decides whether two failures are "the same".
//!
//! A cut may swap the real fault for another. For example, a solution that always reads five boards
//! fails on any file of one, and showing that file would only mislead.

use std::mem::{discriminant, Discriminant};

use crate::engine::evaluate::compare::is_space;
use crate::engine::evaluate::{Outcome, Reason};
use crate::engine::problem::rules::{Compare, Rules};
use crate::engine::run::End;
use crate::present::explain::last_error_line;
use crate::support::text;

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
    pub fn is_like(&self, original: &Self) -> bool {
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
