//! DMOJ's built-in checkers. Each keeps to what DMOJ does, down to which empty lines count.

use anyhow::{ensure, Result};
use memchr::memchr2_iter;

use super::compare::{common_prefix, is_space};
use super::outcome::{Reason, Role};
use crate::engine::problem::settings::{BuiltIn, FloatError};
use crate::support::text::{counted, excerpt};

/// `Err` holds what is wrong with the output.
type Match = Result<(), String>;

/// It is an error if the answer does not suit the checker's arguments.
pub fn check(checker: &BuiltIn, answer: &[u8], output: &[u8]) -> Result<Reason> {
    let result = match checker {
        BuiltIn::LineCount => return Ok(line_count(answer, output)),
        BuiltIn::LineMatches { weights, needs_every_line } => {
            return line_matches(answer, output, weights, *needs_every_line)
        }
        // This comes before the test for equal bytes, since `nan` does not match itself.
        BuiltIn::Floats { epsilon, error } => floats(answer, output, *epsilon, *error),
        _ if answer == output => Ok(()),
        BuiltIn::Easy => same_characters(answer, output),
        BuiltIn::Identical => identical(answer, output),
        BuiltIn::RightStripped { skips_empty_lines } => {
            let lines = if *skips_empty_lines { full_lines } else { all_lines };
            pair_lines(&lines(answer), &lines(output), |a, b| trim_end(a) == trim_end(b))
        }
        BuiltIn::SortedLines => {
            let tidy = |text| full_lines(text).iter().map(|line| words(line).join(&b' ')).collect();
            same_items("line", tidy(answer), tidy(output))
        }
        BuiltIn::SortedWords => same_items("word", words(answer), words(output)),
    };
    Ok(result.map_or_else(rejected, |()| Reason::Passed(None)))
}

fn rejected(why: String) -> Reason {
    Reason::Rejected(Role::Checker, why.into())
}

fn identical(answer: &[u8], output: &[u8]) -> Match {
    let line = 1 + memchr::memchr_iter(b'\n', &answer[..common_prefix(answer, output)]).count();
    Err(format!("line {line} is not as in the answer, and all white space counts"))
}

fn same_characters(answer: &[u8], output: &[u8]) -> Match {
    let count = |text: &[u8]| {
        let mut counts = [0_usize; 256];
        for byte in text {
            counts[usize::from(byte.to_ascii_lowercase())] += 1;
        }
        counts
    };
    let (wanted, found) = (count(answer), count(output));
    for byte in (0..=u8::MAX).filter(|byte| !is_space(byte)) {
        let (wanted, found) = (wanted[usize::from(byte)], found[usize::from(byte)]);
        if wanted != found {
            return Err(format!("expected {wanted} of '{}', found {found}", excerpt(&[byte])));
        }
    }
    Ok(())
}

fn same_items<T: Ord + AsRef<[u8]>>(noun: &str, mut wanted: Vec<T>, mut found: Vec<T>) -> Match {
    same_count(noun, wanted.len(), found.len())?;
    wanted.sort_unstable();
    found.sort_unstable();
    match wanted.iter().zip(&found).find(|(a, b)| a != b) {
        Some((a, b)) if a < b => Err(format!("a {noun} '{}' is missing", excerpt(a.as_ref()))),
        Some((_, b)) => Err(format!("a {noun} '{}' is one too many", excerpt(b.as_ref()))),
        None => Ok(()),
    }
}

fn floats(answer: &[u8], output: &[u8], epsilon: f64, error: FloatError) -> Match {
    let is_close = |wanted: f64, found: f64| {
        let is_near = (found - wanted).abs() <= epsilon;
        let (low, high) = (wanted * (1.0 - epsilon), wanted * (1.0 + epsilon));
        match error {
            FloatError::Absolute => is_near,
            FloatError::Relative => (low.min(high)..=low.max(high)).contains(&found),
            FloatError::Either => {
                is_near || (wanted.abs() >= epsilon && (1.0 - found / wanted).abs() <= epsilon)
            }
        }
    };
    let parse = |word: &[u8]| std::str::from_utf8(word).ok()?.parse::<f64>().ok();
    let words_match = |wanted: &[u8], found: &[u8]| match parse(wanted) {
        Some(wanted) => parse(found).is_some_and(|found| is_close(wanted, found)),
        None => wanted == found,
    };
    pair_lines(&full_lines(answer), &full_lines(output), |wanted, found| {
        let (wanted, found) = (words(wanted), words(found));
        wanted.len() == found.len() && wanted.iter().zip(found).all(|(a, b)| words_match(a, b))
    })
}

fn line_count(answer: &[u8], output: &[u8]) -> Reason {
    let (wanted, found) = (full_lines(answer), full_lines(output));
    if found.len() > wanted.len() {
        return rejected(miscount("line", wanted.len(), found.len()));
    }
    by_weight(&wanted, &found, &vec![1.0; wanted.len()], |a, b| trim(a) == trim(b))
}

fn line_matches(answer: &[u8], output: &[u8], weights: &[f64], needs_all: bool) -> Result<Reason> {
    let (wanted, found) = (full_lines(answer), full_lines(output));
    ensure!(
        wanted.len() == weights.len(),
        "the answer has {}, and point_distribution has {}",
        counted(wanted.len(), "line"),
        counted(weights.len(), "number")
    );
    if needs_all && found.len() != wanted.len() {
        return Ok(rejected(miscount("line", wanted.len(), found.len())));
    }
    Ok(by_weight(&wanted, &found, weights, |a, b| a == b))
}

type LinesMatch = fn(&[u8], &[u8]) -> bool;

/// Gives the share of the `weights` that belongs to the lines which are right.
fn by_weight(wanted: &[&[u8]], found: &[&[u8]], weights: &[f64], matches: LinesMatch) -> Reason {
    let is_right = |index: usize| found.get(index).is_some_and(|line| matches(wanted[index], line));
    let Some(first) = (0..wanted.len()).find(|&index| weights[index] > 0.0 && !is_right(index))
    else {
        return Reason::Passed(None);
    };
    let earned: f64 = (0..wanted.len()).filter(|&index| is_right(index)).map(|i| weights[i]).sum();
    let why = mismatch(first, wanted[first], found.get(first).copied().unwrap_or_default());
    if earned == 0.0 {
        return rejected(why);
    }
    Reason::PartlyRight(Role::Checker, earned / weights.iter().sum::<f64>(), why.into())
}

fn pair_lines(wanted: &[&[u8]], found: &[&[u8]], matches: impl Fn(&[u8], &[u8]) -> bool) -> Match {
    match wanted.iter().zip(found).position(|(a, b)| !matches(a, b)) {
        Some(index) => Err(mismatch(index, wanted[index], found[index])),
        None => same_count("line", wanted.len(), found.len()),
    }
}

fn mismatch(index: usize, wanted: &[u8], found: &[u8]) -> String {
    format!("line {}: expected '{}', found '{}'", index + 1, excerpt(wanted), excerpt(found))
}

fn same_count(noun: &str, wanted: usize, found: usize) -> Match {
    if wanted == found {
        Ok(())
    } else {
        Err(miscount(noun, wanted, found))
    }
}

fn miscount(noun: &str, wanted: usize, found: usize) -> String {
    format!("expected {}, found {found}", counted(wanted, noun))
}

/// Splits `text` at every CR and every LF. So a final newline is followed by an empty line.
fn all_lines(text: &[u8]) -> Vec<&[u8]> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for end in memchr2_iter(b'\r', b'\n', text) {
        lines.push(&text[start..end]);
        start = end + 1;
    }
    lines.push(&text[start..]);
    lines
}

/// The lines that are not empty. A line of spaces is among them.
fn full_lines(text: &[u8]) -> Vec<&[u8]> {
    let mut lines = all_lines(text);
    lines.retain(|line| !line.is_empty());
    lines
}

fn words(text: &[u8]) -> Vec<&[u8]> {
    text.split(is_space).filter(|word| !word.is_empty()).collect()
}

fn trim_end(line: &[u8]) -> &[u8] {
    &line[..line.iter().rposition(|byte| !is_space(byte)).map_or(0, |last| last + 1)]
}

fn trim(line: &[u8]) -> &[u8] {
    trim_end(&line[line.iter().take_while(|byte| is_space(byte)).count()..])
}
