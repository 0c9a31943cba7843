//! Runs programs on the cases of one problem, on all cores, unless the results are known already.
//! This is the one scheduler: `judge` and `mark` both use it.

mod result;
mod stop;

use std::collections::{HashMap, VecDeque};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use anyhow::Result;

use self::result::{case_key, Store};
pub use self::result::{Account, CaseResult};
use self::stop::Settled;
pub use self::stop::Stop;
use crate::engine::evaluate::{evaluate, Outcome, Reason, Tools};
use crate::engine::problem::{Case, Problem, Rule, Stakes};
use crate::engine::program::{Built, Source};
use crate::engine::run::{End, Runner};
use crate::engine::verdict::Verdict;
use crate::support::files;
use crate::support::parallel::Jobs;

/// Follows the work as it goes on.
pub trait Observer: Sync {
    /// Puts the outcome of a `request` on a `case` into words.
    fn account(&self, outcome: &mut Outcome, request: &Request, case: &Case) -> Account;
    /// This many more builds or runs are coming.
    fn expect(&self, steps: usize);
    /// One of them is done.
    fn advance(&self);
}

/// What is done with results from one run of the judge to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Memory {
    None,
    /// Every case is run, and its result is kept.
    Refresh,
    Reuse,
}

/// How all the batches of one command are run.
#[derive(Clone, Copy)]
pub struct Scheduler<'a> {
    pub tools: &'a Tools,
    pub jobs: Jobs,
    pub memory: Memory,
    pub observer: &'a dyn Observer,
    /// For how many of its smallest failures a program keeps the details. That bounds the memory.
    pub in_detail: usize,
}

/// A program to be run.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub built: &'a Built,
    /// What it was built from. A command has no source.
    pub source: Option<&'a Source>,
    /// What it is expected to get.
    pub rules: &'a [Rule],
    /// The indices of the cases to run it on, or `None` for all.
    pub only: Option<&'a [usize]>,
    pub stop: Stop,
}

impl<'a> Request<'a> {
    pub fn new(built: &'a Built) -> Self {
        Self { built, source: None, rules: &[], only: None, stop: Stop::Never }
    }
}

pub struct Batch<'a> {
    pub problem: &'a Problem,
    pub cases: &'a [Case],
    pub scheduler: Scheduler<'a>,
    /// The cache key of each case. One that cannot be read has none, and its runs will say why.
    keys: OnceLock<Vec<Option<String>>>,
    stakes: OnceLock<Stakes>,
    asked: AtomicUsize,
    reused: AtomicUsize,
}

/// A request while it is being served. Several cores may work on it at once.
struct Task<'a> {
    request: Request<'a>,
    overtime: Overtime<'a>,
    progress: Mutex<Progress<'a>>,
}

/// Cases are named by their indices.
struct Progress<'a> {
    results: Vec<CaseResult>,
    waiting: VecDeque<usize>,
    running: usize,
    /// The cases whose results were not known before.
    new: Vec<usize>,
    settled: Settled<'a>,
}

impl<'a> Task<'a> {
    fn progress(&self) -> MutexGuard<'_, Progress<'a>> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a> Batch<'a> {
    pub fn new(problem: &'a Problem, cases: &'a [Case], scheduler: Scheduler<'a>) -> Self {
        let (asked, reused) = Default::default();
        Self {
            problem,
            cases,
            scheduler,
            keys: OnceLock::new(),
            stakes: OnceLock::new(),
            asked,
            reused,
        }
    }

    /// How many results were known from earlier runs, and how many were asked for.
    pub fn reuse(&self) -> (usize, usize) {
        (self.reused.load(Relaxed), self.asked.load(Relaxed))
    }

    /// For each request, a result for each case. A case that it does not ask for is not run.
    pub fn run(&self, requests: &[Request]) -> Result<Vec<Vec<CaseResult>>> {
        let tasks: Vec<_> = requests.iter().map(|request| self.task(*request)).collect();
        let Scheduler { jobs, observer, .. } = self.scheduler;
        observer.expect(tasks.iter().map(|task| task.progress().waiting.len()).sum());
        jobs.each(&self.turns(&tasks), |runner, task| self.serve(runner, task), |_, ()| {})?;

        let finish = |task: &Task| {
            let mut results = std::mem::take(&mut task.progress().results);
            self.hide_needless(&mut results, task.request.stop, task.request.rules);
            results
        };
        Ok(tasks.iter().map(finish).collect())
    }

    /// Runs one case, whatever is known of it.
    pub fn run_again(&self, request: Request, case: usize) -> Result<CaseResult> {
        let overtime = Overtime::new(request.rules, 1.0);
        Ok(self.run_case(&mut Runner::start()?, &request, &overtime, case))
    }

    /// Makes `results` look as if the program had been stopped as early as `stop` allows.
    pub fn hide_needless(&self, results: &mut [CaseResult], stop: Stop, rules: &[Rule]) {
        self.settled(stop, rules).hide_needless(results);
    }

    fn settled<'b>(&'b self, stop: Stop, rules: &'b [Rule]) -> Settled<'b> {
        let names = self.cases.iter().map(|case| case.name.as_path());
        let stakes = (stop == Stop::WhenSettled)
            .then(|| self.stakes.get_or_init(|| Stakes::new(&self.problem.scoring, names)));
        Settled::new(stop, self.cases, rules, stakes)
    }

    /// Starts from the results that earlier runs have left.
    fn task<'b>(&'b self, request: Request<'b>) -> Task<'b> {
        let known = match (request.built, self.scheduler.memory) {
            (Built::Ready(_, name), Memory::Reuse) => self.store(name).load(),
            _ => HashMap::new(),
        };
        let mut progress = Progress {
            results: self.cases.iter().map(CaseResult::not_run).collect(),
            waiting: VecDeque::new(),
            running: 0,
            new: Vec::new(),
            settled: self.settled(request.stop, request.rules),
        };
        let wanted = request.only.map_or_else(|| Vec::from_iter(0..self.cases.len()), Vec::from);
        for &case in &wanted {
            let key = || self.keys()[case].as_ref();
            match (!known.is_empty()).then(key).flatten().and_then(|key| known.get(key)) {
                Some(result) => {
                    progress.settled.add(case, result);
                    progress.results[case] = result.clone();
                }
                None => progress.waiting.push_back(case),
            }
        }
        self.trim(&mut progress.results);
        self.asked.fetch_add(wanted.len(), Relaxed);
        self.reused.fetch_add(wanted.len() - progress.waiting.len(), Relaxed);

        // Under a stop, nobody asks by how much a solution is too slow.
        let factor =
            if request.stop == Stop::Never { self.problem.timing().below_too_slow } else { 1.0 };
        Task {
            request,
            overtime: Overtime::new(request.rules, factor),
            progress: Mutex::new(progress),
        }
    }

    /// The order in which free cores turn to the tasks.
    ///
    /// A core that joins another in a task may start a case that a failure then makes needless. So
    /// every task has one turn before any has a second. The solutions that are meant to be too slow
    /// come first, since a needless case of theirs costs a whole time limit.
    fn turns<'t, 'b>(&self, tasks: &'t [Task<'b>]) -> Vec<&'t Task<'b>> {
        let mut in_round: Vec<_> = tasks.iter().collect();
        in_round.sort_by_key(|task| !task.request.rules.iter().any(Rule::must_be_too_slow));
        let mut turns = Vec::new();
        for round in 0..self.scheduler.jobs.count() {
            in_round.retain(|task| round < task.progress().waiting.len());
            if in_round.is_empty() {
                break;
            }
            turns.extend(&in_round);
        }
        turns
    }

    /// Runs the cases of `task` until none is waiting. The core that ends the last one keeps the
    /// results for later runs.
    fn serve(&self, runner: &mut Runner, task: &Task) {
        let mut progress = task.progress();
        while let Some(case) = progress.waiting.pop_front() {
            if !progress.settled.is_needless(case) {
                progress.running += 1;
                drop(progress);
                let result = self.run_case(runner, &task.request, &task.overtime, case);
                progress = task.progress();
                progress.running -= 1;
                progress.settled.add(case, &result);
                progress.results[case] = result;
                progress.new.push(case);
            }
            self.scheduler.observer.advance();
        }
        if progress.running == 0 && !progress.new.is_empty() {
            let new = std::mem::take(&mut progress.new);
            self.remember(task.request.built, &new, &progress.results);
            self.trim(&mut progress.results);
        }
    }

    /// Whatever goes wrong is this result's alone.
    fn run_case(
        &self,
        runner: &mut Runner,
        request: &Request,
        overtime: &Overtime,
        case: usize,
    ) -> CaseResult {
        let (case, Scheduler { tools, observer, .. }) = (&self.cases[case], self.scheduler);
        match overtime.evaluate(runner, request.built, case, tools) {
            Ok(mut outcome) => {
                let account = observer.account(&mut outcome, request, case);
                CaseResult::of(&outcome, case, account)
            }
            Err(error) => CaseResult::after_trouble(&error, case),
        }
    }

    fn keys(&self) -> &[Option<String>] {
        let key = |case| case_key(case, self.scheduler.tools).ok();
        self.keys.get_or_init(|| self.cases.iter().map(key).collect())
    }

    fn store(&self, program: &str) -> Store {
        Store::of(program, &self.scheduler.tools.cache)
    }

    fn remember(&self, built: &Built, new: &[usize], results: &[CaseResult]) {
        let Built::Ready(_, name) = built else { return };
        if self.scheduler.memory != Memory::None {
            let keyed = |&case: &usize| Some((self.keys()[case].as_deref()?, &results[case]));
            // A result that cannot be kept is only found again the next time.
            let _ = self.store(name).save(new.iter().filter_map(keyed));
        }
    }

    /// Drops the details of all failures but the first, and those with the smallest inputs.
    fn trim(&self, results: &mut [CaseResult]) {
        let failures = (0..results.len()).filter(|&case| results[case].failed());
        let mut later: Vec<_> = failures.skip(1).collect();
        if later.len() <= self.scheduler.in_detail {
            return;
        }
        later.sort_by_cached_key(|&case| files::length(&self.cases[case].input));
        for &case in &later[self.scheduler.in_detail..] {
            results[case].account.details = Vec::new();
            results[case].last_words = String::new();
        }
    }
}

/// Lets a solution that is meant to be too slow run on past the limit, to see by how much it is.
pub struct Overtime<'a> {
    rules: &'a [Rule],
    /// How many times the limit the solution may take.
    factor: f64,
    /// Once one run has used all of that time, the margin is known, so later runs get no more.
    is_used_up: AtomicBool,
}

impl<'a> Overtime<'a> {
    pub fn new(rules: &'a [Rule], factor: f64) -> Self {
        Self { rules, factor: factor.max(1.0), is_used_up: AtomicBool::new(false) }
    }

    /// This gives the same verdict as [`evaluate`]. Only the time that it shows may be longer.
    pub fn evaluate(
        &self,
        runner: &mut Runner,
        built: &Built,
        case: &Case,
        tools: &Tools,
    ) -> Result<Outcome> {
        let is_due =
            self.rules.iter().any(|rule| rule.must_be_too_slow() && rule.covers(&case.name));
        let Some(program) = built.program().filter(|_| is_due && !self.is_used_up.load(Relaxed))
        else {
            return evaluate(runner, built, case, tools);
        };
        let mut longer = case.clone();
        longer.settings.limits.time = case.settings.limits.time.mul_f64(self.factor);
        let mut outcome = evaluate(runner, built, &longer, tools)?;
        outcome.limits.time = program.limits(case.settings.limits).time;
        if outcome.verdict() == Verdict::TimeLimit {
            self.is_used_up.store(true, Relaxed);
        } else if outcome.usage.cpu > outcome.limits.time {
            outcome.reason = Reason::Ended(End::TimeLimit);
        } else if outcome.usage.wall > outcome.limits.wall() {
            // Only a run under the true limit can tell whether it slept for too long.
            return evaluate(runner, built, case, tools);
        }
        Ok(outcome)
    }
}
