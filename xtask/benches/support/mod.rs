//! What all the workspace's benchmarks share: whole processes, timed in turns.
//!
//! Contenders alternate within one run, so that a machine's changes of pace hit them alike. Only
//! their ratios mean much.

#![allow(dead_code, reason = "each benchmark uses a part")]

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use nix::sys::resource::{getrusage, UsageWho};
use nix::sys::time::TimeValLike;

/// Runs the benchmarks that the command line names, or all.
pub fn main(benchmarks: &[(&str, fn())]) {
    let args: Vec<String> = std::env::args().skip(1).collect();
    if args.first().is_some_and(|first| first == "--peak-of") {
        assert!(Command::new(&args[1])
            .args(&args[2..])
            .stdout(Stdio::null())
            .status()
            .unwrap()
            .success());
        return println!("{}", getrusage(UsageWho::RUSAGE_CHILDREN).unwrap().max_rss());
    }
    // `cargo test --all-targets` starts benchmarks too, but without this flag.
    if args.iter().any(|arg| arg == "--bench") {
        let names: Vec<_> = args.iter().filter(|arg| !arg.starts_with('-')).collect();
        for (name, run) in benchmarks {
            if names.is_empty() || names.iter().any(|wanted| wanted == name) {
                println!("{} {name}", env!("CARGO_PKG_NAME"));
                run();
            }
        }
    }
}

/// A file of the crate that is measured.
pub fn own(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn workspace() -> PathBuf {
    own("").ancestors().find(|folder| folder.join("judge-data").is_dir()).unwrap().into()
}

/// A place for generated files.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

pub fn write(name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
    fs::create_dir_all(scratch(name).parent().unwrap()).unwrap();
    fs::write(scratch(name), contents).unwrap();
    scratch(name)
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

/// Whether `probe` runs. If not, says how to `install` what it needs.
pub fn is_installed(probe: &Program, name: &str, install: &str) -> bool {
    let found = probe.command().output().is_ok_and(|output| output.status.success());
    if !found {
        println!("  skipped: {name} is not installed; {install}");
    }
    found
}

/// The judge as `cargo xtask` builds it, without the time that cargo takes to start it.
pub fn xtask() -> Program {
    Program::new(env!("CARGO")).args(["xtask", "--help"]).output();
    Program::new(scratch("../release/xtask"))
}

/// Builds a C baseline of the crate.
pub fn compile_c(name: &str, flags: &[&str]) -> Option<Program> {
    is_installed(&Program::new("cc").args(["--version"]), "a C compiler", "try `apt install gcc`")
        .then(|| {
            let source = own(&format!("benches/baselines/{name}.c"));
            Program::new("cc").args(flags).args(["-o".into(), scratch(name), source]).output();
            Program::new(scratch(name))
        })
}

#[derive(Clone)]
pub struct Program {
    words: Vec<OsString>,
    stdin: Option<PathBuf>,
}

impl Program {
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        Self { words: vec![program.as_ref().into()], stdin: None }
    }

    pub fn args(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let mut this = self.clone();
        this.words.extend(args.into_iter().map(|arg| arg.as_ref().into()));
        this
    }

    /// This program, with another and its arguments as the last of its own.
    pub fn then(&self, other: &Self) -> Self {
        self.args(&other.words)
    }

    pub fn stdin(&self, path: &Path) -> Self {
        Self { stdin: Some(path.into()), ..self.clone() }
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        // Cargo's library path would send every start on a search through its folders.
        command.args(&self.words[1..]).current_dir(workspace()).env_remove("LD_LIBRARY_PATH");
        command.stdin(
            self.stdin.as_ref().map_or(Stdio::null(), |path| File::open(path).unwrap().into()),
        );
        command
    }

    /// Standard output and standard error of a run that must succeed.
    pub fn output(&self) -> [String; 2] {
        let output = self.command().output().unwrap();
        let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(output.status.success(), "{:?}: {}", self.words[0], texts[1]);
        texts
    }

    /// This program, once it has been seen to print `answer`.
    pub fn checked(self, answer: &str) -> Self {
        assert!(self.output()[0] == answer, "{:?} printed a wrong answer", self.words);
        self
    }

    /// Seconds of wall time.
    pub fn wall(&self) -> f64 {
        let mut command = self.command();
        let started = Instant::now();
        assert!(command.stdout(Stdio::null()).status().unwrap().success(), "{:?}", self.words[0]);
        started.elapsed().as_secs_f64()
    }

    /// Seconds of user and system time.
    pub fn cpu(&self) -> f64 {
        let total = || {
            let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
            (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
        };
        let before = total();
        self.wall();
        total() - before
    }

    /// Peak resident MiB. A child's figure starts at its parent's, so a fresh process asks.
    pub fn peak(&self) -> f64 {
        let meter =
            Program::new(std::env::current_exe().unwrap()).args(["--peak-of"]).args(&self.words);
        let units_in_a_mib = if cfg!(target_os = "macos") { 1 << 20 } else { 1 << 10 };
        let peak: f64 =
            Self { stdin: self.stdin.clone(), ..meter }.output()[0].trim().parse().unwrap();
        peak / f64::from(units_in_a_mib)
    }
}

/// Takes each measure in turn, `rounds` times over, and returns their medians.
pub fn medians<const N: usize>(rounds: usize, measures: [&dyn Fn() -> f64; N]) -> [f64; N] {
    let rounds: Vec<_> = (0..rounds).map(|_| measures.map(|measure| measure())).collect();
    std::array::from_fn(|which| {
        let mut values: Vec<_> = rounds.iter().map(|round| round[which]).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    })
}

/// Prints our time beside a peer's.
pub fn report(what: &str, ours: f64, peer: &str, theirs: f64) {
    let ratio = match theirs / ours {
        faster if faster >= 1.0 => format!("{faster:.1} times faster"),
        _ => format!("{:.2} times its time", ours / theirs),
    };
    println!("  {what}: {:.2} ms; {peer}: {:.2} ms; {ratio}", ours * 1e3, theirs * 1e3);
}

/// One contest file, beside a Rust program that does nothing.
pub fn start_up(binary: &str, case: &str) {
    let case = workspace().join("judge-data").join(case);
    let (input, answer) = (case.with_extension("in"), read(case.with_extension("ans")));
    let source = write("empty.rs", "fn main() {}");
    Program::new("rustc")
        .args(["-O", "-Cstrip=debuginfo", "-o"])
        .args([scratch("empty"), source])
        .output();
    let empty = Program::new(scratch("empty")).stdin(&input);
    let piped = Program::new(binary).stdin(&input).checked(&answer);
    let named = Program::new(binary).args([&input]).checked(&answer);
    let [piped, named, empty] =
        medians(2001, [&|| piped.wall(), &|| named.wall(), &|| empty.wall()]);
    report("on standard input", piped, "an empty program", empty);
    report("as FILE", named, "an empty program", empty);
}
