//! The remarks below the table of marks, such as that only one case catches a wrong solution.

use std::collections::BTreeMap;

use crate::engine::batch::CaseResult;
use crate::engine::hand_ins::{PassedOver, Why};
use crate::engine::problem::{Case, Problem, Timing};
use crate::engine::score::{NoLimit, Row, Surprise, WorkedOut};
use crate::engine::verdict::Verdict;
use crate::present::doubt::{data_files_of, name};
use crate::support::text::{self, millis, seconds};

/// `ran_overtime` is whether the solutions that are meant to be too slow ran on past the limit.
pub fn remarks(problem: &Problem, cases: &[Case], rows: &[Row], ran_overtime: bool) -> Vec<String> {
    let mut lines = Vec::new();
    if problem.scoring.is_lower_better() {
        lines.push("a lower score is better, and a rejected solution has none".into());
    }
    lines.extend(rows.iter().filter_map(surprise));
    lines.extend(rows.iter().flat_map(files_of));
    lines.extend(may_be_a_class(rows));
    lines.extend(interpreters(rows));
    lines.extend(without_rule(rows));
    lines.extend(cleaned_inputs(rows, cases));
    lines.extend(rows.iter().filter_map(|row| weakness(row, cases)));
    lines.extend(room_above_accepted(rows, cases, problem.timing()));
    lines.extend(room_below_too_slow(rows, cases, problem.timing()).filter(|_| ran_overtime));
    if rows.iter().any(|row| row.expected().is_some()) {
        lines.extend(problem.expectations.notes.iter().map(text::visible));
    }
    lines
}

pub fn how_the_limit_was_found(found: &WorkedOut, timing: Timing) -> String {
    format!(
        "the package states no time limit, so by its format's rule it is {}: {} times the {} of {}, \
         rounded up",
        seconds(found.limit),
        timing.above_accepted,
        millis(found.slowest),
        name(&found.solution)
    )
}

pub fn why_there_is_no_limit(why: &NoLimit) -> String {
    let why = match why {
        NoLimit::NothingRuns => "no accepted solution runs here".into(),
        NoLimit::TooSlow { solution, case, limit } => {
            let (solution, limit, case) = (name(solution), seconds(*limit), name(case));
            format!("none can be worked out, as {solution} takes over {limit} on {case}")
        }
    };
    format!("it states no time limit, and {why}; set --time-limit")
}

fn surprise(row: &Row) -> Option<String> {
    let name = name(&row.name);
    Some(match row.surprise? {
        Surprise::Graded(verdict) => {
            format!("the package's grading gives {name} {}", verdict.code())
        }
        Surprise::AcceptedWithAFailure => {
            format!("{name} fails a case, but the package's grading accepts it")
        }
        Surprise::AcceptedWithoutFullScore => format!("{name} is accepted without the full score"),
    })
}

/// A line on a program that has several source files, and one on a program that got data files.
fn files_of(row: &Row) -> Vec<String> {
    let Some(source) = &row.source else { return Vec::new() };
    let (own, parts) = (name(&row.name), source.parts());
    let mut lines = Vec::new();
    if parts.len() > 1 {
        let names = text::some_of(parts.iter().map(|file| name(&source.name_of(file))));
        lines.push(format!("{own} is one program, made of {names}"));
    }
    if let Some(files) = data_files_of(source).filter(|_| row.expected().is_none()) {
        lines.push(format!("{own} did better with its author's other files, so it got {files}"));
    }
    lines
}

/// A download may wrap a whole class in one folder, which is then the only hand-in.
fn may_be_a_class(rows: &[Row]) -> Option<String> {
    let [row] = rows else { return None };
    let is_a_program =
        |file: &PassedOver| matches!(file.why, Why::PassesNoCase | Why::DoesNotCompile);
    (row.author.is_none() && row.passed_over.iter().any(is_a_program)).then(|| {
        let folder = text::path(&row.origin);
        format!("{folder} is one hand-in; if it holds several people's work, name it as the PATH")
    })
}

/// A line on each interpreter that was picked where a package has a choice, as of PyPy.
fn interpreters(rows: &[Row]) -> Vec<String> {
    let mut users = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        if let Some(interpreter) = row.source.as_ref().and_then(|it| it.interpreter.as_ref()) {
            users.entry(interpreter).or_default().push(name(&row.name));
        }
    }
    let line = |(interpreter, names)| format!("{} ran with {interpreter}", text::some_of(names));
    users.into_iter().map(line).collect()
}

/// If only some solutions have a rule, the others are most likely in a misspelt folder.
fn without_rule(rows: &[Row]) -> Option<String> {
    let names: Vec<_> =
        rows.iter().filter(|row| row.expected().is_none()).map(|row| name(&row.name)).collect();
    let is_mixed = !names.is_empty() && names.len() < rows.len();
    is_mixed.then(|| format!("no verdict is expected of {}", text::some_of(names)))
}

fn cleaned_inputs(rows: &[Row], cases: &[Case]) -> Option<String> {
    let is_cleaned = |&case: &usize| rows.iter().any(|row| row.results[case].is_cleaned);
    let names =
        text::some_of((0..cases.len()).filter(is_cleaned).map(|case| name(&cases[case].name)));
    (!names.is_empty()).then(|| {
        format!(
            "a solution that failed on CRLF, a byte order mark or no final newline was judged on the \
             clean form of {names}"
        )
    })
}

/// A line on a wrong solution that the cases do not catch, or only just.
fn weakness(row: &Row, cases: &[Case]) -> Option<String> {
    let is_judged = !matches!(row.verdict(), Verdict::JudgeError | Verdict::CompileError);
    // A case that was not run might have caught it too.
    let has_run_all = row.results.iter().all(CaseResult::was_run);
    if !is_judged || !has_run_all || !row.rules.iter().any(|rule| rule.must_fail()) {
        return None;
    }
    let own = name(&row.name);
    match row.failures().collect::<Vec<_>>()[..] {
        [] if row.breach.is_some() => Some(format!("weak data: {own} passes every case")),
        [only] if cases.len() > 1 => {
            Some(format!("weak data: only {} catches {own}", name(&cases[only].name)))
        }
        _ => None,
    }
}

/// A line on the room between the slowest accepted solution and the limit.
fn room_above_accepted(rows: &[Row], cases: &[Case], timing: Timing) -> Option<String> {
    let is_accepted =
        |row: &&Row| row.expected() == Some("accepted") && row.verdict() == Verdict::Accepted;
    let runs = rows.iter().filter(is_accepted).flat_map(|row| {
        cases.iter().zip(&row.results).map(move |(case, result)| (result, row, case))
    });
    let (result, row, case) =
        runs.max_by(|a, b| a.0.share_of_time().total_cmp(&b.0.share_of_time()))?;
    let room = 1.0 / result.share_of_time().max(1e-6);
    let mut line = format!(
        "margin: the limit of {} is {room:.1} times the slowest accepted run, {} of {} on {}",
        seconds(result.time_limit),
        millis(result.usage.cpu),
        name(&row.name),
        name(&case.name),
    );
    if room < timing.above_accepted {
        line += &format!("; aim for {}", timing.above_accepted);
    }
    Some(line)
}

/// A line on the room between the limit and the fastest solution that is too slow.
fn room_below_too_slow(rows: &[Row], cases: &[Case], timing: Timing) -> Option<String> {
    let mut overshoots = Vec::new();
    for row in rows {
        let timed_out = cases.iter().zip(&row.results).filter(|(case, result)| {
            let is_due =
                row.rules.iter().any(|rule| rule.must_be_too_slow() && rule.covers(&case.name));
            is_due && result.verdict == Verdict::TimeLimit
        });
        let most = timed_out.map(|(_, result)| overshoot(result)).reduce(f64::max);
        overshoots.extend(most.map(|times| (times, name(&row.name))));
    }
    let (times, name) = overshoots.into_iter().min_by(|(a, _), (b, _)| a.total_cmp(b))?;
    let wanted = timing.below_too_slow;
    let takes = if times < wanted {
        format!("only {times:.2} times the limit; aim for {wanted}")
    } else {
        format!("over {wanted} times the limit")
    };
    Some(format!("margin: the fastest too-slow solution, {name}, takes {takes}"))
}

/// How many times the limit a timed-out run took. A run that timed out asleep might never end.
fn overshoot(result: &CaseResult) -> f64 {
    if result.usage.cpu > result.time_limit {
        result.share_of_time()
    } else {
        f64::INFINITY
    }
}
