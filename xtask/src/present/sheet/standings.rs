//! The marks of a contest, as one table of authors by problems.

use super::marks::Sheet;
use crate::engine::doubt::Doubt;
use crate::engine::hand_ins::{Author, Class, PassedOver};
use crate::engine::score::Row;
use crate::engine::verdict::Verdict;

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
