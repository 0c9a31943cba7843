//! Saves a failure, and says where it is, whose answer it has, and what to do next.

use std::path::Path;

use anyhow::Result;

use super::args::Args;
use super::attempt::Counterexample;
use super::save::Store;
use crate::commands::flags::{Rerun, Solution};
use crate::commands::home::Home;
use crate::commands::reference::describe;
use crate::engine::problem::{Problem, STRESS};
use crate::support::shell::{flag, quote};
use crate::support::text;

pub struct Report<'a> {
    pub args: &'a Args,
    /// The problem's name, if the user typed it.
    pub name: Option<&'a str>,
    pub home: &'a Home,
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    pub reference: Option<&'a Solution>,
    pub seed: u64,
}

impl Report<'_> {
    pub fn save(&self, found: &Counterexample, store: &Store) -> Result<Vec<String>> {
        let (name, input, saved) = match store.twin(found) {
            Some(twin) => (twin.name.clone(), twin.input.clone(), "already saved"),
            None => {
                let name = store.save(found)?;
                (name.clone(), store.file(&name, "in"), "saved")
            }
        };
        let whose = match self.reference {
            Some(reference) => format!("the answer of {}", describe(reference, self.problem)),
            None => "no answer".into(),
        };
        let mut lines = vec![
            format!("on trial: {}", describe(self.solution, self.problem)),
            format!("{saved} as {}, with {whose}", text::path(&input)),
        ];
        if let Some(rival) = store.rival(found).map(text::path) {
            lines.push(format!("{rival} is another answer to this input; delete the wrong case"));
        }

        let rerun = Rerun {
            command: self.home.command,
            data: self.args.data.as_deref(),
            solution: self.solution,
            overrides: &self.args.overrides,
        };
        lines.push(format!("rerun: {}", rerun.of(&Path::new(&self.problem.name).join(&name))));
        if let Some(reference) = self.reference {
            let delete = if name.starts_with(STRESS) { "delete the case and " } else { "" };
            let swapped = self.swapped(reference);
            lines.push(format!(
                "if that answer is the wrong one, {delete}swap the roles: {swapped}"
            ));
        }
        Ok(lines)
    }

    /// The same command, with the reference on trial and the solution trusted.
    fn swapped(&self, reference: &Solution) -> String {
        let mut command = format!("{} stress", self.home.command);
        if let Some(problem) = self.name {
            command += &format!(" {}", quote(problem));
        }
        command += &reference.words(self.args.data.as_deref());
        if let Some(data) = &self.args.data {
            command += &flag("data", data);
        }
        if let Some(typed) = self.solution.typed() {
            command += &flag("reference", typed);
        }
        if let Some(typed) = &self.args.generator {
            command += &flag("gen", typed);
        }
        format!("{command} --seed {}{}", self.seed, self.args.overrides.flags())
    }
}
