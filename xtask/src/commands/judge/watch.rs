//! `--watch`. Polling needs no platform code, and sees editors that save by renaming.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use crate::commands::cases;
use crate::commands::flags::Solution;
use crate::commands::home::Home;
use crate::commands::judging::Options;
use crate::engine::problem::{is_case_or_setting, Purpose};
use crate::engine::program::{Listing, LANGUAGES_FILE};
use crate::engine::run;
use crate::present::console::{complain, Console, FAINT};
use crate::support::{files, shell};

const POLL: Duration = Duration::from_millis(200);

pub fn forever(
    options: &Options,
    judge: impl Fn(&Home, &mut Vec<PathBuf>) -> Result<bool>,
    console: &Console,
) -> Result<bool> {
    let mut changed_before = Stamps::new();
    loop {
        // Asked anew each time, since a problem may have been added.
        let home = &Home::find();
        let mut watched = Watched::new(options, home);
        // Taken first, so that a change during the run is not missed.
        let mut judged = watched.snapshot();
        let mut needed = Vec::new();
        if let Err(error) = judge(home, &mut needed) {
            run::yield_to_shutdown();
            complain(&error);
        }

        for (path, stamp) in watched.add(needed) {
            judged.entry(path).or_insert(stamp);
        }

        // A command may rebuild its own `a.out`. Stop watching a file that changes in two runs in a row.
        let mut changed = watched.snapshot_of_command();
        changed.retain(|path, stamp| judged.get(path) != Some(stamp));
        for (path, stamp) in &changed {
            if changed_before.contains_key(path) {
                judged.insert(path.clone(), *stamp);
            }
        }
        changed_before = changed;

        console.say(console.paint(FAINT, "watching for changes; Ctrl-C ends\n"))?;
        wait_for_change(&watched, &judged);
    }
}

/// A save may take several writes, so this waits until two looks agree.
fn wait_for_change(watched: &Watched, judged: &Stamps) {
    let mut last = judged.clone();
    loop {
        sleep(POLL);
        let now = watched.snapshot();
        if now != *judged && now == last {
            return;
        }
        last = now;
    }
}

pub type Stamps = HashMap<PathBuf, Stamp>;

/// What changes when a file is saved.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    modified: Option<SystemTime>,
    length: u64,
}

/// The files that bear on the verdicts, and how a change to one of them shows.
pub struct Watched {
    workspace: Option<PathBuf>,
    data: Option<PathBuf>,
    /// The files and folders of the programs that are built, and what those import.
    sources: Vec<PathBuf>,
    /// The words of `--cmd`, any of which may be a file.
    command_words: Vec<PathBuf>,
}

impl Watched {
    pub fn new(options: &Options, home: &Home) -> Self {
        let workspace = home.workspace().ok();
        Self {
            workspace: workspace.map(|workspace| workspace.root.clone()),
            data: home.data_folder(options.selection.data.as_deref()).ok(),
            sources: sources(options, home),
            command_words: command_words(&options.solution),
        }
    }

    /// Also watches the `files` that a run turned out to need, and gives how they are now.
    pub fn add(&mut self, files: Vec<PathBuf>) -> Stamps {
        self.sources.extend_from_slice(&files);
        stamps(files)
    }

    pub fn snapshot(&self) -> Stamps {
        let mut paths = self.command_words.clone();
        if let Some(root) = &self.workspace {
            paths.extend(walk(root).filter(|path| has_extension(path, &["rs", "toml"])));
        }
        if let Some(data) = &self.data {
            // The data itself is a file if it is an archive.
            paths.extend(walk(data).filter(|path| path == data || is_case_or_setting(path)));
        }
        for source in &self.sources {
            paths.extend(walk(source));
        }
        stamps(paths)
    }

    /// Only of the files that `--cmd` names.
    fn snapshot_of_command(&self) -> Stamps {
        stamps(self.command_words.clone())
    }
}

/// What cannot be read is left out. The run itself reports that.
fn sources(options: &Options, home: &Home) -> Vec<PathBuf> {
    let mut sources = vec![PathBuf::from(LANGUAGES_FILE)];
    let selection = options.selection;
    let data = cases::open(selection.data.as_deref(), Purpose::Solution, home)
        .and_then(|source| cases::select_if_any(&source, &selection.filters, home));
    for mut case in data.unwrap_or_default().cases {
        options.overrides.apply(&mut case.settings);
        sources.extend(case.settings.tools().map(|tool| tool.path.clone()));
    }
    if let Solution::Source(path) | Solution::Alone(path) = &options.solution {
        sources.push(path.clone());
    }
    sources.sort();
    sources.dedup();

    let Ok(languages) = home.languages() else { return sources };
    let mut parts = Vec::new();
    for path in &sources {
        // Any code of its language that lies beside or below a source may be a part of it.
        let Some(language) = languages.of(path) else { continue };
        let around = Listing::of(&Path::new(".").join(path).with_file_name("")).files;
        parts.extend(around.into_iter().filter(|file| language.has_code(file)));
    }
    [sources, parts].concat()
}

fn command_words(solution: &Solution) -> Vec<PathBuf> {
    let Solution::Command(command) = solution else { return Vec::new() };
    let mut words = command.words.clone();
    // Splitting once more finds the files in `sh -c 'cc a.c && ./a.out'`.
    for word in &command.words[1..] {
        words.extend(shell::split(&word.to_string_lossy()).unwrap_or_default());
    }
    words.into_iter().map(PathBuf::from).collect()
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    extensions.iter().any(|extension| path.extension() == Some(extension.as_ref()))
}

/// `top`, and all below it.
fn walk(top: &Path) -> impl Iterator<Item = PathBuf> {
    // Cargo marks its target folder with this file.
    let is_skipped = |entry: &DirEntry| {
        files::is_hidden(entry.file_name())
            || (entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists())
    };
    let entries = WalkDir::new(top).follow_links(true).into_iter();
    entries
        .filter_entry(move |entry| entry.depth() == 0 || !is_skipped(entry))
        .flatten()
        .map(DirEntry::into_path)
}

/// Of those `paths` that are files.
fn stamps(paths: Vec<PathBuf>) -> Stamps {
    let mut stamps = Stamps::new();
    for path in paths {
        let Ok(metadata) = fs::metadata(&path) else { continue };
        if metadata.is_file() {
            let stamp = Stamp { modified: metadata.modified().ok(), length: metadata.len() };
            stamps.insert(path, stamp);
        }
    }
    stamps
}
