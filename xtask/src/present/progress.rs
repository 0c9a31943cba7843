//! The bar that shows how far a run has come, where standard error is a terminal.

use indicatif::{ProgressBar, ProgressFinish};

pub struct Progress(ProgressBar);

impl Progress {
    pub fn start() -> Self {
        Self(ProgressBar::new(0).with_finish(ProgressFinish::AndClear))
    }

    pub fn expect(&self, steps: usize) {
        self.0.inc_length(steps as u64);
    }

    /// The bar goes when the work that it knows of is done, so that a report can take its line.
    pub fn advance(&self) {
        self.0.inc(1);
        if Some(self.0.position()) == self.0.length() {
            self.0.finish_and_clear();
            self.0.reset();
            self.0.set_length(0);
        }
    }
}
