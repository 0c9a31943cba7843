//! Sheets as one HTML page, which needs no other file and runs no script.

use super::row::{Row, Sheet};
use crate::evaluate::Verdict;
use crate::present::explain::short_input;
use crate::text::{self, markup};

pub const PAGE_START: &str = "<!DOCTYPE html>\n<!-- Marks -->";

pub fn page(sheets: &[Sheet], faults: &[String]) -> String {
    let problems: Vec<_> = sheets.iter().map(|sheet| markup(&sheet.problem)).collect();
    let mut html = format!(
        "{PAGE_START}\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>Marks: {}</title>\n<style>\n{}</style>\n",
        problems.join(", "),
        include_str!("page.css")
    );
    html += &list("Not judged", faults.iter().cloned());
    for (number, sheet) in sheets.iter().enumerate() {
        let id = |row: usize| format!("s{number}-{row}");
        html += &format!("<h1>{}</h1>\n<p>{}</p>\n", problems[number], sheet.tally());
        html += &table(sheet, id);
        html += &list("Remarks", sheet.findings.iter().cloned());
        html += &list(
            "Passed over",
            sheet.passed_over.iter().map(|(name, why)| format!("{name}: {why}")),
        );
        let inputs: Vec<_> = sheet.cases.iter().map(|case| short_input(&case.input)).collect();
        for (index, row) in sheet.rows.iter().enumerate().filter(|(_, row)| has_section(row)) {
            html += &format!(
                "<h3 id=\"{}\">{}</h3>\n{}",
                id(index),
                markup(&row.label()),
                failures(sheet, row, &inputs)
            );
        }
    }
    html + "</html>\n"
}

fn has_section(row: &Row) -> bool {
    row.first_failure().is_some() || row.breach.is_some()
}

fn list(title: &str, items: impl Iterator<Item = String>) -> String {
    let items: String = items.map(|item| format!("<li>{}</li>\n", markup(&item))).collect();
    if items.is_empty() {
        items
    } else {
        format!("<h2>{title}</h2>\n<ul>\n{items}</ul>\n")
    }
}

fn table(sheet: &Sheet, id: impl Fn(usize) -> String) -> String {
    let titles = sheet.titles();
    let class = |title: &str| {
        if ["passed", "score", "slowest", "memory"].contains(&title) {
            " class=\"number\""
        } else {
            ""
        }
    };
    let head: String = titles
        .iter()
        .chain(&["cases"])
        .map(|title| format!("<th{}>{title}</th>", class(title)))
        .collect();
    let mut html = format!("<table>\n<tr>{head}</tr>\n");
    for (index, row) in sheet.rows.iter().enumerate() {
        html += "<tr>";
        for (&title, cell) in titles.iter().zip(sheet.cells(row)) {
            let cell = match (title, markup(&cell)) {
                ("solution", name) if has_section(row) => {
                    format!("<a href=\"#{}\">{name}</a>", id(index))
                }
                ("verdict", _) => verdict(row.verdict()),
                ("expected", cell) if row.breach.is_some() => {
                    format!("<b class=\"bad\">{cell}</b>")
                }
                (_, cell) => cell,
            };
            html += &format!("<td{}>{cell}</td>", class(title));
        }
        let marks = sheet.cases.iter().zip(&row.marks).map(|(case, mark)| match mark.passed() {
            true => "·".into(),
            false => format!(
                "<span class=\"bad\" title=\"{}\">{}</span>",
                markup(&text::path(&case.name)),
                &mark.verdict.code()[..1]
            ),
        });
        html += &format!("<td class=\"marks good\">{}</td></tr>\n", marks.collect::<String>());
    }
    html + "</table>\n"
}

fn verdict(verdict: Verdict) -> String {
    let class = if verdict == Verdict::Accepted { "good" } else { "bad" };
    format!("<b class=\"{class}\" title=\"{}\">{}</b>", verdict.in_words(), verdict.code())
}

fn failures(sheet: &Sheet, row: &Row, inputs: &[Vec<String>]) -> String {
    let mut html = String::new();
    if let Some((expected, breach)) = row.expected.as_ref().zip(row.breach.as_ref()) {
        html += &format!(
            "<p class=\"bad\">Expected {}, but {}.</p>\n",
            markup(expected),
            markup(breach)
        );
    }
    if row.verdict() == Verdict::CompileError {
        return html
            + &row.first_failure().map(|case| lines(&row.marks[case].details)).unwrap_or_default();
    }
    for case in row.failures() {
        let mark = &row.marks[case];
        let name = markup(&text::path(&sheet.cases[case].name));
        let headline = format!("{} {name}: {}", verdict(mark.verdict), markup(&mark.summary));
        html += &if mark.details.is_empty() {
            format!("<div>{headline}</div>\n")
        } else {
            let open = if row.first_failure() == Some(case) { " open" } else { "" };
            let body = lines(&[&inputs[case][..], &mark.details].concat());
            format!("<details{open}><summary>{headline}</summary>{body}</details>\n")
        };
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
