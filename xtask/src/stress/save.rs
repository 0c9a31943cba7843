//! Keeps a failing input as a case, beside those that the problem has.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{ensure, Context, Result};

use super::attempt::Counterexample;
use crate::data::{self, Case, Selection};
use crate::workspace::Workspace;
use crate::{files, text};

pub const FOLDER: &str = "stress";

pub struct Store {
    problem: String,
    /// The problem's own folder, which need not exist yet.
    pub folder: PathBuf,
    cases: Vec<Case>,
}

impl Store {
    /// `data` holds the problem's folder or, if it has the problem's name, is that folder.
    pub fn open(problem: &str, data: Option<&Path>, workspace: &Workspace) -> Result<Self> {
        let mut root = data.map_or_else(|| workspace.data(), Into::into);
        if fs::canonicalize(&root).is_ok_and(|full| full.ends_with(problem))
            && !data::is_root(&root, workspace)
        {
            root = fs::canonicalize(root)?.with_file_name("");
        }
        let mut files = walkdir::WalkDir::new(&root).max_depth(2).into_iter().flatten();
        let is_flat = !data::is_root(&root, workspace)
            && files.any(|file| data::looks_like_a_case(file.path()));
        ensure!(
            !is_flat,
            "{} holds cases itself; expected a folder for {problem}/ to go in",
            text::path(&root)
        );
        let folder = root.join(problem);
        // A folder with no cases yet is as good a place as any.
        let selection = Selection { filters: vec![problem.into()], data: Some(root) };
        let cases = selection.discover(workspace, None).map(|data| data.cases).unwrap_or_default();
        Ok(Self { problem: problem.into(), folder, cases })
    }

    pub fn filter(&self, name: &Path) -> PathBuf {
        Path::new(&self.problem).join(name)
    }

    /// The name of a stored case with this very input and answer.
    pub fn twin(&self, found: &Counterexample) -> Option<&Path> {
        let read = |path: &PathBuf| fs::read(path).ok();
        let is_twin = |case: &&Case| {
            let is_plain = case.args.is_empty() && case.complaints.is_none();
            let answer = || case.answer.as_ref().and_then(read).map(text::decode);
            is_plain
                && read(&case.input).is_some_and(|input| input == found.input)
                && answer().is_some_and(|it| text::normalise(&it) == text::normalise(&found.answer))
        };
        self.cases.iter().find(is_twin).map(|case| case.name.as_path())
    }

    /// Returns the case's name, and a line on where it is.
    pub fn save(&self, found: &Counterexample) -> Result<(PathBuf, String)> {
        let file = |name: &Path, extension| files::named(&self.folder.join(name), extension);
        if let Some(name) = self.twin(found) {
            return Ok((
                name.into(),
                format!("already saved as {}", text::path(&file(name, "in"))),
            ));
        }
        let size = found.size.map(|size| format!("size-{size}-")).unwrap_or_default();
        let suffixes =
            std::iter::once(String::new()).chain((2..1000).map(|copy| format!("-{copy}")));
        let mut names = suffixes
            .map(|suffix| Path::new(FOLDER).join(format!("{size}seed-{}{suffix}", found.seed)));
        let is_free = |name: &PathBuf| {
            ["in", "ans", "out", "err", "args"].iter().all(|kind| !file(name, kind).exists())
        };
        let name = names.find(is_free).context("found no free name for the case")?;
        files::create(&file(&name, "in"), &found.input)?;
        files::create(&file(&name, "ans"), &found.answer)?;
        let note = format!("saved as {}, with its answer", text::path(&file(&name, "in")));
        Ok((name, note))
    }
}
