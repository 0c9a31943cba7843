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

/// Which of the failures in a look are wanted.
type Wanted<'a> = &'a (dyn Fn(&Counterexample) -> bool + Sync);

impl Hunt<'_> {
    /// Returns how many inputs were tried, and the failure that ended it.
    pub fn first(&self) -> Result<(usize, Option<Counterexample>)> {
        self.look(&self.attempts.generator.sizes, usize::MAX, self.time, &|_| true, true)
    }

    /// The smallest failure that turns up. Of those of one size, one that `is_new` is preferred.
    pub fn shrink(&self, mut found: Counterexample, is_new: Wanted) -> Result<Counterexample> {
        let sizes = &self.attempts.generator.sizes;
        let smaller: Vec<_> =
            sizes.iter().copied().filter(|&size| Some(size) < found.size).collect();
        let share = (self.time / smaller.len().max(2) as u32).max(Duration::from_millis(500));
        for size in smaller {
            if let (_, Some(other)) = self.look(&[size], SHRINK_TRIES, share, &|_| true, true)? {
                if other.input.len() <= found.input.len() {
                    found = other;
                    break;
                }
            }
        }
        // With no size to ask for, the shortest of many inputs has to do.
        if sizes.is_empty() {
            let length = found.input.len();
            let is_shorter = |other: &Counterexample| other.input.len() < length;
            found = self.look(&[], SHRINK_TRIES, share, &is_shorter, false)?.1.unwrap_or(found);
        }
        if !is_new(&found) {
            let length = found.input.len();
            let is_as_good = |other: &Counterexample| {
                is_new(other) && (other.size.is_some() || other.input.len() <= length)
            };
            found = self
                .look(found.size.as_slice(), SHRINK_TRIES, share, &is_as_good, true)?
                .1
                .unwrap_or(found);
        }
        Ok(found)
    }

    /// Takes `sizes` in turn. Returns how many inputs that was, and the first wanted failure or,
    /// unless it `stops` there, the shortest.
    fn look(
        &self,
        sizes: &[u64],
        tries: usize,
        time: Duration,
        is_wanted: Wanted,
        stops: bool,
    ) -> Result<(usize, Option<Counterexample>)> {
        let deadline = Instant::now() + time;
        let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let (mut tried, mut best) = (0, None::<Counterexample>);
        self.jobs.run(
            tries,
            |runner, index| {
                let size = index.checked_rem(sizes.len()).map(|turn| sizes[turn]);
                Ok(self
                    .attempts
                    .run(runner, self.seed.wrapping_add(index as u64), size)?
                    .filter(is_wanted))
            },
            |found| (stops && found.is_some()) || Instant::now() >= deadline,
            |found| {
                tried += 1;
                bar.set_message(counted(tried, "input"));
                let is_better = |found: &Counterexample| {
                    best.as_ref().is_none_or(|best| !stops && found.input.len() < best.input.len())
                };
                best = found.filter(is_better).or(best.take());
                Ok(())
            },
        )?;
        Ok((tried, best))
    }
}
