//! `--watch`. Polling needs no platform code, and sees editors that save by renaming.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use walkdir::{DirEntry, WalkDir};

use crate::batch::Request;
use crate::console::{complain, Console, FAINT};
use crate::flags::Solution;
use crate::home::Home;
use crate::problem::{is_named_as_a_case, Place, Purpose};
use crate::program::{Languages, Source, LANGUAGES_FILE};
use crate::{files, run, shell};

const POLL: Duration = Duration::from_millis(200);

pub fn forever(
    request: &Request,
    judge: impl Fn(&Home) -> Result<bool>,
    console: &Console,
) -> Result<bool> {
    let mut changed_before = Vec::new();
    loop {
        // Asked anew each time, since a problem may have been added.
        let home = &Home::find();
        let watched = Watched::new(request, home);
        // Taken first, so that a change during the run is not missed.
        let mut judged = watched.snapshot();
        if let Err(error) = judge(home) {
            run::yield_to_shutdown();
            complain(&error);
        }
        // One of the command's files that changes in two runs in a row is its own work: `a.out`.
        let mut changed = stamps(watched.named.iter().cloned());
        changed.retain(|path, stamp| judged.get(path) != Some(stamp));
        let own_work = changed.iter().filter(|(path, _)| changed_before.contains(*path));
        judged.extend(own_work.map(|(path, stamp)| (path.clone(), *stamp)));
        changed_before = changed.into_keys().collect();
        console.say(console.paint(FAINT, "watching for changes; Ctrl-C ends\n"))?;
        let mut last = judged.clone();
        loop {
            sleep(POLL);
            let now = watched.snapshot();
            // A save may take several writes, so wait until two looks agree.
            if now != judged && now == last {
                break;
            }
            last = now;
        }
    }
}

/// Where the files are that bear on the verdicts.
struct Watched {
    workspace: Option<PathBuf>,
    data: Option<PathBuf>,
    /// The files and folders of the programs that are built, and what those import.
    sources: Vec<PathBuf>,
    /// The words of `--cmd`, any of which may be a file.
    named: Vec<PathBuf>,
}

impl Watched {
    fn new(request: &Request, home: &Home) -> Self {
        let (workspace, data) = (home.workspace().ok(), request.selection.data.as_deref());
        let found = Place::open(data, Purpose::Solution, home)
            .and_then(|place| place.survey(&request.selection.filters, Purpose::Solution, home));
        let mut sources = vec![PathBuf::from(LANGUAGES_FILE)];
        for mut case in found.map(|data| data.cases).unwrap_or_default() {
            request.overrides.apply(&mut case.settings);
            sources.extend(case.settings.tools().map(|tool| tool.path.clone()));
        }
        let mut named = Vec::new();
        match &request.solution {
            Solution::Binary => {}
            Solution::Source(path) => sources.push(path.clone()),
            Solution::Command(command) => {
                // Splitting once more finds the files in `sh -c 'cc a.c && ./a.out'`.
                let inner = command.words[1..]
                    .iter()
                    .flat_map(|word| shell::split(&word.to_string_lossy()).unwrap_or_default());
                named = command.words.iter().cloned().chain(inner).map(PathBuf::from).collect();
            }
        }
        sources.sort();
        sources.dedup();
        if let Ok(languages) = Languages::load(home) {
            let parts = sources
                .iter()
                .filter_map(|path| Source::at(path, &languages).ok())
                .flat_map(|source| source.files);
            sources.extend(parts.collect::<Vec<_>>());
        }
        let data = data.map(Into::into).or(workspace.map(|workspace| workspace.data()));
        Self { workspace: workspace.map(|workspace| workspace.root.clone()), data, sources, named }
    }

    fn snapshot(&self) -> Stamps {
        let has = |path: &Path, extensions: &[&str]| {
            extensions.iter().any(|it| path.extension() == Some(it.as_ref()))
        };
        let crates = self
            .workspace
            .iter()
            .flat_map(|root| walk(root))
            .filter(|path| has(path, &["rs", "toml"]));
        let is_data = |path: &PathBuf| {
            let is_setting = has(path, &["toml", "yaml", "ini"]) || path.ends_with("problem.xml");
            is_setting || is_named_as_a_case(path) || Some(path) == self.data.as_ref()
        };
        let cases = self.data.iter().flat_map(|data| walk(data)).filter(is_data);
        let sources = self.sources.iter().flat_map(|path| walk(path));
        stamps(crates.chain(cases).chain(sources).chain(self.named.iter().cloned()))
    }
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

/// The time and length of files.
type Stamps = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

fn stamps(paths: impl Iterator<Item = PathBuf>) -> Stamps {
    let stamp = |path: PathBuf| {
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        Some((path, (metadata.modified().ok(), metadata.len())))
    };
    paths.filter_map(stamp).collect()
}
