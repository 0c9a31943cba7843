//! Builds a source, or finds it built already.
//!
//! The files are read once, and those very bytes both name the build and are compiled. So a save
//! at the wrong moment cannot put one program under another's name.

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::{env, error, fmt};

use anyhow::{Context, Result};

use super::language::{shebang, Languages};
use super::runnable::{Built, Program};
use super::source::Source;
use super::words::java_classes;
use crate::hash::Hasher;
use crate::run::{End, Job, Limits, Runner};
use crate::scratch::Scratch;
use crate::{files, text};

/// Pairs of a text and what replaces it in the sources.
pub type Constants = [(String, String)];

/// The error for a source that needs this program, which the machine lacks.
#[derive(Debug)]
pub struct NoCompiler(String);

impl fmt::Display for NoCompiler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "it needs '{}', which is not installed", self.0)
    }
}

impl error::Error for NoCompiler {}

pub fn missing_compiler(source: &Source) -> Option<NoCompiler> {
    let missing = compilers(source).find(|name| find_in_path(name).is_none())?;
    Some(NoCompiler(missing.clone()))
}

/// The programs that the language's commands start.
fn compilers(source: &Source) -> impl Iterator<Item = &String> {
    let first_words = [source.language.build.first(), source.language.run.first()];
    first_words.into_iter().flatten().filter(|word| !word.contains('{') && !word.starts_with("./"))
}

fn find_in_path(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let names = [name.into(), format!("{name}{}", env::consts::EXE_SUFFIX)];
    env::split_paths(&path)
        .flat_map(|folder| names.clone().map(|name| folder.join(name)))
        .find(|path| path.is_file())
}

/// A compile error is no `Err`, and is not cached: it may be the machine that lacks something.
pub fn build(
    runner: &mut Runner,
    source: &Source,
    constants: &Constants,
    cache: &Path,
) -> Result<Built> {
    if let Some(why) = missing_compiler(source) {
        return Err(why.into());
    }
    let copy = Copied::of(source, constants)?;
    if source.language.entry.is_some()
        && copy.files.iter().all(|(_, text)| text.trim_ascii().is_empty())
    {
        return Ok(Built::Failed("the file is empty".into()));
    }
    let mut hasher = Hasher::default();
    hasher.add(format!("{:?} {:?} {:?}", source.language.build, copy.main, copy.units));
    for compiler in compilers(source).filter_map(|name| find_in_path(name)) {
        hasher.add_path(&compiler).add_stamp(&compiler);
    }
    for (name, contents) in &copy.files {
        hasher.add_path(name).add(contents);
    }
    let folder = path::absolute(cache.join("build").join(hasher.finish()))?;
    if !folder.is_dir() {
        let scratch = Scratch::new(cache)?;
        if let Some(message) = copy.compile(runner, &source.language.build, scratch.path())? {
            return Ok(Built::Failed(message));
        }
        scratch.keep_as(&folder)?;
    }
    let sources = folder.join(SOURCES);
    let words = copy.fill(&source.language.run, &folder, &sources.join(copy.main_folder()));
    let program =
        Program { words, allowance: source.language.allowance.clone(), sources: Some(sources) };
    Ok(Built::Ready(program, hasher.add(format!("{:?}", source.language)).finish()))
}

/// Builds a checker or the like, which may also be a program already. Nothing is an `Err` here.
pub fn build_tool(
    runner: &mut Runner,
    path: &Path,
    languages: &Languages,
    constants: &Constants,
    cache: &Path,
) -> Built {
    let mut build = || {
        if path.is_dir() || languages.of(path).is_some() {
            return build(runner, &Source::of_tool(path, languages)?, constants, cache);
        }
        let name = Hasher::default().add_file(path)?.finish();
        // A script keeps its first line in an archive, and often loses its right to run.
        let interpreter = shebang(path).unwrap_or_default();
        let mut words: Vec<OsString> = interpreter.split_whitespace().map(Into::into).collect();
        words.push(path::absolute(path)?.into());
        // A shell exits with 2 on a syntax error, which to testlib is a wrong answer.
        if ["/sh", "/dash", "bash"].iter().any(|shell| interpreter.trim_end().ends_with(shell)) {
            let mut command = words.clone();
            command.insert(words.len() - 1, "-n".into());
            let run =
                runner.run(&Job { command, input: None, folder: None, limits: Limits::TOOL })?;
            if run.end != End::Exit(0) {
                return Ok(Built::Failed(run.stderr));
            }
        }
        Ok(Built::Ready(Program { words, ..Program::default() }, name))
    };
    build().unwrap_or_else(|error| Built::Failed(format!("{error:#}").into()))
}

/// The sub-folder of a build for the copied sources.
const SOURCES: &str = "src";

/// A source's files, as they are to be written. All names count from the folder above them all.
struct Copied {
    files: Vec<(PathBuf, Vec<u8>)>,
    main: PathBuf,
    units: Vec<PathBuf>,
    /// For Java, the class that has `main`.
    class: String,
}

impl Copied {
    fn of(source: &Source, constants: &Constants) -> Result<Self> {
        let paths = &source.files;
        let holds_all = |folder: &&Path| paths.iter().all(|path| path.starts_with(folder));
        let top = source
            .main
            .ancestors()
            .skip(1)
            .find(holds_all)
            .context("its files have no folder in common")?;
        let below = |path: &Path| path.strip_prefix(top).unwrap_or(path).to_owned();
        let class = source.main.file_stem().unwrap_or_default().to_string_lossy().into();
        let mut copy =
            Self { files: Vec::new(), main: below(&source.main), units: Vec::new(), class };
        for path in paths {
            let (mut name, mut contents) = (below(path), text::decode(files::read(path)?));
            for (from, to) in constants {
                if let Ok(text) = std::str::from_utf8(&contents) {
                    contents = text.replace(from, to).into();
                }
            }
            if path.extension().is_some_and(|extension| extension == "java") {
                // A stray byte in a comment is an error to Java, and so is a file's wrong name.
                let text = String::from_utf8_lossy(&contents).into_owned();
                let classes = java_classes(&text);
                if let Some(class) =
                    classes.public.or((source.units.len() == 1).then(|| "Main".into()))
                {
                    name.set_file_name(format!("{class}.java"));
                }
                if *path == source.main {
                    (copy.main, copy.class) = (name.clone(), classes.main.unwrap_or(copy.class));
                }
                contents = text.into();
            }
            if source.units.contains(path) {
                copy.units.push(name.clone());
            }
            copy.files.push((name, contents));
        }
        Ok(copy)
    }

    fn main_folder(&self) -> &Path {
        self.main.parent().unwrap_or(Path::new(""))
    }

    /// Writes the files below `folder` and builds them. Returns the message if that fails.
    fn compile(
        &self,
        runner: &mut Runner,
        build: &[String],
        folder: &Path,
    ) -> Result<Option<Vec<u8>>> {
        for (name, contents) in &self.files {
            let path = folder.join(SOURCES).join(name);
            files::put(&path, contents)?;
            #[cfg(unix)]
            std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        }
        if build.is_empty() {
            return Ok(None);
        }
        let (command, limits) = (self.fill(build, folder, Path::new("")), Limits::TOOL);
        let folder = Some(folder.join(SOURCES).join(self.main_folder()));
        let run = runner.run(&Job { command, input: None, folder, limits })?;
        let message = [run.stdout, run.stderr].concat();
        Ok(match run.end {
            End::Exit(0) => None,
            // A version manager's stand-in says so, as a shell would, when it finds nothing.
            End::Exit(127) if !build[0].starts_with("./") => {
                return Err(NoCompiler(build[0].clone()).into())
            }
            End::Exit(_) | End::Signal(_) if !message.is_empty() => Some(message),
            End::Exit(_) | End::Signal(_) => Some("the compiler failed, and said nothing".into()),
            _ => Some(
                [b"the compiler took too much time, memory or output\n", &message[..]].concat(),
            ),
        })
    }

    /// Fills the places in a command, for a build in `folder` whose main file lies in `here`.
    fn fill(&self, command: &[String], folder: &Path, here: &Path) -> Vec<OsString> {
        let up: PathBuf = self.main_folder().iter().map(|_| "..").collect();
        let path = |name: &Path| {
            let path =
                here.join(name.strip_prefix(self.main_folder()).map_or(up.join(name), Into::into));
            // A name such as `-o.c` or `@a.c` would be taken for an option.
            let is_option = path.to_string_lossy().starts_with(['-', '@']);
            OsString::from(if is_option { Path::new(".").join(path) } else { path })
        };
        let places = [
            ("{main}", path(&self.main)),
            ("{program}", folder.join(format!("program{}", env::consts::EXE_SUFFIX)).into()),
            ("{class}", self.class.clone().into()),
        ];
        let fill = |word: &String| {
            let found =
                places.iter().find_map(|(place, value)| Some((word.split_once(place)?, value)));
            match found {
                Some(((before, after), value)) => {
                    vec![[before.as_ref(), value.as_os_str(), after.as_ref()].into_iter().collect()]
                }
                None if word == "{files}" => self.units.iter().map(|unit| path(unit)).collect(),
                None => vec![word.into()],
            }
        };
        command.iter().flat_map(fill).collect()
    }
}
