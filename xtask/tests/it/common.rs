//! Running `xtask` on folders that a test sets up.

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use rawzip::{CompressionMethod, ZipArchiveWriter};
use serde_json::Value;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Runs `cargo build`, and returns the executables.
fn build(args: &[&str]) -> Vec<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    let output =
        cargo.arg("build").args(args).arg("--message-format=json").current_dir(root()).output();
    let messages = Ran::from(output.unwrap()).exits(0).stdout;
    let executable =
        |line| Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.into());
    messages.lines().filter_map(executable).collect()
}

/// Every problem's binary.
pub fn binaries() -> &'static [PathBuf] {
    static BUILT: OnceLock<Vec<PathBuf>> = OnceLock::new();
    BUILT.get_or_init(|| build(&["--release", "--workspace", "--exclude=xtask", "--bins"]))
}

/// A version manager's shim takes longer to find Python than most tests take in all. So if the
/// system has its own Python, the tests use that.
fn path_without_shims() -> OsString {
    let has_its_own = Path::new("/usr/bin/python3").exists();
    let path = std::env::var_os("PATH").unwrap();
    let is_pyenvs = |folder: &PathBuf| folder.iter().any(|part| part == ".pyenv");
    std::env::join_paths(std::env::split_paths(&path).filter(|it| !(has_its_own && is_pyenvs(it))))
        .unwrap()
}

/// The command for one misbehaviour.
pub fn misbehave(how: &str) -> String {
    static BUILT: OnceLock<Vec<PathBuf>> = OnceLock::new();
    let program = &BUILT.get_or_init(|| build(&["--package=xtask", "--example=misbehave"]))[0];
    format!("{} {how}", shlex::try_quote(program.to_str().unwrap()).unwrap())
}

/// A temporary folder, in which commands run.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, contents)| scratch.write(name, contents));
        scratch
    }

    /// A workspace of its own, whose one problem, `shout`, prints its input in capitals.
    pub fn workspace(files: &[(&str, &str)]) -> Self {
        let manifest = "[workspace]\n[package]\nname = \"shout\"\nedition = \"2021\"\n";
        let own = [("Cargo.toml", manifest), ("src/main.rs", SHOUT)];
        let scratch = Self::with(&[&own, files].concat());
        fs::create_dir_all(scratch.path("judge-data")).unwrap();
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// `xtask` with arguments as a shell would split them, on this workspace if it is one.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command.args(shlex::split(args).unwrap()).current_dir(self.0.path());
        command.env("PATH", path_without_shims());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        if self.path("Cargo.toml").exists() {
            command.env("CARGO_MANIFEST_DIR", self.0.path()).env_remove("CARGO_TARGET_DIR");
        } else {
            // As if it were installed, on a machine with no checkout and no cargo.
            command.env("CARGO_MANIFEST_DIR", self.path("nowhere")).env("CARGO", "absent");
            command.env("XDG_CACHE_HOME", self.path(".cache"));
        }
        command
    }

    pub fn xtask(&self, args: &str) -> Ran {
        self.command(args).output().unwrap().into()
    }

    /// Runs `xtask` with a JSON report, and returns that.
    pub fn json(&self, args: &str, status: i32) -> Value {
        // A run that judges nothing writes no report, and would leave the last one to be read.
        let _ = fs::remove_file(self.path("report.json"));
        self.xtask(&format!("{args} --json report.json")).exits(status);
        serde_json::from_str(&self.read("report.json")).unwrap()
    }

    /// The verdicts of `judge` with these arguments, with spaces between them.
    #[track_caller]
    pub fn verdicts(&self, args: &str) -> String {
        let _ = fs::remove_file(self.path("report.json"));
        let ran = self.xtask(&format!("judge {args} --json report.json"));
        let report: Value = serde_json::from_str(&self.read("report.json")).unwrap();
        let verdicts = column(&report["cases"], "verdict");
        let status = match () {
            _ if verdicts.contains("JE") => 2,
            _ if verdicts.split(' ').all(|verdict| verdict == "AC") => 0,
            _ => 1,
        };
        ran.exits(status);
        verdicts
    }

    /// Judges `command` on the folder `p`.
    pub fn judge(&self, command: &str, flags: &str) -> Ran {
        self.xtask(&format!("judge --data p --cmd {} {flags}", shlex::try_quote(command).unwrap()))
    }

    /// The same, returning the cases of the JSON report.
    pub fn results(&self, command: &str, flags: &str) -> Vec<Value> {
        let ran = self.judge(command, &format!("{flags} --json report.json"));
        assert!(matches!(ran.status, Some(0 | 1)), "{}", ran.stderr);
        serde_json::from_str::<Value>(&self.read("report.json")).unwrap()["cases"]
            .as_array()
            .unwrap()
            .clone()
    }
}

/// A zip of these names and contents. `-> TARGET` makes a link, and a final `/` an empty folder.
pub fn zip(entries: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for (name, contents) in entries {
        let (name, contents) = (name.as_ref(), contents.as_ref());
        if name.ends_with('/') {
            archive.new_dir(name).create().unwrap();
            continue;
        }
        let (mode, contents) =
            contents.strip_prefix(b"-> ").map_or((0o100644, contents), |target| (0o120777, target));
        let file = archive.new_file(name).unix_permissions(mode);
        let (mut entry, config) =
            file.compression_method(CompressionMethod::DEFLATE).start().unwrap();
        let mut writer =
            config.wrap(flate2::write::DeflateEncoder::new(&mut entry, Default::default()));
        writer.write_all(contents).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

/// One key of each of `rows`, with spaces between them.
pub fn column(rows: &Value, key: &str) -> String {
    let cell = |row: &Value| row[key].as_str().map_or(row[key].to_string(), String::from);
    rows.as_array().unwrap().iter().map(cell).collect::<Vec<_>>().join(" ")
}

/// Two cases of the problem that most tests use: add two numbers.
pub const SUMS: [(&str, &str); 4] =
    [("p/1.in", "1 2\n"), ("p/1.ans", "3\n"), ("p/2.in", "30 12\n"), ("p/2.ans", "42\n")];

/// Adds the language `.sh`, whose programs start far sooner than any other's.
pub const SHELL: (&str, &str) =
    ("languages.toml", "[sh]\nextensions = ['sh']\nbuild = 'sh -n {main}'\nrun = 'sh {main}'\n");

pub const ADD: &str = "read a b; echo $((a + b))";

const SHOUT: &str = r#"fn main() {
    let args: Vec<String> = std::env::args().collect();
    if args.len() == 6 {
        let seed: usize = args[3].parse().unwrap();
        return println!("{}", ["a", "b", "c"][seed % 3].repeat(args[5].parse().unwrap()));
    }
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    if args.len() == 2 && input.contains('!') {
        eprintln!("<stdin>:1:1: no shouting");
        std::process::exit(1);
    }
    print!("{}", input.to_uppercase());
}
"#;

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(Output { status, stdout, stderr }: Output) -> Self {
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: status.code(), stdout, stderr }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(all.contains(part), "expected {part:?} in:\n{all}");
        self
    }

    /// The arguments of the first rerun command that was printed.
    pub fn rerun(&self) -> &str {
        self.stdout
            .lines()
            .find_map(|line| Some(line.trim().strip_prefix("rerun: ")?.split_once("xtask ")?.1))
            .unwrap()
    }

    #[track_caller]
    pub fn lacks(self, part: &str) -> Self {
        let all = format!("{}{}", self.stdout, self.stderr);
        assert!(!all.contains(part), "expected no {part:?} in:\n{all}");
        self
    }
}

/// Waits for something that another process does. The deadline only keeps a failure from hanging.
#[track_caller]
pub fn eventually(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(10));
    }
}
