//! The settings of a case: everything apart from its files that can change a verdict.

use std::path::PathBuf;
use std::time::Duration;

use crate::engine::run::Limits;

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    /// The tool gets `INPUT OUTPUT ANSWER`. It exits with 0 for right, and 1 or 2 for wrong.
    #[default]
    Testlib,
    /// The tool gets `INPUT ANSWER FEEDBACK_DIR/`, and the output on standard input. It exits with
    /// 42 for right, and 43 for wrong.
    Kattis,
    /// The tool gets only its `args`, in which `{input_file}`, `{output_file}` and `{answer_file}`
    /// stand for paths. It answers as the type of bridge says.
    Dmoj(Bridge),
}

/// The `type` of a checker or an interactor in DMOJ. All exit with 0 for right and 1 for wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bridge {
    Default,
    /// It may also exit with 2 for wrong, or with 7 after the line `points N`.
    Testlib,
    /// It may also exit with 2 for wrong, or with 7 after the line `partial A/B`.
    Coci,
    /// It may print two lines with a number each, and the first divided by the second is the share.
    Peg,
}

impl Convention {
    /// The conventions that a user can choose, each with its name.
    pub const NAMED: &[(&str, Self)] = &[("testlib", Self::Testlib), ("kattis", Self::Kattis)];
}

/// When a Kattis tool may write `score.txt` or `score_multiplier.txt`. It may never write both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ScoreFiles {
    #[default]
    Always,
    IfAccepted,
    /// The case lies in a `pass-fail` group.
    Never,
}

/// The choice that `table` has under `name`.
pub fn choice<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(own, _)| *own == name).map(|&(_, choice)| choice)
}

/// A checker or an interactor.
#[derive(Clone)]
pub struct Tool {
    /// A source file, a folder of them, or a program.
    pub path: PathBuf,
    /// A package's own tools keep to its format, whatever `convention` is set to.
    pub convention: Option<Convention>,
    /// These arguments follow the paths that the convention gives it.
    pub args: Vec<String>,
    /// Whether its output is passed on at once, even if it never flushes.
    pub is_unbuffered: bool,
}

impl Tool {
    pub fn at(path: PathBuf) -> Self {
        Self { path, convention: None, args: Vec::new(), is_unbuffered: false }
    }
}

/// The kind of problem, which says who decides whether a solution is right.
#[derive(Clone, Copy)]
pub enum Kind<'a> {
    /// The output is compared with the stored answer.
    Compared(Rules),
    /// One of DMOJ's own checkers compares the output with the stored answer.
    BuiltIn(&'a BuiltIn),
    /// Each of these checkers must accept the output. There is at least one.
    Checked(&'a [Tool]),
    /// The solution talks to the interactor. If that accepts, each of the checkers must accept the
    /// file that the interactor has written.
    Interactive { interactor: &'a Tool, checkers: &'a [Tool] },
}

/// The settings as files and flags give them, one overriding another key by key.
/// [`Settings::kind`] says what they come to.
#[derive(Clone)]
pub struct Settings {
    pub limits: Limits,
    /// Whether a package has left the time limit to be worked out from its solutions.
    pub time_limit_is_open: bool,
    /// If no mode is set, it is exact, or tokens where there is a tolerance.
    pub compare: Option<Compare>,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
    /// Only a DMOJ problem can have one. Any of `checkers` takes its place.
    pub built_in: Option<BuiltIn>,
    /// Only a Kattis package of the legacy format can have more than one.
    pub checkers: Vec<Tool>,
    pub interactor: Option<Tool>,
    /// The program that says whether an input is legal. It has no part in a verdict.
    pub validator: Option<PathBuf>,
    pub convention: Convention,
    /// The `X` with which a testlib tool's `points X` says that the case is wholly right.
    pub full_marks: f64,
    pub score_files: ScoreFiles,
    /// Whether the solution's output reaches the interactor at once, even if it never flushes.
    pub is_unbuffered: bool,
    /// How often a solution may be run on one case. It is more than 1 in a multi-pass problem,
    /// whose checker or interactor writes the input of the next pass.
    pub most_passes: u32,
    /// A package's time limit for its checker or interactor.
    pub tool_time: Option<Duration>,
    /// The names of the files that a solution opens, in place of standard input and output.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// The sizes that a generator may be asked for, in rising order.
    pub sizes: Vec<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            limits: Limits {
                time: Duration::from_secs(2),
                patience: 3,
                memory: 256 << 20,
                stack: None,
                output: 64 << 20,
                stderr: None,
                streams_share_output: false,
            },
            time_limit_is_open: false,
            compare: None,
            ignore_case: false,
            tolerance: None,
            built_in: None,
            checkers: Vec::new(),
            interactor: None,
            validator: None,
            convention: Convention::default(),
            full_marks: 1.0,
            score_files: ScoreFiles::default(),
            is_unbuffered: false,
            most_passes: 1,
            tool_time: None,
            input_file: None,
            output_file: None,
            sizes: Vec::new(),
        }
    }
}

impl Settings {
    pub fn kind(&self) -> Kind<'_> {
        match &self.interactor {
            // Only a testlib interactor writes a file for a checker. Others give the verdict.
            Some(interactor) if self.convention_of(interactor) != Convention::Testlib => {
                Kind::Interactive { interactor, checkers: &[] }
            }
            Some(interactor) => Kind::Interactive { interactor, checkers: &self.checkers },
            None if !self.checkers.is_empty() => Kind::Checked(&self.checkers),
            None => self.built_in.as_ref().map_or(Kind::Compared(self.rules()), Kind::BuiltIn),
        }
    }

    /// Whether a solution has one output that can stand for its whole work on a case. Only then
    /// can that output be stored as an answer, or a stored answer be checked as an output.
    pub fn has_one_output(&self) -> bool {
        self.interactor.is_none() && self.most_passes == 1
    }

    pub fn rules(&self) -> Rules {
        let implied = if self.tolerance.is_some() { Compare::Tokens } else { Compare::Exact };
        let compare = self.compare.unwrap_or(implied);
        Rules { compare, ignore_case: self.ignore_case, tolerance: self.tolerance }
    }

    pub fn set_time_limit(&mut self, time: Duration) {
        self.limits.time = time;
        self.time_limit_is_open = false;
    }

    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        self.checkers.iter().chain(&self.interactor)
    }

    pub fn convention_of(&self, tool: &Tool) -> Convention {
        tool.convention.unwrap_or(self.convention)
    }

    /// A checker may be slower than a solution, but one that hangs must not hold the run up long.
    pub fn tool_limits(&self) -> Limits {
        let usual = (self.limits.time * 5).max(Duration::from_secs(5));
        Limits { time: self.tool_time.unwrap_or(usual), ..Limits::TOOL }
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    in_range(text)
        .map(Duration::from_secs_f64)
        .ok_or("expected a number of seconds, from 0.001 to 1000000")
}

pub fn mebibytes(text: &str) -> Result<u64, &'static str> {
    in_range(text)
        .map(|mib| (mib * f64::from(1 << 20)) as u64)
        .ok_or("expected a number of MiB, from 0.001 to 1000000")
}

fn in_range(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number| (1e-3..=1e6).contains(number))
}

/// Parses a tolerance or a number of points.
pub fn not_negative(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    number.ok_or("expected a number, 0 or more")
}

/// Parses the name of a file in the folder where a solution runs. It must not lead out of there.
pub fn file_name(text: &str) -> Result<String, &'static str> {
    let is_plain = !["", ".", ".."].contains(&text) && !text.contains(['/', '\\', '\0']);
    if !is_plain {
        return Err("expected a file's name, with no folder");
    }
    Ok(text.into())
}

/// How much white space matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compare {
    /// Byte for byte, apart from the style of line ends and any newlines at the very end.
    #[default]
    Exact,
    /// The same words on the same lines, whatever spaces and blank lines lie between them.
    Lines,
    /// Word by word, whatever white space lies between the words.
    Tokens,
    /// Even line ends count, as under Kattis's `space_change_sensitive`.
    Bytes,
}

impl Compare {
    /// The modes that a user can choose, each with its name. The strictest comes first.
    pub const NAMED: &[(&str, Self)] =
        &[("exact", Self::Exact), ("lines", Self::Lines), ("tokens", Self::Tokens)];
}

/// How far a number may be from the expected one. It passes if it is within either error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// This error is a share of the expected number.
    pub relative: f64,
}

impl Tolerance {
    pub fn either(error: f64) -> Self {
        Self { absolute: error, relative: error }
    }
}

/// The rules by which an output is compared with its answer, where no checker decides.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rules {
    pub compare: Compare,
    /// Whether the letters A to Z match in either case.
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
}

/// One of DMOJ's built-in checkers, apart from `standard`, which is [`Compare::Lines`].
#[derive(Clone, Debug, PartialEq)]
pub enum BuiltIn {
    /// Each character must occur as often as in the answer, whatever its case.
    Easy,
    /// The same words on the same lines, where numbers may be off by `epsilon`.
    Floats { epsilon: f64, error: FloatError },
    /// Byte for byte.
    Identical,
    /// Each right line earns an equal share, even if the solution then crashes or runs out of time.
    LineCount,
    /// Each right line earns its own weight.
    LineMatches { weights: Vec<f64>, needs_every_line: bool },
    /// White space at the end of a line does not count.
    RightStripped { skips_empty_lines: bool },
    /// The same lines, in any order.
    SortedLines,
    /// The same words, in any order.
    SortedWords,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FloatError {
    Absolute,
    Relative,
    Either,
}
