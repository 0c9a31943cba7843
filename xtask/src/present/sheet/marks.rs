//! The marks on one problem or on a whole contest, and what each cell of their table says.

use crate::engine::doubt::Doubt;
use crate::engine::hand_ins::{Author, Class, PassedOver};
use crate::engine::problem::Case;
use crate::engine::score::Row;
use crate::engine::verdict::Verdict;
use crate::present::doubt::{name, why_passed_over};
use crate::present::report::counts;
use crate::present::{doubt, explain};
use crate::support::text;
use crate::support::text::counted;

pub struct Sheet {
    pub problem: String,
    pub cases: Vec<Case>,
    pub rows: Vec<Row>,
    /// For each row, the command that shows its first failure.
    pub reruns: Vec<Option<String>>,
    /// The files that are no hand-in. Those within a hand-in are in its row.
    pub passed_over: Vec<PassedOver>,
    /// What the marks say of the cases and the time limit.
    pub remarks: Vec<String>,
}

impl Sheet {
    /// The whole sheet in one line.
    pub fn tally(&self) -> String {
        let (unmarked, marked): (Vec<_>, Vec<_>) =
            self.rows.iter().map(Row::verdict).partition(|verdict| *verdict == Verdict::JudgeError);
        let accepted = marked.iter().filter(|verdict| **verdict == Verdict::Accepted).count();
        let (solutions, cases) =
            (counted(marked.len(), "solution"), counted(self.cases.len(), "case"));
        let mut line = format!("{solutions} marked on {cases}; {accepted} accepted");
        for failure in counts(marked.into_iter()) {
            line += &format!(", {failure}");
        }
        if !unmarked.is_empty() {
            line += &format!("; {} not marked", unmarked.len());
        }
        let not_run =
            self.rows.iter().flat_map(|row| &row.results).filter(|it| !it.was_run()).count();
        if not_run > 0 {
            line += &format!("; {not_run} of {} runs left out", self.rows.len() * self.cases.len());
        }
        let unmet = self.rows.iter().filter(|row| row.breach.is_some()).count();
        if unmet > 0 {
            line += &format!("; {unmet} not as expected");
        } else if self.has_expectations() && self.rows.iter().all(|row| row.is_expectation_settled)
        {
            line += "; all as expected";
        }
        line
    }

    /// A line for each row that is not marked.
    pub fn faults(&self) -> Vec<String> {
        // The case that is missing is a fault of its own, and need not be told for every row.
        let rows = self.rows.iter().filter(|row| !matches!(row.doubt, Some(Doubt::MissingCases)));
        let line = |row: &Row| {
            Some(format!(
                "{} is not marked{}: {}",
                name(&row.name),
                self.on_problem(row),
                why_not_marked(row)?
            ))
        };
        rows.filter_map(line).collect()
    }

    /// In a contest, a row's name need not tell which problem it is for.
    pub(super) fn on_problem(&self, row: &Row) -> String {
        row.author
            .as_ref()
            .map(|_| format!(" on {}", text::visible(&self.problem)))
            .unwrap_or_default()
    }

    fn has_expectations(&self) -> bool {
        self.rows.iter().any(|row| row.expected().is_some())
    }

    /// A solution that does not compile fails no case in particular.
    pub(super) fn first_failing_case(&self, row: &Row) -> Option<&Case> {
        let case = row.first_failure()?;
        (row.results[case].verdict != Verdict::CompileError).then(|| &self.cases[case])
    }

    pub(super) fn all_passed_over(&self) -> impl Iterator<Item = &PassedOver> {
        self.rows.iter().flat_map(|row| &row.passed_over).chain(&self.passed_over)
    }
}

pub(super) fn why_not_marked(row: &Row) -> Option<String> {
    Some(match row.doubt.as_ref()? {
        Doubt::Unjudged(case) => explain::reason(&row.results[*case]),
        doubt => doubt::in_words(doubt),
    })
}

/// Says in one line why some files of one hand-in were passed over.
pub(super) fn passed_over_line(files: &[&PassedOver]) -> Option<String> {
    let mut by_reason = Vec::<(String, Vec<String>)>::new();
    for file in files {
        let why = why_passed_over(&file.why);
        match by_reason.iter_mut().find(|(other, _)| *other == why) {
            Some((_, names)) => names.push(name(&file.name)),
            None => by_reason.push((why, vec![name(&file.name)])),
        }
    }
    let part = |(why, names)| format!("{}: {why}", text::some_of(names));
    (!files.is_empty()).then(|| by_reason.into_iter().map(part).collect::<Vec<_>>().join("; "))
}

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
        columns.extend(sheet.has_expectations().then_some(Self::Expected));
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
            Self::Solution => name(&row.name),
            Self::Verdict => row.verdict().code().into(),
            Self::Expected if row.expected().is_none() => String::new(),
            Self::Expected => match row.is_as_expected() {
                Some(true) => "met".into(),
                Some(false) => "NOT MET".into(),
                None => "-".into(),
            },
            Self::Passed if row.source.is_none() => "-".into(),
            Self::Passed => format!("{}/{}", row.passed(), row.results.len()),
            Self::Score if row.doubt.is_some() => "not marked".into(),
            Self::Score => row.points().map_or("-".into(), |points| points.to_string()),
            Self::Slowest => row.most_time().map_or("-".into(), text::millis),
            Self::Memory => match (row.most_memory(), row.most_time()) {
                (Some(bytes), _) => format!("{:.1} MiB", text::mib(bytes)),
                (None, Some(_)) => "unknown".into(),
                (None, None) => "-".into(),
            },
            Self::FirstFailure => {
                sheet.first_failing_case(row).map(|case| text::path(&case.name)).unwrap_or_default()
            }
        }
    }
}

/// Who took part in a contest. The marks themselves are in the sheets.
pub struct Standings {
    pub problems: Vec<String>,
    pub class: Class,
    /// The indices of the problems that could not be judged at all.
    pub unjudged: Vec<usize>,
}

pub enum Cell<'a> {
    NoSolution,
    /// The whole problem could not be judged, so it has no sheet.
    NoSheet,
    /// `row` is the one at `index` in the sheet with the number `sheet`.
    Row {
        row: &'a Row,
        sheet: usize,
        index: usize,
    },
}

impl Cell<'_> {
    pub fn points(&self) -> Option<f64> {
        match self {
            Self::Row { row, .. } => row.points(),
            Self::NoSolution | Self::NoSheet => None,
        }
    }

    pub fn text(&self) -> String {
        let row = match self {
            Self::NoSolution => return "no solution".into(),
            Self::NoSheet => return "not marked".into(),
            Self::Row { row, .. } => row,
        };
        match (&row.doubt, row.points()) {
            (Some(Doubt::NoSource), _) => "no source".into(),
            (Some(Doubt::Unopened(..)), _) => "cannot open".into(),
            (Some(Doubt::SeveralPrograms(all)), _) => format!("{} solutions", all.len()),
            (Some(_), _) => "not marked".into(),
            (None, Some(points)) if row.verdict() == Verdict::Accepted => points.to_string(),
            (None, Some(points)) => format!("{} {points}", row.verdict().code()),
            (None, None) => row.verdict().code().into(),
        }
    }

    /// The sum of an author's scores. There is none while one of them is not known, since a sum
    /// that is too low could be taken for the author's mark.
    pub fn total(cells: &[Self]) -> Option<f64> {
        let handed_in = cells.iter().filter(|cell| !matches!(cell, Self::NoSolution));
        let total = handed_in.map(Self::points).try_fold(0.0, |sum, points| Some(sum + points?))?;
        Some((total * 100.0).round() / 100.0)
    }
}

impl Standings {
    /// One cell for each problem.
    pub fn cells<'a>(&self, author: &Author, sheets: &'a [Sheet]) -> Vec<Cell<'a>> {
        let cell = |(index, problem): (usize, &String)| {
            let Some(sheet) = sheets.iter().position(|sheet| sheet.problem == *problem) else {
                return if self.unjudged.contains(&index) && author.may_solve(index) {
                    Cell::NoSheet
                } else {
                    Cell::NoSolution
                };
            };
            let rows = &sheets[sheet].rows;
            match rows.iter().position(|row| row.author.as_ref() == Some(&author.name)) {
                Some(index) => Cell::Row { row: &rows[index], sheet, index },
                None => Cell::NoSolution,
            }
        };
        self.problems.iter().enumerate().map(cell).collect()
    }

    /// The author's files that have no part in any of their marks.
    pub fn passed_over<'a>(&self, author: &'a Author, sheets: &'a [Sheet]) -> Vec<&'a PassedOver> {
        let rows = sheets.iter().flat_map(|sheet| &sheet.rows);
        let own: Vec<_> = rows.filter(|row| row.author.as_ref() == Some(&author.name)).collect();
        let is_used = |file: &PassedOver| {
            own.iter()
                .flat_map(|row| &row.source)
                .any(|it| it.files().any(|used| *used == file.path))
        };
        let unnamed = author.passed_over.iter().filter(|file| !is_used(file));
        own.iter().flat_map(|row| &row.passed_over).chain(unnamed).collect()
    }
}
