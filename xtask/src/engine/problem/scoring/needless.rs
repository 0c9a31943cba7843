//! Tells which cases can no longer change a solution's score, once earlier cases have failed.
//!
//! Every way of scoring is first turned into a list of stakes. A stake is something that a solution
//! can still win, such as the points of one group. Some cases count towards it, and a failure on
//! certain cases loses it. A case is needless once every stake that it counts towards is lost.
//!
//! Where that is in doubt, as with a package's own grader, the case is taken to matter.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::graded::{Graded, GradedGroup, Grader};
use super::group::{Combine, Group};
use super::in_order::Step;
use super::Scoring;

/// What each case of a problem bears on. It is worked out once, and serves all solutions.
///
/// Cases and stakes are named by their indices.
pub struct Stakes {
    count: usize,
    /// For each case, the stakes that it counts towards.
    counts_towards: Vec<Vec<usize>>,
    /// For each case, the stakes that are lost if it fails.
    loses: Vec<Vec<usize>>,
}

impl Stakes {
    /// `cases` holds the names of the cases to be run, in the order in which they were read.
    pub fn new<'a>(scoring: &'a Scoring, cases: impl IntoIterator<Item = &'a Path>) -> Self {
        let cases: Vec<_> = cases.into_iter().collect();
        let mut stakes = Vec::new();
        match scoring {
            // The first failure settles the verdict, and the format gives no score.
            Scoring::Share => {}
            Scoring::Groups(top) => add_group(&mut stakes, top, &[]),
            Scoring::Graded(grading) => add_graded_group(&mut stakes, &grading.top, &[]),
            Scoring::InOrder(steps) => add_steps(&mut stakes, steps),
            Scoring::Refused(_) => stakes.push(Stake { cases: cases.clone(), lost_by: Vec::new() }),
        }
        if matches!(scoring, Scoring::Graded(_) | Scoring::InOrder(_)) {
            // These formats know nothing of the cases that `stress` has found, so those always run.
            let known: HashSet<_> = stakes.iter().flat_map(|stake| &stake.cases).collect();
            let cases = cases.iter().copied().filter(|case| !known.contains(case)).collect();
            stakes.push(Stake { cases, lost_by: Vec::new() });
        }

        let index_of: HashMap<_, _> = cases.iter().copied().zip(0..).collect();
        let stakes_by_case = |names_in: for<'s> fn(&'s Stake<'a>) -> &'s [&'a Path]| {
            let mut lists = vec![Vec::new(); cases.len()];
            for (index, stake) in stakes.iter().enumerate() {
                for case in names_in(stake).iter().filter_map(|name| index_of.get(name)) {
                    let list: &mut Vec<usize> = &mut lists[*case];
                    if list.last() != Some(&index) {
                        list.push(index);
                    }
                }
            }
            lists
        };
        Self {
            count: stakes.len(),
            counts_towards: stakes_by_case(|stake| &stake.cases),
            loses: stakes_by_case(|stake| &stake.lost_by),
        }
    }

    /// Starts the record of one solution, which has lost nothing yet.
    pub fn losses(&self) -> Losses<'_> {
        Losses { stakes: self, lost_at: vec![usize::MAX; self.count] }
    }
}

/// The stakes that one solution has lost. Each method takes at most one step for each group.
pub struct Losses<'a> {
    stakes: &'a Stakes,
    /// For each stake, the earliest case whose failure has lost it.
    lost_at: Vec<usize>,
}

impl Losses<'_> {
    /// Records that the solution earned nothing on `case`. Failures may come in any order.
    pub fn add_failure(&mut self, case: usize) {
        for &stake in &self.stakes.loses[case] {
            self.lost_at[stake] = self.lost_at[stake].min(case);
        }
    }

    /// Whether `case` can no longer change the score, given the failures on the cases before it.
    ///
    /// A case that counts towards no score is needless from the start. The caller must still run it
    /// until the solution has failed some case, since it may decide the verdict.
    pub fn is_needless(&self, case: usize) -> bool {
        self.stakes.counts_towards[case].iter().all(|&stake| self.lost_at[stake] < case)
    }
}

struct Stake<'a> {
    cases: Vec<&'a Path>,
    lost_by: Vec<&'a Path>,
}

/// Each group's points are a stake. They are also lost with those of the group around it.
fn add_group<'a>(stakes: &mut Vec<Stake<'a>>, group: &'a Group, outer_lost_by: &[&'a Path]) {
    let own = |group: &'a Group| group.cases.iter().map(|case| case.name.as_path());
    let needed = |group: &'a Group| group.needs.iter().map(PathBuf::as_path);
    let mut lost_by = outer_lost_by.to_vec();
    match group.combine {
        Combine::AllOrNothing => {
            for part in group.with_inner_groups() {
                lost_by.extend(own(part).chain(needed(part)));
            }
        }
        Combine::Min => lost_by.extend(own(group).chain(needed(group))),
        Combine::Sum => lost_by.extend(needed(group)),
    }
    for inner in &group.groups {
        add_group(stakes, inner, &lost_by);
    }
    stakes.push(Stake { cases: own(group).chain(needed(group)).collect(), lost_by });
}

/// Kattis's legacy judge leaves a group at its first rejected member, unless it is told to go on.
fn add_graded_group<'a>(
    stakes: &mut Vec<Stake<'a>>,
    group: &'a GradedGroup,
    outer_lost_by: &[&'a Path],
) {
    let mut stake = Stake { cases: Vec::new(), lost_by: outer_lost_by.to_vec() };
    for member in &group.members {
        match member {
            Graded::Case { name, .. } => stake.cases.push(name),
            Graded::Group(inner) => add_graded_group(stakes, inner, &stake.lost_by),
        }
        if group.stops_at_failure {
            stake.lost_by.extend(cases_that_reject(member, group));
        }
    }
    stakes.push(stake);
}

/// The cases whose failure is sure to make `member` count as rejected in `group`.
fn cases_that_reject<'a>(member: &'a Graded, group: &GradedGroup) -> Vec<&'a Path> {
    match member {
        Graded::Case { name, .. } => vec![name],
        Graded::Group(inner) if group.ignores(inner) => Vec::new(),
        Graded::Group(inner) => match &inner.grader {
            Grader::Default(grader) if grader.rejects_on_any_failure() => {
                inner.members.iter().flat_map(|member| cases_that_reject(member, inner)).collect()
            }
            _ => Vec::new(),
        },
    }
}

/// DMOJ skips the rest of a batch after a failure, and the batches that depend on it. After a
/// failure on a case of no points, it skips everything.
fn add_steps<'a>(stakes: &mut Vec<Stake<'a>>, steps: &'a [Step]) {
    let own = |step: &'a Step| step.cases.iter().map(|case| case.name.as_path());
    let stops_everything =
        |step: &&Step| step.needs.is_empty() && step.cases.iter().all(|case| case.worth == 0.0);
    let fatal: Vec<_> = steps.iter().filter(stops_everything).flat_map(own).collect();

    // The cases that stand alone share one stake, so that there are no more stakes than batches.
    let mut single_cases = Stake { cases: Vec::new(), lost_by: fatal.clone() };
    let mut failed_by: Vec<Vec<&Path>> = Vec::new();
    for step in steps {
        let mut cases: Vec<_> = own(step).collect();
        cases.extend(step.needs.iter().flat_map(|&earlier| &failed_by[earlier]));
        cases.sort();
        cases.dedup();
        if cases.len() == 1 {
            single_cases.cases.extend(own(step));
        } else {
            stakes
                .push(Stake { cases: own(step).collect(), lost_by: [&fatal[..], &cases].concat() });
        }
        failed_by.push(cases);
    }
    stakes.push(single_cases);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Cases 0 and 1 make one group, 2 and 3 another, and 4 a third that needs the first.
    fn stakes() -> Stakes {
        let names = ["a1", "a2", "b1", "b2", "c1"].map(PathBuf::from);
        let group = |cases: &[PathBuf]| Group::all_or_nothing(PathBuf::new(), 1.0, cases.to_vec());
        let third = Group { needs: names[..2].to_vec(), ..group(&names[4..]) };
        let groups = vec![group(&names[..2]), group(&names[2..4]), third];
        Stakes::new(&Scoring::Groups(Group::sum_of(groups)), names.iter().map(PathBuf::as_path))
    }

    fn needless_after(failures: &[usize]) -> Vec<usize> {
        let stakes = stakes();
        let mut losses = stakes.losses();
        failures.iter().for_each(|&case| losses.add_failure(case));
        (0..5).filter(|&case| losses.is_needless(case)).collect()
    }

    #[test]
    fn a_failure_loses_its_group_and_those_that_need_it() {
        assert_eq!(needless_after(&[0]), [1, 4]);
        assert_eq!(needless_after(&[2]), [3]);
    }

    #[test]
    fn only_earlier_failures_count_in_whatever_order_they_are_reported() {
        assert_eq!(needless_after(&[3, 1]), [4]);
        assert_eq!(needless_after(&[1, 0]), [1, 4]);
        assert_eq!(needless_after(&[0, 1]), [1, 4]);
    }
}
