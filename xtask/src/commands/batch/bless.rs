//! `--bless`: makes a solution's output the answer.
//!
//! A stored answer is trusted from then on, so an output must clear these hurdles first: it comes
//! from a clean run on the tidied input, any checker accepts it, and the crate's `contest.rs`
//! agrees with it. An empty output never replaces an answer that has text.

use std::path::Path;

use anyhow::{bail, ensure, Result};

use super::links::Links;
use super::request::Bless;
use super::solver::{Finding, Solver};
use crate::commands::reference::Answered;
use crate::engine::evaluate::{clean_form, Reason, Tools};
use crate::engine::problem::{Case, EXTRA};
use crate::engine::run::Runner;
use crate::present::Failed;
use crate::support::scratch::Scratch;
use crate::support::{files, text};

const DISAGREEMENT: &str =
    "nothing is written, since the two disagree; what is expected here is the binary's output";

pub struct Blessing<'a> {
    pub which: Bless,
    pub links: &'a Links,
    pub solver: Solver<'a>,
    pub tools: &'a Tools,
}

pub struct Blessed {
    pub finding: Finding,
    pub is_written: bool,
    /// What was written, or why nothing was.
    pub lines: Vec<String>,
}

impl Blessed {
    pub fn unwritten(finding: Finding, why: Option<String>) -> Self {
        Self { finding, is_written: false, lines: Vec::from_iter(why) }
    }
}

impl Blessing<'_> {
    /// Judges `case`, and writes its answer if that was asked for.
    pub fn run(&self, runner: &mut Runner, case: &Case) -> Result<Blessed> {
        let has_output = case.complaints.is_none() && case.settings.has_one_output();
        match (case.answer_place(), case.answer_file()) {
            (Some(place), _) if has_output => self.write_missing(place, runner, case),
            (_, Some(answer)) if self.which == Bless::All => self.rewrite(answer, runner, case),
            _ => Ok(Blessed::unwritten(self.solver.judge(runner, case, self.tools)?, None)),
        }
    }

    fn write_missing(&self, place: &Path, runner: &mut Runner, case: &Case) -> Result<Blessed> {
        let (tidied, _file) = &self.tidied(case)?;
        let mut answered =
            Answered::by(self.solver.main, case.settings.limits, runner, tidied, self.tools)?;
        if let Some(flaw) = answered.flaw(self.solver.main) {
            bail!("no answer is written, since {flaw}");
        }
        answered.check(runner, self.tools)?;
        if !answered.outcome.passed() {
            return Ok(Blessed::unwritten(Finding::of(answered.outcome), None));
        }
        if let Some(objection) = self.solver.objection(runner, &answered.case, self.tools)? {
            return Ok(Blessed::unwritten(objection, Some(DISAGREEMENT.into())));
        }
        files::create(place, &answered.outcome.output)?;
        let mut lines = vec![format!("wrote {}:", text::path(place))];
        lines.extend(text::preview(&answered.outcome.output));
        Ok(Blessed { finding: Finding::of(answered.outcome), is_written: true, lines })
    }

    fn rewrite(&self, answer: &Path, runner: &mut Runner, case: &Case) -> Result<Blessed> {
        let (tidied, _file) = &self.tidied(case)?;
        let finding = self.solver.judge(runner, tidied, self.tools)?;
        let old = match &finding.outcome.reason {
            Reason::Differs { answer, .. } if finding.failed != Some(Failed::ContestFile) => answer,
            _ => return Ok(Blessed::unwritten(finding, None)),
        };
        let is_blank = |text: &[u8]| text.trim_ascii().is_empty();
        let would_empty = is_blank(&finding.outcome.output) && !is_blank(old);
        let answered = Answered::with(finding.outcome, tidied, self.tools)?;
        let flaw = answered.flaw(self.solver.main);
        if let Some(why) = flaw.or_else(|| would_empty.then(|| "the output is empty".into())) {
            let finding = Finding { outcome: answered.outcome, failed: finding.failed };
            return Ok(Blessed::unwritten(finding, Some(format!("the answer stays, since {why}"))));
        }
        if let Some(objection) = self.solver.objection(runner, &answered.case, self.tools)? {
            return Ok(Blessed::unwritten(objection, Some(DISAGREEMENT.into())));
        }
        self.links.check_is_own(answer, case)?;
        // A DMOJ problem's answer may be a copy in the cache, where a change would be lost.
        ensure!(
            !answer.starts_with(&self.tools.cache),
            "its answer cannot be rewritten, since it is read from an archive or a copy"
        );
        files::replace(answer, &answered.outcome.output)?;
        let lines = vec![format!("rewrote {}", text::path(answer))];
        Ok(Blessed { finding: Finding::of(answered.outcome), is_written: true, lines })
    }

    /// `case` with its input as a contest would give it, and the file that holds that input. In
    /// `extra/`, an untidy input may be the very point of the case, so it stays as it is.
    fn tidied(&self, case: &Case) -> Result<(Case, Option<Scratch>)> {
        let clean = if case.is_in(EXTRA) { None } else { clean_form(&case.input)? };
        let Some((input, _)) = clean else { return Ok((case.clone(), None)) };
        let file = Scratch::reserve(&self.tools.cache)?;
        files::put(file.path(), &input)?;
        Ok((Case { input: file.path().into(), ..case.clone() }, Some(file)))
    }
}
