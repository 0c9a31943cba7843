//! Sheets for programs and spreadsheets: JSON and CSV. Their keys are a promise to scripts.

use anyhow::Result;
use serde_json::{json, Value};

use super::row::{Row, Sheet};
use crate::present::export::json_case;
use crate::text::{self, slashed};

/// A spreadsheet takes a file for UTF-8 only if it starts with the mark.
pub const CSV_START: &str = "\u{FEFF}problem,solution,";

/// It is written a solution at a time, since a tree of them all would take far more memory.
pub fn json(sheets: &[Sheet], faults: &[String]) -> String {
    let mut text = String::from("{\"solutions\": [");
    let rows = sheets.iter().flat_map(|sheet| sheet.rows.iter().map(move |row| (sheet, row)));
    for (index, (sheet, row)) in rows.enumerate() {
        text += if index == 0 { "\n" } else { ",\n" };
        text += &solution(sheet, row).to_string();
    }
    let passed_over = sheets.iter().flat_map(|sheet| &sheet.passed_over);
    let passed_over: Value =
        passed_over.map(|(file, why)| json!({ "file": file, "reason": why })).collect();
    text + &format!("\n],\n\"passed_over\": {passed_over},\n\"faults\": {}}}\n", json!(faults))
}

fn solution(sheet: &Sheet, row: &Row) -> Value {
    let cases = sheet.cases.iter().zip(&row.marks);
    let cases = cases.map(|(case, mark)| {
        json_case(&case.name, mark.verdict, mark.usage, &mark.summary, mark.is_cleaned)
    });
    let mut solution = json!({
        "problem": sheet.problem,
        "solution": slashed(&row.name),
        "verdict": row.verdict().code(),
        "expected": row.expected,
        "as_expected": row.expected.as_ref().map(|_| row.breach.is_none()),
        "score": row.points(),
        "passed": row.passed(),
        "total": row.marks.len(),
    });
    solution["cases"] = cases.collect();
    solution
}

pub fn csv(sheets: &[Sheet]) -> Result<Vec<u8>> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{FEFF}"));
    // With its problem, a name such as `1-2` cannot be taken for a date.
    let cases: Vec<_> = sheets.iter().flat_map(|sheet| &sheet.cases).collect();
    let titles = [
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
    writer.write_record(
        titles.map(String::from).into_iter().chain(cases.iter().map(|case| inert(&case.label()))),
    )?;
    for sheet in sheets {
        for row in &sheet.rows {
            let used = row.most_used();
            let cells = [
                inert(&sheet.problem),
                inert(&row.label()),
                row.verdict().code().into(),
                inert(row.expected.as_deref().unwrap_or_default()),
                row.points().map(|points| points.to_string()).unwrap_or_default(),
                row.passed().to_string(),
                row.marks.len().to_string(),
                used.map(|(time, _)| time.as_millis().to_string()).unwrap_or_default(),
                used.map(|(_, peak)| format!("{:.1}", text::mib(peak))).unwrap_or_default(),
                sheet.first_failing_case(row).map(|case| inert(&case.label())).unwrap_or_default(),
            ];
            let mut marks = row.marks.iter();
            let verdicts =
                cases
                    .iter()
                    .map(|case| if case.problem == sheet.problem { marks.next() } else { None });
            writer.write_record(
                cells
                    .into_iter()
                    .chain(verdicts.map(|mark| mark.map_or("", |mark| mark.verdict.code()).into())),
            )?;
        }
    }
    Ok(writer.into_inner()?)
}

/// `name` as a cell that no spreadsheet takes for a formula, even if it splits cells at `;`.
fn inert(name: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    text::visible(name).split(';').map(guard).collect::<Vec<_>>().join(";")
}
