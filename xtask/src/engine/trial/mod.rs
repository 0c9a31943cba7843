//! Finds out which program of a hand-in is the solution, by running them all.
//!
//! Each program that can start is tried. The one that passes a case is the solution. If two do, the
//! hand-in is in doubt. `more_files` then decides which of its author's files a program is given.

mod more_files;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::engine::batch::{Batch, CaseResult, Request, Stop};
use crate::engine::doubt::Doubt;
use crate::engine::hand_ins::{
    bare_name, is_same_name, place_of_solution, HandIn, Part, PassedOver, Why,
};
use crate::engine::program::{Builder, Built, Reach, Source};
use crate::engine::run::Runner;
use crate::engine::verdict::Verdict;
use crate::support::files;

/// What a solution's file is often called, with the surest name first.
const USUAL_NAMES: [&str; 5] = ["__main__", "main", "solution", "sol", "solve"];

pub struct Trial<'a> {
    pub batch: &'a Batch<'a>,
    pub builder: Builder<'a>,
    pub stop: Stop,
}

/// What came of one hand-in.
#[derive(Default)]
pub struct Tried {
    /// The program that counts. If none passes a case, this is the likeliest one.
    pub best: Option<Attempt>,
    /// The other programs that pass a case.
    pub rivals: Vec<Attempt>,
    /// What was left untried, and could have done better than `best`.
    pub doubt: Option<Doubt>,
    /// Whether `best` was picked among several programs or several sets of files. Only a run on all
    /// the cases is sure to pick it again.
    pub was_picked: bool,
    pub passed_over: Vec<PassedOver>,
}

/// A hand-in's programs, built but not yet run, and what could not be built.
#[derive(Default)]
pub struct Programs {
    pub attempts: Vec<Attempt>,
    pub doubts: Vec<Doubt>,
}

impl Trial<'_> {
    /// Tries each of `hand_ins` on all the cases.
    pub fn of(&self, hand_ins: &[HandIn]) -> Result<Vec<Tried>> {
        let built = self.build(hand_ins)?;
        self.run(hand_ins, built)
    }

    pub fn build(&self, hand_ins: &[HandIn]) -> Result<Vec<Programs>> {
        let scheduler = self.batch.scheduler;
        scheduler.observer.expect(hand_ins.len());
        let build = |runner: &mut Runner, hand_in| {
            let programs = self.programs(runner, hand_in);
            scheduler.observer.advance();
            programs
        };
        let mut all = Vec::new();
        scheduler.jobs.each(hand_ins, build, |_, programs| all.push(programs))?;
        Ok(all)
    }

    /// There is one of `all` for each of `hand_ins`.
    pub fn run(&self, hand_ins: &[HandIn], mut all: Vec<Programs>) -> Result<Vec<Tried>> {
        let mut requests = Vec::new();
        for (hand_in, Programs { attempts, .. }) in hand_ins.iter().zip(&all) {
            // A program may pass only the last case, so one that has a rival runs them all.
            let stop = if attempts.len() == 1 { self.stop } else { Stop::Never };
            requests.extend(attempts.iter().map(|it| Request { stop, ..it.request(hand_in) }));
        }
        let results = self.batch.run(&requests)?;
        for (attempt, results) in all.iter_mut().flat_map(|it| &mut it.attempts).zip(results) {
            attempt.results = results;
        }

        let mut tried = Vec::new();
        for (hand_in, programs) in hand_ins.iter().zip(all) {
            tried.push(self.settle(hand_in, programs)?);
        }
        doubt_helpers(&mut tried);
        Ok(tried)
    }

    fn programs(&self, runner: &mut Runner, hand_in: &HandIn) -> Programs {
        let mut programs = Programs::default();
        for part in &hand_in.parts {
            let place = place_of_solution(part, hand_in, self.batch.problem, &self.builder);
            let found = place.map_err(|error| Doubt::trouble(&error)).and_then(|place| {
                // A folder among a problem's own solutions is one program, with all its files.
                if hand_in.is_own && place.path.is_dir() {
                    self.builder.whole(runner, &place)
                } else {
                    self.builder.programs(runner, &place)
                }
            });
            for candidate in found.unwrap_or_else(|doubt| {
                programs.doubts.push(match doubt {
                    Doubt::UnknownLanguage(_) => Doubt::UnknownLanguage(part.name.clone()),
                    doubt => doubt,
                });
                Vec::new()
            }) {
                match candidate.built {
                    Ok(built) => {
                        let name = name_of(&candidate.source, part, hand_in);
                        programs.attempts.push(Attempt::new(name, candidate.source, built));
                    }
                    Err(doubt) => programs.doubts.push(doubt),
                }
            }
        }
        programs
    }

    /// Gives each failed program more files, and then picks the one that counts.
    fn settle(&self, hand_in: &HandIn, programs: Programs) -> Result<Tried> {
        let Programs { attempts: plain, mut doubts } = programs;
        let mut tried = Tried { was_picked: plain.len() > 1, ..Tried::default() };
        let mut attempts = Vec::<Attempt>::new();
        for plain in plain {
            let (attempt, was_picked) = self.with_more_files(plain, hand_in, &mut doubts)?;
            tried.was_picked |= was_picked;
            // One file may start in several ways: in each of its classes, or in a package's script.
            match attempts.iter_mut().find(|other| other.source.main == attempt.source.main) {
                Some(other) if attempt.merit() > other.merit() => *other = attempt,
                Some(_) => {}
                None => attempts.push(attempt),
            }
        }

        // A helper prints nothing, and so would pass any case whose answer is empty.
        let has_one_that_prints = attempts.iter().any(|it| it.passes_a_case() && it.prints());
        let is_a_solution =
            |it: &Attempt| it.passes_a_case() && (it.prints() || !has_one_that_prints);
        let (mut solutions, mut others): (Vec<_>, Vec<_>) =
            attempts.into_iter().partition(is_a_solution);
        solutions
            .sort_by(|a, b| a.merit().partial_cmp(&b.merit()).unwrap_or(std::cmp::Ordering::Equal));
        others.sort_by_cached_key(|attempt| self.likelihood(attempt));
        tried.best = solutions.pop().or_else(|| others.pop());
        // A problem's own solution is one program by its format's rule, however many files can start.
        if !hand_in.is_own {
            tried.rivals = solutions;
        }

        doubts.extend(others.iter().filter_map(|other| self.undecided(other)));
        let mut doubts = doubts.into_iter().chain(hand_in.untried.iter().cloned());
        tried.doubt = match &tried.best {
            None => Some(doubts.next().unwrap_or(Doubt::NoSource)),
            Some(best) if best.passes_all() || hand_in.is_own => None,
            Some(_) => doubts.next(),
        };

        let unused = others.iter().map(|other| {
            let why = if other.built.program().is_some() {
                Why::PassesNoCase
            } else {
                Why::DoesNotCompile
            };
            PassedOver::new(&other.name, &other.source.main, why)
        });
        tried.passed_over = unused.chain(hand_in.others.iter().cloned()).collect();
        if let Some(best) = &mut tried.best {
            tried.passed_over.retain(|file| !best.uses(&file.path));
            self.batch.hide_needless(&mut best.results, self.stop, &hand_in.rules);
        }
        Ok(tried)
    }

    /// Why nobody can say yet that `attempt` passes no case.
    fn undecided(&self, attempt: &Attempt) -> Option<Doubt> {
        self.batch.cases.iter().zip(&attempt.results).find_map(|(case, result)| {
            match (&result.trouble, result.verdict) {
                (Some(trouble), _) => Some(Doubt::Trouble(trouble.why.clone())),
                (None, Verdict::JudgeError) => Some(Doubt::ToolFailedOn(attempt.name.clone())),
                _ => result.is_spaced_otherwise.then(|| Doubt::Spacing(case.name.clone())),
            }
        })
    }

    /// How likely a program that passes no case is to be the one that was meant. They all score
    /// nothing, so this decides only whose failure is shown.
    fn likelihood(&self, attempt: &Attempt) -> impl Ord {
        let name = bare_name(&attempt.source.main);
        let names = [self.batch.problem.name.as_str()].into_iter().chain(USUAL_NAMES);
        let by_name = names.rev().position(|usual| is_same_name(usual, &name));
        let is_idle =
            |result: &CaseResult| result.verdict == Verdict::WrongAnswer && result.is_silent;
        (by_name, !attempt.results.iter().all(is_idle), files::length(&attempt.source.main))
    }
}

/// A row is named by its program's file. A problem's own folder keeps the name that its rules use.
fn name_of(source: &Source, part: &Part, hand_in: &HandIn) -> PathBuf {
    match source.main.strip_prefix(&source.place.path) {
        Ok(inner) if inner != Path::new("") && !hand_in.is_own => part.name.join(inner),
        _ => part.name.clone(),
    }
}

/// A loose file that passes no case gets no firm 0 while another one needs it.
fn doubt_helpers(all: &mut [Tried]) {
    let mut needs = Vec::new();
    for tried in &*all {
        if let Some(Doubt::NeedsNeighbours { file, neighbours }) = &tried.doubt {
            needs.extend(neighbours.iter().map(|it| (file.with_file_name(it), file.clone())));
        }
    }
    for Tried { best, doubt, .. } in all {
        let is_idle = |it: &&Attempt| it.source.place.reach == Reach::Alone && !it.passes_a_case();
        let Some(Attempt { source, .. }) = best.as_ref().filter(is_idle) else { continue };
        if let Some((_, user)) = needs.iter().find(|(needed, _)| *needed == source.main) {
            doubt.get_or_insert(Doubt::NeededBy(source.name_of(user)));
        }
    }
}

/// One program with one set of files, and how it did.
#[derive(Clone)]
pub struct Attempt {
    /// What reports call the program, such as `ada.zip/sum.py`.
    pub name: PathBuf,
    pub source: Source,
    pub built: Built,
    /// There is one for each case, once it has run.
    pub results: Vec<CaseResult>,
}

impl Attempt {
    pub(super) fn new(name: PathBuf, source: Source, built: Built) -> Self {
        Self { name, source, built, results: Vec::new() }
    }

    pub(super) fn request<'a>(&'a self, hand_in: &'a HandIn) -> Request<'a> {
        Request { source: Some(&self.source), rules: &hand_in.rules, ..Request::new(&self.built) }
    }

    pub fn passes_all(&self) -> bool {
        self.results.iter().all(CaseResult::passed)
    }

    fn passes_a_case(&self) -> bool {
        self.results.iter().any(|result| result.share() > 0.0)
    }

    pub(super) fn prints(&self) -> bool {
        self.results.iter().any(|result| !result.is_silent)
    }

    /// Whether `file` is known to be a part of it, or is among the data files that it was given.
    pub fn uses(&self, file: &Path) -> bool {
        self.source.parts().into_iter().chain(&self.source.data).any(|own| own == file)
    }

    /// What makes one attempt better than another: first the cases that it passes, and then those on
    /// which it gets as far as a wrong answer. A crash may only mean that a file is missing.
    pub(super) fn merit(&self) -> (f64, usize) {
        let has_crashed = |result: &&CaseResult| {
            matches!(
                result.verdict,
                Verdict::RuntimeError | Verdict::CompileError | Verdict::JudgeError
            )
        };
        let crashes = self.results.iter().filter(has_crashed).count();
        (self.results.iter().map(CaseResult::share).sum(), self.results.len() - crashes)
    }
}
