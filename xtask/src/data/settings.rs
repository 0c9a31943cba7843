//! Limits and comparison: the defaults, then each `problem.toml` from the top down, then flags.

use std::path::Path;
use std::time::Duration;

use anyhow::{anyhow, Result};
use clap::ValueEnum;
use toml::de::{DeTable, DeValue};

use crate::compare::Compare;
use crate::run::Limits;
use crate::workspace::Workspace;
use crate::{files, text};

pub const FILE_NAME: &str = "problem.toml";

#[derive(Clone)]
pub struct Settings {
    pub limits: Limits,
    pub compare: Compare,
    /// What `generate --size` may be given, in rising order.
    pub sizes: Vec<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        let limits = Limits { time: Duration::from_secs(2), memory: 256 << 20, output: 64 << 20 };
        Self { limits, compare: Compare::default(), sizes: Vec::new() }
    }
}

impl Settings {
    /// The settings at the top of a problem's `folder`, which start from those in the workspace.
    pub fn of(problem: &str, folder: &Path, workspace: &Workspace) -> Result<Self> {
        let full = |path: &Path| std::fs::canonicalize(path).unwrap_or(path.into());
        let (data, inner) = (full(&workspace.data()), full(folder));
        // A part of the workspace's data keeps the limits of the folders above it.
        let above = inner.ancestors().skip(1).filter(|it| it.starts_with(&data) && *it != data);
        let own = workspace.data().join(problem);
        let layers: Vec<_> = [folder].into_iter().chain(above).chain([own.as_path()]).collect();
        layers.into_iter().try_rfold(Self::default(), Self::within)
    }

    /// These settings under the keys of the `problem.toml` in `folder`, if it has one.
    pub fn within(mut self, folder: &Path) -> Result<Self> {
        let path = folder.join(FILE_NAME);
        if !path.exists() {
            return Ok(self);
        }
        let source = files::read_text(&path)?;
        let located = |at: usize, message: &str| {
            let before = source.get(..at).unwrap_or(&source);
            let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
            anyhow!("{}:{}:{column}: {message}", text::path(&path), before.split('\n').count())
        };
        let table = DeTable::parse(&source)
            .map_err(|error| located(error.span().unwrap_or_default().start, error.message()))?;
        for (key, value) in table.get_ref() {
            let result = self.set(key.get_ref(), value.get_ref());
            result
                .map_err(|why| located(key.span().start, &format!("{}: {why}", key.get_ref())))?;
        }
        Ok(self)
    }

    fn set(&mut self, key: &str, value: &DeValue) -> Result<(), &'static str> {
        let number = number_text(value).unwrap_or_default();
        match key {
            "time-limit" => self.limits.time = seconds(&number)?,
            "memory-limit" => self.limits.memory = mebibytes(&number)?,
            "output-limit" => self.limits.output = mebibytes(&number)?,
            "compare" => {
                let mode = value.as_str().and_then(|mode| Compare::from_str(mode, false).ok());
                self.compare = mode.ok_or(r#"expected "exact" or "tokens""#)?;
            }
            "sizes" => {
                let sizes = value.as_array().and_then(|sizes| {
                    sizes.iter().map(|size| number_text(size.get_ref())?.parse().ok()).collect()
                });
                self.sizes = sizes.ok_or("expected a list of whole numbers, such as [3, 5, 7]")?;
                self.sizes.sort_unstable();
                self.sizes.dedup();
            }
            _ => return Err(
                "unknown key; expected time-limit, memory-limit, output-limit, compare or sizes",
            ),
        }
        Ok(())
    }
}

/// A TOML number as a flag would spell it.
fn number_text(value: &DeValue) -> Option<String> {
    match value {
        DeValue::Integer(number) => {
            Some(i64::from_str_radix(number.as_str(), number.radix()).ok()?.to_string())
        }
        DeValue::Float(number) => Some(number.as_str().into()),
        _ => None,
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    in_range(text)
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds, from 0.001 to 1000000")
}

fn mebibytes(text: &str) -> Result<u64, &'static str> {
    in_range(text)
        .map(|mib| (mib * f64::from(1 << 20)) as u64)
        .ok_or("expected a number of MiB, from 0.001 to 1000000")
}

fn in_range(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number| (1e-3..=1e6).contains(number))
}

/// The flags that override every `problem.toml`.
#[derive(clap::Args, Default)]
pub struct Overrides {
    /// How output is compared with the answer [default: from problem.toml, or exact]
    #[arg(long, value_name = "MODE")]
    compare: Option<Compare>,
    /// CPU time for each case [default: from problem.toml, or 2]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Resident memory for each case [default: from problem.toml, or 256]
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    memory_limit: Option<u64>,
}

impl Overrides {
    pub fn apply(&self, settings: &Settings) -> (Limits, Compare) {
        let Limits { time, memory, output } = settings.limits;
        let limits = Limits {
            time: self.time_limit.unwrap_or(time),
            memory: self.memory_limit.unwrap_or(memory),
            output,
        };
        (limits, self.compare.unwrap_or(settings.compare))
    }

    /// As they would be typed again, each after a space.
    pub fn flags(&self) -> String {
        let compare = self.compare.and_then(|mode| mode.to_possible_value());
        let flags = [
            compare.map(|mode| format!(" --compare {}", mode.get_name())),
            self.time_limit.map(|time| format!(" --time-limit {}", time.as_secs_f64())),
            self.memory_limit.map(|bytes| format!(" --memory-limit {}", text::mib(bytes))),
        ];
        flags.into_iter().flatten().collect()
    }
}
