//! Chooses which smaller inputs to try. It runs nothing itself.

use anyhow::Result;

use super::split::{Lines, Split};

/// Up to this many lines, every run of lines is tried. Above it, only the runs at either end are.
const FEW_LINES: usize = 60;

/// Whoever tries the candidates, and keeps the last one that failed.
pub trait Tester {
    fn still_fails(&mut self, candidate: &[u8]) -> Result<bool>;
    fn is_out_of_time(&self) -> bool;
    /// How far into the answer the last failure came, from 0 to 1.
    fn place_of_failure(&self) -> f64;
    /// Whether a validator refuses the candidates that are cut in the wrong place.
    fn has_validator(&self) -> bool;
}

/// Cuts `input` down until no cut works, or the time is up.
pub fn search(mut input: Vec<u8>, tester: &mut impl Tester) -> Result<()> {
    while let Some(smaller) = one_round(&input, tester)? {
        input = smaller;
    }
    Ok(())
}

fn one_round(input: &[u8], tester: &mut impl Tester) -> Result<Option<Vec<u8>>> {
    let lines = Lines::of(input);
    for split in splits_to_try(&lines, tester.has_validator()) {
        if let Some(smaller) = keep_the_suspect(&split, tester)? {
            return Ok(Some(smaller));
        }
        if let Some(smaller) = drop_halves(split, tester)? {
            return Ok(Some(smaller));
        }
    }
    if tester.has_validator() {
        for split in lines.singly_below_count().into_iter().chain([lines.singly()]) {
            if let Some(smaller) = drop_any_run(&split, tester)? {
                return Ok(Some(smaller));
            }
        }
    }
    Ok(None)
}

fn splits_to_try<'a>(lines: &Lines<'a>, has_validator: bool) -> Vec<Split<'a>> {
    let (counted, uncounted) = (lines.counted(), lines.uncounted());
    if has_validator {
        return [counted, uncounted, vec![lines.singly()]].concat();
    }
    // Nothing would refuse a wrong cut, so only the likeliest split is tried.
    let mut splits = if !counted.is_empty() {
        counted
    } else if uncounted.is_empty() && lines.are_alike() {
        vec![lines.singly()]
    } else {
        uncounted
    };
    splits.retain(|split| split.parts.len() > 1);
    splits.truncate(1);
    splits
}

/// If the output goes wrong 70% of the way through, the test that is 70% of the way through the
/// input is the likely cause. Trying that one alone often saves the whole search.
fn keep_the_suspect(split: &Split, tester: &mut impl Tester) -> Result<Option<Vec<u8>>> {
    let total = split.parts.len();
    if total < 2 || tester.is_out_of_time() {
        return Ok(None);
    }
    let suspect = (tester.place_of_failure() * total as f64) as usize;
    let candidate = split.only(suspect.min(total - 1));
    Ok(tester.still_fails(&candidate)?.then_some(candidate))
}

/// Tries to drop each half of the parts, then each quarter of what is left, and so on down to
/// single parts. One wrong test among 10,000 is found in about 20 tries.
fn drop_halves(mut split: Split, tester: &mut impl Tester) -> Result<Option<Vec<u8>>> {
    let mut smallest = None;
    let mut size = split.parts.len();
    while size > 1 {
        size = size.div_ceil(2);
        let mut start = 0;
        while start < split.parts.len() && !tester.is_out_of_time() {
            let run = start..split.parts.len().min(start + size);
            let candidate = split.without(run.clone());
            if run.len() < split.parts.len() && tester.still_fails(&candidate)? {
                split.parts.drain(run);
                smallest = Some(candidate);
            } else {
                start = run.end;
            }
        }
    }
    Ok(smallest)
}

/// Looks for any one run of lines that can go, the longest first. This finds the tests in a format
/// that no split has understood. We cannot tell how many tests a run holds, so a count at the top
/// is tried as 1, as one less, and as it is.
fn drop_any_run(lines: &Split, tester: &mut impl Tester) -> Result<Option<Vec<u8>>> {
    let total = lines.parts.len();
    let count = lines.count().unwrap_or(1);
    let mut counts = vec![1, (count - 1).max(1), count];
    counts.dedup();
    for length in (1..total).rev() {
        let last_start = total - length;
        let step = if total <= FEW_LINES { 1 } else { last_start };
        for start in (0..=last_start).step_by(step) {
            for &count in &counts {
                if tester.is_out_of_time() {
                    return Ok(None);
                }
                let candidate = lines.announcing(count, start..start + length);
                if tester.still_fails(&candidate)? {
                    return Ok(Some(candidate));
                }
            }
        }
    }
    Ok(None)
}

#[cfg(test)]
mod tests;
