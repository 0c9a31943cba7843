//! Runs one validator on a copy of one input.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::engine::evaluate::clean_form;
use crate::engine::problem::settings::Convention;
use crate::engine::problem::Case;
use crate::engine::program::Program;
use crate::engine::run::{End, Limits, Run, Runner};
use crate::present::explain::{denial, end_of_stderr, ending};
use crate::support::copies::{copy_visible, PrivateCopy};
use crate::support::scratch::Scratch;
use crate::support::{files, text};

/// How a binary of the workspace ends when it does not understand its arguments.
pub const WRONG_USAGE: End = End::Exit(2);
/// The exit status for a legal input under the Kattis convention. Elsewhere it is 0.
const KATTIS_ACCEPTS: i32 = 42;

pub struct Runnable {
    /// What reports call it.
    pub name: String,
    pub program: Program,
    pub form: Form,
}

/// How a validator is called, and how it says that an input is legal. Each reads standard input.
pub enum Form {
    /// A `problem.toml` names it, and the `convention` of the case gives its exit status.
    Named,
    /// A package's own. The format gives its exit status, and its arguments for each case.
    Packaged { accepts: i32, args: BTreeMap<PathBuf, Vec<String>> },
    /// The program is an interpreter, which is given a `.ctd` file with this text.
    Checktestdata(String),
    /// The program is the workspace's binary, which is given the argument `validate`.
    Subcommand,
}

impl Runnable {
    /// The binary's `validate`, or `None` if a trial on `case` shows that it has none.
    pub fn of_binary(binary: &Program, case: &Case, cache: &Path) -> Result<Option<Self>> {
        let (name, program) = ("validate".into(), binary.clone());
        let validator = Self { name, program, form: Form::Subcommand };
        let runner = &mut Runner::start()?;
        // An input that cannot be read is reported later, with the other faults.
        let trial = validator.run(runner, case, cache);
        let is_misused = trial.map_or(true, |run| run.end == WRONG_USAGE);
        if is_misused && lacks_subcommand(runner, binary, "validate")? {
            return Ok(None);
        }
        Ok(Some(validator))
    }

    /// The complaint about the input of `case`, or `None` if it is legal.
    pub fn refusal(
        &self,
        runner: &mut Runner,
        case: &Case,
        cache: &Path,
    ) -> Result<Option<String>> {
        let run = self.run(runner, case, cache)?;
        if run.end == End::Exit(self.status_for_legal(case)) {
            return Ok(None);
        }
        let (file, name) = (text::path(&case.input), &self.name);
        let mut lines = vec![format!("{file}: {name} refuses it"), ending(&run.end, Limits::TOOL)];
        lines.extend(denial(run.was_denied));
        if matches!(self.form, Form::Subcommand) {
            lines[0] += ", so mend it or move it to extra/";
            let complaint = end_of_stderr(&run.stderr);
            lines.extend(complaint.iter().map(|line| line.replace("<stdin>", &file)));
        } else {
            lines.extend(text::tail(&[run.stdout, run.stderr].concat()));
        }
        if matches!(self.form, Form::Named) && run.end == End::Exit(KATTIS_ACCEPTS) {
            lines.push(r#"if 42 means legal, set convention = "kattis" in problem.toml"#.into());
        }
        Ok(Some(lines.join("\n  ")))
    }

    fn status_for_legal(&self, case: &Case) -> i32 {
        match self.form {
            Form::Named if case.settings.convention == Convention::Kattis => KATTIS_ACCEPTS,
            Form::Packaged { accepts, .. } => accepts,
            Form::Named | Form::Checktestdata(_) | Form::Subcommand => 0,
        }
    }

    fn run(&self, runner: &mut Runner, case: &Case, cache: &Path) -> Result<Run> {
        let input = PrivateCopy::of(&case.input, cache)?;
        let scratch = Scratch::new(cache)?;
        let instance = self.program.instance(Limits::TOOL)?;
        let mut job = instance.job();
        let folder = job.folder.get_or_insert_with(|| scratch.path().into());
        if let Some(given) = &case.files {
            copy_visible(given, folder)?;
        }
        let command = &mut job.command;
        match &self.form {
            Form::Named => {}
            Form::Packaged { accepts, args } => {
                command.extend(args.get(&case.name).into_iter().flatten().map(OsString::from));
                let is_polygons = *accepts == 0;
                if is_polygons {
                    use_native_line_ends(input.path())?;
                }
            }
            Form::Checktestdata(script) => {
                let copy = folder.join("validator.ctd");
                files::put(&copy, script.as_bytes())?;
                command.push(copy.into());
            }
            Form::Subcommand => command.push("validate".into()),
        }
        job.feed(input.path());
        runner.run(&job)
    }
}

/// Polygon's validators expect the line ends of the machine that runs them, and its packages often
/// have those of Windows.
fn use_native_line_ends(copy: &Path) -> Result<()> {
    match clean_form(copy)? {
        Some((tidy, untidy)) if untidy.has_crlf => files::replace(copy, &tidy),
        _ => Ok(()),
    }
}

/// Whether a binary of the workspace has no subcommand of this `name`. One that has it answers
/// `NAME --help`, and any other takes that for wrong usage.
pub fn lacks_subcommand(runner: &mut Runner, binary: &Program, name: &str) -> Result<bool> {
    let mut job = binary.instance(Limits::TOOL)?.job();
    job.command.extend([name, "--help"].map(OsString::from));
    let run = runner.run(&job)?;
    Ok(run.end == WRONG_USAGE)
}
