//! The columns of the tables that people read, in the terminal and on the page.

use super::row::{Row, Sheet};
use crate::support::text;

#[derive(Clone, Copy)]
pub enum Column {
    Solution,
    Verdict,
    Expected,
    Passed,
    Score,
    Slowest,
    Memory,
    FirstFailure,
}

impl Column {
    /// Those that `sheet` needs, from left to right.
    pub fn all_of(sheet: &Sheet) -> Vec<Self> {
        let mut columns = vec![Self::Solution, Self::Verdict];
        if sheet.has_expectations() {
            columns.push(Self::Expected);
        }
        columns.extend([
            Self::Passed,
            Self::Score,
            Self::Slowest,
            Self::Memory,
            Self::FirstFailure,
        ]);
        columns
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Solution => "solution",
            Self::Verdict => "verdict",
            Self::Expected => "expected",
            Self::Passed => "passed",
            Self::Score => "score",
            Self::Slowest => "slowest",
            Self::Memory => "memory",
            Self::FirstFailure => "first failure",
        }
    }

    pub fn holds_numbers(self) -> bool {
        matches!(self, Self::Passed | Self::Score | Self::Slowest | Self::Memory)
    }

    pub fn cell(self, sheet: &Sheet, row: &Row) -> String {
        match self {
            Self::Solution => row.label(),
            Self::Verdict => row.verdict().code().into(),
            Self::Expected if row.expected.is_none() => String::new(),
            Self::Expected => match row.is_as_expected() {
                Some(true) => "met".into(),
                Some(false) => "NOT MET".into(),
                None => "-".into(),
            },
            Self::Passed => format!("{}/{}", row.passed(), row.marks.len()),
            Self::Score => row.points().map_or("-".into(), |points| points.to_string()),
            Self::Slowest => row.most_time().map_or("-".into(), text::millis),
            Self::Memory => match (row.most_mib(), row.most_time()) {
                (Some(mib), _) => format!("{mib:.1} MiB"),
                (None, Some(_)) => "unknown".into(),
                (None, None) => "-".into(),
            },
            Self::FirstFailure => match sheet.first_failing_case(row) {
                Some(case) => text::path(&case.name),
                None => String::new(),
            },
        }
    }
}
