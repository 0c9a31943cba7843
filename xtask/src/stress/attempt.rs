//! One attempt: generate an input, get the answer from the workspace's binary, judge the solution.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use anyhow::{anyhow, Context, Result};

use crate::compare::Compare;
use crate::console::Console;
use crate::run::{Job, Limits, Runner, Usage};
use crate::text;
use crate::verdict::{check_end, check_output, Failure};
use crate::workspace::Workspace;

pub struct Counterexample {
    pub seed: u64,
    pub size: Option<u64>,
    /// The arguments that generate the input.
    pub recipe: Vec<String>,
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub failure: Failure,
    pub usage: Usage,
}

pub struct Attempts<'a> {
    reference: PathBuf,
    solution: &'a [OsString],
    limits: Limits,
    compare: Compare,
    /// For the inputs under way. It is removed at the end.
    folder: PathBuf,
    console: &'a Console,
}

impl<'a> Attempts<'a> {
    pub fn new(
        reference: PathBuf,
        solution: &'a [OsString],
        limits: Limits,
        compare: Compare,
        workspace: &Workspace,
        console: &'a Console,
    ) -> Result<Self> {
        let folder = workspace.scratch.join(format!("stress-{}", std::process::id()));
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", text::path(&folder)))?;
        Ok(Self { reference, solution, limits, compare, folder, console })
    }

    pub fn run(
        &self,
        runner: &mut Runner,
        seed: u64,
        size: Option<u64>,
    ) -> Result<Option<Counterexample>> {
        let mut recipe = vec!["generate".into(), "--seed".into(), seed.to_string()];
        recipe.extend(size.into_iter().flat_map(|size| ["--size".into(), size.to_string()]));
        let mut ask_reference = |args: &[String], input| {
            let command = [self.reference.clone().into()]
                .into_iter()
                .chain(args.iter().map(Into::into))
                .collect();
            let run = runner.run(&Job { command, input, limits: Limits::TOOL })?;
            check_end(&run, Limits::TOOL, None).map(|()| run.stdout).map_err(|failure| {
                anyhow!(
                    "the workspace's own binary failed on '{}': {}",
                    recipe.join(" "),
                    failure.lines.join("\n")
                )
            })
        };
        let input = ask_reference(&recipe, None)?;
        let path = self.folder.join(seed.to_string());
        fs::write(&path, &input).with_context(|| format!("cannot write {}", text::path(&path)))?;
        let answer = ask_reference(&[], Some(path.clone()))?;
        let run = runner.run(&Job {
            command: self.solution.into(),
            input: Some(path.clone()),
            limits: self.limits,
        })?;
        let _ = fs::remove_file(path);
        let result = check_end(&run, self.limits, None)
            .and_then(|()| check_output(&run.stdout, &answer, self.compare, self.console));
        Ok(result.err().map(|failure| Counterexample {
            seed,
            size,
            recipe,
            input,
            answer,
            failure,
            usage: run.usage,
        }))
    }
}

impl Drop for Attempts<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}
