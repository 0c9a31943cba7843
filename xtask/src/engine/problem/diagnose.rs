//! Tells the user about the files that were found and did not become cases.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Result};

use super::data::Data;
use super::data_source::{DataSource, Purpose};
use super::plain;
use crate::support::text;

/// A longer list would bury the report.
const MOST_NAMED: usize = 100;

impl DataSource {
    /// Fails if `data` has no cases. Otherwise this adds a note about what did not pair.
    pub fn require_cases(&self, data: &mut Data, filters: &[PathBuf]) -> Result<()> {
        let given = text::path(&self.given);
        let others = text::some_of(data.others.iter().map(|path| text::path(self.inner(path))));
        let advice = format!("these names would pair:{}", plain::examples());
        if data.cases.is_empty() && data.faults.is_empty() {
            let notes: String = data.notes.iter().map(|note| format!("\n{note}")).collect();
            ensure!(!data.others.is_empty(), "there are no cases in {given}{notes}");
            bail!("there are no cases in {given}: nothing pairs among {others}\n{advice}{notes}");
        }

        let has_pairs = data.has_pairs || data.cases.iter().any(|case| case.unanswered().is_none());
        let has_unpaired = !data.others.is_empty() || !data.faults.is_empty();
        let has_plain_folder = data.problems.iter().any(|problem| problem.package.is_none());
        if !has_pairs && has_unpaired && has_plain_folder && filters.is_empty() {
            let also = if others.is_empty() { others } else { format!("; also found {others}") };
            data.notes.push(format!("nothing pairs in {given}{also}\n{advice}"));
        } else if self.purpose != Purpose::Checking {
            // A check of the cases names every such file itself.
            if let Some(note) = self.note_on_unpaired(data) {
                data.notes.insert(0, note);
            }
        }
        Ok(())
    }

    fn note_on_unpaired(&self, data: &Data) -> Option<String> {
        let mut names = Vec::new();
        for problem in &data.problems {
            let is_tool =
                |path: &Path| problem.settings.tools().any(|it| path.starts_with(&it.path));
            for path in &data.others {
                if path.strip_prefix(&problem.folder).is_ok_and(plain::may_be_a_case)
                    && !is_tool(path)
                {
                    names.push(text::path(self.inner(path)));
                }
            }
        }
        if names.is_empty() {
            return None;
        }
        if names.len() > MOST_NAMED {
            let more = names.split_off(MOST_NAMED).len();
            names.push(format!("and {more} more"));
        }
        let given = text::path(&self.given);
        Some(format!("not judged, as nothing in {given} pairs with them: {}", names.join(", ")))
    }

    /// `path` as the user would find it in the folder or the archive.
    fn inner<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.folder).unwrap_or(path)
    }
}
