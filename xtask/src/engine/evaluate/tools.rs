//! Calls the checkers and interactors that have been built for the cases, and reads their verdicts.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::outcome::{Reason, Role, ToolFailure};
use super::reply::{Reply, GIVES_POINTS};
use super::{compare, reply};
use crate::engine::problem::settings::{Bridge, Convention, ScoreFiles, Settings, Tool};
use crate::engine::problem::{Award, Case};
use crate::engine::program::{Built, Instance, Program};
use crate::engine::run::{CannotStart, End, Job, Run, Runner};
use crate::support::copies::PrivateCopy;
use crate::support::scratch::Scratch;
use crate::support::{files, text};

/// Each tool that `settings` name, with its role.
pub fn tools_of(settings: &Settings) -> impl Iterator<Item = (Role, &Tool)> {
    let interactor = settings.interactor.iter().map(|tool| (Role::Interactor, tool));
    interactor.chain(settings.checkers.iter().map(|tool| (Role::Checker, tool)))
}

pub struct Tools {
    /// Each build is found under the path that the settings give for its tool.
    pub built: HashMap<PathBuf, Built>,
    /// Scratch folders are made below this one.
    pub cache: PathBuf,
}

impl Tools {
    /// Starts with no tool built.
    pub fn new(cache: &Path) -> Self {
        Self { built: HashMap::new(), cache: cache.into() }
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

/// Python, Java and Node die of an exception with status 1, which to testlib means a wrong answer.
/// They then print a line that starts with one of these.
const EXCEPTIONS: [&str; 2] = ["Traceback (most recent call last)", "Node.js v"];

/// Python, Java and Rust start a line so when nothing catches an exception or a panic in a thread.
/// The rest of the program goes on, and may exit with any status.
const EXCEPTIONS_IN_THREADS: [&str; 3] =
    ["Exception in thread ", "Exception ignored in thread started by", "thread '<unnamed>'"];

/// A Kattis tool gives a score in one of these files.
const POINTS_FILE: &str = "score.txt";
const SHARE_FILE: &str = "score_multiplier.txt";

/// A scratch folder for the files that a tool and the judge hand to each other. Kattis calls it
/// the feedback folder.
pub struct Workplace(Scratch);

impl Workplace {
    pub fn new(cache: &Path) -> Result<Self> {
        Scratch::new(cache).map(Self)
    }

    /// The file that a checker reads, and that a testlib interactor writes for a checker.
    pub fn output_file(&self) -> PathBuf {
        self.file("output")
    }

    /// Takes away the input that the tool of a multi-pass problem has written for the next pass.
    pub fn take_next_input(&self, cache: &Path) -> Result<Option<Scratch>> {
        let written = self.file("nextpass.in");
        if !written.is_file() {
            return Ok(None);
        }
        let input = Scratch::reserve(cache)?;
        fs::rename(written, input.path()).context("cannot move nextpass.in")?;
        Ok(Some(input))
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }
}

pub fn cannot_start(role: Role, error: CannotStart) -> Reason {
    Reason::ToolFailed(role, ToolFailure::CannotStart, error.why.into())
}

/// A run of a tool that is ready to start.
pub struct Call<'a> {
    pub job: Job,
    role: Role,
    convention: Convention,
    full_marks: f64,
    score_files: ScoreFiles,
    program: &'a Program,
    instance: Instance,
    workplace: &'a Workplace,
    /// The tool may write to any path that it is given, so it gets these copies.
    _input: PrivateCopy,
    _answer: PrivateCopy,
}

impl<'a> Call<'a> {
    pub fn new(
        role: Role,
        tool: &Tool,
        program: &'a Program,
        case: &Case,
        workplace: &'a Workplace,
        cache: &Path,
    ) -> Result<Self> {
        let input = PrivateCopy::of(&case.input, cache)?;
        let answer = PrivateCopy::of(&answer_or_empty_file(case, workplace)?, cache)?;
        let output = workplace.output_file();
        // Joining nothing gives the final slash that Kattis's tools count on.
        let feedback_folder = workplace.file("");

        let convention = case.settings.convention_of(tool);
        let paths = match convention {
            Convention::Kattis => [input.path(), answer.path(), &feedback_folder],
            _ => [input.path(), &output, answer.path()],
        };
        let instance = program.instance(case.settings.tool_limits())?;
        let mut job = instance.job();
        if matches!(convention, Convention::Dmoj(_)) {
            job.command.extend(tool.args.iter().map(|arg| with_paths(arg, paths)));
        } else {
            job.command.extend(paths.map(OsString::from));
            job.command.extend(tool.args.iter().map(OsString::from));
        }
        if tool.is_unbuffered {
            job.command = unbuffered(job.command);
        }
        job.folder.get_or_insert_with(|| workplace.0.path().into());
        for scratch in [input.path(), answer.path(), workplace.0.path()] {
            job.lend(scratch);
        }
        if convention == Convention::Kattis && role == Role::Checker {
            job.feed(&output);
        }
        let full_marks = case.settings.full_marks;
        Ok(Self {
            job,
            role,
            convention,
            full_marks,
            score_files: case.settings.score_files,
            program,
            instance,
            workplace,
            _input: input,
            _answer: answer,
        })
    }

    /// After an interactor exits with one of these statuses, the solution is left to finish.
    pub fn statuses_that_wait(&self) -> &'static [i32] {
        match self.convention {
            Convention::Testlib => &[0, GIVES_POINTS],
            Convention::Kattis => &[42],
            // On DMOJ, a solution's crash counts even after the interactor has rejected it.
            Convention::Dmoj(Bridge::Testlib | Bridge::Coci) => &[0, 1, 2, GIVES_POINTS],
            Convention::Dmoj(_) => &[0, 1],
        }
    }

    pub fn verdict(&self, run: Run) -> Reason {
        let failed = |failure| Reason::ToolFailed(self.role, failure, self.message(&run, true));
        let reply = match run.end {
            _ if self.has_thrown(&run) => return failed(ToolFailure::Threw),
            End::Exit(status) => reply::read(self.convention, status, &run, self.full_marks),
            _ => Reply::Meaningless,
        };
        if let Some(why) = self.misplaced_score(&reply) {
            return failed(ToolFailure::BadPoints(why.into()));
        }
        match reply {
            Reply::Right => self.award().map_or_else(failed, Reason::Passed),
            Reply::Wrong => Reason::Rejected(self.role, self.message(&run, false)),
            Reply::Share(share) if share >= 1.0 => Reason::Passed(Some(Award::Share(1.0))),
            Reply::Share(share) => Reason::PartlyRight(self.role, share, self.message(&run, false)),
            Reply::BadPoints(why) => failed(ToolFailure::BadPoints(why)),
            Reply::Meaningless => failed(ToolFailure::Ended(run.end.clone(), self.job.limits)),
        }
    }

    /// Whether the tool has died of an exception or the like, so that its exit status is no verdict.
    pub fn has_thrown(&self, run: &Run) -> bool {
        match (self.convention, &run.end) {
            // DMOJ reads only the status, and its checkers may reject an output by an `assert`.
            (Convention::Dmoj(_), _) => false,
            (_, End::Exit(1)) if has_line_starting(&run.stderr, &EXCEPTIONS) => true,
            // A shell exits with 1 or 2 when it cannot open a file that the script needs.
            (_, End::Exit(1 | 2))
                if run.was_denied || text::mentions(&run.stderr, &["No such file"]) =>
            {
                true
            }
            (_, End::Exit(_)) => threw_in_a_thread(&run.stderr),
            _ => false,
        }
    }

    /// Says how the tool has given a score where Kattis's format calls that a judge error.
    fn misplaced_score(&self, reply: &Reply) -> Option<&'static str> {
        let written = [POINTS_FILE, SHARE_FILE].into_iter().filter_map(|name| self.feedback(name));
        match (written.count(), self.score_files, reply) {
            (0, ..) | (_, _, Reply::Meaningless) => None,
            (2, ..) => Some("wrote both score.txt and score_multiplier.txt"),
            (_, ScoreFiles::Never, _) => Some("wrote a score for a case in a pass-fail group"),
            (_, ScoreFiles::IfAccepted, Reply::Wrong) => Some("rejects it, and yet wrote a score"),
            _ => None,
        }
    }

    /// The text of the tool's feedback files. What it printed is added if there are none, or if the
    /// tool has `failed`.
    fn message(&self, run: &Run, failed: bool) -> Vec<u8> {
        let mut parts = vec![
            self.feedback("judgemessage.txt").unwrap_or_default(),
            self.feedback("teammessage.txt").unwrap_or_default(),
        ];
        parts.dedup();
        if failed || parts.iter().all(Vec::is_empty) {
            parts.push(run.stdout.clone());
            parts.push(self.instance.without_folder(&run.stderr));
        }
        if failed {
            parts.extend(self.program.caveat.clone().map(String::into_bytes));
        }
        let mut trimmed: Vec<_> = parts.iter().map(|part| part.trim_ascii_end()).collect();
        trimmed.retain(|part| !part.is_empty());
        trimmed.join(&b'\n')
    }

    /// Reads a file that a Kattis tool has written for the judge.
    fn feedback(&self, name: &str) -> Option<Vec<u8>> {
        match self.convention {
            Convention::Testlib | Convention::Dmoj(_) => None,
            Convention::Kattis => files::read_plain(&self.workplace.file(name)),
        }
    }

    fn award(&self) -> Result<Option<Award>, ToolFailure> {
        let points = self.number_in(POINTS_FILE, f64::MIN..=f64::MAX)?;
        let share = self.number_in(SHARE_FILE, 0.0..=1.0)?;
        Ok(points.map(Award::Points).or(share.map(Award::Share)))
    }

    /// The number in a feedback file. `None` if there is no such file.
    fn number_in(
        &self,
        name: &'static str,
        legal: RangeInclusive<f64>,
    ) -> Result<Option<f64>, ToolFailure> {
        let Some(text) = self.feedback(name) else { return Ok(None) };
        match compare::number(text.trim_ascii()) {
            Some(number) if legal.contains(&number) => Ok(Some(number)),
            _ => Err(ToolFailure::BadScore(name)),
        }
    }
}

/// Fills in one argument of a DMOJ tool.
fn with_paths(arg: &str, [input, output, answer]: [&Path; 3]) -> OsString {
    arg.replace("{input_file}", &input.to_string_lossy())
        .replace("{output_file}", &output.to_string_lossy())
        .replace("{answer_file}", &answer.to_string_lossy())
        .into()
}

/// Makes C's and Python's standard output flush after every write, as DMOJ can.
pub fn unbuffered(command: Vec<OsString>) -> Vec<OsString> {
    let wrapper = ["stdbuf", "-o0", "env", "PYTHONUNBUFFERED=1"];
    wrapper.into_iter().map(OsString::from).chain(command).collect()
}

/// A tool is always given an answer file, even for a case that has none.
fn answer_or_empty_file(case: &Case, workplace: &Workplace) -> Result<PathBuf> {
    if let Some(answer) = case.answer_file() {
        return Ok(answer.into());
    }
    let empty = workplace.file("no-answer");
    files::put(&empty, b"")?;
    Ok(empty)
}

pub fn threw_in_a_thread(stderr: &[u8]) -> bool {
    has_line_starting(stderr, &EXCEPTIONS_IN_THREADS)
}

fn has_line_starting(text: &[u8], starts: &[&str]) -> bool {
    text::lines(text).any(|line| starts.iter().any(|start| line.starts_with(start.as_bytes())))
}
