//! Has the engine mark the hand-ins for one problem, and makes their sheet.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{anyhow, bail, ensure, Result};

use crate::commands::cases;
use crate::commands::flags::{JobsFlag, Overrides, Rerun, Solution};
use crate::commands::setup::{note_caveats, settle, Setup};
use crate::engine::batch::{
    Account, Batch, CaseResult, Memory, Observer, Request, Scheduler, Stop,
};
use crate::engine::evaluate::{evaluate, Outcome, Tools};
use crate::engine::problem::{
    Case, Data, DataSource, Problem, Scoring, EXTRA, STRESS, SUBMISSIONS,
};
use crate::engine::program::{Builder, Built, Diagnosis, Program, Source};
use crate::engine::run::{Confinement, Runner};
use crate::engine::score::{work_out_limit, Marker, Row};
use crate::engine::trial::Trial;
use crate::engine::verdict::Verdict;
use crate::present::console::Console;
use crate::present::sheet::{Sheet, Standings};
use crate::present::{diagnosis, doubt, explain, sheet, Progress};
use crate::support::{files, text};

/// For how many of its smallest failures a solution keeps the diff.
const IN_DETAIL: usize = 20;

#[derive(clap::Args)]
pub struct Options {
    /// Run every case again, even if its result is known
    #[arg(long)]
    pub fresh: bool,
    /// Leave out the cases that can no longer change a solution's verdict or score
    #[arg(long)]
    fail_fast: bool,
    /// Run failed solutions again with checks on, and add the faulty line. No mark changes
    #[arg(long)]
    debug: bool,
    #[command(flatten)]
    jobs: JobsFlag,
    #[command(flatten)]
    overrides: Overrides,
}

/// What has been marked so far. It is reported even if an error ends the run.
#[derive(Default)]
pub struct Marked {
    pub sheets: Vec<Sheet>,
    /// Only a contest with hand-ins has these.
    pub standings: Option<Standings>,
    pub faults: Vec<String>,
}

pub struct Marking<'a> {
    pub options: &'a Options,
    pub setup: &'a Setup<'a>,
    pub console: &'a Console,
    /// The folder that feedback is to be written into.
    pub feedback: Option<&'a Path>,
}

/// The cases of one or more problems, with their checkers built.
pub struct Prepared<'a> {
    pub data: Data,
    /// Where the cases are, as the user named that.
    path: Option<&'a Path>,
    tools: Tools,
}

impl Marking<'_> {
    /// A student's `my.in` must not become a case, nor a feedback text a case or a hand-in.
    pub fn check_separate(&self, cases: &Path, hand_ins: &[PathBuf]) -> Result<()> {
        let way_down = |inner: &Path, outer: &Path| {
            let inner = files::destination(inner);
            Some(
                inner
                    .strip_prefix(files::resolved(outer))
                    .ok()
                    .filter(|_| outer.is_dir())?
                    .to_owned(),
            )
        };
        for folder in hand_ins.iter().filter(|path| path.is_dir()) {
            ensure!(
                way_down(folder, cases).is_none_or(|way| way.iter().any(|it| it == SUBMISSIONS)),
                "the hand-ins in {} lie inside the cases in {}, where their files would count as \
                 cases; keep the two in separate folders or, if that is a problem, name it with --data",
                text::path(folder),
                text::path(cases)
            );
        }
        let Some(feedback) = self.feedback else { return Ok(()) };
        let hand_ins = hand_ins.iter().map(|folder| ("hand-ins", folder.as_path()));
        for (what, folder) in [("cases", cases)].into_iter().chain(hand_ins) {
            ensure!(
                way_down(feedback, folder).is_none(),
                "the feedback in {} would lie inside the {what} in {}; name a folder outside that",
                text::path(feedback),
                text::path(folder)
            );
        }
        Ok(())
    }

    /// Applies the flags to `data`, and adds the cases that cannot be judged to `faults`.
    pub fn prepare<'p>(
        &self,
        mut data: Data,
        path: Option<&'p Path>,
        faults: &mut Vec<String>,
    ) -> Result<Prepared<'p>> {
        settle(&mut data, &self.options.overrides);
        cases::require_answers(&mut data, |_| false);
        faults.extend(data.faults.iter().map(ToString::to_string));
        note_caveats(data.cases.iter().map(|case| &case.settings), false);
        Ok(Prepared { tools: self.setup.tools(&data)?, data, path })
    }

    /// The sheet of `problem`, whose rows `mark` makes. They may be the problem's own solutions.
    pub fn sheet(
        &self,
        prepared: &Prepared,
        problem: &Problem,
        are_its_own: bool,
        mark: impl FnOnce(&mut Marker) -> Result<Vec<Row>>,
    ) -> Result<Sheet> {
        if let Scoring::Refused(why) = &problem.scoring {
            bail!("{why}");
        }
        let mut cases = prepared.data.cases.clone();
        cases.retain(|case| case.problem == problem.name);
        let with_stress = cases.len();
        // What `stress` found against one student must not change what another is told.
        cases.retain(|case| are_its_own || !case.is_in(STRESS));
        ensure!(!cases.is_empty(), "it has no cases to mark on");
        let mut remarks = Vec::from_iter(self.left_out(problem, with_stress - cases.len()));

        // An open limit is worked out by running the package's own solutions.
        let is_limit_open = cases.iter().any(|case| case.settings.time_limit_is_open);
        if problem.package.is_some() && (are_its_own || is_limit_open) && !Confinement::get().is_on
        {
            let name = &problem.name;
            Console::note(&format!("the solutions in the package {name} are built and run as you"));
        }

        let scheduler = Scheduler {
            tools: &prepared.tools,
            jobs: self.options.jobs.get(),
            memory: if self.options.fresh { Memory::Refresh } else { Memory::Reuse },
            observer: &Reporter(Progress::start()),
            in_detail: IN_DETAIL,
        };
        let mut overrides = self.options.overrides.clone();
        if is_limit_open {
            let (limit, how) = self.settle_time_limit(problem, &mut cases, scheduler)?;
            overrides.time_limit = Some(limit);
            remarks.push(how);
        }

        let batch = &Batch::new(problem, &cases, scheduler);
        let stop = if self.options.fail_fast { Stop::WhenSettled } else { Stop::Never };
        let trial = &Trial { batch, builder: self.setup.builder(), stop };
        let grader = self.grader(problem)?;
        // While one of a problem's cases cannot be judged, nobody gets a score for it.
        let has_all_cases = !prepared.data.has_fault_in(problem);
        let mut rows = mark(&mut Marker::new(trial, has_all_cases, grader.as_deref())?)?;
        if let (reused @ 1.., all) = batch.reuse() {
            Console::note(&format!(
                "{reused} of {all} results were known; --fresh runs them again"
            ));
        }
        if self.options.debug {
            add_faulty_lines(&mut rows, batch, self.setup)?;
        }

        remarks.extend(sheet::remarks(problem, &cases, &rows, stop == Stop::Never));
        let reruns =
            rows.iter().map(|row| self.rerun(row, &cases, prepared.path, &overrides)).collect();
        Ok(Sheet {
            problem: problem.name.clone(),
            cases,
            rows,
            reruns,
            passed_over: Vec::new(),
            remarks,
        })
    }

    /// A line on the cases that do not count, of which those in `stress/` have been counted.
    fn left_out(&self, problem: &Problem, in_stress: usize) -> Option<String> {
        let mut in_extra = 0;
        if problem.package.is_none() && problem.folder.join(EXTRA).is_dir() {
            let whole = DataSource::of_problem(
                &problem.name,
                &problem.folder,
                self.setup.home.surroundings(),
            );
            let found = whole.discover(&[]).map(|found| found.data.cases).unwrap_or_default();
            in_extra = found.iter().filter(|case| case.is_in(EXTRA)).count();
        }
        let counts =
            [(in_extra, EXTRA), (in_stress, STRESS)].into_iter().filter(|(count, _)| *count > 0);
        let parts: Vec<_> = counts
            .map(|(count, folder)| format!("{} in {folder}/", text::counted(count, "case")))
            .collect();
        (!parts.is_empty()).then(|| format!("left out {}", parts.join(" and ")))
    }

    /// Gives `cases` the limit that follows from the package's own solutions, and says how.
    fn settle_time_limit(
        &self,
        problem: &Problem,
        cases: &mut [Case],
        scheduler: Scheduler,
    ) -> Result<(Duration, String)> {
        // No solution runs while a tool is broken, and a time limit would not mend that.
        for case in &*cases {
            if let Some(reason) = scheduler.tools.first_broken(&case.settings) {
                let outcome = Outcome::without_run(reason, case.settings.limits);
                bail!("{}", explain::details(&outcome, None, &Console::plain()).join("\n"));
            }
        }
        let own = self.setup.finder().of_problem(problem)?.hand_ins;
        match work_out_limit(problem, cases, &own, scheduler, self.setup.builder())? {
            Ok(found) => {
                for case in cases {
                    case.settings.set_time_limit(found.limit);
                }
                Ok((found.limit, sheet::how_the_limit_was_found(&found, problem.timing())))
            }
            Err(why) => bail!("{}", sheet::why_there_is_no_limit(&why)),
        }
    }

    fn grader(&self, problem: &Problem) -> Result<Option<Box<Program>>> {
        let Some(path) = problem.scoring.custom_grader() else { return Ok(None) };
        match self.setup.tool("grader", path, problem)? {
            Built::Ready(program, _) => Ok(Some(program)),
            Built::Failed(message) => {
                let message = text::preview(&message).join("\n  ");
                bail!("the grader {} does not build:\n  {message}", text::path(path))
            }
        }
    }

    /// The command that shows how the program of `row` fails.
    fn rerun(
        &self,
        row: &Row,
        cases: &[Case],
        data: Option<&Path>,
        overrides: &Overrides,
    ) -> Option<String> {
        let (rerun, case) = (row.rerun.as_ref()?, &cases[row.first_failure()?]);
        let here = std::env::current_dir().unwrap_or_default();
        let path = rerun
            .path
            .strip_prefix(here)
            .ok()
            .filter(|it| *it != Path::new(""))
            .unwrap_or(&rerun.path);
        let solution = &if rerun.is_alone {
            Solution::Alone(path.into())
        } else {
            Solution::Source(path.into())
        };
        let filter =
            if rerun.needs_all_cases { case.problem.clone().into() } else { case.filter() };
        Some(Rerun { command: self.setup.home.command, data, solution, overrides }.of(&filter))
    }
}

/// Its words name no file of this machine, so they can be cached and passed on.
struct Reporter(Progress);

impl Observer for Reporter {
    fn account(&self, outcome: &mut Outcome, request: &Request, _: &Case) -> Account {
        let mut summary = explain::summary(outcome);
        // An exception in a thread leaves the exit status at 0, and shows only as a wrong answer.
        if let (Verdict::WrongAnswer, Some(diagnosis)) = (outcome.verdict(), &outcome.diagnosis) {
            summary += &format!("; {}", diagnosis::headline(diagnosis));
        }
        let details = explain::details(outcome, request.built.program(), &Console::plain());
        Account { summary, details, ..Account::default() }
    }

    fn expect(&self, steps: usize) {
        self.0.expect(steps);
    }

    fn advance(&self) {
        self.0.advance();
    }
}

/// `mark --debug`: runs failed solutions again with their checks on, to name the faulty line.
///
/// This happens after the marks are given and kept. It only adds words to them.
fn add_faulty_lines(rows: &mut [Row], batch: &Batch, setup: &Setup) -> Result<()> {
    let builder = &Builder { with_checks: true, ..setup.builder() };
    let mut tasks = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        // The table tells of the first failure, and the feedback of the smallest.
        let mut shown = Vec::from_iter(
            row.first_failure().into_iter().chain(row.smallest_failure(batch.cases)),
        );
        shown.dedup();
        shown.retain(|&case| row.results[case].verdict.may_have_a_faulty_line());
        let source =
            row.source.clone().filter(|it| !shown.is_empty() && it.language.checks.exist());
        tasks.extend(source.map(|source| (index, source, shown)));
    }

    batch.scheduler.jobs.each(
        &tasks,
        |runner, (_, source, shown)| diagnose(runner, source, shown, batch, builder),
        |&(index, ..), found| match found {
            Ok(found) => {
                for (case, diagnosis) in found {
                    add(&mut rows[index].results[case], &diagnosis);
                }
            }
            Err(error) => {
                let name = doubt::name(&rows[index].name);
                Console::note(&format!("cannot look for the faulty line of {name}: {error:#}"));
            }
        },
    )
}

/// The fault on each of the cases at the indices `shown`, where the checks find one.
fn diagnose(
    runner: &mut Runner,
    source: &Source,
    shown: &[usize],
    batch: &Batch,
    builder: &Builder,
) -> Result<Vec<(usize, Diagnosis)>> {
    let built = builder.build(runner, source).map_err(|why| anyhow!(doubt::in_words(&why)))?;
    ensure!(built.program().is_some(), "it does not compile with its checks on");
    let mut found = Vec::new();
    for &case in shown {
        let outcome = evaluate(runner, &built, &batch.cases[case], batch.scheduler.tools)?;
        found.extend(outcome.diagnosis.map(|diagnosis| (case, diagnosis)));
    }
    Ok(found)
}

fn add(result: &mut CaseResult, diagnosis: &Diagnosis) {
    // A panic or a failed assert has named its line in the plain run already.
    if diagnosis.lines.first().is_some_and(|line| Some(line.number) == result.faulty_line) {
        return;
    }
    let (account, headline) = (&mut result.account, diagnosis::headline(diagnosis));
    account.summary += &format!("; with checks on, {headline}");
    account.details.push(format!("with checks on, {headline}"));
    account.details.extend(diagnosis::source_lines(diagnosis));
}
