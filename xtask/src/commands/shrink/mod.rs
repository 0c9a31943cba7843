//! Cuts a failing input down while the solution still fails in the same way. `judge --shrink` and
//! `stress` do this.
//!
//! `split` divides an input into parts, and `search` chooses which parts to drop. `trial` runs the
//! programs on what is left, and says whether the failure is still the same.

mod search;
mod split;
mod trial;

use anyhow::Result;

use self::search::{search, Tester};
pub use self::trial::Shrinker;
use self::trial::{Failing, Trials};
use crate::commands::validation::{Findings, Validators};
use crate::engine::evaluate::clean_form;
use crate::engine::problem::Problem;
use crate::present::console::Console;
use crate::present::{explain, Progress};
use crate::support::hash::Hasher;
use crate::support::shell::{flag, quote};
use crate::support::{files, text};

/// An input of up to this many lines and bytes is shown whole.
const MOST_SHOWN_LINES: usize = 200;
const MOST_SHOWN_BYTES: usize = 20_000;

pub enum Shrunk {
    /// Holds the report on the smaller input.
    Smaller(String),
    /// Holds a sentence which says that nothing smaller was found.
    Nothing(String),
}

/// Shrinks the input of the failing case, which reports call `label`.
pub fn shrink(shrinker: &Shrinker, label: &str, console: &Console) -> Result<Shrunk> {
    let input = match clean_form(&shrinker.case.input)? {
        Some((clean, _)) => clean,
        None => files::read(&shrinker.case.input)?,
    };
    let mut trials = Trials::start(shrinker, validators(shrinker)?, &input)?;
    let progress = Progress::start();
    progress.show("shrinking");
    search(input.clone(), &mut trials)?;
    drop(progress);

    let (failing, time) = (&trials.smallest, text::seconds(shrinker.time));
    if failing.input == input {
        let mut sentence = format!("nothing smaller than {label} fails in the same way");
        if trials.is_out_of_time() {
            sentence += &format!(", as far as {time} could show");
        } else if !trials.has_validator() {
            sentence += "; with a validator, more cuts could be tried";
        }
        return Ok(Shrunk::Nothing(sentence));
    }
    let mut lines = explain::titled("input:", whole(&failing.input));
    lines.extend(explain::details(&failing.outcome, shrinker.solution.program(), console));
    if trials.is_out_of_time() {
        lines.push(format!("this is the smallest that was found in {time}"));
    }
    if !trials.has_validator() {
        lines.push("the problem has no validator, so this input may be illegal".into());
    }
    lines.extend(keep(shrinker, failing)?);

    let title = format!("{label}, shrunk from {} to {}", size(&input), size(&failing.input));
    let outcome = &failing.outcome;
    let report = explain::block(outcome.verdict(), &title, outcome.usage, &lines, console);
    Ok(Shrunk::Smaller(report.trim_end().into()))
}

fn validators(Shrinker { problem, case, setup, .. }: &Shrinker) -> Result<Validators> {
    let name = problem.name.as_str();
    let binary = setup.binary_if_any(name)?;
    let mut findings = Findings::default();
    let validators = Validators::build(problem, &[case], binary.as_ref(), setup, &mut findings)?;
    for remark in findings.faults.iter().chain(&findings.unchecked) {
        Console::note(remark);
    }
    Ok(validators)
}

fn size(input: &[u8]) -> String {
    let lines = text::counted(text::count_lines(&text::normalise(input)), "line");
    format!("{lines} ({})", text::counted(input.len(), "byte"))
}

fn whole(input: &[u8]) -> Vec<String> {
    let text = text::normalise(input);
    if text.len() > MOST_SHOWN_BYTES || text::count_lines(&text) > MOST_SHOWN_LINES {
        return text::preview(input);
    }
    text::lines(&text).map(|line| format!("  {}", text::visible(line))).collect()
}

/// Keeps the input and its answer in the cache, and says how to make a case of them.
fn keep(shrinker: &Shrinker, failing: &Failing) -> Result<Vec<String>> {
    let (home, Problem { name, folder, .. }) = (shrinker.setup.home, shrinker.problem);
    let hash = Hasher::default().add(&failing.input).add(&failing.answer).finish();
    let stem = home.cache.join("kept").join(name).join(&hash[..8]);
    let (input, answer) = (files::named(&stem, "in"), files::named(&stem, "ans"));
    files::replace(&input, &failing.input)?;
    files::replace(&answer, &failing.answer)?;

    let whose = &shrinker.reference.name;
    let mut lines = vec![format!("kept as {}, with the answer of {whose}", text::path(&input))];
    // No case can be added to an archive.
    if !folder.starts_with(&home.cache) {
        let data = shrinker.data.map(|data| flag("data", data)).unwrap_or_default();
        let here = std::env::current_dir().unwrap_or_default();
        let [input, answer] =
            [&input, &answer].map(|path| path.strip_prefix(&here).unwrap_or(path));
        let files = flag("input", input) + &flag("answer", answer);
        lines.push(format!(
            "store it as a case: {} add {}{files}{data}",
            home.command,
            quote(name)
        ));
    }
    Ok(lines)
}
