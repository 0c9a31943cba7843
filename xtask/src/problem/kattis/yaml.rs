//! The values of a YAML file, with errors that name the file and the key.

use std::path::Path;

use anyhow::{anyhow, ensure, Error, Result};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use crate::{files, text};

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
        let source = constants
            .iter()
            .fold(files::read_text(path)?, |source, (from, to)| source.replace(from, to));
        let located = |error: yaml_rust2::ScanError| {
            anyhow!(
                "{place}:{}:{}: {}",
                error.marker().line(),
                error.marker().col() + 1,
                error.info()
            )
        };
        ensure!(is_modest(&source), "{place}: it nests too deep, or its aliases expand too far");
        let yaml = YamlLoader::load_from_str(&source).map_err(located)?.into_iter().next();
        let value = Self { yaml: yaml.unwrap_or(Yaml::Null), place };
        value.entries()?;
        Ok(value)
    }

    pub fn get(&self, key: &str) -> Self {
        Self { yaml: self.yaml[key].clone(), place: format!("{}: {key}", self.place) }
    }

    /// The first of `keys` that is set. The drafts of the format renamed some.
    pub fn any_of(&self, keys: [&str; 2]) -> Self {
        self.get(keys[0]).or(self.get(keys[1]))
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

    pub fn error(&self, why: &str) -> Error {
        anyhow!("{}: {why}", self.place)
    }

    pub fn entries(&self) -> Result<Vec<(String, Self)>> {
        let Some(map) = self.yaml.as_hash() else {
            return if self.is_set() {
                Err(self.error("expected keys and values"))
            } else {
                Ok(Vec::new())
            };
        };
        let entry = |(key, yaml): (&Yaml, &Yaml)| {
            let key = scalar(key)?;
            Some((
                key.clone(),
                Self { yaml: yaml.clone(), place: format!("{}: {key}", self.place) },
            ))
        };
        Ok(map.iter().filter_map(entry).collect())
    }

    /// A word or a number, as it is written.
    pub fn text(&self) -> Result<Option<String>> {
        self.is_set()
            .then(|| scalar(&self.yaml).ok_or_else(|| self.error("expected a word or a number")))
            .transpose()
    }

    pub fn parse<T>(&self, parse: impl Fn(&str) -> Result<T, &'static str>) -> Result<Option<T>> {
        self.text()?.map(|text| parse(&text).map_err(|why| self.error(why))).transpose()
    }

    /// A list, or the words of a text.
    pub fn words(&self) -> Result<Vec<String>> {
        match self.yaml.as_vec() {
            Some(list) => list
                .iter()
                .map(scalar)
                .collect::<Option<_>>()
                .ok_or_else(|| self.error("expected a list of words")),
            None => {
                Ok(self.text()?.unwrap_or_default().split_whitespace().map(String::from).collect())
            }
        }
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
    let (mut values, mut open, mut anchored) = (0, Vec::new(), std::collections::HashMap::new());
    // A syntax error is left for the loader to report.
    while let Ok((event, _)) = parser.next_token() {
        match event {
            Event::StreamEnd => break,
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                open.push((anchor, values))
            }
            Event::SequenceEnd | Event::MappingEnd => {
                anchored.extend(open.pop().map(|(anchor, before)| (anchor, values - before)))
            }
            Event::Alias(anchor) => values += anchored.get(&anchor).unwrap_or(&0),
            _ => {}
        }
        values += 1;
        if open.len() > DEEPEST || values > MOST_VALUES {
            return false;
        }
    }
    true
}
