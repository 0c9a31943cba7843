//! Stores what a problem's page says: its samples as cases, and its limits in `problem.toml`.

use std::path::Path;

use anyhow::Result;

use super::companion::{Page, Stream};
use super::destination::Destination;
use super::folder::Stored;
use super::name;
use crate::engine::problem::{settings, SETTINGS_FILE};
use crate::present::console::Console;
use crate::support::{files, text};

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
        let name = match self.problem {
            Some(name) => name.into(),
            None => self.name_for(page)?,
        };
        let mut folder = self.destination.open(&name)?;
        let path = folder.path.join(SETTINGS_FILE);
        let lines = setting_lines(page);
        if folder.is_package || path.exists() {
            let (shown, listed) = (text::path(&folder.path), lines.join(", "));
            let stated =
                if listed.is_empty() { listed } else { format!("; the page has {listed}") };
            Console::note(&format!("{shown} keeps the settings that it has{stated}"));
        } else {
            let mut all = vec![format!("# {}", text::visible(&page.title))];
            all.extend(url_comment(page));
            all.extend(lines);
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
            match folder.store(&as_file(&sample.input), &as_file(&sample.output))? {
                conflict @ Stored::Conflict(_) => Console::note(&conflict.to_string()),
                stored => self.console.say(stored)?,
            }
        }
        Ok(self.destination.next_command(&folder))
    }

    /// Many contests have a problem with the same title. The second such becomes `a-sum-2`, so that
    /// their samples are not mixed.
    fn name_for(&self, page: &Page) -> Result<String> {
        let plain = name::from_title(&page.title)?;
        let (mut name, mut number) = (plain.clone(), 1);
        while is_from_another_page(&self.destination.root.join(&name), page) {
            number += 1;
            name = format!("{plain}-{number}");
        }
        Ok(name)
    }
}

fn url_comment(page: &Page) -> Option<String> {
    let url = page.url.as_ref().filter(|url| !url.is_empty())?;
    Some(format!("{URL_COMMENT}{}", text::visible(url)))
}

/// The address is in the second line, after the title.
fn is_from_another_page(folder: &Path, page: &Page) -> bool {
    let settings = files::read_text(&folder.join(SETTINGS_FILE)).unwrap_or_default();
    let stored = settings.lines().nth(1).filter(|line| line.starts_with(URL_COMMENT));
    matches!((stored, url_comment(page)), (Some(stored), Some(new)) if stored != new)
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
    for (key, stream) in [("input-file", &page.input), ("output-file", &page.output)] {
        match stream {
            // A JSON string is a TOML string too.
            Some(Stream::File { name }) => {
                lines.push(format!("{key} = {}", serde_json::Value::from(name.0.as_str())));
            }
            Some(Stream::Regex) => Console::note(&format!(
                "the page names a file only by a pattern; if the solution opens one, set {key}"
            )),
            Some(Stream::Stdin | Stream::Stdout) | None => {}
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
