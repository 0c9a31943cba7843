//! Names a difference that is hard to see, and the setting that would forgive it.

use crate::compare::{
    common_prefix, is_space, number, token_at, word_start, Compare, Rules, Tolerance,
};

/// The tolerances that statements usually give, tightest first.
const TOLERANCES: [(f64, &str); 5] =
    [(1e-9, "1e-9"), (1e-6, "1e-6"), (1e-4, "1e-4"), (1e-3, "1e-3"), (1e-2, "1e-2")];

pub fn hint(expected: &[u8], actual: &[u8], at: [usize; 2], rules: Rules) -> Option<String> {
    if actual.is_empty() {
        return Some("the output is empty".into());
    }
    // All before the tokens that differ has passed already.
    let expected = &expected[word_start(expected, at[0])..];
    let actual = &actual[word_start(actual, at[1])..];
    near_miss(expected, actual, rules).or_else(|| {
        let same = common_prefix(expected, actual);
        let solid = |text| <[u8]>::iter(text).skip(same).filter(|byte| !is_space(byte));
        let hint = "only white space differs, but within words, so --compare tokens refuses it too";
        solid(expected).eq(solid(actual)).then(|| hint.into())
    })
}

fn near_miss(expected: &[u8], actual: &[u8], rules: Rules) -> Option<String> {
    let passes = |rules: Rules| rules.first_difference(expected, actual).is_none();
    // Start from all that can be forgiven, and take back what is not needed.
    let mut lenient = Rules { compare: Compare::Tokens, ignore_case: true, ..rules };
    let mut tolerance = None;
    if let Some(at) = lenient.first_difference(expected, actual) {
        let tokens = [token_at(expected, at[0]), token_at(actual, at[1])];
        if !tokens
            .iter()
            .any(|token| token.len() < 400 && token.iter().any(|byte| b".eE".contains(byte)))
        {
            return None;
        }
        let with = |error| Rules { tolerance: Some(Tolerance::either(error)), ..lenient };
        let &(error, shown) = TOLERANCES.iter().find(|&&(error, _)| passes(with(error)))?;
        (lenient, tolerance) = (with(error), Some(shown));
    }
    let mut needed = Vec::new();
    if !passes(Rules { compare: rules.compare, ..lenient }) {
        needed.push(("white space", "--compare tokens".to_owned()));
    }
    if !passes(Rules { ignore_case: rules.ignore_case, ..lenient }) {
        needed.push(("letter case", "--ignore-case".to_owned()));
    }
    needed.extend(tolerance.map(|shown| ("last digits", format!("--tolerance {shown}"))));
    let (what, flags): (Vec<_>, Vec<_>) = needed.into_iter().unzip();
    let verb = if what.len() > 1 || tolerance.is_some() { "differ" } else { "differs" };
    (!what.is_empty()).then(|| {
        format!("only {} {verb}; {} would accept this", what.join(" and "), flags.join(" "))
    })
}

/// By how much a number missed its tolerance.
pub fn miss([wanted, found]: [&[u8]; 2], tolerance: Tolerance) -> Option<String> {
    let expected = number(wanted)?;
    let Some(actual) = number(found) else {
        return (!found.is_empty()).then(|| "expected a number, and this is none".into());
    };
    let error = (expected - actual).abs();
    let share = match error / expected.abs() {
        share if share.is_finite() => format!(", which is {} of the answer", rounded(share)),
        _ => String::new(),
    };
    let allowed = match tolerance {
        Tolerance { absolute, relative } if absolute == relative => rounded(absolute),
        Tolerance { absolute, relative } => {
            format!("{} absolute or {} relative", rounded(absolute), rounded(relative))
        }
    };
    (error > 0.0).then(|| format!("off by {}{share}; the tolerance is {allowed}", rounded(error)))
}

/// To three digits.
fn rounded(number: f64) -> String {
    let number: f64 = format!("{number:.2e}").parse().unwrap_or(number);
    if number == 0.0 || (1e-3..1e6).contains(&number) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}
