//! The judge's reports for programs: JSON and JUnit XML. Their keys are a promise to scripts.

use std::path::Path;
use std::time::Duration;

use serde_json::{json, Value};

use crate::engine::batch::CaseResult;
use crate::engine::problem::Award;
use crate::engine::verdict::Verdict;
use crate::present::explain;
use crate::present::report::Entry;
use crate::support::text::{markup, slashed};

/// How the JSON of `judge` starts, and that of `mark`. A notebook or a case may start with `{` too.
pub const JSON_STARTS: [&str; 2] = ["{\n  \"cases\": [", "{\"solutions\": ["];

/// How the JUnit report starts. Any other XML file has the first line too.
pub const JUNIT_START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=";

pub fn json(entries: &[Entry], faults: &[String]) -> String {
    let cases = entries.iter().map(|entry| {
        let mut case = json_case(&entry.name, &entry.result);
        case["problem"] = json!(entry.problem);
        case["command"] = json!(entry.command);
        case
    });
    format!("{:#}\n", json!({ "cases": cases.collect::<Vec<_>>(), "faults": faults }))
}

/// The keys that a case has in every JSON report.
pub fn json_case(name: &Path, result: &CaseResult) -> Value {
    let (usage, millis) = (result.usage, |time: Duration| time.as_micros() as f64 / 1e3);
    let mut case = json!({
        "case": slashed(name),
        "verdict": result.verdict.code(),
        "reason": (!result.passed()).then(|| explain::reason(result)),
        "cleaned_input": result.is_cleaned,
        "cpu_ms": millis(usage.cpu),
        "wall_ms": millis(usage.wall),
        "peak_kib": if usage.has_run() { usage.peak.map(|bytes| bytes / 1024) } else { Some(0) },
    });
    if let Some(Award::Partial(share)) = result.award {
        case["share"] = json!(share);
    }
    case
}

pub fn junit(entries: &[Entry], faults: &[String]) -> String {
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!("<testsuites {}>\n", totals(entries, faults.len()));
    for suite in entries.chunk_by(|a, b| a.problem == b.problem) {
        let problem = markup(&suite[0].problem);
        xml += &format!("  <testsuite name=\"{problem}\" {}>\n", totals(suite, 0));
        for entry in suite {
            let name = markup(&slashed(&entry.name));
            xml += &testcase(&problem, &name, entry.result.usage.wall, &failure(entry));
        }
        xml += "  </testsuite>\n";
    }
    if !faults.is_empty() {
        xml += &format!("  <testsuite name=\"not judged\" {}>\n", totals(&[], faults.len()));
        for fault in faults {
            let fault = markup(fault);
            let error = format!(r#"<error type="fault" message="{fault}"/>"#);
            xml += &testcase("not judged", &fault, Duration::ZERO, &error);
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

/// All three texts must be markup already.
fn testcase(class: &str, name: &str, time: Duration, body: &str) -> String {
    let time = time.as_secs_f64();
    let attributes = format!(r#"classname="{class}" name="{name}" time="{time:.3}""#);
    format!("    <testcase {attributes}>{body}</testcase>\n")
}

/// The element that says why `entry` failed. Empty if it passed.
fn failure(entry: &Entry) -> String {
    let tag = match entry.result.verdict {
        Verdict::Accepted => return String::new(),
        Verdict::JudgeError => "error",
        _ => "failure",
    };
    let (code, message) = (entry.result.verdict.code(), markup(&entry.result.account.summary));
    let lines: Vec<_> = entry.result.account.details.iter().map(|line| markup(line)).collect();
    format!(r#"<{tag} type="{code}" message="{message}">{}</{tag}>"#, lines.join("\n"))
}

fn totals(entries: &[Entry], faults: usize) -> String {
    let errors = entries.iter().filter(|entry| entry.result.verdict == Verdict::JudgeError).count();
    let failures = entries.iter().filter(|entry| !entry.passed()).count() - errors;
    let time = entries.iter().map(|entry| entry.result.usage.wall).sum::<Duration>().as_secs_f64();
    let (tests, errors) = (entries.len() + faults, errors + faults);
    format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" time="{time:.3}""#)
}
