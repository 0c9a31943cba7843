//! Reads a TOML file, with errors that say where.

use std::path::Path;

use anyhow::{anyhow, Error, Result};
use toml::de::{DeTable, DeValue};

use crate::support::text;

pub struct TomlFile<'a> {
    pub path: &'a Path,
    pub source: &'a str,
}

impl<'a> TomlFile<'a> {
    pub fn parse(&self) -> Result<DeTable<'a>> {
        let table = DeTable::parse(self.source);
        let table = table
            .map_err(|error| self.error(error.span().unwrap_or_default().start, error.message()))?;
        Ok(table.into_inner())
    }

    /// Calls `set` with each key of `table`, and locates its complaint.
    pub fn each_key(
        &self,
        table: &DeTable,
        mut set: impl FnMut(&str, &DeValue) -> Result<(), &'static str>,
    ) -> Result<()> {
        table.iter().try_for_each(|(key, value)| {
            set(key.get_ref(), value.get_ref())
                .map_err(|why| self.error(key.span().start, &format!("{}: {why}", key.get_ref())))
        })
    }

    /// An error at byte `at`.
    pub fn error(&self, at: usize, message: &str) -> Error {
        let before = self.source.get(..at).unwrap_or(self.source);
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        anyhow!("{}:{}:{column}: {message}", text::path(self.path), before.split('\n').count())
    }
}

/// A number as a flag would spell it. Empty for anything else.
pub fn number_text(value: &DeValue) -> String {
    match value {
        DeValue::Integer(number) => i64::from_str_radix(number.as_str(), number.radix())
            .map_or(String::new(), |it| it.to_string()),
        DeValue::Float(number) => number.as_str().into(),
        _ => String::new(),
    }
}
