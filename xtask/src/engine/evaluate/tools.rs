//! The checkers and interactors that have been built for the cases, and how checkers are asked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::call::{cannot_start, Call, Workplace};
use super::outcome::{Reason, Role, ToolFailure};
use crate::engine::problem::settings::{Settings, Tool};
use crate::engine::problem::Case;
use crate::engine::program::{Built, Program};
use crate::engine::run::Runner;
use crate::support::{files, text};

/// Each tool that `settings` name, with its role.
pub fn tools_of(settings: &Settings) -> impl Iterator<Item = (Role, &Tool)> {
    let interactor = settings.interactor.iter().map(|tool| (Role::Interactor, tool));
    interactor.chain(settings.checkers.iter().map(|tool| (Role::Checker, tool)))
}

pub struct Tools {
    /// Each build is found under the path that the settings give for its tool.
    pub built: BTreeMap<PathBuf, Built>,
    /// Scratch folders are made below this one.
    pub cache: PathBuf,
}

impl Tools {
    /// Starts with no tool built.
    pub fn new(cache: &Path) -> Self {
        Self { built: BTreeMap::new(), cache: cache.into() }
    }

    /// The failure of the first tool that `settings` name and that did not build.
    pub fn first_broken(&self, settings: &Settings) -> Option<Reason> {
        for (role, tool) in tools_of(settings) {
            if let Some(Built::Failed(message)) = self.built.get(&tool.path) {
                return Some(Reason::ToolFailed(role, ToolFailure::DoesNotBuild, message.clone()));
            }
        }
        None
    }

    /// Has the case's checkers look at `output`. With no checker, any output passes.
    pub fn check(&self, runner: &mut Runner, case: &Case, output: &[u8]) -> Result<Reason> {
        if let Some(reason) = self.first_broken(&case.settings) {
            return Ok(reason);
        }
        self.ask_checkers(runner, &case.settings.checkers, case, output, None)
    }

    /// Asks one checker after another, until one does not accept. Each has a new workplace, unless
    /// a `shared` one is given.
    pub(super) fn ask_checkers(
        &self,
        runner: &mut Runner,
        checkers: &[Tool],
        case: &Case,
        output: &[u8],
        shared: Option<&Workplace>,
    ) -> Result<Reason> {
        let mut reason = Reason::Passed(None);
        for checker in checkers {
            let workplace = match shared {
                Some(shared) => shared,
                None => &Workplace::new(&self.cache)?,
            };
            files::put(&workplace.output_file(), output)?;
            let program = self.program(checker)?;
            let call = Call::new(Role::Checker, checker, program, case, workplace, &self.cache)?;
            reason = match runner.run(&call.job) {
                Ok(run) => call.verdict(run),
                Err(error) => cannot_start(Role::Checker, error.downcast()?),
            };
            if !matches!(reason, Reason::Passed(_)) {
                break;
            }
        }
        Ok(reason)
    }

    pub(super) fn program(&self, tool: &Tool) -> Result<&Program> {
        let program = self.built.get(&tool.path).and_then(Built::program);
        program.with_context(|| format!("{} was not built", text::path(&tool.path)))
    }
}
