//! `--watch`. Polling needs no platform code, and sees editors that save by renaming.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use walkdir::WalkDir;

use super::{once, Args};
use crate::console::{complain, Console, FAINT};
use crate::data::{is_hidden, looks_like_a_case};
use crate::workspace::Workspace;
use crate::{run, shell};

const POLL: Duration = Duration::from_millis(200);

pub fn forever(args: &Args, workspace: &Workspace, console: &Console) -> Result<bool> {
    let mut changed_before = Vec::new();
    loop {
        // Taken first, so that a change during the run is not missed.
        let mut judged = snapshot(args, workspace);
        // Asked anew each time, since a problem may have been added.
        if let Err(error) = Workspace::find().and_then(|workspace| once(args, &workspace, console))
        {
            run::yield_to_shutdown();
            complain(&error);
        }
        // One of the command's files that changes in two runs in a row is its own work: `a.out`.
        let mut changed = stamps(named_files(args));
        changed.retain(|path, stamp| judged.get(path) != Some(stamp));
        let own_work = changed.iter().filter(|(path, _)| changed_before.contains(*path));
        judged.extend(own_work.map(|(path, stamp)| (path.clone(), *stamp)));
        changed_before = changed.into_keys().collect();
        console.say(console.paint(FAINT, "watching for changes; Ctrl-C ends\n"))?;
        let mut last = judged.clone();
        loop {
            sleep(POLL);
            let now = snapshot(args, workspace);
            // A save may take several writes, so wait until two looks agree.
            if now != judged && now == last {
                break;
            }
            last = now;
        }
    }
}

/// The time and length of files.
type Stamps = BTreeMap<PathBuf, (Option<SystemTime>, u64)>;

/// Stamps each file that matters.
fn snapshot(args: &Args, workspace: &Workspace) -> Stamps {
    let walk = |folder: PathBuf| {
        // Cargo marks its target folder with this file.
        let is_skipped = |entry: &walkdir::DirEntry| {
            is_hidden(entry.file_name())
                || (entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists())
        };
        let entries = WalkDir::new(folder)
            .min_depth(1)
            .follow_links(true)
            .into_iter()
            .filter_entry(move |entry| !is_skipped(entry));
        entries.flatten().map(walkdir::DirEntry::into_path)
    };
    let has = |path: &PathBuf, extension| path.extension() == Some(OsStr::new(extension));
    let sources = walk(workspace.root.clone()).filter(|path| has(path, "rs") || has(path, "toml"));
    let cases = walk(args.selection.root(workspace))
        .filter(|path| looks_like_a_case(path) || has(path, "toml"));
    stamps(sources.chain(cases).chain(named_files(args)))
}

/// The words of `--cmd`, any of which may be a file.
fn named_files(args: &Args) -> impl Iterator<Item = PathBuf> + '_ {
    // Splitting once more finds the files in `sh -c 'cc a.c && ./a.out'`.
    let words = args.cmd.iter().flat_map(|command| &command.words);
    let inner = words
        .clone()
        .skip(1)
        .flat_map(|word| shell::split(&word.to_string_lossy()).unwrap_or_default());
    words.cloned().chain(inner).map(PathBuf::from)
}

fn stamps(paths: impl Iterator<Item = PathBuf>) -> Stamps {
    let stamp = |path: PathBuf| {
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        Some((path, (metadata.modified().ok(), metadata.len())))
    };
    paths.filter_map(stamp).collect()
}
