//! Reads the JSON in which the Competitive Companion browser extension describes a problem's page.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{anyhow, ensure, Context, Result};
use serde::Deserialize;

use crate::engine::problem::settings;
use crate::support::text;

pub const MOST_MIB: usize = 16;
const MOST_SAMPLES: usize = 1000;

/// Keys that are not listed here, such as `languages`, are for other tools.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a problem, with a name and tests")]
pub struct Page {
    #[serde(rename = "name")]
    pub title: String,
    pub url: Option<String>,
    pub interactive: Option<bool>,
    /// The limit is in milliseconds.
    pub time_limit: Option<f64>,
    /// The limit is in megabytes, which judges take to be MiB.
    pub memory_limit: Option<f64>,
    #[serde(rename = "tests")]
    pub samples: Vec<Sample>,
    pub input: Option<Stream>,
    pub output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Deserialize)]
#[serde(expecting = "a test, with an input and an output")]
pub struct Sample {
    pub input: String,
    pub output: String,
}

/// Where a solution reads or writes.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", expecting = "an object with a type")]
pub enum Stream {
    Stdin,
    Stdout,
    File {
        #[serde(rename = "fileName")]
        name: FileName,
    },
    /// The solution picks its file by a pattern.
    Regex,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct FileName(pub String);

impl TryFrom<String> for FileName {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        if name.contains(char::is_control) {
            return Err("expected a file's name, with no control character");
        }
        settings::file_name(&name).map(Self)
    }
}

/// The problems that one click sends. Each comes in a request of its own.
#[derive(Clone, Deserialize)]
#[serde(expecting = "a batch, with an id and a size")]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

impl Page {
    pub fn read(path: &Path) -> Result<Self> {
        let (shown, most) = (text::path(path), MOST_MIB << 20);
        let mut json = Vec::new();
        File::open(path)
            .and_then(|file| file.take(most as u64 + 1).read_to_end(&mut json))
            .with_context(|| format!("cannot read {shown}"))?;
        ensure!(json.len() <= most, "{shown} is larger than {MOST_MIB} MiB");
        Self::parse(&text::normalise(&text::decode(json)), &shown)
    }

    /// Errors call the text by the name `origin`.
    pub fn parse(json: &[u8], origin: &str) -> Result<Self> {
        let page: Self = serde_json::from_slice(json).map_err(|error| {
            let (line, column) = (error.line(), error.column());
            let message =
                error.to_string().replace(&format!(" at line {line} column {column}"), "");
            anyhow!("{origin}:{line}:{}: {}", column.max(1), text::prose(message.as_bytes()))
        })?;
        ensure!(page.samples.len() <= MOST_SAMPLES, "{origin} has more than {MOST_SAMPLES} tests");
        Ok(page)
    }
}
