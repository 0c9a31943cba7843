//! Sheets as one HTML page, which needs no other file and runs no script.

use super::marks::{passed_over_line, why_not_marked, Cell, Column, Sheet, Standings};
use crate::engine::batch::CaseResult;
use crate::engine::hand_ins::PassedOver;
use crate::engine::problem::Case;
use crate::engine::score::Row;
use crate::engine::verdict::Verdict;
use crate::present::doubt::name;
use crate::present::explain::{reason, short_input};
use crate::support::text;
use crate::support::text::markup;

pub const PAGE_START: &str = "<!DOCTYPE html>\n<!-- Marks -->";

/// Whatever a name or an output holds, the page loads and runs nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// A contest's `standings` come first, with links to the sheets below them.
pub fn page(standings: Option<&Standings>, sheets: &[Sheet], faults: &[String]) -> String {
    let problems: Vec<_> = sheets.iter().map(|sheet| markup(&sheet.problem)).collect();
    let mut html = format!(
        "{PAGE_START}\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <title>Marks: {}</title>\n<style>\n{}</style>\n",
        problems.join(", "),
        include_str!("page.css")
    );
    if let Some(standings) = standings {
        html += &of_standings(standings, sheets);
    }
    html += &list("Not judged", faults);
    for (number, sheet) in sheets.iter().enumerate() {
        html += &of_sheet(sheet, number);
    }
    html + "</html>\n"
}

fn of_standings(standings: &Standings, sheets: &[Sheet]) -> String {
    let mut html = String::from("<h1>Contest</h1>\n<table>\n<tr><th>author</th>");
    for title in standings.problems.iter().map(String::as_str).chain(["total"]) {
        html += &format!("<th class=\"number\">{}</th>", markup(title));
    }
    html += "</tr>\n";
    for author in &standings.class.authors {
        html += &format!("<tr><td>{}</td>", markup(&author.name));
        let cells = standings.cells(author, sheets);
        for cell in &cells {
            let text = markup(&cell.text());
            let shown = match cell {
                Cell::Row { row, .. } if row.is_flawless() => {
                    format!("<b class=\"good\">{text}</b>")
                }
                Cell::Row { sheet, index, .. } => {
                    format!("<a class=\"bad\" href=\"#{}\">{text}</a>", section_id(*sheet, *index))
                }
                _ => format!("<i>{text}</i>"),
            };
            html += &format!("<td class=\"number\">{shown}</td>");
        }
        let total = Cell::total(&cells).map_or("-".into(), |total| total.to_string());
        html += &format!("<td class=\"number\"><b>{total}</b></td></tr>\n");
    }
    let of_authors = standings.class.authors.iter().map(|it| standings.passed_over(it, sheets));
    html + "</table>\n" + &passed_over(of_authors.collect(), &standings.class.passed_over)
}

/// A line for each hand-in or author, and then one for each of the `loose` files.
fn passed_over<'a>(mut groups: Vec<Vec<&'a PassedOver>>, loose: &'a [PassedOver]) -> String {
    groups.extend(loose.iter().map(|file| vec![file]));
    list("Passed over", &Vec::from_iter(groups.iter().filter_map(|files| passed_over_line(files))))
}

/// The id of the section with the failures of one row of one sheet.
fn section_id(sheet: usize, row: usize) -> String {
    format!("s{sheet}-{row}")
}

/// The table and its remarks, and then a section for each row that has a flaw.
fn of_sheet(sheet: &Sheet, number: usize) -> String {
    let ids: Vec<_> = (0..sheet.rows.len()).map(|row| section_id(number, row)).collect();
    let mut html = format!("<h1>{}</h1>\n<p>{}</p>\n", markup(&sheet.problem), sheet.tally());
    html += &table(sheet, &ids);
    html += &list("Remarks", &sheet.remarks);
    // In a contest, the standings have listed these by author.
    let rows = sheet.rows.iter().filter(|row| row.author.is_none());
    html += &passed_over(
        rows.map(|row| row.passed_over.iter().collect()).collect(),
        &sheet.passed_over,
    );
    let inputs: Vec<_> = sheet.cases.iter().map(|case| short_input(&case.input)).collect();
    for (row, id) in sheet.rows.iter().zip(&ids) {
        if !row.is_flawless() {
            html += &format!("<h3 id=\"{id}\">{}</h3>\n", markup(&name(&row.name)));
            html += &failures(sheet, row, &inputs);
        }
    }
    html
}

fn list(title: &str, items: &[String]) -> String {
    if items.is_empty() {
        return String::new();
    }
    let mut html = format!("<h2>{title}</h2>\n<ul>\n");
    for item in items {
        html += &format!("<li>{}</li>\n", markup(item));
    }
    html + "</ul>\n"
}

/// `ids` are those of the sections to which the rows link.
fn table(sheet: &Sheet, ids: &[String]) -> String {
    let columns = Column::all_of(sheet);
    let class = |column: Column| if column.holds_numbers() { " class=\"number\"" } else { "" };
    let mut html = String::from("<table>\n<tr>");
    for &column in &columns {
        html += &format!("<th{}>{}</th>", class(column), column.title());
    }
    html += "<th>cases</th></tr>\n";
    for (row, id) in sheet.rows.iter().zip(ids) {
        html += "<tr>";
        for &column in &columns {
            html += &format!("<td{}>{}</td>", class(column), cell(column, sheet, row, id));
        }
        html += "<td class=\"marks good\">";
        for (case, result) in sheet.cases.iter().zip(&row.results).filter(|_| row.source.is_some())
        {
            html += &letter(case, result);
        }
        html += "</td></tr>\n";
    }
    html + "</table>\n"
}

fn cell(column: Column, sheet: &Sheet, row: &Row, id: &str) -> String {
    let text = markup(&column.cell(sheet, row));
    match column {
        Column::Solution if !row.is_flawless() => format!("<a href=\"#{id}\">{text}</a>"),
        Column::Verdict => verdict(row.verdict()),
        Column::Expected if row.breach.is_some() => format!("<b class=\"bad\">{text}</b>"),
        _ => text,
    }
}

fn letter(case: &Case, result: &CaseResult) -> String {
    if result.passed() {
        return "·".into();
    } else if !result.was_run() {
        return "<span class=\"faint\" title=\"not run\">-</span>".into();
    }
    let name = markup(&text::path(&case.name));
    format!("<span class=\"bad\" title=\"{name}\">{}</span>", &result.verdict.code()[..1])
}

fn verdict(verdict: Verdict) -> String {
    let class = if verdict == Verdict::Accepted { "good" } else { "bad" };
    format!("<b class=\"{class}\" title=\"{}\">{}</b>", verdict.in_words(), verdict.code())
}

fn failures(sheet: &Sheet, row: &Row, inputs: &[Vec<String>]) -> String {
    let mut html = String::new();
    if let Some((expected, breach)) = &row.breach {
        let (expected, breach) = (markup(expected), markup(breach));
        html += &format!("<p class=\"bad\">Expected {expected}, but {breach}.</p>\n");
    }
    if let Some(why) = why_not_marked(row) {
        html += &format!("<p class=\"bad\">Not marked: {}.</p>\n", markup(&why));
    }
    let Some(first) = row.first_failure() else { return html };
    // Every case has the same message from the compiler.
    if row.results[first].verdict == Verdict::CompileError {
        return html + &lines(&row.results[first].account.details);
    }
    for case in row.failures() {
        let result = &row.results[case];
        let name = markup(&text::path(&sheet.cases[case].name));
        let headline = format!("{} {name}: {}", verdict(result.verdict), markup(&reason(result)));
        if result.account.details.is_empty() {
            html += &format!("<div>{headline}</div>\n");
        } else {
            let open = if case == first { " open" } else { "" };
            let body = lines(&[&inputs[case][..], &result.account.details].concat());
            html += &format!("<details{open}><summary>{headline}</summary>{body}</details>\n");
        }
    }
    html
}

fn lines(lines: &[String]) -> String {
    let line = |line: &String| match line.get(..2) {
        Some("- ") => format!("<span class=\"good\">{}</span>", markup(line)),
        Some("+ ") => format!("<span class=\"bad\">{}</span>", markup(line)),
        _ => markup(line),
    };
    format!("<pre>{}</pre>\n", lines.iter().map(line).collect::<Vec<_>>().join("\n"))
}
