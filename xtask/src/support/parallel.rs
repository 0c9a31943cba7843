//! Runs numbered jobs on several threads at once, and hands over the results in order.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::panic::resume_unwind;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, PoisonError};
use std::thread;

use anyhow::Result;

/// What a thread needs for its jobs. Each thread starts one, and uses it for all of them.
pub trait Worker: Sized + Send {
    fn start() -> Result<Self>;
}

/// For jobs that need nothing.
impl Worker for () {
    fn start() -> Result<Self> {
        Ok(())
    }
}

/// How many programs run at once. `None` for one on each core.
#[derive(Clone, Copy, Default)]
pub struct Jobs(pub Option<NonZeroUsize>);

impl Jobs {
    pub fn count(self) -> usize {
        self.0.or(thread::available_parallelism().ok()).map_or(1, usize::from)
    }

    /// Calls `work` for every one of `items`, and `take` with each result, in their order.
    pub fn each<'a, W: Worker, I: Sync, T: Send>(
        self,
        items: &'a [I],
        work: impl Fn(&mut W, &'a I) -> T + Sync,
        mut take: impl FnMut(&'a I, T) + Send,
    ) -> Result<()> {
        let work = |worker: &mut W, index: usize| Ok((index, work(worker, &items[index])));
        self.run(
            items.len(),
            work,
            |_| false,
            |(index, result)| {
                take(&items[index], result);
                Ok(())
            },
        )
    }

    /// Calls `work` for 0 to `count`, and `take` with each result, in that order. No more work is
    /// started after an error, or after a result that `is_last`; what has started is still taken.
    pub fn run<W: Worker, T: Send>(
        self,
        count: usize,
        work: impl Fn(&mut W, usize) -> Result<T> + Sync,
        is_last: impl Fn(&T) -> bool + Sync,
        take: impl FnMut(T) -> Result<()> + Send,
    ) -> Result<()> {
        let threads = self.count().min(count);
        let workers: Vec<_> = (0..threads).map(|_| W::start()).collect::<Result<_>>()?;
        let (next, stop) = (AtomicUsize::new(0), AtomicBool::new(false));
        let queue = Mutex::new((InOrder { due: 0, waiting: VecDeque::new() }, take));
        on_threads(workers, &|worker| {
            while !stop.load(Relaxed) {
                let index = next.fetch_add(1, Relaxed);
                if index >= count {
                    break;
                }
                let result = work(worker, index);
                stop.fetch_or(result.as_ref().map_or(true, &is_last), Relaxed);

                let (results, take) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
                let taken = results.add(index, result, take);
                stop.fetch_or(taken.is_err(), Relaxed);
                taken?;
            }
            Ok(())
        })
    }
}

/// Calls `serve` with each worker, on a thread of its own, and waits for them all.
fn on_threads<W: Send>(
    workers: Vec<W>,
    serve: &(dyn Fn(&mut W) -> Result<()> + Sync),
) -> Result<()> {
    thread::scope(|scope| {
        let start = |mut worker| scope.spawn(move || serve(&mut worker));
        let threads: Vec<_> = workers.into_iter().map(start).collect();
        for thread in threads {
            thread.join().unwrap_or_else(|panic| resume_unwind(panic))?;
        }
        Ok(())
    })
}

/// Holds each result back until all those before it have been taken.
struct InOrder<T> {
    /// The index of the result that is to be taken next. It belongs at the front of `waiting`.
    due: usize,
    waiting: VecDeque<Option<Result<T>>>,
}

impl<T> InOrder<T> {
    /// Adds a result, and passes on all that are then due. After an error, none is due again.
    fn add(
        &mut self,
        index: usize,
        result: Result<T>,
        take: &mut impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let place = index - self.due;
        if self.waiting.len() <= place {
            self.waiting.resize_with(place + 1, || None);
        }
        self.waiting[place] = Some(result);
        while let Some(result) = self.waiting.front_mut().and_then(Option::take) {
            take(result?)?;
            self.waiting.pop_front();
            self.due += 1;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use anyhow::ensure;

    use super::*;

    #[test]
    fn results_come_in_order_and_none_comes_after_an_error() {
        // Job 0 ends only once the other thread has done jobs 1 to 3, and has started on job 4.
        let both = Barrier::new(2);
        let work = |_: &mut (), index| {
            if index == 0 || index == 4 {
                both.wait();
            }
            ensure!(index != 6, "job 6 fails");
            Ok(index)
        };
        let mut taken = Vec::new();
        let take = |index| {
            taken.push(index);
            Ok(())
        };
        let outcome = Jobs(NonZeroUsize::new(2)).run(usize::MAX, work, |_| false, take);
        assert_eq!(outcome.unwrap_err().to_string(), "job 6 fails");
        assert_eq!(taken, [0, 1, 2, 3, 4, 5]);
    }
}
