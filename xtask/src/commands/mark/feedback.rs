//! A folder of feedback texts, in which `mark` replaces only what it wrote on the same work.
//!
//! A coach may have added words to a text, and may use one folder for several problems. So a log
//! in the folder has two hashes for each text that `mark` has written. One is of the text alone,
//! and tells it from an edited one. The other also covers the problem that the text is about.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, Result};

use crate::present::console::Console;
use crate::support::hash::Hasher;
use crate::support::{files, text};

const LOG: &str = ".written";

/// Whether `mark` has written texts into `folder`, which is then neither a problem nor an author.
pub fn is_feedback_folder(folder: &Path) -> bool {
    folder.join(LOG).is_file()
}

pub struct FeedbackFolder {
    folder: PathBuf,
    /// Where the cases are. It tells apart two problems that have one name.
    data: PathBuf,
    log: BTreeSet<String>,
    /// The files that this run has used.
    taken: BTreeSet<PathBuf>,
}

impl FeedbackFolder {
    pub fn open(folder: &Path, data: Option<&Path>) -> Self {
        let log = fs::read_to_string(folder.join(LOG)).unwrap_or_default();
        Self {
            folder: folder.into(),
            data: data.map(files::resolved).unwrap_or_default(),
            log: log.lines().map(String::from).collect(),
            taken: BTreeSet::new(),
        }
    }

    /// Writes the `text` on the work called `name`, which is a path within the folder.
    ///
    /// The file is `NAME.txt`. If that holds the text on another problem, it is `NAME.2.txt`, and
    /// so on.
    pub fn write(&mut self, name: &Path, problem: &str, text: &str) -> Result<()> {
        let stem = self.folder.join(name);
        let usual = files::named(&stem, "txt");
        let mut path = usual.clone();
        let mut copy = 1;
        while !self.is_free(&path, problem)? {
            copy += 1;
            path = files::named(&stem, &format!("{copy}.txt"));
        }
        if path != usual {
            let (usual, path) = (text::path(&usual), text::path(&path));
            Console::note(&format!("{usual} is about other work, so the new text is {path}"));
        }
        files::replace(&path, text.as_bytes())?;
        self.taken.insert(files::resolved(&path));
        self.log.extend([hash(text.as_bytes()), self.hash_with(problem, text.as_bytes())]);
        Ok(())
    }

    pub fn close(self) -> Result<()> {
        files::replace(&self.folder.join(LOG), Vec::from_iter(self.log).join("\n").as_bytes())
    }

    /// Whether a text on `problem` may be written at `path`. An edited text there is an error.
    fn is_free(&self, path: &Path, problem: &str) -> Result<bool> {
        let Ok(old) = fs::read(path) else { return Ok(true) };
        if !self.log.contains(&hash(&old)) {
            bail!("{} is not as `mark` left it, so it stays", text::path(path));
        }
        let is_on_this_problem = self.log.contains(&self.hash_with(problem, &old));
        Ok(is_on_this_problem && !self.taken.contains(&files::resolved(path)))
    }

    fn hash_with(&self, problem: &str, text: &[u8]) -> String {
        Hasher::default().add_path(&self.data).add(problem).add(text).finish()
    }
}

fn hash(text: &[u8]) -> String {
    Hasher::default().add(text).finish()
}
