//! One language: its row in `languages.toml`. To add a key, add a field and a row of [`KEYS`].

use std::path::{Path, PathBuf};

use toml::de::DeValue;

use crate::engine::run::Limits;
use crate::support::shell;
use crate::support::toml_file::number_text;

/// A program and its arguments, which may hold places such as `{files}`.
pub type Template = Vec<String>;

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    /// The extensions of files that are only included by others.
    pub headers: Vec<String>,
    /// A word in the `#!` line that tells it from another language with the same extension.
    pub shebang: Option<String>,
    /// Whether it is taken only where a package names it, and never for a file's extension.
    pub is_named_only: bool,
    /// What packages call it, besides its name. The first is its code in Kattis's format.
    pub codes: Vec<String>,
    /// The language that takes its place in a package, if that one is installed.
    pub in_packages: Option<String>,
    /// The function that a program starts in. Without one, any file can be a program.
    pub entry: Option<String>,
    /// The first of these commands that works on this machine is used. There may be none.
    pub build: Vec<Template>,
    pub run: Template,
    /// The text of a program that any working compiler accepts.
    pub trivial: Option<String>,

    /// A command that fails if a built program could never start.
    pub starts: Template,
    /// A header that is slow to compile, and that most programs start with.
    pub precompile: Option<String>,
    /// Files and folders that its builds and runs may read, though they are confined.
    pub read: Vec<PathBuf>,
    /// Folders in which a C or C++ compiler looks for headers.
    pub include: Vec<PathBuf>,
    /// The variables that its builds and runs get, besides the fixed ones.
    pub environment: Vec<(String, String)>,
    /// Whether it was made up for a script or a binary, and is in no table.
    pub is_script: bool,
    /// Words for the end of each `build` command. They are added as the table is loaded.
    pub(super) link_flags: Template,
    /// The first of these that is installed takes the place of the interpreter that `run` names.
    /// That too is done as the table is loaded.
    pub(super) interpreters: Vec<Template>,
    pub allowance: Allowance,
    pub checks: Checks,
    /// The name and the `lib.rs` of a Rust crate that a source may use. It comes from no key.
    pub library: Option<(String, PathBuf)>,
}

/// How a language's programs are held to the limits.
#[derive(Clone, Debug, Default)]
pub struct Allowance {
    pub time_factor: Option<f64>,
    pub extra_memory: u64,
    /// What a program says as it dies for want of memory.
    pub out_of_memory: Option<String>,
}

/// The error says what was expected in place of the value.
type Parsed<T> = Result<T, &'static str>;
type Setter = fn(&mut Language, &DeValue) -> Parsed<()>;

/// Each key, and how its value is stored.
const KEYS: &[(&str, Setter)] = &[
    ("extensions", |it, value| extensions(value).map(|list| it.extensions = list)),
    ("headers", |it, value| extensions(value).map(|list| it.headers = list)),
    ("shebang", |it, value| text(value).map(|word| it.shebang = word)),
    ("named-only", |it, value| yes_or_no(value).map(|is_so| it.is_named_only = is_so)),
    ("codes", |it, value| texts(value).map(|list| it.codes = list)),
    ("in-packages", |it, value| text(value).map(|name| it.in_packages = name)),
    ("entry", |it, value| text(value).map(|name| it.entry = name)),
    ("build", |it, value| commands(value).map(|list| it.build = list)),
    ("run", |it, value| command(value).map(|words| it.run = words)),
    ("trivial", |it, value| text(value).map(|source| it.trivial = source)),
    // Format 3 has this key, so a stored file may too. The compiler now says what a program lacks.
    ("provides", |_, value| command(value).map(drop)),
    ("starts", |it, value| command(value).map(|words| it.starts = words)),
    ("precompile", |it, value| text(value).map(|name| it.precompile = name)),
    ("read", |it, value| paths(value).map(|list| it.read = list)),
    ("include", |it, value| paths(value).map(|list| it.include = list)),
    ("environment", |it, value| variables(value).map(|list| it.environment = list)),
    ("time-factor", |it, value| factor(value).map(|by| it.allowance.time_factor = Some(by))),
    ("extra-memory", |it, value| bytes(value).map(|more| it.allowance.extra_memory = more)),
    ("out-of-memory", |it, value| text(value).map(|words| it.allowance.out_of_memory = words)),
    ("debug-flags", |it, value| command(value).map(|words| it.checks.flags = words)),
    ("debug-environment", |it, value| variables(value).map(|list| it.checks.environment = list)),
    ("link-flags", |it, value| command(value).map(|words| it.link_flags = words)),
    ("interpreters", |it, value| commands(value).map(|list| it.interpreters = list)),
];

impl Language {
    pub(super) fn set(&mut self, key: &str, value: &DeValue) -> Result<(), String> {
        let Some((_, setter)) = KEYS.iter().find(|(name, _)| *name == key) else {
            let names: Vec<_> = KEYS.iter().map(|(name, _)| *name).collect();
            return Err(format!("unknown key; expected one of {}", names.join(", ")));
        };
        Ok(setter(self, value)?)
    }

    /// Makes it build and run programs with its checks, if it has any.
    pub fn turn_checks_on(&mut self) {
        self.checks.are_on = self.checks.exist();
        for command in &mut self.build {
            command.extend_from_slice(&self.checks.flags);
        }
    }

    /// What Kattis's format calls it, as in the name of a folder in `include/`.
    pub(super) fn code(&self) -> &str {
        self.codes.first().unwrap_or(&self.name)
    }

    /// Whether `path` has the extension of one of its source files, in any letter case.
    pub(super) fn has_source(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default().to_string_lossy();
        self.extensions.iter().any(|own| *own == extension || *own == extension.to_lowercase())
    }

    /// Whether `path` is a source file or a header, as opposed to data.
    pub fn has_code(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.has_source(path) || self.headers.iter().any(|header| extension == header.as_str())
    }

    pub fn has_header(&self, path: &Path) -> bool {
        self.has_code(path) && !self.has_source(path)
    }

    /// Whether a run reads the source itself, and so finds its modules only then.
    pub fn is_interpreted(&self) -> bool {
        self.run.iter().any(|word| word.contains("{main}"))
    }

    /// Whether its compiler can join several source files into one program.
    pub(super) fn joins_files(&self) -> bool {
        !self.is_interpreted() && self.build.iter().flatten().any(|word| word == "{files}")
    }

    /// Whether its files are compiled to objects and then linked, as those of C and C++ are.
    pub(super) fn has_objects(&self) -> bool {
        self.joins_files() && self.entry.is_some() && !self.headers.is_empty()
    }

    /// Whether a program is started by the name of a class, as in Java.
    pub(super) fn starts_in_a_class(&self) -> bool {
        self.run.iter().any(|word| word.contains("{class}"))
    }
}

/// An empty text takes back the built-in value.
fn text(value: &DeValue) -> Parsed<Option<String>> {
    let text = value.as_str().ok_or("expected a text in quotes")?;
    Ok((!text.is_empty()).then(|| text.into()))
}

fn texts(value: &DeValue) -> Parsed<Vec<String>> {
    const EXPECTED: &str = r#"expected a list, such as ["go"]"#;
    let mut texts = Vec::new();
    for item in value.as_array().ok_or(EXPECTED)?.iter() {
        texts.push(item.get_ref().as_str().ok_or(EXPECTED)?.into());
    }
    Ok(texts)
}

/// An extension may be written with its dot.
fn extensions(value: &DeValue) -> Parsed<Vec<String>> {
    Ok(texts(value)?.iter().map(|extension| extension.trim_start_matches('.').into()).collect())
}

fn paths(value: &DeValue) -> Parsed<Vec<PathBuf>> {
    Ok(texts(value)?.into_iter().map(PathBuf::from).collect())
}

fn yes_or_no(value: &DeValue) -> Parsed<bool> {
    value.as_bool().ok_or("expected true or false")
}

fn command(value: &DeValue) -> Parsed<Template> {
    let words = shell::split(&text(value)?.unwrap_or_default())?;
    Ok(words.iter().map(|word| word.to_string_lossy().into()).collect())
}

fn variables(value: &DeValue) -> Parsed<Vec<(String, String)>> {
    let mut variables = Vec::new();
    for word in command(value)? {
        let pair = word.split_once('=').filter(|(name, _)| !name.is_empty());
        let (name, value) = pair.ok_or("expected words of the form NAME=VALUE")?;
        variables.push((name.into(), value.into()));
    }
    Ok(variables)
}

/// Reads one command, or a list of them.
fn commands(value: &DeValue) -> Parsed<Vec<Template>> {
    let mut commands = match value.as_array() {
        Some(list) => list.iter().map(|item| command(item.get_ref())).collect::<Parsed<_>>()?,
        None => vec![command(value)?],
    };
    commands.retain(|words| !words.is_empty());
    Ok(commands)
}

fn factor(value: &DeValue) -> Parsed<f64> {
    number(value, 0.01).ok_or("expected a number above 0, such as 2")
}

fn bytes(value: &DeValue) -> Parsed<u64> {
    let mib = number(value, 0.0).ok_or("expected a number of MiB")?;
    Ok((mib * f64::from(1 << 20)) as u64)
}

fn number(value: &DeValue, least: f64) -> Option<f64> {
    number_text(value).parse().ok().filter(|number| (least..=1e5).contains(number))
}

/// How many times the time limit a program with checks may take.
pub const TIME_FACTOR: u32 = 10;
/// How many times the memory limit a program with checks may take.
pub const MEMORY_FACTOR: u64 = 4;

/// A language's own checks, such as the sanitizers of C++ and the overflow checks of Rust.
///
/// They make a program slower and larger, so a solution is built with them only on request, and
/// then runs under wider limits.
#[derive(Clone, Debug, Default)]
pub struct Checks {
    /// The words that turn them on, at the end of the compiler's command.
    pub flags: Vec<String>,
    /// The variables that a program with checks runs with.
    pub environment: Vec<(String, String)>,
    pub are_on: bool,
}

impl Checks {
    /// Whether the language has any. Python, for one, checks all that it can in every run.
    pub fn exist(&self) -> bool {
        !self.flags.is_empty() || !self.environment.is_empty()
    }

    /// The limits that a program runs under, where it would otherwise have `limits`.
    pub(super) fn ease(&self, limits: Limits) -> Limits {
        // The address sanitizer follows no larger stack than this.
        const MOST_STACK: u64 = 1 << 30;
        if !self.are_on {
            return limits;
        }
        let memory = limits.memory.saturating_mul(MEMORY_FACTOR);
        // Endless recursion must fill the stack before it fills the memory, or no line is named.
        let stack = Some((memory / 2).min(MOST_STACK));
        Limits { time: limits.time * TIME_FACTOR, memory, stack, ..limits }
    }
}
