//! Sheets for programs and spreadsheets: JSON and CSV. Their keys are a promise to scripts.

use anyhow::Result;
use serde_json::{json, Value};

use super::row::{Row, Sheet};
use super::standings::{Cell, Standings};
use crate::engine::problem::Case;
use crate::present::export::{add_share, json_case};
use crate::support::text::{self, slashed};

/// A spreadsheet takes a file for UTF-8 only if it starts with the mark.
pub const CSV_START: &str = "\u{FEFF}problem,solution,";
pub const STANDINGS_CSV_START: &str = "\u{FEFF}author,";

/// A column for each case follows these.
const CSV_TITLES: [&str; 10] = [
    "problem",
    "solution",
    "verdict",
    "expected",
    "score",
    "passed",
    "total",
    "slowest_ms",
    "peak_mib",
    "first_failure",
];

/// The JSON is written a solution at a time, since a tree of them all would take far more memory.
pub fn json(standings: Option<&Standings>, sheets: &[Sheet], faults: &[String]) -> String {
    let mut text = String::from("{\"solutions\": [");
    let mut separator = "\n";
    let mut passed_over = standings.map(Standings::all_passed_over).unwrap_or_default();
    for sheet in sheets {
        for row in &sheet.rows {
            text += separator;
            text += &solution(sheet, row).to_string();
            separator = ",\n";
        }
        passed_over.extend_from_slice(&sheet.passed_over);
    }
    let passed_over: Vec<_> =
        passed_over.iter().map(|file| json!({ "file": file.name, "reason": file.why })).collect();
    let (passed_over, faults) = (json!(passed_over), json!(faults));
    text + &format!("\n],\n\"passed_over\": {passed_over},\n\"faults\": {faults}}}\n")
}

fn solution(sheet: &Sheet, row: &Row) -> Value {
    let cases = sheet.cases.iter().zip(&row.marks);
    let cases = cases.map(|(case, mark)| {
        let mut json =
            json_case(&case.name, mark.verdict, mark.usage, &mark.summary, mark.is_cleaned);
        add_share(&mut json, mark.award);
        json
    });
    let mut solution = json!({
        "problem": sheet.problem,
        "solution": slashed(&row.name),
        "author": row.author,
        "verdict": row.verdict().code(),
        "expected": row.expected,
        "as_expected": row.is_as_expected(),
        "score": row.points(),
        "passed": row.passed(),
        "total": row.marks.len(),
    });
    solution["cases"] = cases.collect();
    solution
}

fn csv_writer() -> csv::Writer<Vec<u8>> {
    csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{FEFF}"))
}

/// The table of a contest. A cell with a score holds the number alone, so that it can be summed.
pub fn standings_csv(standings: &Standings, sheets: &[Sheet]) -> Result<Vec<u8>> {
    let mut writer = csv_writer();
    let mut titles = vec!["author".to_owned()];
    titles.extend(standings.problems.iter().map(|problem| inert(problem)));
    titles.extend(["total", "passed_over"].map(String::from));
    writer.write_record(titles)?;
    for author in &standings.authors {
        let cells = standings.cells(author, sheets);
        let mut record = vec![inert(&author.name)];
        record.extend(
            cells.iter().map(|cell| cell.points().map_or(cell.text(), |it| it.to_string())),
        );
        record.push(Cell::total(&cells).map(|total| total.to_string()).unwrap_or_default());
        let passed_over: Vec<_> = author.passed_over.iter().map(ToString::to_string).collect();
        record.push(inert(&passed_over.join(" | ")));
        writer.write_record(record)?;
    }
    Ok(writer.into_inner()?)
}

pub fn csv(sheets: &[Sheet]) -> Result<Vec<u8>> {
    let mut writer = csv_writer();
    let cases: Vec<_> = sheets.iter().flat_map(|sheet| &sheet.cases).collect();
    let mut titles = CSV_TITLES.map(String::from).to_vec();
    // With its problem, a name such as `1-2` cannot be taken for a date.
    titles.extend(cases.iter().map(|case| inert(&case.label())));
    writer.write_record(titles)?;
    for sheet in sheets {
        for row in &sheet.rows {
            writer.write_record(record(sheet, row, &cases))?;
        }
    }
    Ok(writer.into_inner()?)
}

/// The cells of `row`. Those of `all_cases` that belong to other problems stay empty.
fn record(sheet: &Sheet, row: &Row, all_cases: &[&Case]) -> Vec<String> {
    let mut cells = vec![
        inert(&sheet.problem),
        inert(&row.label()),
        row.verdict().code().into(),
        inert(row.expected.as_deref().unwrap_or_default()),
        row.points().map(|points| points.to_string()).unwrap_or_default(),
        row.passed().to_string(),
        row.marks.len().to_string(),
        row.most_time().map(|time| time.as_millis().to_string()).unwrap_or_default(),
        row.most_mib().map(|mib| format!("{mib:.1}")).unwrap_or_default(),
        sheet.first_failing_case(row).map(|case| inert(&case.label())).unwrap_or_default(),
    ];
    let mut marks = row.marks.iter();
    for case in all_cases {
        let mark = if case.problem == sheet.problem { marks.next() } else { None };
        cells.push(mark.map_or("", |mark| mark.verdict.code()).into());
    }
    cells
}

/// `name` as a cell that no spreadsheet takes for a formula, even if it splits cells at `;`.
fn inert(name: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    text::visible(name).split(';').map(guard).collect::<Vec<_>>().join(";")
}
