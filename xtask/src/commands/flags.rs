//! The flags that several verbs share, and how they are typed again in a command that is printed.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{bail, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::commands::home::Home;
use crate::commands::{cases, confine};
use crate::engine::problem::is_named_as_a_case;
use crate::engine::problem::settings::{
    choice, file_name, mebibytes, not_negative, seconds, Compare, Convention, Settings, Tolerance,
    Tool,
};
use crate::support::parallel::Jobs;
use crate::support::shell::{flag, quote, CommandLine};
use crate::support::{files, text};

#[derive(clap::Args, Default)]
pub struct Selection {
    /// A problem, or a path prefix such as PROBLEM/sample [default: all]
    #[arg(value_name = "FILTER")]
    pub filters: Vec<PathBuf>,
    /// Where the cases are: a folder, a package, a .zip or a .kpp [default: the workspace's
    /// judge-data, or else the current folder]
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
}

#[derive(clap::Args, Clone, Copy)]
pub struct JobsFlag {
    /// How many programs run at once [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl JobsFlag {
    pub fn get(self) -> Jobs {
        Jobs(self.jobs)
    }
}

#[derive(clap::Args)]
pub struct SolutionFlags {
    /// Build and run this source file, or folder, in place of the workspace's binary
    #[arg(long, value_name = "FILE", conflicts_with = "cmd")]
    source: Option<PathBuf>,
    /// Do not give the source file the other files in its folder, as `mark` does with a loose file
    #[arg(long, conflicts_with = "cmd")]
    alone: bool,
    /// Run this command in place of the workspace's binary
    #[arg(long, value_name = "CMD")]
    cmd: Option<CommandLine>,
}

impl SolutionFlags {
    /// Finds the solution, which a flag or one of the `words` may name, and returns the other words.
    pub fn resolve(
        &self,
        words: &[PathBuf],
        data: Option<&Path>,
        home: &Home,
    ) -> Result<(Solution, Vec<PathBuf>)> {
        if let Some(command) = &self.cmd {
            return Ok((Solution::Command(command.clone()), words.into()));
        }
        let (mut sources, mut others) = (Vec::from_iter(self.source.clone()), Vec::new());
        for word in words {
            let is_source = self.source.is_none() && cases::is_source_word(word, data, home)?;
            if is_source { &mut sources } else { &mut others }.push(word.clone());
        }
        let solution = match &sources[..] {
            [] if self.alone => bail!("--alone needs a source file"),
            [] => Solution::Binary,
            [path] if self.alone => Solution::Alone(path.clone()),
            [path] => Solution::Source(path.clone()),
            [a, b, ..] => bail!(
                "both {} and {} name a solution; name one, or use `mark` to judge several",
                text::path(a),
                text::path(b)
            ),
        };
        Ok((solution, others))
    }
}

/// A solution, as a command line names it.
#[derive(Clone)]
pub enum Solution {
    /// The workspace's binary. It is judged when the command line names no solution.
    Binary,
    Command(CommandLine),
    Source(PathBuf),
    /// A source file that does not get the files beside it.
    Alone(PathBuf),
}

impl Solution {
    /// The command or the path, as the user typed it.
    pub fn typed(&self) -> Option<&std::ffi::OsStr> {
        match self {
            Self::Binary => None,
            Self::Command(command) => Some(command.typed.as_ref()),
            Self::Source(path) | Self::Alone(path) => Some(path.as_ref()),
        }
    }

    /// The words that name it on a command line that reads the cases in `data`, each after a space.
    pub fn words(&self, data: Option<&Path>) -> String {
        let source = |path: &Path| {
            if can_stand_without_flag(path, data) {
                format!(" {}", quote(path))
            } else {
                flag("source", path)
            }
        };
        match self {
            Self::Binary => String::new(),
            Self::Command(command) => flag("cmd", &command.typed),
            Self::Source(path) => source(path),
            Self::Alone(path) => source(path) + " --alone",
        }
    }
}

/// Whether `source` would be read as a source file with no `--source`, and not as a flag or a case.
fn can_stand_without_flag(source: &Path, data: Option<&Path>) -> bool {
    let in_data = data.unwrap_or(Path::new(".")).join(source);
    let may_select_a_case = is_named_as_a_case(source.file_name().unwrap_or_default().as_ref())
        || in_data.is_dir()
        || ["in", "in.txt"].iter().any(|extension| files::named(&in_data, extension).exists());
    let is_like_a_flag = source.to_string_lossy().starts_with('-');
    source.is_file() && source.extension().is_some() && !may_select_a_case && !is_like_a_flag
}

/// The flags that override every `problem.toml` and package.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Settings, which override those of the problem")]
pub struct Overrides {
    /// How white space is compared [default: exact, or tokens with a tolerance]
    #[arg(long, value_name = "MODE", value_parser = one_of(Compare::NAMED))]
    compare: Option<Compare>,
    /// A number passes within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = not_negative)]
    tolerance: Option<f64>,
    /// Capital and small letters are the same
    #[arg(long)]
    ignore_case: bool,
    /// A source file or a program that decides whether an output is right
    #[arg(long, value_name = "FILE", value_parser = existing)]
    checker: Option<PathBuf>,
    /// A source file or a program that talks to the solution
    #[arg(long, value_name = "FILE", value_parser = existing)]
    interactor: Option<PathBuf>,
    /// How the checker and the interactor are called [default: testlib]
    #[arg(long, value_name = "NAME", value_parser = one_of(Convention::NAMED))]
    convention: Option<Convention>,
    /// The solution reads this file, and not standard input
    #[arg(long, value_name = "NAME", value_parser = file_name)]
    input_file: Option<String>,
    /// The solution writes this file, and not standard output
    #[arg(long, value_name = "NAME", value_parser = file_name)]
    output_file: Option<String>,
    /// CPU time for each case [default: 2]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Resident memory for each case [default: 256]
    #[arg(long, value_name = "MIB", value_parser = mebibytes)]
    memory_limit: Option<u64>,
}

/// Parses one of the names in `table`, which the help then lists.
fn one_of<T>(table: &'static [(&'static str, T)]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    let names = PossibleValuesParser::new(table.iter().map(|(name, _)| *name));
    names.try_map(|name| choice(table, &name).ok_or("unknown name"))
}

fn existing(path: &str) -> std::io::Result<PathBuf> {
    std::fs::metadata(path).map(|_| path.into())
}

impl Overrides {
    pub fn apply(&self, settings: &mut Settings) {
        fn replace<T>(setting: &mut Option<T>, flag: Option<T>) {
            *setting = flag.or(setting.take());
        }
        replace(&mut settings.compare, self.compare);
        replace(&mut settings.tolerance, self.tolerance.map(Tolerance::either));
        if let Some(checker) = &self.checker {
            settings.checkers = vec![Tool::at(checker.clone())];
        }
        replace(&mut settings.interactor, self.interactor.clone().map(Tool::at));
        replace(&mut settings.input_file, self.input_file.clone());
        replace(&mut settings.output_file, self.output_file.clone());
        settings.ignore_case |= self.ignore_case;
        settings.convention = self.convention.unwrap_or(settings.convention);
        settings.limits.memory = self.memory_limit.unwrap_or(settings.limits.memory);
        if let Some(time) = self.time_limit {
            settings.set_time_limit(time);
        }
    }

    /// Whether a flag sets how outputs are compared. A checker or an interactor ignores such flags.
    pub fn are_about_comparing(&self) -> bool {
        self.compare.is_some() || self.tolerance.is_some() || self.ignore_case
    }

    /// The flags as the user would type them again, each after a space.
    pub fn flags(&self) -> String {
        fn name<T: PartialEq>(
            table: &[(&'static str, T)],
            value: Option<T>,
        ) -> Option<&'static str> {
            let value = value?;
            table.iter().find(|(_, own)| *own == value).map(|(name, _)| *name)
        }
        let flags = [
            name(Compare::NAMED, self.compare).map(|mode| flag("compare", mode)),
            self.tolerance.map(|error| flag("tolerance", format!("{error:e}"))),
            self.ignore_case.then(|| " --ignore-case".into()),
            self.checker.as_ref().map(|path| flag("checker", path)),
            self.interactor.as_ref().map(|path| flag("interactor", path)),
            name(Convention::NAMED, self.convention)
                .map(|convention| flag("convention", convention)),
            self.input_file.as_ref().map(|name| flag("input-file", name)),
            self.output_file.as_ref().map(|name| flag("output-file", name)),
            self.time_limit.map(|time| format!(" --time-limit {}", time.as_secs_f64())),
            self.memory_limit.map(|bytes| format!(" --memory-limit {}", text::mib(bytes))),
            confine::is_declined().then(|| " --unconfined".into()),
        ];
        flags.into_iter().flatten().collect()
    }
}

/// Makes the commands that judge one case again, with the flags that bear on its verdict.
pub struct Rerun<'a> {
    /// How the user starts this program.
    pub command: &'a str,
    pub data: Option<&'a Path>,
    pub solution: &'a Solution,
    pub overrides: &'a Overrides,
}

impl Rerun<'_> {
    pub fn of(&self, filter: &Path) -> String {
        self.with_flag(filter, "")
    }

    pub fn with_debug(&self, filter: &Path) -> String {
        self.with_flag(filter, " --debug")
    }

    fn with_flag(&self, filter: &Path, last_flag: &str) -> String {
        let data = self.data.map(|data| flag("data", data)).unwrap_or_default();
        let flags = self.solution.words(self.data) + &data + &self.overrides.flags() + last_flag;
        let command = self.command;
        if filter.to_string_lossy().starts_with('-') {
            format!("{command} judge{flags} -- {}", quote(filter))
        } else {
            format!("{command} judge {}{flags}", quote(filter))
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Bless {
    Missing,
    All,
}

/// Which cases to judge, with which solution, and under which flags.
pub struct Options<'a> {
    pub selection: &'a Selection,
    pub solution: Solution,
    pub overrides: &'a Overrides,
    pub jobs: Jobs,
    /// Whether to list every case, and every failure in full.
    pub verbose: bool,
    pub fail_fast: bool,
    /// Whether to build the solution with its language's checks on.
    pub debug: bool,
    pub bless: Option<Bless>,
}
