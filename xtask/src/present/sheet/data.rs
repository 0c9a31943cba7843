//! Sheets for programs and spreadsheets: JSON and CSV. Their keys are a promise to scripts.

use anyhow::Result;
use serde_json::{json, Value};

use super::marks::{passed_over_line, why_not_marked, Cell, Sheet, Standings};
use crate::engine::problem::Case;
use crate::engine::score::Row;
use crate::present::doubt::{name, why_passed_over};
use crate::present::export::json_case;
use crate::support::text;
use crate::support::text::slashed;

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

/// These follow the columns of a contest's problems.
const LAST_STANDINGS_TITLES: [&str; 2] = ["total", "passed_over"];

/// The JSON is written a solution at a time, since a tree of them all would take far more memory.
pub fn json(standings: Option<&Standings>, sheets: &[Sheet], faults: &[String]) -> String {
    let mut text = String::from("{\"solutions\": [");
    let mut separator = "\n";
    for sheet in sheets {
        for row in &sheet.rows {
            text += separator;
            text += &solution(sheet, row).to_string();
            separator = ",\n";
        }
    }
    let passed_over: Vec<_> = match standings {
        Some(standings) => {
            let authors = standings.class.authors.iter();
            let of_authors = authors.flat_map(|author| standings.passed_over(author, sheets));
            of_authors.chain(&standings.class.passed_over).collect()
        }
        None => sheets.iter().flat_map(Sheet::all_passed_over).collect(),
    };
    let passed_over = passed_over
        .iter()
        .map(|it| json!({ "file": name(&it.name), "reason": why_passed_over(&it.why) }));
    let passed_over: Vec<_> = passed_over.collect();
    let (passed_over, faults) = (json!(passed_over), json!(faults));
    text + &format!("\n],\n\"passed_over\": {passed_over},\n\"faults\": {faults}}}\n")
}

fn solution(sheet: &Sheet, row: &Row) -> Value {
    let cases =
        sheet.cases.iter().zip(&row.results).map(|(case, result)| json_case(&case.name, result));
    let mut solution = json!({
        "problem": sheet.problem,
        "solution": slashed(&row.name),
        "author": row.author,
        "verdict": row.verdict().code(),
        "expected": row.expected(),
        "as_expected": row.is_as_expected(),
        "score": row.points(),
        "not_marked": why_not_marked(row),
        "passed": row.passed(),
        "total": row.results.len(),
    });
    solution["cases"] = cases.collect();
    solution
}

/// Whether an earlier CSV report has no column that a person has added, as for comments.
pub fn has_only_our_columns(report: &[u8]) -> bool {
    let mut reader = csv::Reader::from_reader(report);
    let Ok(titles) = reader.headers().cloned() else { return false };
    let titles: Vec<_> = titles.iter().collect();
    let are_ours = match titles.strip_prefix(&CSV_TITLES[..]) {
        Some(cases) => cases.iter().all(|case| case.contains('/')),
        None => titles.ends_with(&LAST_STANDINGS_TITLES),
    };
    // The reader fails on a row that has more cells than there are titles.
    are_ours && reader.byte_records().all(|row| row.is_ok())
}

fn csv_writer() -> csv::Writer<Vec<u8>> {
    csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{FEFF}"))
}

/// The table of a contest. A cell with a score holds the number alone, so that it can be summed.
pub fn standings_csv(standings: &Standings, sheets: &[Sheet]) -> Result<Vec<u8>> {
    let mut writer = csv_writer();
    let mut titles = vec!["author".to_owned()];
    titles.extend(standings.problems.iter().map(|problem| inert(problem)));
    titles.extend(LAST_STANDINGS_TITLES.map(String::from));
    writer.write_record(titles)?;
    for author in &standings.class.authors {
        let cells = standings.cells(author, sheets);
        let mut record = vec![inert(&author.name)];
        record.extend(
            cells.iter().map(|cell| cell.points().map_or(cell.text(), |it| it.to_string())),
        );
        record.push(Cell::total(&cells).map(|total| total.to_string()).unwrap_or_default());
        record.push(inert(
            &passed_over_line(&standings.passed_over(author, sheets)).unwrap_or_default(),
        ));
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
        inert(&name(&row.name)),
        row.verdict().code().into(),
        inert(row.expected().unwrap_or_default()),
        row.points().map(|points| points.to_string()).unwrap_or_default(),
        row.passed().to_string(),
        row.results.len().to_string(),
        row.most_time().map(|time| time.as_millis().to_string()).unwrap_or_default(),
        row.most_memory().map(|bytes| format!("{:.1}", text::mib(bytes))).unwrap_or_default(),
        sheet.first_failing_case(row).map(|case| inert(&case.label())).unwrap_or_default(),
    ];
    let mut results = row.results.iter();
    for case in all_cases {
        let result = if case.problem == sheet.problem { results.next() } else { None };
        cells.push(result.map_or("", |result| result.verdict.code()).into());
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
