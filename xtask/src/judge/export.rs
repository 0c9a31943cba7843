//! The reports for programs: JSON and JUnit XML. Their keys are a promise to scripts.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::trial::Outcome;
use super::Args;
use crate::{files, text};

/// Refuses a slip such as `--json sol.py`. A name that ends as a report's does is taken as meant.
pub fn check_paths(args: &Args) -> Result<()> {
    for (path, extension, start) in [(&args.json, "json", "{"), (&args.junit, "xml", "<?xml")] {
        if let Some(path) =
            path.as_ref().filter(|path| path.extension() != Some(extension.as_ref()))
        {
            files::check_replaceable(path, "report", start)?;
        }
    }
    Ok(())
}

pub fn write(args: &Args, outcomes: &[Outcome], faults: &[String]) -> Result<()> {
    if let Some(path) = &args.json {
        files::replace(path, json(outcomes, faults).as_bytes())?;
    }
    if let Some(path) = &args.junit {
        files::replace(path, junit(outcomes, faults).as_bytes())?;
    }
    Ok(())
}

fn json(outcomes: &[Outcome], faults: &[String]) -> String {
    let millis = |time: std::time::Duration| time.as_micros() as f64 / 1e3;
    let cases = outcomes.iter().map(|Outcome { case, usage, verdict, .. }| {
        json!({
            "problem": case.problem,
            "case": slashed(&case.name),
            "verdict": verdict.code(),
            "cpu_ms": millis(usage.cpu),
            "wall_ms": millis(usage.wall),
            "peak_kib": usage.peak / 1024,
        })
    });
    format!("{:#}\n", json!({ "cases": cases.collect::<Vec<_>>(), "faults": faults }))
}

fn junit(outcomes: &[Outcome], faults: &[String]) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    for suite in outcomes.chunk_by(|a, b| a.case.problem == b.case.problem) {
        let problem = escape(&suite[0].case.problem);
        let (tests, failures) =
            (suite.len(), suite.iter().filter(|outcome| !outcome.passed()).count());
        let counts = format!(r#"tests="{tests}" failures="{failures}" errors="0""#);
        xml += &format!("  <testsuite name=\"{problem}\" {counts}>\n");
        for outcome in suite {
            let (name, time) =
                (escape(&slashed(&outcome.case.name)), outcome.usage.wall.as_secs_f64());
            xml += &format!(
                "    <testcase classname=\"{problem}\" name=\"{name}\" time=\"{time:.3}\">"
            );
            if !outcome.passed() {
                let lines = outcome
                    .lines
                    .iter()
                    .map(|line| escape(&anstream::adapter::strip_str(line).to_string()));
                let (code, body) = (outcome.verdict.code(), lines.collect::<Vec<_>>().join("\n"));
                xml += &format!("<failure type=\"{code}\" message=\"{code}\">{body}</failure>");
            }
            xml += "</testcase>\n";
        }
        xml += "  </testsuite>\n";
    }
    if !faults.is_empty() {
        xml += &format!(
            "  <testsuite name=\"not judged\" tests=\"{0}\" failures=\"0\" errors=\"{0}\">\n",
            faults.len()
        );
        for fault in faults.iter().map(|fault| escape(fault)) {
            xml += &format!(
                "    <testcase name=\"{fault}\"><error message=\"{fault}\"/></testcase>\n"
            );
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

/// With `/` on every platform.
fn slashed(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Entities alone are not enough: XML has no way to write most control characters.
fn escape(text: &str) -> String {
    text::visible(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
