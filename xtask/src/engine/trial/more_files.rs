//! Decides which of its author's files a program is given.
//!
//! A program is tried with its code first, as on an online judge. If it fails, and more of its
//! author's files change the outcome, it is judged with those too, and the better result counts. So
//! a leftover `input.txt` costs nothing, while a needed `words.txt` still works.
//!
//! A loose file is tried in the same way with its neighbours, but those may be somebody else's. If
//! they help, that is a reason for doubt, and no better mark.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;

use super::{Attempt, Trial};
use crate::engine::batch::{CaseResult, Request};
use crate::engine::doubt::Doubt;
use crate::engine::hand_ins::HandIn;
use crate::engine::problem::is_named_as_a_case;
use crate::engine::program::{Built, Reach, Source};
use crate::engine::run::Runner;
use crate::engine::verdict::Verdict;
use crate::support::files;

/// This many of a program's files are each taken away in turn, to see whether one of them does harm.
const MOST_TAKEN_AWAY: usize = 20;

impl Trial<'_> {
    /// The attempt that counts for a program, of which `plain` is the first, and whether it was picked
    /// among several. Adds to `doubts` what could not be tried.
    pub(super) fn with_more_files(
        &self,
        plain: Attempt,
        hand_in: &HandIn,
        doubts: &mut Vec<Doubt>,
    ) -> Result<(Attempt, bool)> {
        if plain.passes_all() || plain.built.program().is_none() {
            return Ok((plain, false));
        }
        let mut search =
            Search { trial: self, hand_in, doubts, plain: None, best: plain, has_compared: false };
        search.add_named_modules()?;
        if !hand_in.is_own && !search.best.passes_all() {
            search.add_all_files()?;
        }

        let Search { plain, best, has_compared, .. } = search;
        let Some(plain) = plain.filter(|it| it.source.place.reach == Reach::Alone) else {
            return Ok((best, has_compared));
        };
        if best.merit() > plain.merit() {
            let neighbours = best.source.data.iter().map(|file| best.source.name_of(file));
            let (file, neighbours) = (best.source.main.clone(), neighbours.collect());
            doubts.push(Doubt::NeedsNeighbours { file, neighbours });
        }
        Ok((plain, false))
    }
}

/// The search for the files with which one program does best.
struct Search<'a> {
    trial: &'a Trial<'a>,
    hand_in: &'a HandIn,
    doubts: &'a mut Vec<Doubt>,
    /// The first attempt, once another has taken its place as the best.
    plain: Option<Attempt>,
    best: Attempt,
    /// Whether the program has been judged with more than one set of files.
    has_compared: bool,
}

impl Search<'_> {
    /// An interpreter says which module it lacks, so the program's code is found a step at a time.
    fn add_named_modules(&mut self) -> Result<()> {
        while self.best.source.language.is_interpreted() {
            let mut source = self.best.source.clone();
            let lacking = named_by_crashes(&self.best).into_iter();
            source.data.extend(lacking.filter(|it| source.language.has_code(it)));
            if source.data == self.best.source.data {
                break;
            }
            let crashes = cases_where(&self.best, |result| !result.last_words.is_empty());
            let next = self.probe(source, &crashes)?;
            let Some(mut next) = next.filter(|it| !changes(&self.best, it).is_empty()) else {
                break;
            };
            self.complete(&mut next)?;
            // With its module a program may still crash, but the new crash is the one to show.
            self.complete_best()?;
            if next.merit() < self.best.merit() {
                break;
            }
            self.adopt(next);
        }
        Ok(())
    }

    fn add_all_files(&mut self) -> Result<()> {
        let base = self.best.clone();
        let Source { place, language, working_folder, .. } = &base.source;
        let belongings = place.belongings(language, self.trial.builder.languages);
        if belongings.is_partial && matches!(place.reach, Reach::Folder(_)) {
            self.doubts.push(Doubt::TooLarge);
        }
        let mut with_all = base.source.clone();
        with_all.data.extend(belongings.files.into_iter().filter(|file| *file != base.source.main));
        if belongings.is_partial {
            // Not all files can be given, but a crash may have named the one that it lacks.
            with_all.data.extend(named_by_crashes(&base));
        }
        if with_all.data == base.source.data {
            return Ok(());
        }

        // A path in the code counts from the folder in which its author ran it.
        for folder in working_folder.ancestors().take_while(|it| it.starts_with(place.top())) {
            let mut source = with_all.clone();
            source.working_folder = folder.into();
            let Some(with_all) = self.retry(&base, source, &telling_failures(&base))? else {
                continue;
            };
            self.keep_if_better(&with_all)?;
            self.take_away_each_file(&with_all, &base)?;
            if self.best.passes_all() {
                break;
            }
        }
        Ok(())
    }

    /// A program that needs `words.txt` may be misled by an `input.txt` that came along with it.
    fn take_away_each_file(&mut self, with_all: &Attempt, base: &Attempt) -> Result<()> {
        let Source { data, main, working_folder, .. } = &with_all.source;
        let is_at_hand =
            |file: &&PathBuf| [main.parent(), Some(working_folder)].contains(&file.parent());
        let mut suspects: Vec<_> = data.difference(&base.source.data).collect();
        if suspects.len() < 2 {
            return Ok(());
        }
        suspects.retain(is_at_hand);
        // A run by hand leaves `input.txt` and `output.txt` together, so those go together first.
        let is_like_a_case =
            |file: &&PathBuf| is_named_as_a_case(files::name(file).as_ref().as_ref());
        let leftovers: Vec<_> = suspects.iter().copied().filter(is_like_a_case).collect();
        suspects.sort_by_key(|file| !is_like_a_case(file));
        let together = Some(&leftovers[..]).filter(|files| files.len() > 1);
        let first_failure = Vec::from_iter(with_all.results.iter().position(CaseResult::failed));
        for taken in together.into_iter().chain(suspects.chunks(1).take(MOST_TAKEN_AWAY)) {
            if self.best.passes_all() {
                break;
            }
            let mut source = with_all.source.clone();
            source.data.retain(|file| !taken.contains(&file));
            if let Some(without) = self.retry(with_all, source, &first_failure)? {
                self.keep_if_better(&without)?;
            }
        }
        Ok(())
    }

    /// Builds `source`, and runs it on the cases in `probes` alone.
    fn probe(&mut self, source: Source, probes: &[usize]) -> Result<Option<Attempt>> {
        let built = match self.trial.builder.build(&mut Runner::start()?, &source) {
            Ok(built @ Built::Ready(..)) => built,
            Ok(Built::Failed(_)) => return Ok(None),
            Err(doubt) => {
                self.doubts.push(doubt);
                return Ok(None);
            }
        };
        let mut attempt = Attempt::new(self.best.name.clone(), source, built);
        let request = Request { only: Some(probes), ..attempt.request(self.hand_in) };
        attempt.results = self.trial.batch.run(&[request])?.remove(0);
        Ok(Some(attempt))
    }

    /// Judges `source` on all cases, if on one of `probes` its files make it fare otherwise than
    /// `before` did.
    fn retry(
        &mut self,
        before: &Attempt,
        source: Source,
        probes: &[usize],
    ) -> Result<Option<Attempt>> {
        let Some(mut attempt) = self.probe(source, probes)? else { return Ok(None) };
        let changed = changes(before, &attempt);
        let has_new_verdict =
            |&case: &usize| attempt.results[case].verdict != before.results[case].verdict;
        let Some(case) = changed.iter().copied().find(has_new_verdict).or(changed.first().copied())
        else {
            return Ok(None);
        };
        // A program whose failure differs from run to run must get no second chance from that.
        let again = self.trial.batch.run_again(before.request(self.hand_in), case)?;
        let is_steady = match has_new_verdict(&case) {
            true => again.verdict == before.results[case].verdict,
            false => is_alike(&again, &before.results[case]),
        };
        if !is_steady {
            return Ok(None);
        }
        self.complete(&mut attempt)?;
        Ok(Some(attempt))
    }

    fn keep_if_better(&mut self, attempt: &Attempt) -> Result<()> {
        self.complete_best()?;
        // A program that reads its author's `input.txt`, and not the case, prints the same every time.
        // It passes the sample, and has not earned that.
        let first = &attempt.results[0].output_hash;
        let ignores_the_cases = !attempt.passes_all()
            && attempt.passes_a_case()
            && attempt.results.iter().all(|result| result.output_hash == *first);
        if attempt.merit() > self.best.merit() && !ignores_the_cases {
            self.adopt(attempt.clone());
        }
        Ok(())
    }

    fn adopt(&mut self, attempt: Attempt) {
        let earlier = std::mem::replace(&mut self.best, attempt);
        self.plain.get_or_insert(earlier);
    }

    /// The first attempt may have stopped early. It can be compared only once it has run every case.
    fn complete_best(&mut self) -> Result<()> {
        self.has_compared = true;
        let mut best = self.best.clone();
        self.complete(&mut best)?;
        self.best = best;
        Ok(())
    }

    /// Runs the cases that `attempt` has not run yet.
    fn complete(&self, attempt: &mut Attempt) -> Result<()> {
        let missing = cases_where(attempt, |result| !result.was_run());
        let request = Request { only: Some(&missing), ..attempt.request(self.hand_in) };
        let results = self.trial.batch.run(&[request])?.remove(0);
        for case in missing {
            attempt.results[case] = results[case].clone();
        }
        Ok(())
    }
}

/// The cases on which `probed` has run, and has fared otherwise than `before`.
fn changes(before: &Attempt, probed: &Attempt) -> Vec<usize> {
    let mut cases = cases_where(probed, CaseResult::was_run);
    cases.retain(|&case| !is_alike(&probed.results[case], &before.results[case]));
    cases
}

/// The files of its author's that a program lacks, by what it said as it crashed.
fn named_by_crashes(attempt: &Attempt) -> Vec<PathBuf> {
    let messages: HashSet<_> = attempt.results.iter().map(|it| &it.last_words).collect();
    messages.iter().flat_map(|message| attempt.source.lacking(message.as_bytes())).collect()
}

/// Only some of a program's failures keep their last words.
fn is_alike(a: &CaseResult, b: &CaseResult) -> bool {
    (a.verdict, &a.output_hash) == (b.verdict, &b.output_hash)
        && (a.last_words == b.last_words || a.last_words.is_empty() || b.last_words.is_empty())
}

fn cases_where(attempt: &Attempt, is_wanted: impl Fn(&CaseResult) -> bool) -> Vec<usize> {
    (0..attempt.results.len()).filter(|&case| is_wanted(&attempt.results[case])).collect()
}

/// The failed cases on which a program is run again with more files. Each time-out costs a whole
/// limit, so one stands for all. A class of loose files must stay quick to mark, so there one case
/// stands for all with its verdict.
fn telling_failures(attempt: &Attempt) -> Vec<usize> {
    let mut seen = HashSet::new();
    let mut failures = cases_where(attempt, CaseResult::failed);
    failures.retain(|&case| {
        let verdict = attempt.results[case].verdict;
        let stands_for_all =
            verdict == Verdict::TimeLimit || attempt.source.place.reach == Reach::Alone;
        seen.insert(verdict) || !stands_for_all
    });
    failures
}
