//! Names a difference that is hard to see, and the setting that would forgive it.

use crate::engine::evaluate::compare::{common_prefix, is_space, number, token_at};
use crate::engine::problem::settings::{Compare, Rules, Tolerance};

/// The tolerances that statements usually give, tightest first.
const TOLERANCES: [(f64, &str); 5] =
    [(1e-9, "1e-9"), (1e-6, "1e-6"), (1e-4, "1e-4"), (1e-3, "1e-3"), (1e-2, "1e-2")];

pub fn hint(expected: &[u8], actual: &[u8], rules: Rules) -> Option<String> {
    if actual.is_empty() {
        return Some("the output is empty".into());
    }
    if let Some(near_miss) = near_miss(expected, actual, rules) {
        return Some(near_miss);
    }
    let same = common_prefix(expected, actual);
    if without_spaces(&expected[same..]).eq(without_spaces(&actual[same..])) {
        let hint = "only white space differs, but within words, so --compare tokens refuses it too";
        return Some(hint.into());
    }
    None
}

fn without_spaces(text: &[u8]) -> impl Iterator<Item = &u8> {
    text.iter().filter(|byte| !is_space(byte))
}

/// Names the strictest flags under which the output would pass, if there are any.
pub fn near_miss(expected: &[u8], actual: &[u8], rules: Rules) -> Option<String> {
    let passes = |rules: Rules| {
        rules.first_difference(&rules.prepare(expected), &rules.prepare(actual)).is_none()
    };
    // Start from all that can be forgiven, and take back what is not needed.
    let mut lenient = Rules { compare: Compare::Tokens, ignore_case: true, ..rules };
    let mut tolerance = None;
    if let Some(at) = lenient.first_difference(expected, actual) {
        if !may_be_real(token_at(expected, at[0])) && !may_be_real(token_at(actual, at[1])) {
            return None;
        }
        let with = |error| Rules { tolerance: Some(Tolerance::either(error)), ..lenient };
        let (error, shown) = TOLERANCES.into_iter().find(|&(error, _)| passes(with(error)))?;
        lenient = with(error);
        tolerance = Some(shown);
    }

    let (mut what, mut flags) = (Vec::new(), Vec::new());
    if !passes(Rules { compare: rules.compare, ..lenient }) {
        let mut modes = Compare::NAMED.iter();
        let &(name, compare) = modes.find(|&&(_, compare)| passes(Rules { compare, ..lenient }))?;
        lenient.compare = compare;
        what.push("white space");
        flags.extend(["--compare", name]);
    }
    if !passes(Rules { ignore_case: rules.ignore_case, ..lenient }) {
        what.push("letter case");
        flags.push("--ignore-case");
    }
    if let Some(shown) = tolerance {
        what.push("last digits");
        flags.extend(["--tolerance", shown]);
    }
    if what.is_empty() {
        return None;
    }
    let verb = if what.len() > 1 || tolerance.is_some() { "differ" } else { "differs" };
    Some(format!("only {} {verb}; {} would accept this", what.join(" and "), flags.join(" ")))
}

/// Between whole numbers, a tolerance would be bad advice.
fn may_be_real(token: &[u8]) -> bool {
    token.len() < 400 && token.iter().any(|byte| b".eE".contains(byte))
}

/// Says by how much a number missed its tolerance.
pub fn miss([wanted, found]: [&[u8]; 2], tolerance: Tolerance) -> Option<String> {
    let expected = number(wanted)?;
    if found.is_empty() {
        return None;
    }
    let Some(actual) = number(found) else {
        return Some("expected a number, and this is none".into());
    };
    let error = (expected - actual).abs();
    if error == 0.0 {
        return None;
    }
    let mut line = format!("off by {}", rounded(error));
    let share = error / expected.abs();
    if share.is_finite() {
        line += &format!(", which is {} of the answer", rounded(share));
    }
    let Tolerance { absolute, relative } = tolerance;
    let allowed = if absolute == relative {
        rounded(absolute)
    } else {
        format!("{} absolute or {} relative", rounded(absolute), rounded(relative))
    };
    Some(format!("{line}; the tolerance is {allowed}"))
}

/// Writes `number` with three significant digits.
fn rounded(number: f64) -> String {
    let number: f64 = format!("{number:.2e}").parse().unwrap_or(number);
    if number == 0.0 || (1e-3..1e6).contains(&number) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}
