//! Saves a failure, and says where it is, whose answer it has, and what to do next.

use std::path::Path;

use anyhow::Result;

use super::args::Args;
use super::attempt::Counterexample;
use super::roles::describe;
use super::save::Store;
use crate::flags::{Rerun, Solution};
use crate::home::Home;
use crate::problem::{Problem, STRESS};
use crate::shell::{flag, quote};
use crate::text;

pub struct Report<'a> {
    pub args: &'a Args,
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

        let (command, data) = (self.home.command, self.args.data.as_deref());
        let rerun =
            Rerun { command, data, solution: self.solution, overrides: &self.args.overrides };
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

    fn swapped(&self, reference: &Solution) -> String {
        let Args { problem, data, generator, overrides, .. } = self.args;
        let parts = [
            problem.as_ref().map(|problem| format!(" {}", quote(problem))),
            data.as_ref().map(|data| flag("data", data)),
            Some(reference.flag()),
            self.solution.typed().map(|typed| flag("reference", typed)),
            generator.as_ref().map(|typed| flag("gen", typed)),
            Some(format!(" --seed {}{}", self.seed, overrides.flags())),
        ];
        format!("{} stress{}", self.home.command, parts.into_iter().flatten().collect::<String>())
    }
}
