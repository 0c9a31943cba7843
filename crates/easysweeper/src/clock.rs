//! One board's time limit, which also reports progress, since both are asked at the same moments.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::notice::Notice;

const REPORT_EVERY: Duration = Duration::from_millis(250);

/// The search ran out of time.
#[derive(Debug)]
pub(crate) struct TimeUp;

pub(crate) struct Clock<'a> {
    now: &'a dyn Fn() -> Instant,
    started: Cell<Instant>,
    limit: Cell<Duration>,
    board: usize,
    notify: &'a dyn Fn(Notice),
    reported: Cell<Duration>,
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
            board,
            notify,
            reported,
            is_shown,
        }
    }

    pub fn unlimited() -> Self {
        Self::start(Duration::MAX, 0, &|_| {})
    }

    pub fn check(&self) -> Result<(), TimeUp> {
        let elapsed = (self.now)() - self.started.get();
        if elapsed >= self.reported.get() + REPORT_EVERY {
            self.reported.set(elapsed);
            self.is_shown.set(true);
            (self.notify)(Notice::Searching(self.board, elapsed));
        }
        (elapsed < self.limit.get()).then_some(()).ok_or(TimeUp)
    }

    /// Runs `work` with at most `time` left on the clock.
    pub fn for_at_most<T>(&self, time: Duration, work: impl FnOnce() -> T) -> T {
        let (limit, elapsed) = (self.limit.get(), (self.now)() - self.started.get());
        self.limit.set(limit.min(elapsed + time));
        let result = work();
        self.limit.set(limit);
        result
    }

    /// Runs `work` off the clock. Output can wait on a pager for any length of time.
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
