//! Tells, for each way of scoring, whether a case can still change the score once some have failed.
//!
//! Where that is in doubt, as with a package's own grader, the case is taken to matter.

use std::collections::BTreeSet;
use std::path::Path;

use super::graded::{Graded, GradedGroup, Grader};
use super::group::{Combine, Group};
use super::in_order::Step;

/// The cases on which a solution has earned nothing.
type Failed<'a> = BTreeSet<&'a Path>;

/// Whether `group`, or one in it, can still earn points that depend on `case`.
pub fn matters_to_group(group: &Group, case: &Path, failed: &Failed) -> bool {
    let has_failed = |name: &Path| failed.contains(name);
    let is_lost = match group.combine {
        Combine::AllOrNothing => has_a_failure(group, failed),
        Combine::Min => group.cases.iter().any(|own| has_failed(&own.name)),
        Combine::Sum => false,
    };
    if is_lost || group.needs.iter().any(|name| has_failed(name)) {
        return false;
    }
    group.cases.iter().any(|own| own.name == case)
        || group.needs.iter().any(|name| name == case)
        || group.groups.iter().any(|inner| matters_to_group(inner, case, failed))
}

/// Whether a case of `group` has failed, or of a group that it needs or holds.
fn has_a_failure(group: &Group, failed: &Failed) -> bool {
    group.cases.iter().any(|own| failed.contains(own.name.as_path()))
        || group.needs.iter().any(|name| failed.contains(name.as_path()))
        || group.groups.iter().any(|inner| has_a_failure(inner, failed))
}

/// Whether Kattis's legacy judge would stop, in `group` or in one within it, before `case`.
pub fn comes_after_a_stop(group: &GradedGroup, case: &Path, failed: &Failed) -> bool {
    let mut has_stopped = false;
    for member in &group.members {
        match member {
            Graded::Case { name, .. } if name == case => return has_stopped,
            Graded::Group(inner) if case.starts_with(&inner.name) && case != inner.name => {
                return has_stopped || comes_after_a_stop(inner, case, failed);
            }
            _ => has_stopped |= group.stops_at_failure && is_rejected(member, group, failed),
        }
    }
    false
}

/// Whether the grader of `group` is sure to be told that `member` is rejected.
fn is_rejected(member: &Graded, group: &GradedGroup, failed: &Failed) -> bool {
    match member {
        Graded::Case { name, .. } => failed.contains(name.as_path()),
        Graded::Group(inner) if group.ignores(inner) => false,
        Graded::Group(inner) => {
            matches!(&inner.grader, Grader::Default(grader) if grader.rejects_on_any_failure())
                && inner.members.iter().any(|member| is_rejected(member, inner, failed))
        }
    }
}

/// Whether DMOJ is sure to skip `case`.
pub fn is_skipped_in_order(steps: &[Step], case: &Path, failed: &Failed) -> bool {
    let mut is_lost = Vec::new();
    let mut has_stopped = false;
    for step in steps {
        let has_failure = step.cases.iter().any(|own| failed.contains(own.name.as_path()));
        let lacks_a_need = step.needs.iter().any(|&earlier| is_lost[earlier]);
        if step.cases.iter().any(|own| own.name == case) {
            return has_stopped || has_failure || lacks_a_need;
        }
        is_lost.push(has_failure || lacks_a_need);
        let is_worthless = step.cases.iter().all(|own| own.worth == 0.0);
        has_stopped |= has_failure && is_worthless && step.needs.is_empty();
    }
    false
}
