//! Judges one case.

use std::ffi::OsString;

use anyhow::Result;

use super::{rerun, Args};
use crate::console::Console;
use crate::data::Case;
use crate::run::{Job, Limits, Run, Runner, Usage};
use crate::verdict::{check_end, check_output, Failure, Verdict};
use crate::workspace::Workspace;
use crate::{files, text};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Bless {
    Missing,
    All,
}

pub struct Outcome<'a> {
    pub case: &'a Case,
    pub limits: Limits,
    pub usage: Usage,
    pub verdict: Verdict,
    pub blessed: bool,
    /// Why it failed, or what was written.
    pub lines: Vec<String>,
}

impl Outcome<'_> {
    pub fn passed(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

pub struct Trial<'a> {
    pub args: &'a Args,
    pub workspace: &'a Workspace,
    pub console: &'a Console,
}

impl Trial<'_> {
    pub fn run<'a>(
        &self,
        runner: &mut Runner,
        program: &[OsString],
        case: &'a Case,
    ) -> Result<Outcome<'a>> {
        let (limits, compare) = self.args.overrides.apply(&case.settings);
        let run = runner.run(&Job {
            command: [program, &case.args].concat(),
            input: Some(case.input.clone()),
            limits,
        })?;
        let outcome = |verdict, blessed, lines| Outcome {
            case,
            limits,
            usage: run.usage,
            verdict,
            blessed,
            lines,
        };
        let failed = |Failure { verdict, lines }| {
            outcome(verdict, false, [lines, self.pointers(case, &run)].concat())
        };

        if let Err(failure) = check_end(&run, limits, case.complaints.as_deref()) {
            return Ok(failed(failure));
        }
        let Some(path) = &case.answer else {
            if case.complaints.is_some() {
                return Ok(outcome(Verdict::Accepted, false, Vec::new()));
            }
            // Without --bless, a case that expects nothing is not run.
            let path = case.input.with_extension("ans");
            files::create(&path, &run.stdout)?;
            let lines = [vec![format!("wrote {}:", text::path(&path))], text::preview(&run.stdout)]
                .concat();
            return Ok(outcome(Verdict::Accepted, true, lines));
        };
        let stored = files::read(path)?;
        // A blessed output may itself start with a byte order mark.
        if stored == run.stdout {
            return Ok(outcome(Verdict::Accepted, false, Vec::new()));
        }
        Ok(match check_output(&run.stdout, &text::decode(stored), compare, self.console) {
            Ok(()) => outcome(Verdict::Accepted, false, Vec::new()),
            Err(Failure { mut lines, .. }) if self.args.bless == Some(Bless::All) => {
                files::replace(path, &run.stdout)?;
                lines.push(format!("rewrote {}", text::path(path)));
                outcome(Verdict::Accepted, true, lines)
            }
            Err(failure) => failed(failure),
        })
    }

    /// Saves a failed run's output, and says where that is and how to run the case again.
    fn pointers(&self, case: &Case, run: &Run) -> Vec<String> {
        let mut lines = Vec::new();
        if !run.stdout.is_empty() && run.end != crate::run::End::OutputLimit {
            let path =
                files::named(&self.workspace.scratch.join("output").join(case.id()), "stdout");
            lines.push(match files::replace(&path, &run.stdout) {
                Ok(()) => format!("full output: {}", text::path(&path)),
                Err(error) => format!("{error:#}"),
            });
        }
        // A folder of the same name would match the bare name too.
        let mut filter = case.id();
        if case.input.with_extension("").is_dir() {
            filter.set_file_name(case.input.file_name().unwrap_or_default());
        }
        let Args { selection, cmd, overrides, .. } = self.args;
        lines.push(format!(
            "rerun: {}",
            rerun(&filter, selection.data.as_ref(), cmd.as_ref(), overrides)
        ));
        lines
    }
}
