//! Runs numbered jobs on several threads at once, and hands over the results in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;

use anyhow::Result;

/// What a thread needs for its jobs. Each thread starts one, and uses it for all of them.
pub trait Worker: Sized + Send {
    fn start() -> Result<Self>;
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
        mut take: impl FnMut(&'a I, T),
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
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let threads = self.count().min(count);
        let workers: Vec<_> = (0..threads).map(|_| W::start()).collect::<Result<_>>()?;
        let (next, stop) = (&AtomicUsize::new(0), &AtomicBool::new(false));
        let (work, is_last) = (&work, &is_last);
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for mut worker in workers {
                let sender = sender.clone();
                scope.spawn(move || {
                    while !stop.load(Relaxed) {
                        let index = next.fetch_add(1, Relaxed);
                        let Some(result) = (index < count).then(|| work(&mut worker, index)) else {
                            break;
                        };
                        stop.fetch_or(result.as_ref().map_or(true, is_last), Relaxed);
                        stop.fetch_or(sender.send((index, result)).is_err(), Relaxed);
                    }
                });
            }
            drop(sender);
            let (mut early, mut due) = (BTreeMap::new(), 0);
            for (index, result) in results {
                early.insert(index, result);
                while let Some(result) = early.remove(&due) {
                    take(result?)?;
                    due += 1;
                }
            }
            Ok(())
        })
    }
}
