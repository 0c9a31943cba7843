//! `--fail-fast`: leaves out each case that can no longer change a solution's verdict or score.
//!
//! Only the cases before a case decide whether it is needed. So the table is the same however many
//! programs run at once, and whatever results were known from earlier runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::assess::class;
use super::gather::Entrant;
use crate::engine::evaluate::Verdict;
use crate::engine::problem::{Case, Rule, Scoring};
use crate::present::sheet::Mark;

pub struct FailFast<'a> {
    pub cases: &'a [Case],
    pub scoring: &'a Scoring,
}

impl FailFast<'_> {
    /// A needless case may have a mark, as it may have started before an earlier one had failed.
    pub fn hide_needless(&self, entrant: &Entrant, marks: &mut [Mark]) {
        let mut failures = BTreeMap::new();
        for (case, mark) in marks.iter_mut().enumerate() {
            if self.is_needless(entrant, case, &failures) {
                *mark = Mark::not_run(&self.cases[case]);
            } else if mark.failed() {
                failures.insert(case, mark.verdict);
            }
        }
    }

    /// Whether `entrant` need not run `case`, given its verdicts on the cases that it has failed.
    /// Cases are named by their indices.
    pub fn is_needless(
        &self,
        entrant: &Entrant,
        case: usize,
        all_failures: &BTreeMap<usize, Verdict>,
    ) -> bool {
        // A file that another one imports counts as a solution if it passes any case at all.
        if entrant.importer.is_some() {
            return false;
        }
        let mut failures = Vec::new();
        for (&earlier, &verdict) in all_failures.range(..case) {
            // A compile error takes no time on any case, and a judge's error settles nothing.
            if !matches!(verdict, Verdict::CompileError | Verdict::JudgeError) {
                failures.push((self.cases[earlier].name.as_path(), verdict));
            }
        }
        // A solution that must fail in one particular way goes on until it has.
        let has_shown = |rule: &&Rule| {
            let shows = |&(case, verdict): &(&Path, Verdict)| {
                rule.covers(case) && class(verdict).is_among(&rule.required)
            };
            failures.iter().any(shows)
        };
        if failures.is_empty() || !entrant.rules.iter().all(has_shown) {
            return false;
        }
        // A partly right case still earns something, and so do the cases that depend on it.
        failures.retain(|&(_, verdict)| verdict != Verdict::PartlyRight);
        let failed: BTreeSet<_> = failures.into_iter().map(|(case, _)| case).collect();
        self.scoring.is_needless(&self.cases[case].name, &failed)
    }
}
