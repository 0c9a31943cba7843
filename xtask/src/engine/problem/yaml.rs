//! The values of a YAML file, with errors that name the file and the key.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{anyhow, ensure, Error, Result};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use crate::support::{files, text};

#[derive(Clone)]
pub struct Value {
    yaml: Yaml,
    /// The file, and the keys that lead here.
    place: String,
}

impl Value {
    /// A file that is missing counts as empty. `constants` are replaced first.
    pub fn load(path: &Path, constants: &[(String, String)]) -> Result<Self> {
        let place = text::path(path);
        if !path.exists() {
            return Ok(Self { yaml: Yaml::Null, place });
        }
        let mut source = files::read_text(path)?;
        for (from, to) in constants {
            source = source.replace(from, to);
        }
        ensure!(is_modest(&source), "{place}: it nests too deep, or its aliases expand too far");
        let documents = YamlLoader::load_from_str(&source).map_err(|error| {
            let at = error.marker();
            anyhow!("{place}:{}:{}: {}", at.line(), at.col() + 1, error.info())
        })?;
        let value = Self { yaml: documents.into_iter().next().unwrap_or(Yaml::Null), place };
        // This fails unless the file holds keys and values.
        value.entries()?;
        Ok(value)
    }

    pub fn get(&self, key: &str) -> Self {
        self.inner(key, &self.yaml[key])
    }

    fn inner(&self, key: &str, yaml: &Yaml) -> Self {
        Self { yaml: yaml.clone(), place: format!("{}: {key}", self.place) }
    }

    /// The first of `keys` that is set, or else the last. The drafts of the format renamed some.
    pub fn any_of(&self, keys: &[&str]) -> Self {
        let mut value = self.get(keys[0]);
        for key in &keys[1..] {
            value = value.or(self.get(key));
        }
        value
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_set() {
            self
        } else {
            other
        }
    }

    pub fn is_set(&self) -> bool {
        !self.yaml.is_null() && !self.yaml.is_badvalue()
    }

    pub fn is_map(&self) -> bool {
        self.yaml.is_hash()
    }

    /// A remark on it, which says where it stands.
    pub fn note(&self, remark: &str) -> String {
        format!("{}: {remark}", self.place)
    }

    pub fn error(&self, why: &str) -> Error {
        anyhow!(self.note(why))
    }

    pub fn entries(&self) -> Result<Vec<(String, Self)>> {
        if !self.is_set() {
            return Ok(Vec::new());
        }
        let map = self.yaml.as_hash().ok_or_else(|| self.error("expected keys and values"))?;
        let mut entries = Vec::new();
        for (key, yaml) in map {
            if let Some(key) = scalar(key) {
                let value = self.inner(&key, yaml);
                entries.push((key, value));
            }
        }
        Ok(entries)
    }

    pub fn is_list(&self) -> bool {
        self.yaml.is_array()
    }

    /// The members of a list. In messages, they count from 1.
    pub fn items(&self) -> Result<Vec<Self>> {
        if !self.is_set() {
            return Ok(Vec::new());
        }
        let list = self.yaml.as_vec().ok_or_else(|| self.error("expected a list"))?;
        Ok(list.iter().zip(1..).map(|(yaml, n)| self.inner(&format!("item {n}"), yaml)).collect())
    }

    /// A word or a number, as it is written.
    pub fn text(&self) -> Result<Option<String>> {
        match scalar(&self.yaml) {
            None if self.is_set() => Err(self.error("expected a word or a number")),
            text => Ok(text),
        }
    }

    pub fn is(&self, word: &str) -> Result<bool> {
        Ok(self.text()?.is_some_and(|text| text == word))
    }

    pub fn parse<T>(&self, parse: impl Fn(&str) -> Result<T, &'static str>) -> Result<Option<T>> {
        let Some(text) = self.text()? else { return Ok(None) };
        parse(&text).map(Some).map_err(|why| self.error(why))
    }

    /// A list, or the words of a text.
    pub fn words(&self) -> Result<Vec<String>> {
        if let Some(list) = self.yaml.as_vec() {
            let words: Option<Vec<_>> = list.iter().map(scalar).collect();
            return words.ok_or_else(|| self.error("expected a list of words"));
        }
        let text = self.text()?.unwrap_or_default();
        Ok(text.split_whitespace().map(String::from).collect())
    }
}

fn scalar(yaml: &Yaml) -> Option<String> {
    match yaml {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

/// The loader recurses, and copies what an alias stands for, so a few lines could take all memory.
fn is_modest(source: &str) -> bool {
    const DEEPEST: usize = 50;
    const MOST_VALUES: usize = 100_000;
    let mut parser = Parser::new_from_str(source);
    let mut values = 0;
    // For each list or map that is open, its anchor and how many values came before it.
    let mut open = Vec::new();
    let mut size_of_anchor = HashMap::new();
    // A syntax error is left for the loader to report.
    while let Ok((event, _)) = parser.next_token() {
        match event {
            Event::StreamEnd => break,
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, values))
            }
            Event::SequenceEnd | Event::MappingEnd => {
                if let Some((anchor, before)) = open.pop() {
                    size_of_anchor.insert(anchor, values - before);
                }
            }
            Event::Alias(anchor) => values += size_of_anchor.get(&anchor).unwrap_or(&0),
            _ => {}
        }
        values += 1;
        if open.len() > DEEPEST || values > MOST_VALUES {
            return false;
        }
    }
    true
}
