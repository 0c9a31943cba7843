//! The types that describe a run: what is to be run, and what came of it.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{error, fmt};

use serde::{Deserialize, Serialize};

use super::confinement::Access;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// How many times `time` a program may take, counting the time that it sleeps or blocks.
    pub patience: u32,
    /// Resident memory, in bytes.
    pub memory: u64,
    /// The bytes to which the stack may grow, where the system sets that as a program starts.
    /// `None` for as many as `memory`.
    #[cfg_attr(windows, allow(dead_code, reason = "Windows sets it as a program is linked"))]
    pub stack: Option<u64>,
    /// Bytes on standard output, and in each file of a job with a folder.
    pub output: u64,
    /// Bytes on standard error. `None` for as many as `output`.
    pub stderr: Option<u64>,
    /// Whether `output` limits the sum of the two streams, and not each alone.
    pub streams_share_output: bool,
}

impl Limits {
    /// The limits of compilers, generators and the like, for which a contest states none.
    pub const TOOL: Self = Self {
        time: Duration::from_secs(60),
        patience: 1,
        memory: 2 << 30,
        stack: None,
        output: 256 << 20,
        stderr: None,
        streams_share_output: false,
    };

    /// The time after which a program that sleeps or blocks is ended.
    pub fn wall(self) -> Duration {
        self.time * self.patience + Duration::from_millis(100)
    }
}

#[derive(Clone)]
pub struct Job {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// The file on standard input. `None` for an empty one.
    pub input: Option<PathBuf>,
    /// Where it runs. `None` for where the user is.
    pub folder: Option<PathBuf>,
    pub limits: Limits,
    pub environment: Environment,
    /// What it may reach. `None` if it is not confined.
    pub access: Option<Access>,
}

impl Job {
    /// A job that is the user's own. It runs where the user is, with all the user's variables and
    /// rights.
    pub fn of_user(command: Vec<OsString>, limits: Limits) -> Self {
        let environment = Environment { is_inherited: true, variables: Vec::new() };
        Self { command, input: None, folder: None, limits, environment, access: None }
    }

    /// Lets it read and write a scratch file or folder.
    pub fn lend(&mut self, scratch: &Path) {
        if let Some(access) = &mut self.access {
            access.write.push(scratch.into());
        }
    }

    /// Puts a scratch file on its standard input. It may open that file again as `/dev/stdin`.
    pub fn feed(&mut self, scratch: &Path) {
        self.lend(scratch);
        self.input = Some(scratch.into());
    }
}

#[derive(Clone, Debug, Default)]
pub struct Environment {
    /// Whether the program has the user's own variables too.
    pub is_inherited: bool,
    /// Names and values. Of two with the same name, the later one holds.
    pub variables: Vec<(OsString, OsString)>,
}

impl Environment {
    pub fn set(&mut self, name: impl Into<OsString>, value: impl Into<OsString>) {
        self.variables.push((name.into(), value.into()));
    }
}

/// How a run ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exit(i32),
    /// The program crashed. Holds the name of the signal or, on Windows, of the exception.
    Signal(String),
    TimeLimit,
    /// The program slept or was blocked for longer than [`Limits::wall`].
    WallGuard,
    MemoryLimit,
    OutputLimit,
    /// The program was confined, and had too many processes at one time.
    ProcessLimit,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes. `None` if the system did not tell, or if nothing ran.
    pub peak: Option<u64>,
}

impl Usage {
    pub fn most_of(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            peak: self.peak.max(other.peak),
        }
    }

    /// Whether a program ran at all. A solution that did not compile has not.
    pub fn has_run(self) -> bool {
        !self.wall.is_zero()
    }
}

pub struct Run {
    pub end: End,
    pub usage: Usage,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Whether it was confined, and said that the system refused it something.
    pub was_denied: bool,
}

/// The two programs of a [`Dialogue`]. A program that runs alone counts as a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Speaker {
    Solution,
    Interactor,
}

impl Speaker {
    /// The speakers in the order of their numbers, by which arrays of two are indexed.
    pub const BOTH: [Self; 2] = [Self::Solution, Self::Interactor];

    pub fn other(self) -> Self {
        match self {
            Self::Solution => Self::Interactor,
            Self::Interactor => Self::Solution,
        }
    }
}

/// A run of two programs, each of which reads what the other prints.
pub struct Dialogue {
    /// The standard output of both is in `exchange`.
    pub solution: Run,
    pub interactor: Run,
    /// Whether the interactor failed before it could know that the solution had.
    pub interactor_failed_first: bool,
    pub exchange: Exchange,
}

/// The end of what two programs said to each other.
#[derive(Default)]
pub struct Exchange {
    /// Oldest first. The speakers take turns.
    pub turns: VecDeque<(Speaker, Vec<u8>)>,
}

impl Exchange {
    const TURNS: usize = 20;
    const BYTES_OF_A_TURN: usize = 4096;

    pub fn record(&mut self, speaker: Speaker, bytes: &[u8]) {
        if self.turns.back().is_none_or(|(last, _)| *last != speaker) {
            if self.turns.len() == Self::TURNS {
                self.turns.pop_front();
            }
            self.turns.push_back((speaker, Vec::new()));
        }
        if let Some((_, turn)) = self.turns.back_mut() {
            turn.extend_from_slice(bytes);
            turn.drain(..turn.len().saturating_sub(Self::BYTES_OF_A_TURN));
        }
    }
}

/// The error for a program that is missing or is no program, and so fails on every case.
///
/// Every other error of a run is trouble with the machine, such as a full disk.
#[derive(Debug, Serialize, Deserialize)]
pub struct CannotStart {
    pub speaker: Speaker,
    pub why: String,
}

impl fmt::Display for CannotStart {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.why)
    }
}

impl error::Error for CannotStart {}
