//! The groups of `problem.toml`, of Polygon, and of Kattis's later formats.

use std::path::PathBuf;

use anyhow::{bail, ensure, Result};

use super::{share_of, Award, Earned, Results};
use crate::support::text;

/// How far rounding may take a sum of points from its true value.
pub const ROUNDING: f64 = 1e-6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Combine {
    AllOrNothing,
    Sum,
    Min,
}

pub struct Group {
    pub name: PathBuf,
    pub combine: Combine,
    pub most: Option<f64>,
    pub cases: Vec<ScoredCase>,
    pub groups: Vec<Group>,
    /// The group earns nothing unless these cases of other groups pass.
    pub needs: Vec<PathBuf>,
}

pub struct ScoredCase {
    pub name: PathBuf,
    /// The most that the case can earn, or `None` if there is no bound.
    pub worth: Option<f64>,
}

impl Group {
    pub fn empty(name: PathBuf, combine: Combine, most: Option<f64>) -> Self {
        Self { name, combine, most, cases: Vec::new(), groups: Vec::new(), needs: Vec::new() }
    }

    pub fn all_or_nothing(name: PathBuf, points: f64, cases: Vec<PathBuf>) -> Self {
        let cases = cases.into_iter().map(|name| ScoredCase { name, worth: None }).collect();
        Self { cases, ..Self::empty(name, Combine::AllOrNothing, Some(points)) }
    }

    pub fn sum_of(groups: Vec<Self>) -> Self {
        let most = groups.iter().map(|group| group.most).sum();
        Self { groups, ..Self::empty(PathBuf::new(), Combine::Sum, most) }
    }

    /// The cases that must pass for the group to count as passed: its own, and those that it needs.
    pub fn all_cases(&self) -> Vec<PathBuf> {
        let mut all = self.needs.clone();
        all.extend(self.cases.iter().map(|case| case.name.clone()));
        all.extend(self.groups.iter().flat_map(Self::all_cases));
        all.sort();
        all.dedup();
        all
    }

    /// This group, and the groups in it at any depth.
    pub fn with_inner_groups(&self) -> Vec<&Self> {
        let mut all = vec![self];
        all.extend(self.groups.iter().flat_map(Self::with_inner_groups));
        all
    }

    /// All of its own cases if a case that it needs has failed, and otherwise none.
    pub(super) fn skipped_cases(&self, results: &Results) -> Vec<PathBuf> {
        let has_failed = |case: &PathBuf| results.get(case.as_path()).is_some_and(|it| !it.earns());
        if !self.needs.iter().any(has_failed) {
            return Vec::new();
        }
        let cases = self.with_inner_groups().into_iter().flat_map(|group| &group.cases);
        cases.map(|case| case.name.clone()).collect()
    }

    /// A group that needs a partly right case earns at most that case's share, on each of its own.
    pub(super) fn points(&self, results: &Results) -> Result<f64> {
        let cap = least_share(&self.needs, results);
        if cap == 0.0 {
            return Ok(0.0);
        }
        match self.combine {
            Combine::AllOrNothing => {
                Ok(self.most.unwrap_or(0.0) * least_share(&self.all_cases(), results))
            }
            Combine::Sum => self.combine_members(results, cap, |a, b| a + b),
            Combine::Min => self.combine_members(results, cap, f64::min),
        }
    }

    fn combine_members(
        &self,
        results: &Results,
        cap: f64,
        combine: fn(f64, f64) -> f64,
    ) -> Result<f64> {
        let mut parts = Vec::new();
        for case in &self.cases {
            let most = case.worth.map_or(f64::INFINITY, |worth| worth * cap);
            parts.push(case.points(results)?.min(most));
        }
        for group in &self.groups {
            parts.push(group.points(results)?);
        }
        let points = parts.into_iter().reduce(combine).unwrap_or(0.0);
        let most = self.most.unwrap_or(f64::INFINITY);
        let name = text::path(&self.name);
        ensure!(points <= most + ROUNDING, "{name} earns {points}, over its most of {most}");
        Ok(points.min(most))
    }
}

/// This is 1 if all the `cases` passed, and 0 if any of them failed outright.
fn least_share(cases: &[PathBuf], results: &Results) -> f64 {
    cases.iter().map(|case| share_of(case, results)).fold(1.0, f64::min)
}

impl ScoredCase {
    fn points(&self, results: &Results) -> Result<f64> {
        let result = results.get(self.name.as_path()).filter(|result| result.earns());
        let Some(&Earned { award, .. }) = result else { return Ok(0.0) };
        let name = text::path(&self.name);
        match (award, self.worth) {
            (Some(Award::Points(points)), worth) => {
                let most = worth.unwrap_or(f64::INFINITY);
                let is_in_range = (0.0..=most + ROUNDING).contains(&points);
                ensure!(is_in_range, "the checker gave {name} {points} points, of at most {most}");
                Ok(points)
            }
            (Some(Award::Share(share) | Award::Partial(share)), Some(worth)) => Ok(worth * share),
            (None, Some(worth)) => Ok(worth),
            (_, None) => bail!("{name} has no max_score, so the checker must write score.txt"),
        }
    }
}
