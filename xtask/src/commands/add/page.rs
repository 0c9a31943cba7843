//! A problem's page, as the Competitive Companion browser extension describes it in JSON. Its
//! samples are stored as cases, and its limits in `problem.toml`.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{anyhow, bail, ensure, Context, Result};
use serde::Deserialize;

use super::folder::{Destination, ProblemFolder, Stored};
use crate::engine::problem::{settings, SETTINGS_FILE};
use crate::present::console::Console;
use crate::support::{files, text};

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

/// In `problem.toml`, the address of the problem's page follows this.
const URL_COMMENT: &str = "# From ";

pub struct Importer<'a> {
    pub destination: &'a Destination<'a>,
    /// The name that the user has chosen, if any.
    pub problem: Option<&'a str>,
    pub console: &'a Console,
}

impl Importer<'_> {
    /// Stores the problem, and returns the command to run next.
    pub fn store(&self, page: &Page) -> Result<String> {
        let mut folder = match self.problem {
            Some(name) => self.folder_named(name, page)?,
            None => self.folder_for(page)?,
        };
        let name = folder.name.clone();
        let path = folder.path.join(SETTINGS_FILE);
        let lines = setting_lines(page);
        if folder.is_package || path.exists() {
            let (shown, listed) = (text::path(&folder.path), lines.join(", "));
            let stated =
                if listed.is_empty() { listed } else { format!("; the page has {listed}") };
            Console::note(&format!("{shown} keeps the settings that it has{stated}"));
        } else {
            let mut all = vec![format!("# {}", text::visible(&page.title))];
            all.extend(url_of(page).map(|url| format!("{URL_COMMENT}{url}")));
            all.extend(lines);
            // The judges that pages come from forgive a space at the end of a line.
            all.push(r#"compare = "lines""#.into());
            folder.create(&path, (all.join("\n") + "\n").as_bytes())?;
            self.console.say(format_args!("wrote {}", text::path(&path)))?;
        }

        if page.interactive == Some(true) {
            Console::note(&format!(
                "{name} is interactive, so its samples are no cases and are not stored; to judge \
                 it, write an interactor and its inputs, and name it in {SETTINGS_FILE}"
            ));
            return Ok(self.destination.next_command(&folder));
        }
        if page.samples.is_empty() {
            Console::note(&format!("the page of {name} has no samples"));
        }
        for sample in &page.samples {
            match folder.store(&as_file(&sample.input), Some(&as_file(&sample.output)))? {
                conflict @ Stored::Conflict(_) => Console::note(&conflict.to_string()),
                stored => self.console.say(stored)?,
            }
        }
        Ok(self.destination.next_command(&folder))
    }

    /// The folder that the user has named, unless it holds the problem of another page.
    fn folder_named(&self, name: &str, page: &Page) -> Result<ProblemFolder> {
        let folder = self.destination.open(name)?;
        match (stored_url(&folder), url_of(page)) {
            (Some(stored), Some(new)) if stored != new => bail!(
                "{} holds the problem from {stored}, and this one is from {new}; choose another name",
                text::path(&folder.path)
            ),
            _ => Ok(folder),
        }
    }

    /// Many contests have a problem with the same title. The second such becomes `a-sum-2`, so that
    /// their samples are not mixed.
    fn folder_for(&self, page: &Page) -> Result<ProblemFolder> {
        let plain = name_from_title(&page.title)?;
        let (mut folder, mut number) = (self.destination.open(&plain)?, 1);
        while !is_free_for(page, &folder) {
            number += 1;
            folder = self.destination.open(&format!("{plain}-{number}"))?;
        }
        Ok(folder)
    }
}

/// Whether `folder` holds no problem, or the one on `page`. The addresses decide that. Where one is
/// unknown, a sample that the folder has already does.
fn is_free_for(page: &Page, folder: &ProblemFolder) -> bool {
    if let (Some(stored), Some(new)) = (stored_url(folder), url_of(page)) {
        return stored == new;
    }
    let is_unused = !folder.has_cases() && !folder.path.join(SETTINGS_FILE).exists();
    let is_stored =
        |sample: &Sample| folder.has_case(sample.input.as_bytes(), sample.output.as_bytes());
    is_unused || page.samples.iter().any(is_stored)
}

fn url_of(page: &Page) -> Option<String> {
    page.url.as_ref().filter(|url| !url.is_empty()).map(text::visible)
}

fn stored_url(folder: &ProblemFolder) -> Option<String> {
    let settings = files::read_text(&folder.path.join(SETTINGS_FILE)).ok()?;
    // The first line is the title, which may start with the same word.
    settings.lines().skip(1).find_map(|line| Some(line.strip_prefix(URL_COMMENT)?.into()))
}

/// The page's settings as lines of `problem.toml`. What cannot be followed gets a note.
fn setting_lines(page: &Page) -> Vec<String> {
    let mut lines = Vec::new();
    match page.time_limit.map(|millis| (millis / 1000.0).to_string()) {
        Some(time) if settings::seconds(&time).is_ok() => {
            lines.push(format!("time-limit = {time}"))
        }
        _ => Console::note("the page gives no usable time limit"),
    }
    match page.memory_limit.map(|mib| mib.to_string()) {
        Some(mib) if settings::mebibytes(&mib).is_ok() => {
            lines.push(format!("memory-limit = {mib}"))
        }
        _ => Console::note("the page gives no usable memory limit"),
    }
    let streams = [("input-file", &page.input), ("output-file", &page.output)];
    // On such a site, as on Meta's, the files are for downloading and uploading by hand.
    if streams.iter().any(|(_, stream)| matches!(stream, Some(Stream::Regex))) {
        Console::note(
            "the page names a file only by a pattern, so standard input and output are used; if \
             the solution opens files, set input-file and output-file",
        );
        return lines;
    }
    for (key, stream) in streams {
        if let Some(Stream::File { name }) = stream {
            // A JSON string is a TOML string too.
            lines.push(format!("{key} = {}", serde_json::Value::from(name.0.as_str())));
        }
    }
    lines
}

/// CPH keeps a test as it was typed, which may be with CRLF or with no final newline.
fn as_file(sample: &str) -> Vec<u8> {
    let mut bytes = text::normalise(sample.as_bytes()).into_owned();
    if !bytes.is_empty() && !bytes.ends_with(b"\n") {
        bytes.push(b'\n');
    }
    bytes
}

/// The words of `title` in lower case, joined by hyphens: `G. Castle Defense` gives
/// `g-castle-defense`.
fn name_from_title(title: &str) -> Result<String> {
    // Even with four bytes for each character, the name stays within what file systems allow.
    const MOST_CHARACTERS: usize = 60;
    // Unlike `is_alphanumeric`, this keeps accents and the vowel signs of Hindi and Thai.
    let is_in_word = |c: char| c != '_' && unicode_ident::is_xid_continue(c);
    let lower = title.to_lowercase();
    let words: Vec<_> = lower.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()).collect();
    let name: String = words.join("-").chars().take(MOST_CHARACTERS).collect();
    ensure!(!name.is_empty(), "the title '{title}' has no letters, so name the problem yourself");
    Ok(name.trim_end_matches('-').into())
}
