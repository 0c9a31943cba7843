//! The marks of a contest, as one table of authors by problems.

use unicode_width::UnicodeWidthStr;

use super::feedback::feedback;
use super::row::{PassedOver, Row, Sheet};
use super::table::{failure, passed_over, GAP};
use crate::engine::evaluate::Verdict;
use crate::present::console::{Console, BAD, FAINT, GOOD};
use crate::support::text::{self, counted};

/// Who took part in a contest, and what was not marked. The marks themselves are in the sheets.
pub struct Standings {
    pub problems: Vec<String>,
    pub authors: Vec<Author>,
    /// The files that lie in no author's folder.
    pub passed_over: Vec<PassedOver>,
}

pub struct Author {
    pub name: String,
    /// For each problem, what the cell says if no solution of this author is in its sheet.
    pub gaps: Vec<Gap>,
    pub passed_over: Vec<PassedOver>,
}

/// Why an author has no mark for a problem.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    NoSolution,
    /// What is named after the problem is in no known language, as a `sum.kt` or a `sum.pdf` is.
    NoSource,
    /// The author handed in this many solutions, and none of them is picked for them.
    Several(usize),
    /// A zip or a folder that may hold the solution cannot be opened.
    Unopened,
    /// A file is named after the problem, but it or the whole problem could not be judged, or it
    /// is not clear that the file is the solution.
    NotMarked,
}

pub enum Cell<'a> {
    /// `row` is the one at `index` in the sheet with the number `sheet`.
    Marked {
        row: &'a Row,
        sheet: usize,
        index: usize,
    },
    Empty(Gap),
}

impl Cell<'_> {
    pub fn points(&self) -> Option<f64> {
        match self {
            Self::Marked { row, .. } => row.points(),
            Self::Empty(_) => None,
        }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Marked { row, .. } => match row.points() {
                Some(points) if row.verdict() == Verdict::Accepted => points.to_string(),
                Some(points) => format!("{} {points}", row.verdict().code()),
                // One of the problem's cases cannot be judged, so even an AC would be a guess.
                None if !row.is_assessed && row.verdict() != Verdict::JudgeError => {
                    "not marked".into()
                }
                None => row.verdict().code().into(),
            },
            Self::Empty(Gap::NoSolution) => "no solution".into(),
            Self::Empty(Gap::NoSource) => "no source".into(),
            Self::Empty(Gap::Several(count)) => format!("{count} solutions"),
            Self::Empty(Gap::Unopened) => "cannot open".into(),
            Self::Empty(Gap::NotMarked) => "not marked".into(),
        }
    }

    /// The sum of an author's scores. There is none while one of them is not known, since a sum
    /// that is too low could be taken for the author's mark.
    pub fn total(cells: &[Self]) -> Option<f64> {
        let mut total = 0.0;
        for cell in cells {
            if !matches!(cell, Self::Empty(Gap::NoSolution)) {
                total += cell.points()?;
            }
        }
        Some((total * 100.0).round() / 100.0)
    }
}

impl Standings {
    /// One cell for each problem.
    pub fn cells<'a>(&self, author: &Author, sheets: &'a [Sheet]) -> Vec<Cell<'a>> {
        let marked = |problem: &String| {
            let sheet = sheets.iter().position(|sheet| sheet.problem == *problem)?;
            let rows = &sheets[sheet].rows;
            let index = rows.iter().position(|row| row.author.as_ref() == Some(&author.name))?;
            Some(Cell::Marked { row: &rows[index], sheet, index })
        };
        let columns = self.problems.iter().zip(&author.gaps);
        columns.map(|(problem, &gap)| marked(problem).unwrap_or(Cell::Empty(gap))).collect()
    }

    pub fn all_passed_over(&self) -> Vec<PassedOver> {
        let of_authors = self.authors.iter().flat_map(|author| &author.passed_over);
        of_authors.chain(&self.passed_over).cloned().collect()
    }

    /// The table for the terminal, then each failure, and then what was not marked.
    pub fn terminal(&self, sheets: &[Sheet], console: &Console) -> String {
        let mut failures = Vec::new();
        let mut remarks = Vec::new();
        for sheet in sheets {
            failures.extend(sheet.rows.iter().flat_map(|row| failure(sheet, row, console)));
            let problem = text::visible(&sheet.problem);
            remarks.extend(sheet.findings.iter().map(|finding| format!("{problem}: {finding}")));
        }
        let solutions = counted(sheets.iter().map(|sheet| sheet.rows.len()).sum(), "solution");
        let (authors, problems) =
            (counted(self.authors.len(), "author"), counted(self.problems.len(), "problem"));
        remarks.push(format!("{solutions} marked, of {authors} on {problems}"));

        let mut parts = vec![
            self.table(sheets, console),
            failures,
            passed_over(&self.all_passed_over()),
            remarks,
        ];
        parts.retain(|lines| !lines.is_empty());
        parts.iter().map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
    }

    fn table(&self, sheets: &[Sheet], console: &Console) -> Vec<String> {
        let titles =
            ["author"].into_iter().chain(self.problems.iter().map(String::as_str)).chain(["total"]);
        let mut rows = vec![Vec::from_iter(titles.map(|title| (text::visible(title), FAINT)))];
        for author in &self.authors {
            let cells = self.cells(author, sheets);
            let mut row = vec![(text::visible(&author.name), anstyle::Style::new())];
            for cell in &cells {
                let style = match cell {
                    Cell::Marked { row, .. } if row.is_flawless() && row.is_assessed => GOOD,
                    Cell::Empty(Gap::NoSolution) => FAINT,
                    _ => BAD,
                };
                row.push((cell.text(), style));
            }
            let total = Cell::total(&cells).map_or("-".into(), |total| total.to_string());
            row.push((total, anstyle::Style::new().bold()));
            rows.push(row);
        }

        let mut lines = vec![String::new(); rows.len()];
        for column in 0..rows[0].len() {
            let width = rows.iter().map(|row| row[column].0.width()).max().unwrap_or(0);
            for (line, row) in lines.iter_mut().zip(&rows) {
                let (text, style) = &row[column];
                let (cell, room) = (console.paint(*style, text), " ".repeat(width - text.width()));
                // Names stand to the left, and numbers to the right.
                *line += &if column == 0 { cell + &room } else { format!("{GAP}{room}{cell}") };
            }
        }
        lines
    }

    /// One text for `author`, on all the problems. It names nobody else.
    pub fn feedback(&self, author: &Author, sheets: &[Sheet]) -> String {
        let cells = self.cells(author, sheets);
        let mut text = format!("Feedback for {}\n\n", text::visible(&author.name));
        for (problem, cell) in self.problems.iter().zip(&cells) {
            text += &format!("{}: {}\n", text::visible(problem), cell.text());
        }
        if let Some(total) = Cell::total(&cells) {
            text += &format!("Total: {total}\n");
        }
        if !author.passed_over.is_empty() {
            text += "\nThese files were not marked:\n";
            text.extend(author.passed_over.iter().map(|file| format!("  {file}\n")));
        }
        for cell in &cells {
            if let Cell::Marked { row, sheet, .. } = cell {
                text += &format!("\n\n{}", feedback(&sheets[*sheet], row));
            }
        }
        text
    }
}
