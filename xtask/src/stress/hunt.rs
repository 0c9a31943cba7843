//! Tries seed after seed, and then looks for a smaller failure.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};

use super::attempt::{Attempts, Counterexample};
use crate::parallel::Jobs;
use crate::text::counted;

/// How many inputs are tried in each look for a smaller failure, at most.
const SHRINK_TRIES: usize = 400;

pub struct Hunt<'a> {
    pub attempts: &'a Attempts<'a>,
    /// The first. The others count up from it.
    pub seed: u64,
    pub time: Duration,
    pub jobs: Jobs,
}

/// Says which failures are wanted.
type Wanted<'a> = &'a (dyn Fn(&Counterexample) -> bool + Sync);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    First,
    Shortest,
}

impl Hunt<'_> {
    /// Returns how many inputs were tried, and the failure that ended it.
    pub fn first(&self) -> Result<(usize, Option<Counterexample>)> {
        self.look(&self.attempts.generator.sizes, usize::MAX, self.time, Goal::First, &|_| true)
    }

    /// Replaces `found` by the smallest failure that turns up, and by one that `is_new` if there is
    /// one as small. After an error it is still a failure, only perhaps not the smallest.
    pub fn shrink(&self, found: &mut Counterexample, is_new: Wanted) -> Result<()> {
        let sizes = &self.attempts.generator.sizes;
        let smaller: Vec<_> =
            sizes.iter().copied().filter(|&size| Some(size) < found.size).collect();
        let time = (self.time / smaller.len().max(2) as u32).max(Duration::from_millis(500));
        let improve = |found: &mut Counterexample, sizes: &[u64], goal, is_better: Wanted| {
            let (_, better) = self.look(sizes, SHRINK_TRIES, time, goal, is_better)?;
            anyhow::Ok(better.map(|better| *found = better).is_some())
        };

        let length = found.input.len();
        for size in smaller {
            if improve(found, &[size], Goal::First, &|other| other.input.len() <= length)? {
                break;
            }
        }
        // With no size to ask for, the shortest of many inputs has to do.
        if sizes.is_empty() {
            improve(found, &[], Goal::Shortest, &|other| other.input.len() < length)?;
        }
        if !is_new(found) {
            let (size, length) = (found.size, found.input.len());
            let is_as_small =
                |other: &Counterexample| size.is_some() || other.input.len() <= length;
            improve(found, size.as_slice(), Goal::First, &|it| is_as_small(it) && is_new(it))?;
        }
        Ok(())
    }

    /// Takes `sizes` in turn. Returns how many inputs that was, and the failure that meets `goal`.
    fn look(
        &self,
        sizes: &[u64],
        tries: usize,
        time: Duration,
        goal: Goal,
        is_wanted: Wanted,
    ) -> Result<(usize, Option<Counterexample>)> {
        let deadline = Instant::now() + time;
        let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let (mut tried, mut failures) = (0, Vec::new());
        let result = self.jobs.run(
            tries,
            |runner, index| {
                let seed = self.seed.wrapping_add(index as u64);
                let size = index.checked_rem(sizes.len()).map(|turn| sizes[turn]);
                Ok(self.attempts.run(runner, seed, size)?.filter(is_wanted))
            },
            |found| (goal == Goal::First && found.is_some()) || Instant::now() >= deadline,
            |found| {
                tried += 1;
                bar.set_message(counted(tried, "input"));
                failures.extend(found);
                if goal == Goal::Shortest {
                    failures.sort_by_key(|found: &Counterexample| found.input.len());
                }
                failures.truncate(1);
                Ok(())
            },
        );
        // A mishap on a later seed, which only another core had reached, takes nothing from this.
        if failures.is_empty() {
            result?;
        }
        Ok((tried, failures.pop()))
    }
}
