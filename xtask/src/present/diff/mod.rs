//! A diff that fits on a screen and points at the fault, however large the output is.

mod align;
mod cut;
mod hint;
mod hunks;
mod line;
mod window;

use self::hint::{hint, miss, near_miss};
use self::hunks::hunks;
use self::window::{locate, Window};
use crate::engine::evaluate::compare::token_at;
use crate::engine::problem::rules::{Compare, Rules};
use crate::present::console::Console;
use crate::support::text::excerpt;

/// Two prepared texts, and the offset in each of their first difference under `rules`.
#[derive(Clone, Copy)]
pub struct Difference<'a> {
    pub expected: &'a [u8],
    pub actual: &'a [u8],
    pub at: [usize; 2],
    pub rules: Rules,
}

impl Difference<'_> {
    /// The lines of the report.
    pub fn diff(self, console: &Console) -> Vec<String> {
        let Self { expected, actual, at, rules } = self;
        let [old, new] = [Window::around(expected, at[0]), Window::around(actual, at[1])];
        let place = self.place((new.line, new.column));
        let mut report = vec![format!("first difference at {place} (- expected, + output)")];

        let focus = [&old, &new].map(Window::focus);
        let offsets = [old.offset, new.offset];
        // If the two texts break their lines in different places, a diff of lines shows only that.
        let is_reflowed = || {
            rules.compare == Compare::Tokens
                && rules.first_difference(focus[0], focus[1]).is_some_and(|at| at != offsets)
        };
        // Blank lines that do not count have moved the lines of one text against the other's.
        let is_shifted = rules.compare == Compare::Lines
            && old.line != new.line
            && at[0] < expected.len()
            && at[1] < actual.len();
        // With a tolerance, a diff of lines would mark numbers that are close enough.
        if rules.tolerance.is_some() || is_shifted || is_reflowed() {
            let digits = old.line.max(new.line).to_string().len();
            let gutters = [old.line, new.line].map(|line| format!("{line:>digits$}"));
            report.extend(line::tokens_at(gutters, focus, offsets, console));
        } else {
            report.extend(hunks(&old, &new, rules, console));
        }
        report.extend(rules.tolerance.and_then(|tolerance| miss(self.tokens(), tolerance)));
        report.extend(hint(expected, actual, rules));
        report
    }

    /// Says in one line what differs, and which flags would forgive it.
    pub fn summary(self) -> String {
        match near_miss(self.expected, self.actual, self.rules) {
            Some(hint) => format!("{}; {hint}", self.in_brief()),
            None => self.in_brief(),
        }
    }

    fn in_brief(self) -> String {
        let tokens = self.tokens();
        let place = self.place(locate(self.actual, self.at[1]));
        let is_short = tokens.iter().all(|token| (1..=30).contains(&token.len()));
        match tokens {
            _ if self.actual.is_empty() => "the output is empty".into(),
            [wanted, found] if is_short && wanted != found => {
                format!("{place}: expected '{}', found '{}'", excerpt(wanted), excerpt(found))
            }
            _ if self.at[1] == self.actual.len() => format!("the output ends early, at {place}"),
            _ if self.at[0] == self.expected.len() => {
                format!("the output goes on too long, at {place}")
            }
            _ => format!("first difference at {place}"),
        }
    }

    fn tokens(&self) -> [&[u8]; 2] {
        [token_at(self.expected, self.at[0]), token_at(self.actual, self.at[1])]
    }

    /// If one text ends where the other has a further line, this names that line.
    fn place(self, (line, column): (usize, usize)) -> String {
        let ends_a_line = |text: &[u8], at: usize| text.get(at).is_none_or(|&byte| byte == b'\n');
        let [old, new] = self.at;
        if new > 0 && ends_a_line(self.expected, old) && ends_a_line(self.actual, new) {
            format!("line {}, column 1", line + 1)
        } else {
            format!("line {line}, column {column}")
        }
    }
}

#[cfg(test)]
mod tests;
