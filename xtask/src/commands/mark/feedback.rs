//! A folder of feedback texts, in which `mark` replaces only what it wrote on the same work.
//!
//! A coach may have added words to a text, and may use one folder for several problems. So a log
//! in the folder has two hashes for each text that `mark` has written. One is of the text alone,
//! and tells it from an edited one. The other also covers the work that the text is about: the
//! problem, and the place of the hand-in.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use crate::present::console::Console;
use crate::support::hash::Hasher;
use crate::support::{files, text};

const LOG: &str = ".written";

pub struct FeedbackFolder {
    folder: PathBuf,
    /// Where the cases are. It tells apart two problems that have one name.
    data: PathBuf,
    log: BTreeSet<String>,
    /// The files that this run has used.
    taken: BTreeSet<PathBuf>,
}

impl FeedbackFolder {
    pub fn open(folder: &Path, data: &Path) -> Self {
        let log = fs::read_to_string(folder.join(LOG)).unwrap_or_default();
        Self {
            folder: folder.into(),
            data: files::resolved(data),
            log: log.lines().map(String::from).collect(),
            taken: BTreeSet::new(),
        }
    }

    /// Writes the `text` on the hand-in at `origin`. Its `name` is a path within the folder.
    ///
    /// The file is `NAME.txt`. If that holds the text on other work, it is `NAME.2.txt`, and
    /// so on.
    pub fn write(&mut self, name: &Path, problem: &str, origin: &Path, text: &str) -> Result<()> {
        let work = &Hasher::default().add_path(&self.data).add(problem).add_path(origin).finish();
        let stem = self.folder.join(name);
        let usual = files::named(&stem, "txt");
        let mut path = usual.clone();
        let mut copy = 1;
        while !self.is_free(&path, work)? {
            copy += 1;
            path = files::named(&stem, &format!("{copy}.txt"));
        }
        if path != usual {
            let (usual, path) = (text::path(&usual), text::path(&path));
            Console::note(&format!("{usual} is about other work, so the new text is {path}"));
        }
        files::replace(&path, text.as_bytes())?;
        self.taken.insert(files::resolved(&path));
        self.log.extend([hash(text.as_bytes()), hash_with(work, text.as_bytes())]);
        Ok(())
    }

    pub fn close(self) -> Result<()> {
        files::replace(&self.folder.join(LOG), Vec::from_iter(self.log).join("\n").as_bytes())
    }

    /// Whether a text on `work` may be written at `path`. An edited text there is an error.
    fn is_free(&self, path: &Path, work: &str) -> Result<bool> {
        let Ok(old) = fs::read(path) else { return Ok(true) };
        if !self.log.contains(&hash(&old)) {
            bail!("{} is not as `mark` left it, so it stays", text::path(path));
        }
        let is_on_this_work = self.log.contains(&hash_with(work, &old));
        Ok(is_on_this_work && !self.taken.contains(&files::resolved(path)))
    }
}

fn hash_with(work: &str, text: &[u8]) -> String {
    Hasher::default().add(work).add(text).finish()
}

fn hash(text: &[u8]) -> String {
    Hasher::default().add(text).finish()
}
