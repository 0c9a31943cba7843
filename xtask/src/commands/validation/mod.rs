//! Checks that inputs are legal, for `verify` and `stress`.
//!
//! The validator that `problem.toml` names comes first. Without one, a package's input validators
//! are used, and without those, the `validate` subcommand of the workspace's binary.

mod build;
mod findings;
mod run;
mod unnamed;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

pub use self::findings::Findings;
pub use self::run::{lacks_subcommand, WRONG_USAGE};
use self::run::{Form, Runnable};
pub use self::unnamed::{is_checktestdata, unnamed_validators};
use crate::commands::setup::Setup;
use crate::engine::problem::{Case, Problem, Validator, EXTRA};
use crate::engine::program::Built;
use crate::engine::run::Runner;
use crate::support::parallel::Jobs;

/// Checks each input outside `extra/`. `binary` is the workspace's solution, if there is one.
pub fn validate(
    problem: &Problem,
    cases: &[&Case],
    binary: Option<&Built>,
    setup: &Setup,
    findings: &mut Findings,
) -> Result<()> {
    let cases: Vec<_> = cases.iter().copied().filter(|case| !case.is_in(EXTRA)).collect();
    let validators = Validators::build(problem, &cases, binary, setup, findings)?;
    let total = cases.len();
    let covered: Vec<_> = cases.into_iter().filter(|case| validators.cover(case)).collect();
    Jobs::default().each(
        &covered,
        |runner, case| validators.refusals(runner, case),
        |_, refusals| match refusals {
            Ok(refusals) => findings.faults.extend(refusals),
            Err(error) => findings.faults.push(format!("{error:#}")),
        },
    )?;
    findings.validated += covered.len();

    let (name, left) = (&problem.name, total - covered.len());
    if left > 0 && covered.is_empty() {
        let lack = if binary.is_some() { "validate" } else { "validator that runs here" };
        findings.unchecked.push(format!("{name} has no {lack}, so its inputs were not checked"));
    } else if left > 0 {
        findings.unchecked.push(format!("{name} has no validator for {left} of its inputs"));
    }
    Ok(())
}

/// A problem's validators, built once and ready to check any number of inputs.
pub struct Validators {
    /// Those that a `problem.toml` names, by their paths. `None` stands for one that cannot run.
    named: BTreeMap<PathBuf, Option<Runnable>>,
    /// These check each case for which no `problem.toml` names a validator.
    others: Vec<Runnable>,
    cache: PathBuf,
}

impl Validators {
    /// Builds all that `cases` need. `findings` learn of each validator that cannot run.
    pub fn build(
        problem: &Problem,
        cases: &[&Case],
        binary: Option<&Built>,
        setup: &Setup,
        findings: &mut Findings,
    ) -> Result<Self> {
        let cache = setup.home.cache.clone();
        let mut named = BTreeMap::new();
        for path in cases.iter().filter_map(|case| case.settings.validator.as_ref()) {
            if !named.contains_key(path) {
                let runnable = build::runnable(path, Form::Named, problem, setup, findings)?;
                named.insert(path.clone(), runnable);
            }
        }

        let mut others = Vec::new();
        if let Some(first) = cases.iter().find(|case| case.settings.validator.is_none()) {
            let packaged = package_validators(problem);
            for validator in packaged {
                let (accepts, args) = (validator.accepts, validator.args.clone());
                let form = Form::Packaged { accepts, args };
                others.extend(build::runnable(&validator.path, form, problem, setup, findings)?);
            }
            if let Some(binary) = binary.and_then(Built::program).filter(|_| packaged.is_empty()) {
                others.extend(Runnable::of_binary(binary, first, &cache)?);
            }
        }
        Ok(Self { named, others, cache })
    }

    /// Whether any validator looks at the input of `case`.
    pub fn cover(&self, case: &Case) -> bool {
        !self.of(case).is_empty()
    }

    /// One complaint for each validator that refuses the input. A legal input gets none.
    pub fn refusals(&self, runner: &mut Runner, case: &Case) -> Result<Vec<String>> {
        let mut refusals = Vec::new();
        for validator in self.of(case) {
            refusals.extend(validator.refusal(runner, case, &self.cache)?);
        }
        Ok(refusals)
    }

    fn of(&self, case: &Case) -> &[Runnable] {
        match &case.settings.validator {
            Some(path) => self.named.get(path).map_or(&[], Option::as_slice),
            None => &self.others,
        }
    }
}

fn package_validators(problem: &Problem) -> &[Validator] {
    problem.package.as_ref().map_or(&[], |package| &package.validators)
}
