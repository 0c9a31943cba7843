//! Tries seed after seed, and then looks for a smaller failure.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish};

use super::attempt::{Attempts, Counterexample};
use crate::engine::run::Runner;
use crate::support::parallel::Jobs;
use crate::support::text::counted;

/// How many inputs are tried in each look for a smaller failure, at most.
const MOST_TRIES: usize = 400;

pub struct Hunt<'a> {
    pub attempts: &'a Attempts<'a>,
    /// The seed of the first input. The others count up from it.
    pub seed: u64,
    pub time: Duration,
    pub jobs: Jobs,
}

/// What came of a look for a failure.
pub struct Look {
    /// How many inputs it took.
    pub tried: usize,
    pub found: Option<Counterexample>,
}

/// Says which failures are wanted.
type Wanted<'a> = &'a (dyn Fn(&Counterexample) -> bool + Sync);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    First,
    Shortest,
}

impl Hunt<'_> {
    /// Looks until any input fails, or the time is up.
    pub fn first(&self) -> Result<Look> {
        self.look(&self.attempts.generator.sizes, usize::MAX, self.time, Goal::First, &|_| true)
    }

    /// Replaces `found` by the smallest failure that turns up, and by one that `is_new` if there is
    /// one as small. After an error it is still a failure, only perhaps not the smallest.
    pub fn find_smaller(&self, found: &mut Counterexample, is_new: Wanted) -> Result<()> {
        let sizes = &self.attempts.generator.sizes;
        let smaller: Vec<_> =
            sizes.iter().copied().filter(|&size| Some(size) < found.size).collect();
        let time = (self.time / smaller.len().max(2) as u32).max(Duration::from_millis(500));
        let find = |sizes: &[u64], goal, is_wanted: Wanted| -> Result<Option<Counterexample>> {
            Ok(self.look(sizes, MOST_TRIES, time, goal, is_wanted)?.found)
        };

        let length = found.input.len();
        for size in smaller {
            if let Some(better) = find(&[size], Goal::First, &|other| other.input.len() <= length)?
            {
                *found = better;
                break;
            }
        }
        // If the generator takes no size, we keep the shortest of many failing inputs.
        if sizes.is_empty() {
            if let Some(better) = find(&[], Goal::Shortest, &|other| other.input.len() < length)? {
                *found = better;
            }
        }
        if !is_new(found) {
            let (size, length) = (found.size, found.input.len());
            let is_better = |other: &Counterexample| {
                let is_as_small = size.is_some() || other.input.len() <= length;
                is_as_small && is_new(other)
            };
            if let Some(better) = find(size.as_slice(), Goal::First, &is_better)? {
                *found = better;
            }
        }
        Ok(())
    }

    /// Looks for the wanted failure that meets `goal`, and takes `sizes` in turn.
    fn look(
        &self,
        sizes: &[u64],
        tries: usize,
        time: Duration,
        goal: Goal,
        is_wanted: Wanted,
    ) -> Result<Look> {
        let deadline = Instant::now() + time;
        let bar = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let mut look = Look { tried: 0, found: None };

        let attempt = |runner: &mut Runner, index: usize| {
            let seed = self.seed.wrapping_add(index as u64);
            let size = if sizes.is_empty() { None } else { Some(sizes[index % sizes.len()]) };
            Ok(self.attempts.run(runner, seed, size)?.filter(is_wanted))
        };
        let is_last = |found: &Option<Counterexample>| {
            (goal == Goal::First && found.is_some()) || Instant::now() >= deadline
        };
        let result = self.jobs.run(tries, attempt, is_last, |found| {
            look.record(found, goal);
            bar.set_message(counted(look.tried, "input"));
            Ok(())
        });
        // Another core may have met an error on a later seed. A failure that was found still counts.
        if look.found.is_none() {
            result?;
        }
        Ok(look)
    }
}

impl Look {
    /// Counts an input, and keeps its failure if that is the best so far.
    fn record(&mut self, failure: Option<Counterexample>, goal: Goal) {
        self.tried += 1;
        let Some(failure) = failure else { return };
        let is_best = match &self.found {
            Some(best) => goal == Goal::Shortest && failure.input.len() < best.input.len(),
            None => true,
        };
        if is_best {
            self.found = Some(failure);
        }
    }
}
