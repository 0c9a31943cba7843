//! Tells a search when to give up: after some time, or after a counted number of steps.
//!
//! A long search calls [`Clock::check`] often, so the clock also reports the search's progress.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::board::Notice;

const REPORT_EVERY: Duration = Duration::from_millis(250);

/// The search ran out of time, or out of steps.
#[derive(Debug)]
pub(crate) struct TimeUp;

pub(crate) struct Clock<'a> {
    now: &'a dyn Fn() -> Instant,
    started: Cell<Instant>,
    limit: Cell<Duration>,
    steps_left: Cell<Option<usize>>,
    /// The board's number, for the reports of progress.
    board: usize,
    notify: &'a dyn Fn(Notice),
    /// How much time had passed at the last report.
    reported: Cell<Duration>,
    /// Whether a report is on the user's screen, and has to be cleared.
    is_shown: Cell<bool>,
}

impl<'a> Clock<'a> {
    pub fn start(limit: Duration, board: usize, notify: &'a dyn Fn(Notice)) -> Self {
        Self::reading(&Instant::now, limit, board, notify)
    }

    /// A clock that takes the time from `now`, which a test can control.
    pub fn reading(
        now: &'a dyn Fn() -> Instant,
        limit: Duration,
        board: usize,
        notify: &'a dyn Fn(Notice),
    ) -> Self {
        let (reported, is_shown) = Default::default();
        Self {
            now,
            started: Cell::new(now()),
            limit: Cell::new(limit),
            steps_left: Cell::new(None),
            board,
            notify,
            reported,
            is_shown,
        }
    }

    pub fn unlimited() -> Self {
        Self::start(Duration::MAX, 0, &|_| {})
    }

    /// A clock that runs out after a number of `steps`, however long they take.
    pub fn with_budget(steps: usize) -> Self {
        let clock = Self::unlimited();
        clock.steps_left.set(Some(steps));
        clock
    }

    /// Takes `steps` off the budget, if there is one. A step is one decision of the SAT solver, or
    /// one cell of a board that needed more than the basic rules.
    pub fn count_steps(&self, steps: usize) {
        self.steps_left.set(self.steps_left.get().map(|left| left.saturating_sub(steps)));
    }

    /// Fails once the time or the budget has run out.
    pub fn check(&self) -> Result<(), TimeUp> {
        let elapsed = (self.now)() - self.started.get();
        if elapsed >= self.reported.get() + REPORT_EVERY {
            self.reported.set(elapsed);
            self.is_shown.set(true);
            (self.notify)(Notice::Searching(self.board, elapsed));
        }
        if elapsed >= self.limit.get() || self.steps_left.get() == Some(0) {
            return Err(TimeUp);
        }
        Ok(())
    }

    /// Runs `work` with at most `time` left on the clock.
    pub fn for_at_most<T>(&self, time: Duration, work: impl FnOnce() -> T) -> T {
        let (limit, elapsed) = (self.limit.get(), (self.now)() - self.started.get());
        self.limit.set(limit.min(elapsed + time));
        let result = work();
        self.limit.set(limit);
        result
    }

    /// Runs `work` with the clock stopped. Writing output may wait for a pager for a long time, and
    /// that must not count against the search.
    pub fn paused<T>(&self, work: impl FnOnce() -> T) -> T {
        self.hide();
        let pause = (self.now)();
        let result = work();
        self.started.set(self.started.get() + ((self.now)() - pause));
        result
    }

    fn hide(&self) {
        if self.is_shown.take() {
            (self.notify)(Notice::SearchStopped);
        }
    }
}

impl Drop for Clock<'_> {
    fn drop(&mut self) {
        self.hide();
    }
}
