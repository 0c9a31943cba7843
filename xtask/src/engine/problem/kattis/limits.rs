//! Reads the limits on time, memory and output from `problem.yaml`.

use std::path::Path;

use anyhow::Result;

use super::domjudge;
use crate::engine::problem::data::{Package, Timing};
use crate::engine::problem::settings::{mebibytes, seconds, Settings};
use crate::engine::problem::yaml::Value;
use crate::support::text;

const LEGACY_TIMING: Timing = Timing { above_accepted: 5.0, below_too_slow: 2.0, resolution: 1.0 };

/// The keys that are followed.
pub const KEYS: [&str; 8] = [
    "memory",
    "output",
    "validation_time",
    "time_limit",
    "time_resolution",
    "time_multipliers",
    "time_multiplier",
    "time_safety_margin",
];

/// A time limit that another one overrides is added to `notes`.
pub fn settings(limits: &Value, folder: &Path, notes: &mut Vec<String>) -> Result<Settings> {
    let mut settings = Settings { time_limit_is_open: true, ..Settings::default() };
    // Where a package is silent, the format suggests these.
    settings.limits.memory = limits.get("memory").parse(mebibytes)?.unwrap_or(2048 << 20);
    settings.limits.output = limits.get("output").parse(mebibytes)?.unwrap_or(8 << 20);
    settings.tool_time = limits.get("validation_time").parse(seconds)?.or(Some(Package::TOOL_TIME));

    let mut time_limit = limits.get("time_limit").parse(seconds)?;
    for (file, time) in domjudge::time_limits(folder)? {
        if *time_limit.get_or_insert(time) != time {
            let (file, time) = (text::path(&file), text::seconds(time));
            notes.push(format!("{file}: its {time} has no effect, as the package states another"));
        }
    }
    if let Some(time) = time_limit {
        settings.set_time_limit(time);
    }
    Ok(settings)
}

pub fn timing(limits: &Value, is_legacy: bool) -> Result<Timing> {
    let usual = if is_legacy { LEGACY_TIMING } else { Timing::default() };
    let multipliers = limits.get("time_multipliers");
    let above = multipliers.get("ac_to_time_limit").or(limits.get("time_multiplier"));
    let below = multipliers.get("time_limit_to_tle").or(limits.get("time_safety_margin"));
    Ok(Timing {
        above_accepted: above.parse(factor)?.unwrap_or(usual.above_accepted),
        below_too_slow: below.parse(factor)?.unwrap_or(usual.below_too_slow),
        resolution: limits.get("time_resolution").parse(factor)?.unwrap_or(usual.resolution),
    })
}

/// The most passes of a multi-pass problem.
pub fn passes(limits: &Value) -> Result<u32> {
    let passes = limits.get("validation_passes").parse(|text| match text.parse() {
        Ok(passes) if passes >= 2 => Ok(passes),
        _ => Err("expected a whole number, 2 or more"),
    })?;
    Ok(passes.unwrap_or(2))
}

fn factor(text: &str) -> Result<f64, &'static str> {
    match text.parse() {
        Ok(number) if (1e-3..=1e3).contains(&number) => Ok(number),
        _ => Err("expected a number, from 0.001 to 1000"),
    }
}
