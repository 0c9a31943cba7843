//! `--bless`: makes a solution's output the answer.
//!
//! A stored answer is trusted from then on, so an output must clear these hurdles first: it comes
//! from a clean run on the tidied input, any checker accepts it, and the crate's `contest.rs`
//! agrees with it. An empty output never replaces an answer that has text.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Result};

use super::reporter::{disagreement, Reporter};
use crate::commands::flags::Bless;
use crate::commands::reference::Answered;
use crate::engine::batch::{Account, Batch, CaseResult, Observer, Request};
use crate::engine::evaluate::{evaluate, with_clean_input, Outcome, Reason, Tools};
use crate::engine::problem::{Case, EXTRA};
use crate::engine::program::Built;
use crate::engine::run::{CannotStart, Runner};
use crate::present::console::Console;
use crate::present::{explain, Failed};
use crate::support::scratch::Scratch;
use crate::support::{files, text};

pub struct Blessing<'a> {
    which: Bless,
    main: &'a Built,
    contest_file: Option<&'a Built>,
    batch: &'a Batch<'a>,
    tools: &'a Tools,
    links: Links,
    /// Whether `contest.rs` has disagreed with the binary on a case outside `extra/`.
    is_disputed: bool,
}

/// A case whose answer was to be written.
pub struct Blessed {
    pub result: CaseResult,
    pub failed: Option<Failed>,
    pub is_written: bool,
}

/// The run that decided whether an answer is written.
struct Decision {
    outcome: Outcome,
    failed: Option<Failed>,
    is_written: bool,
    /// What was written, or why nothing was.
    lines: Vec<String>,
}

impl Decision {
    fn unwritten(outcome: Outcome, why: Option<String>) -> Self {
        Self { outcome, failed: None, is_written: false, lines: Vec::from_iter(why) }
    }

    fn written(outcome: Outcome, lines: Vec<String>) -> Self {
        Self { outcome, failed: None, is_written: true, lines }
    }
}

impl<'a> Blessing<'a> {
    pub fn new(
        which: Bless,
        main: &'a Built,
        contest_file: Option<&'a Built>,
        batch: &'a Batch,
    ) -> Self {
        let links = if which == Bless::All {
            Links::in_folder(&batch.problem.folder)
        } else {
            Links::default()
        };
        let tools = batch.scheduler.tools;
        Self { which, main, contest_file, batch, tools, links, is_disputed: false }
    }

    /// Writes the answers that were asked for. The result has each case, by its index, whose answer
    /// was written or refused. The others are still to be judged.
    pub fn run(mut self, reporter: &Reporter) -> Result<HashMap<usize, Result<Blessed>>> {
        let cases = self.batch.cases;
        let (extra, stated): (Vec<_>, Vec<_>) =
            (0..cases.len()).partition(|&index| cases[index].is_in(EXTRA));
        // The cases in `extra/` wait for the others, which show whether the binary can be trusted.
        let mut blessed = self.bless_each(&stated, reporter)?;
        self.is_disputed = blessed.values().flatten().any(|it| it.failed.is_some());
        blessed.extend(self.bless_each(&extra, reporter)?);
        Ok(blessed)
    }

    fn bless_each(
        &self,
        indices: &[usize],
        reporter: &Reporter,
    ) -> Result<HashMap<usize, Result<Blessed>>> {
        let bless = |runner: &mut Runner, at: usize| {
            let (index, case) = (indices[at], &self.batch.cases[indices[at]]);
            match self.decide(runner, case) {
                Err(error) if error.is::<CannotStart>() => Err(error),
                decided => {
                    let tell = |decision| self.tell(decision, case, reporter);
                    Ok(decided.transpose().map(|decision| (index, decision.map(tell))))
                }
            }
        };
        let mut blessed = HashMap::new();
        let keep = |one| {
            blessed.extend(one);
            Ok(())
        };
        self.batch.scheduler.jobs.run(indices.len(), bless, |_| false, keep)?;
        Ok(blessed)
    }

    fn tell(&self, decision: Decision, case: &Case, reporter: &Reporter) -> Blessed {
        let Decision { mut outcome, failed, is_written, lines } = decision;
        let built = self.contest_file.filter(|_| failed.is_some()).unwrap_or(self.main);
        let mut account = if is_written {
            // The diff shows what the old answer was.
            let details = |console: &Console| explain::details(&outcome, built.program(), console);
            let painted = reporter.console.has_colour.then(|| details(reporter.console));
            Account { details: details(&Console::plain()), painted, ..Account::default() }
        } else {
            reporter.account(&mut outcome, &Request::new(built), case)
        };
        account.details.extend_from_slice(&lines);
        if let Some(painted) = &mut account.painted {
            painted.extend(lines);
        }
        if is_written {
            outcome.reason = Reason::Passed(outcome.award());
        }
        Blessed { result: CaseResult::of(&outcome, case, account), failed, is_written }
    }

    fn decide(&self, runner: &mut Runner, case: &Case) -> Result<Option<Decision>> {
        let has_output = case.complaints.is_none() && case.settings.has_one_output();
        match (case.answer_place(), case.answer_file()) {
            (Some(place), _) if has_output => self.write_missing(place, runner, case).map(Some),
            (_, Some(answer)) if self.which == Bless::All => self.rewrite(answer, runner, case),
            _ => Ok(None),
        }
    }

    fn write_missing(&self, place: &Path, runner: &mut Runner, case: &Case) -> Result<Decision> {
        let (tidied, _file) = &self.tidied(case)?;
        let mut answered =
            Answered::by(self.main, case.settings.limits, runner, tidied, self.tools)?;
        if let Some(flaw) = self.flaw(&answered) {
            bail!("no answer is written, since {flaw}");
        }
        answered.check(runner, self.tools)?;
        if !answered.outcome.passed() {
            return Ok(Decision::unwritten(answered.outcome, None));
        }
        if let Some(objection) = self.objection(runner, &answered.case)? {
            return Ok(objection);
        }
        files::create(place, &answered.outcome.output)?;
        let mut lines = vec![format!("wrote {}:", text::path(place))];
        lines.extend(text::preview(&answered.outcome.output));
        Ok(Decision::written(answered.outcome, lines))
    }

    fn rewrite(&self, answer: &Path, runner: &mut Runner, case: &Case) -> Result<Option<Decision>> {
        let (tidied, _file) = &self.tidied(case)?;
        let outcome = evaluate(runner, self.main, tidied, self.tools)?;
        let Reason::Differs { answer: old, .. } = &outcome.reason else { return Ok(None) };
        let is_blank = |text: &[u8]| text.trim_ascii().is_empty();
        let would_empty = is_blank(&outcome.output) && !is_blank(old);

        let answered = Answered::with(outcome, tidied, self.tools)?;
        let flaw =
            self.flaw(&answered).or_else(|| would_empty.then(|| "the output is empty".into()));
        if let Some(why) = flaw {
            return Ok(Some(Decision::unwritten(
                answered.outcome,
                Some(format!("the answer stays, since {why}")),
            )));
        }
        if let Some(objection) = self.objection(runner, &answered.case)? {
            return Ok(Some(objection));
        }
        self.links.check_is_own(answer, case)?;
        // A DMOJ problem's answer may be a copy in the cache, where a change would be lost.
        ensure!(
            !answer.starts_with(&self.tools.cache),
            "its answer cannot be rewritten, since it is read from an archive or a copy"
        );
        files::replace(answer, &answered.outcome.output)?;
        Ok(Some(Decision::written(
            answered.outcome,
            vec![format!("rewrote {}", text::path(answer))],
        )))
    }

    /// Why the binary's output is no answer, whatever it holds. `contest.rs` does not run on a case in
    /// `extra/`, so there a disagreement on any other case counts.
    fn flaw(&self, answered: &Answered) -> Option<String> {
        let dispute = || "the binary and contest.rs disagree on other cases".into();
        answered.flaw(self.main).or_else(|| self.is_disputed.then(dispute))
    }

    /// How `contest.rs` fails `case`, whose answer is the binary's output. `None` if they agree.
    fn objection(&self, runner: &mut Runner, case: &Case) -> Result<Option<Decision>> {
        let Some(outcome) = disagreement(self.contest_file, runner, case, self.tools)? else {
            return Ok(None);
        };
        let unwritten = Decision::unwritten(outcome, Some("nothing is written".into()));
        Ok(Some(Decision { failed: Some(Failed::Either), ..unwritten }))
    }

    /// `case` with its tidied input, and the file that holds that input if it is a new one.
    fn tidied(&self, case: &Case) -> Result<(Case, Option<Scratch>)> {
        Ok(match with_clean_input(case, &self.tools.cache)? {
            Some((tidied, _, file)) => (tidied, Some(file)),
            None => (case.clone(), None),
        })
    }
}

/// All the paths by which each file of a problem can be reached. An answer that cases share through
/// links must not be rewritten for one of them.
#[derive(Default)]
struct Links(HashMap<PathBuf, BTreeSet<PathBuf>>);

impl Links {
    /// Looks at the whole folder, since a case that is not selected may share an answer too.
    fn in_folder(folder: &Path) -> Self {
        let mut links = Self::default();
        for path in files::walk(folder).flatten().map(walkdir::DirEntry::into_path) {
            links.0.entry(files::resolved(&path)).or_default().insert(path);
        }
        links
    }

    /// Fails if a new `answer` for `case` would change a file of another case.
    fn check_is_own(&self, answer: &Path, case: &Case) -> Result<()> {
        // A package may link one whole case into several groups. Those all need the same answer.
        let twins: Vec<_> =
            self.paths_to(&case.input).map(|input| input.with_extension("")).collect();
        for other in self.paths_to(answer).filter(|other| *other != answer) {
            let is_of_a_twin = other.extension() == answer.extension()
                && twins.contains(&other.with_extension(""));
            if !is_of_a_twin {
                bail!(
                    "{} is not rewritten, as a link makes it the same file as {}",
                    text::path(answer),
                    text::path(other)
                );
            }
        }
        Ok(())
    }

    fn paths_to(&self, file: &Path) -> impl Iterator<Item = &PathBuf> {
        self.0.get(&files::resolved(file)).into_iter().flatten()
    }
}
