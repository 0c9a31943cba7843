//! Checks that inputs are legal, for `verify` and `stress`.
//!
//! The validator that `problem.toml` names comes first. Without one, a package's input validators
//! are used, and without those, the `validate` subcommand of the workspace's binary.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::commands::setup::{failed_tool, Setup};
use crate::engine::doubt::Doubt;
use crate::engine::evaluate::clean_form;
use crate::engine::problem::settings::Convention;
use crate::engine::problem::{Case, Data, Problem, Validator, EXTRA};
use crate::engine::program::{Built, Languages, Program};
use crate::engine::run::{End, Job, Limits, Run, Runner};
use crate::present::explain::{denial, end_of_stderr, ending};
use crate::support::copies::{copy_visible, PrivateCopy};
use crate::support::parallel::Jobs;
use crate::support::scratch::Scratch;
use crate::support::{files, text};

/// The faults that a check of the cases finds, and what it could not check.
#[derive(Default)]
pub struct Findings {
    pub faults: Vec<String>,
    /// What could not be checked, and why.
    pub unchecked: Vec<String>,
    /// How many inputs a validator has looked at.
    pub validated: usize,
}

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
    named: HashMap<PathBuf, Option<Runnable>>,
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
        let mut named = HashMap::new();
        for path in cases.iter().filter_map(|case| case.settings.validator.as_ref()) {
            if !named.contains_key(path) {
                let runnable = build_runnable(path, Form::Named, problem, setup, findings)?;
                named.insert(path.clone(), runnable);
            }
        }

        let mut others = Vec::new();
        if let Some(first) = cases.iter().find(|case| case.settings.validator.is_none()) {
            let packaged = package_validators(problem);
            for validator in packaged {
                let (accepts, args) = (validator.accepts, validator.args.clone());
                let form = Form::Packaged { accepts, args };
                others.extend(build_runnable(&validator.path, form, problem, setup, findings)?);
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

/// The program that PyPI's `checktestdata` installs, and DOMjudge's original. They are used alike.
const CHECKTESTDATA_PROGRAMS: [&str; 2] = ["pyctd", "checktestdata"];

/// Builds the validator at `path`. Returns `None` if there is nothing to run, and then
/// `findings` say why.
fn build_runnable(
    path: &Path,
    form: Form,
    problem: &Problem,
    setup: &Setup,
    findings: &mut Findings,
) -> Result<Option<Runnable>> {
    let shown = text::path(path);
    let name = text::visible(path.file_name().unwrap_or_default().as_encoded_bytes());
    if is_checktestdata(path) {
        let Some(program) = checktestdata(&setup.home.cache)? else {
            findings.unchecked.push(format!(
                "{shown} cannot be run: it needs checktestdata; get it with `pip install \
                 checktestdata`"
            ));
            return Ok(None);
        };
        let mut script = files::read_text(path)?;
        for (constant, value) in problem.package.iter().flat_map(|package| &package.constants) {
            script = script.replace(constant, value);
        }
        return Ok(Some(Runnable { name, program, form: Form::Checktestdata(script) }));
    }

    // A package may hold files for validators that we do not know, such as VIVA's.
    let is_unknown = path.is_file() && setup.languages.of(path).is_none();
    let built = match form {
        // A header is there for the validator beside it.
        Form::Packaged { .. } if setup.languages.is_header(path) => return Ok(None),
        Form::Packaged { .. } if is_unknown => Err(Doubt::NoSource),
        _ => setup.tool_if_possible("input validator", path, problem)?,
    };
    let built = match (built, &form) {
        (Err(Doubt::NoCompiler(why)), _) => Err(why),
        (Err(Doubt::NoSource), Form::Packaged { .. }) => {
            Err("it is in no language that the judge knows".into())
        }
        (built, _) => Ok(built.unwrap_or_else(failed_tool)),
    };
    let built = match built {
        Ok(built) => built,
        Err(why) => {
            findings.unchecked.push(format!("{shown} cannot be run: {why}"));
            return Ok(None);
        }
    };
    match built {
        Built::Ready(program, _) => Ok(Some(Runnable { name, program: *program, form })),
        Built::Failed(message) => {
            let message = text::preview(&message).join("\n");
            findings.faults.push(format!("{shown} does not build:\n{message}"));
            Ok(None)
        }
    }
}

/// The interpreter of `.ctd` files, if one is installed.
fn checktestdata(cache: &Path) -> Result<Option<Program>> {
    let mut runner = Runner::start()?;
    for name in CHECKTESTDATA_PROGRAMS {
        let command = vec![name.into(), "--version".into()];
        let job = Job::of_user(command, Limits::TOOL);
        if runner.run(&job).is_ok_and(|run| run.end == End::Exit(0)) {
            return Program::installed(name, cache).map(Some);
        }
    }
    Ok(None)
}

/// How a binary of the workspace ends when it does not understand its arguments.
pub const WRONG_USAGE: End = End::Exit(2);
/// The exit status for a legal input under the Kattis convention. Elsewhere it is 0.
const KATTIS_ACCEPTS: i32 = 42;

/// One validator, ready to run on a copy of an input.
struct Runnable {
    /// What reports call it.
    name: String,
    program: Program,
    form: Form,
}

/// How a validator is called, and how it says that an input is legal. Each reads standard input.
enum Form {
    /// A `problem.toml` names it, and the `convention` of the case gives its exit status.
    Named,
    /// A package's own. The format gives its exit status, and its arguments for each case.
    Packaged { accepts: i32, args: HashMap<PathBuf, Vec<String>> },
    /// The program is an interpreter, which is given a `.ctd` file with this text.
    Checktestdata(String),
    /// The program is the workspace's binary, which is given the argument `validate`.
    Subcommand,
}

impl Runnable {
    /// The binary's `validate`, or `None` if a trial on `case` shows that it has none.
    fn of_binary(binary: &Program, case: &Case, cache: &Path) -> Result<Option<Self>> {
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
    fn refusal(&self, runner: &mut Runner, case: &Case, cache: &Path) -> Result<Option<String>> {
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

/// One note for each file that looks like a validator, in a problem whose `problem.toml` names none.
pub fn unnamed_validators(data: &Data, languages: &Languages) -> Vec<String> {
    let mut notes = Vec::new();
    for problem in data.problems.iter().filter(|problem| !names_one(problem, data)) {
        for path in &data.others {
            let Ok(inner) = path.strip_prefix(&problem.folder) else { continue };
            let is_checker = problem.settings.tools().any(|tool| path.starts_with(&tool.path));
            if !is_checker && may_be_validator(inner, languages) {
                notes.push(format!(
                    "{} is not run; to check the inputs with it, put validator = \"{}\" in \
                     problem.toml",
                    text::path(path),
                    text::visible(text::slashed(inner))
                ));
            }
        }
    }
    notes
}

fn names_one(problem: &Problem, data: &Data) -> bool {
    let mut cases = data.cases.iter().filter(|case| case.problem == problem.name);
    problem.settings.validator.is_some() || cases.any(|case| case.settings.validator.is_some())
}

/// Names such as `validate.py`, `val.cpp` and `input_validators/check.py` are usual.
fn may_be_validator(inner: &Path, languages: &Languages) -> bool {
    let path = text::slashed(inner).to_lowercase();
    let is_named_so = path.contains("validat") || inner.file_stem() == Some("val".as_ref());
    let is_source = languages.of(inner).is_some();
    is_checktestdata(inner) || (is_source && is_named_so && !path.contains("output"))
}

/// Whether `path` describes legal inputs in the checktestdata language.
pub fn is_checktestdata(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "ctd")
}
