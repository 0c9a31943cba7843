//! Chooses which smaller inputs to try. It runs nothing itself.

use anyhow::Result;

use super::split::{Lines, Split};

/// Up to this many lines, every run of lines is tried. Above it, only the runs at either end are.
const FEW_LINES: usize = 60;

/// Runs the programs on each candidate, and keeps the last candidate that failed.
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
mod tests {
    use super::*;

    /// An input fails if it is legal and has the word `bug` in it.
    struct FindsBug {
        validator: Option<fn(&str) -> bool>,
        smallest: String,
        tries: usize,
    }

    impl Tester for FindsBug {
        fn still_fails(&mut self, candidate: &[u8]) -> Result<bool> {
            self.tries += 1;
            let text = String::from_utf8(candidate.into())?;
            let fails =
                text.contains("bug") && self.validator.is_none_or(|is_legal| is_legal(&text));
            if fails {
                self.smallest = text;
            }
            Ok(fails)
        }

        fn is_out_of_time(&self) -> bool {
            false
        }

        fn place_of_failure(&self) -> f64 {
            0.0
        }

        fn has_validator(&self) -> bool {
            self.validator.is_some()
        }
    }

    fn shrunk(input: &str, validator: Option<fn(&str) -> bool>) -> FindsBug {
        let mut tester = FindsBug { validator, smallest: input.into(), tries: 0 };
        search(input.into(), &mut tester).unwrap();
        tester
    }

    #[test]
    fn common_formats_are_cut_between_their_tests_with_no_validator() {
        for (input, smallest) in [
            ("3\n1 2\n3 bug\n5 6\n", "1\n3 bug\n"),
            ("2\n3\n1 2 3\n4\n7 bug 8 9\n", "1\n1\nbug\n"),
            ("3\n2\na a\nb b\n1\nc c\n3\nd d\ne bug\nf f\n", "1\n1\ne bug\n"),
            ("2\n\na\nb\nc\n\nd\nbug\n", "1\n\nd\nbug\n"),
            ("ab\ncd\nxxx\nbug\nyyy\nef\ngh\n", "xxx\nbug\nyyy\n"),
            ("9 3\n1 2\nbug 3\n4 5\n", "9 1\nbug 3\n"),
            ("one\nbug\nthree\nfour\n", "bug\n"),
            // No cut of these is likely to be legal.
            ("7\nxxbugxx\n", "7\nxxbugxx\n"),
            ("1\nbug\n", "1\nbug\n"),
        ] {
            assert_eq!(shrunk(input, None).smallest, smallest, "{input:?}");
        }
    }

    #[test]
    fn one_wrong_test_among_many_takes_few_tries() {
        let test = |n| if n == 7777 { "x bug\n".into() } else { format!("x {n}\n") };
        let tester = shrunk(&format!("10000\n{}", String::from_iter((0..10_000).map(test))), None);
        assert_eq!(tester.smallest, "1\nx bug\n");
        assert!(tester.tries < 30);
    }

    #[test]
    fn a_validator_finds_the_tests_in_a_format_of_its_own() {
        // Each test ends with the line `end`.
        let is_legal = |text: &str| {
            let count = text.matches("end\n").count();
            text.starts_with(&format!("{count}\n")) && text.ends_with("end\n")
        };
        let input = "3\na\nb\nc\nend\nd\nbug\nend\ne\nf\ng\nend\n";
        assert_eq!(shrunk(input, Some(is_legal)).smallest, "1\nbug\nend\n");
    }

    #[test]
    fn no_short_input_upsets_the_search() {
        let pieces = ["", "\n", "1\n", "2\n", "0 2\n", "bug\n", "bug", "18446744073709551615\n"];
        for n in 0..8_usize.pow(4) {
            let input =
                String::from_iter([n / 512, n / 64 % 8, n / 8 % 8, n % 8].map(|at| pieces[at]));
            assert!(shrunk(&input, None).smallest.len() <= input.len() + 1);
            let smallest = shrunk(&input, Some(|_| true)).smallest;
            assert_eq!(smallest.contains("bug"), input.contains("bug"));
        }
    }
}
