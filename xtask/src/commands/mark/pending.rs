//! One solution's marks, while some of its cases are still to be run.

use std::collections::BTreeMap;

use super::fail_fast::FailFast;
use crate::engine::evaluate::Verdict;
use crate::present::sheet::Mark;

/// For how many of its smallest failures a solution keeps the diff. That bounds the memory.
const IN_DETAIL: usize = 20;

/// Cases are named by their indices.
pub struct PendingRow<'a> {
    marks: Vec<Option<Mark>>,
    /// The cases whose marks were not known from an earlier run.
    unknown: Vec<usize>,
    /// How many of them have been handed out, and how many of those have their marks.
    started: usize,
    finished: usize,
    /// The verdict on each case that the solution has failed so far.
    failures: BTreeMap<usize, Verdict>,
    pub stops: Option<FailFast<'a>>,
}

impl<'a> PendingRow<'a> {
    /// Starts from the marks that earlier runs have left.
    pub fn new(marks: Vec<Option<Mark>>, mut stops: Option<FailFast<'a>>) -> Self {
        let (mut unknown, mut failures) = (Vec::new(), BTreeMap::new());
        for (case, mark) in marks.iter().enumerate() {
            if let (Some(stops), Some(mark)) = (&mut stops, mark) {
                stops.add(case, mark);
            }
            match mark {
                None => unknown.push(case),
                Some(mark) if mark.failed() => drop(failures.insert(case, mark.verdict)),
                Some(_) => {}
            }
        }
        Self { marks, unknown, started: 0, finished: 0, failures, stops }
    }

    pub fn count_waiting(&self) -> usize {
        self.unknown.len() - self.started
    }

    /// Hands out the next case. Its mark must come back through [`Self::add`].
    pub fn take_case(&mut self) -> Option<usize> {
        let case = *self.unknown.get(self.started)?;
        self.started += 1;
        Some(case)
    }

    pub fn add(&mut self, case: usize, mark: Mark) {
        if let Some(stops) = &mut self.stops {
            stops.add(case, &mark);
        }
        if mark.failed() {
            self.failures.insert(case, mark.verdict);
        }
        self.marks[case] = Some(mark);
        self.finished += 1;
    }

    pub fn is_complete(&self) -> bool {
        self.finished == self.unknown.len()
    }

    /// The marks that this run has added, each with its case.
    pub fn new_marks(&self) -> impl Iterator<Item = (usize, &Mark)> {
        self.unknown.iter().filter_map(|&case| Some((case, self.marks[case].as_ref()?)))
    }

    /// Drops the details of all failures but the first, and those with the smallest inputs.
    pub fn trim(&mut self, input_lengths: &[u64]) {
        let mut later: Vec<_> = self.failures.keys().copied().skip(1).collect();
        later.sort_by_key(|&case| input_lengths[case]);
        for case in later.into_iter().skip(IN_DETAIL) {
            if let Some(mark) = &mut self.marks[case] {
                mark.details = Vec::new();
            }
        }
    }

    /// Empties a complete row.
    pub fn take_marks(&mut self) -> Vec<Mark> {
        self.marks.drain(..).flatten().collect()
    }
}
