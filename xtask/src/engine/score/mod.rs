//! Turns what came of each hand-in into its row: a mark, or the reason why there is none.

mod row;
mod time_limit;

use std::ffi::OsString;
use std::path::Path;

use anyhow::{ensure, Context, Result};

pub use self::row::{Rerun, Row, Surprise};
pub use self::time_limit::{work_out_limit, NoLimit, WorkedOut};
use crate::engine::batch::{CaseResult, Stop};
use crate::engine::doubt::Doubt;
use crate::engine::hand_ins::{Author, HandIn};
use crate::engine::problem::{Earned, Grade, Performance, Results, Total, STRESS};
use crate::engine::program::{Program, Reach};
use crate::engine::run::{End, Limits, Runner};
use crate::engine::trial::{Attempt, Trial, Tried};
use crate::engine::verdict::Verdict;
use crate::support::scratch::Scratch;
use crate::support::{files, text};

/// Marks hand-ins on one problem.
pub struct Marker<'a> {
    trial: &'a Trial<'a>,
    /// This is false if one of the problem's cases cannot be judged.
    has_all_cases: bool,
    grader: Option<CustomGrader<'a>>,
}

impl<'a> Marker<'a> {
    /// `grader` is the program that the problem's scoring asks for, if it asks for one.
    pub fn new(trial: &'a Trial, has_all_cases: bool, grader: Option<&'a Program>) -> Result<Self> {
        let grader = grader.map(|program| CustomGrader::new(program, trial.builder.cache));
        Ok(Self { trial, has_all_cases, grader: grader.transpose()? })
    }

    /// One row for each of `hand_ins`.
    pub fn rows(&mut self, hand_ins: &[HandIn]) -> Result<Vec<Row>> {
        self.rows_by(self.trial, hand_ins)
    }

    fn rows_by(&mut self, trial: &Trial, hand_ins: &[HandIn]) -> Result<Vec<Row>> {
        let all = trial.of(hand_ins)?;
        Ok(hand_ins.iter().zip(all).map(|(hand_in, tried)| self.row(hand_in, tried)).collect())
    }

    /// The rows for the contest's problem with this `index`. An author with no solution has none.
    ///
    /// Where an author lacks full marks, their sources that are named after no problem are tried
    /// too. If one would do better, the author probably meant it, and gets no mark until it is renamed.
    pub fn rows_of_authors(&mut self, authors: &[Author], index: usize) -> Result<Vec<Row>> {
        let named: Vec<_> = authors.iter().filter_map(|it| it.hand_ins[index].clone()).collect();
        let mut named = self.rows(&named)?.into_iter();
        let mut rows = Vec::new();
        for author in authors {
            let mut row = author.hand_ins[index].as_ref().and_then(|_| named.next());
            if row.as_ref().is_none_or(|row| row.doubt.is_none() && !row.passes_all()) {
                if let Some(doubt) = self.doubt_about(author, index, row.as_ref())? {
                    let nothing = HandIn { name: author.name.clone().into(), ..HandIn::default() };
                    let row =
                        row.get_or_insert_with(|| Row::unjudged(&nothing, self.trial.batch.cases));
                    row.withhold(doubt);
                }
            }
            rows.extend(row.map(|row| Row { author: Some(author.name.clone()), ..row }));
        }
        Ok(rows)
    }

    /// What else of the author's could do better than the `row` of the hand-in that has the name.
    fn doubt_about(
        &mut self,
        author: &Author,
        index: usize,
        row: Option<&Row>,
    ) -> Result<Option<Doubt>> {
        if let Some(doubt) = author.untried.first() {
            return Ok(Some(doubt.clone()));
        }
        let strays =
            author.strays.iter().filter(|(_, problem)| problem.is_none_or(|it| it == index));
        let strays: Vec<_> = strays.map(|(stray, _)| stray.clone()).collect();
        // A program may fail only the first case, so those that are compared here run them all.
        let whole = Trial { stop: Stop::Never, ..*self.trial };
        let strays = self.rows_by(&whole, &strays)?;
        let mut completed = None;
        if self.trial.stop != Stop::Never && strays.iter().any(|stray| stray.share() > 0.0) {
            completed = self.rows_by(&whole, author.hand_ins[index].as_slice())?.pop();
        }
        let row = completed.as_ref().or(row);
        let is_lower_better = self.trial.batch.problem.scoring.is_lower_better();
        for stray in strays {
            let own_points = row.map_or(Some(0.0), Row::points);
            let is_better = match stray.points().zip(own_points).filter(|_| !is_lower_better) {
                Some((strays, own)) => strays > own,
                None => stray.share() > row.map_or(0.0, Row::share),
            };
            if is_better || matches!(stray.doubt, Some(Doubt::Spacing(_))) {
                return Ok(Some(Doubt::Misnamed(stray.name.clone(), stray.points())));
            }
            // A helper or a generator may well make a checker fail, and that says nothing.
            if stray.source.is_none() && !matches!(stray.doubt, Some(Doubt::NoSource)) {
                return Ok(stray.doubt);
            }
        }
        Ok(None)
    }

    fn row(&mut self, hand_in: &HandIn, tried: Tried) -> Row {
        let Tried { best, rivals, doubt, was_picked, passed_over } = tried;
        let mut row = Row { passed_over, ..Row::unjudged(hand_in, self.trial.batch.cases) };
        let Some(best) = best else { return Row { doubt, ..row } };
        if !rivals.is_empty() {
            let score = |it: &Attempt| {
                (it.name.clone(), self.total(&it.results).ok().and_then(|it| it.score))
            };
            let scores = [&best].into_iter().chain(rivals.iter().rev()).map(score);
            let scores = scores.map(|(name, score)| (name, score.map(|it| it.rounded())));
            return Row { doubt: Some(Doubt::SeveralPrograms(scores.collect())), ..row };
        }

        row.rerun = Some(rerun(&best, hand_in, was_picked));
        (row.name, row.source, row.results) = (best.name, Some(best.source), best.results);
        if let Err(doubt) = self.assess(&mut row) {
            row.withhold(doubt);
        } else if let Some(doubt) = doubt.or_else(|| self.doubt_about_spacing(&row, hand_in)) {
            row.withhold(doubt);
        } else if !self.has_all_cases {
            row.withhold(Doubt::MissingCases);
        }
        row
    }

    /// Contests differ on white space, so nobody loses a mark for it until the problem says so.
    fn doubt_about_spacing(&self, row: &Row, hand_in: &HandIn) -> Option<Doubt> {
        let case = row.results.iter().position(|result| result.is_spaced_otherwise)?;
        (!hand_in.is_own).then(|| Doubt::Spacing(self.trial.batch.cases[case].name.clone()))
    }

    /// Scores `row`, and holds it to what is expected of it.
    fn assess(&mut self, row: &mut Row) -> Result<(), Doubt> {
        if let Some(case) = row.results.iter().position(|it| it.verdict == Verdict::JudgeError) {
            return Err(Doubt::Unjudged(case));
        }
        let mut total = self.total(&row.results)?;
        // The share of the cases that pass is not known unless all of them are run.
        let (batch, stop) = (self.trial.batch, self.trial.stop);
        let lacks_share = stop != Stop::Never && batch.problem.scoring.is_share_of_cases();
        let is_share_unknown = lacks_share && !row.results.iter().all(CaseResult::was_run);
        total.score = total.score.filter(|_| self.has_all_cases && !is_share_unknown);
        // The table shows no share at all then, rather than the shares of a few solutions.
        row.score = total.score.filter(|_| !lacks_share);

        let ran = batch.cases.iter().zip(&row.results).filter(|(_, result)| result.was_run());
        let cases: Vec<_> = ran
            .map(|(case, result)| (case.name.as_path(), result.verdict.for_packages()))
            .collect();
        let performance = Performance { cases: &cases, total: &total };
        row.breach =
            row.rules.iter().find_map(|rule| Some((rule.name.clone(), rule.breach(&performance)?)));
        let needs_score = row.rules.iter().any(|rule| rule.is_partial || rule.score.is_some());
        row.is_expectation_settled = self.has_all_cases && !(is_share_unknown && needs_score);
        row.surprise = surprise(row, &total);
        Ok(())
    }

    fn total(&mut self, results: &[CaseResult]) -> Result<Total, Doubt> {
        let batch = self.trial.batch;
        let mut earned = Results::new();
        for (case, result) in batch.cases.iter().zip(results) {
            if result.was_run() && !case.is_in(STRESS) {
                earned.insert(
                    &case.name,
                    Earned { verdict: result.verdict.for_packages(), award: result.award },
                );
            }
        }
        let mut run_grader = |flags: &[String], grades: &[Grade]| {
            self.grader.as_mut().context("the grader was not built")?.grade(flags, grades)
        };
        batch.problem.scoring.total(&earned, &mut run_grader).map_err(|error| {
            let failure = self.grader.as_mut().and_then(|grader| grader.failure.take());
            failure.unwrap_or_else(|| Doubt::trouble(&error))
        })
    }
}

fn rerun(best: &Attempt, hand_in: &HandIn, was_picked: bool) -> Rerun {
    let place = &best.source.place;
    // A zip comes after the folder that it lies in.
    let part = hand_in.parts.iter().rfind(|part| best.name.starts_with(&part.name));
    let mut path = part.map_or(place.path.clone(), |part| part.path.clone());
    // In a contest, a solution may use any of its author's files. Only their folder gives it those.
    let is_wider = matches!(place.reach, Reach::Folder(_))
        && best
            .source
            .files()
            .any(|it| !it.starts_with(&place.path) && !best.source.language.has_header(it));
    if is_wider {
        path = place.top().into();
    }
    Rerun { path, is_alone: place.reach == Reach::Alone, needs_all_cases: was_picked || is_wider }
}

/// How a package's own grading differs from what the row suggests.
fn surprise(row: &Row, total: &Total) -> Option<Surprise> {
    let graded = total.verdict?;
    let first_failure = row.first_failure().map(|case| row.results[case].verdict.for_packages());
    if graded != Verdict::Accepted {
        return (Some(graded) != first_failure).then_some(Surprise::Graded(graded));
    }
    if !row.rules.iter().any(|rule| rule.demands(Verdict::Accepted) && !rule.is_partial) {
        return None;
    }
    if first_failure.is_some() {
        return Some(Surprise::AcceptedWithAFailure);
    }
    (total.score?.out_of.is_some() && !total.is_best).then_some(Surprise::AcceptedWithoutFullScore)
}

/// Runs the custom grader of a legacy Kattis package. The grader reads a line such as `AC 12.5`
/// for each member of a group, and prints one such line for the whole group.
pub struct CustomGrader<'a> {
    program: &'a Program,
    runner: Runner,
    cache: &'a Path,
    /// How its last run ended, if that was not with status 0.
    pub failure: Option<Doubt>,
}

impl<'a> CustomGrader<'a> {
    pub fn new(program: &'a Program, cache: &'a Path) -> Result<Self> {
        Ok(Self { program, runner: Runner::start()?, cache, failure: None })
    }

    /// An error is the grader's fault or the machine's, and never the solution's.
    pub fn grade(&mut self, flags: &[String], grades: &[Grade]) -> Result<Grade> {
        let scratch = Scratch::new(self.cache)?;
        let input = scratch.path().join("grades");
        files::put(&input, grades.iter().map(line).collect::<String>().as_bytes())?;
        let instance = self.program.instance(Limits::TOOL)?;
        let mut job = instance.job();
        job.command.extend(flags.iter().map(OsString::from));
        job.feed(&input);
        let run = self.runner.run(&job)?;

        let stderr = instance.without_folder(&run.stderr);
        self.failure = (run.end != End::Exit(0)).then_some(Doubt::GraderFailed(
            run.end,
            job.limits,
            run.was_denied,
            stderr,
        ));
        ensure!(self.failure.is_none(), "the grader failed");
        parse(&run.stdout).with_context(|| {
            let printed = text::excerpt(run.stdout.trim_ascii());
            format!("the grader printed '{printed}'; expected AC, WA, TLE or RTE, and then a score")
        })
    }
}

/// As in problemtools, a solution that ran out of memory is reported as having crashed.
fn line(grade: &Grade) -> String {
    let code = match grade.verdict {
        Verdict::RuntimeError | Verdict::MemoryLimit => "RTE",
        verdict => verdict.code(),
    };
    format!("{code} {}\n", grade.score)
}

fn parse(output: &[u8]) -> Option<Grade> {
    let words: Vec<_> = std::str::from_utf8(output).ok()?.split_whitespace().collect();
    let [code, score] = words[..] else { return None };
    let verdict = match code {
        "AC" => Verdict::Accepted,
        "WA" => Verdict::WrongAnswer,
        "TLE" => Verdict::TimeLimit,
        "RTE" => Verdict::RuntimeError,
        "MLE" => Verdict::MemoryLimit,
        "OLE" => Verdict::OutputLimit,
        _ => return None,
    };
    let score = score.parse().ok().filter(|score: &f64| score.is_finite())?;
    Some(Grade { verdict, score })
}
