//! Builds a source, or finds it built already.
//!
//! The files are read once, and those very bytes both name the build and are compiled. So a save
//! at the wrong moment cannot put one program under another's name.

use std::ffi::OsString;
use std::path::{self, Path};

use anyhow::Result;

use super::compiler::{installed_compilers, missing_compiler, NoCompiler};
use super::language::{shebang, Languages};
use super::runnable::{Built, Program};
use super::snapshot::{Constants, Snapshot};
use super::source::Source;
use crate::engine::run::{End, Job, Limits, Runner};
use crate::support::hash::Hasher;
use crate::support::scratch::Scratch;

/// The sub-folder of a build for the copied sources.
const SOURCES: &str = "src";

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
    let language = &source.language;
    let snapshot = Snapshot::of(source, constants)?;
    if language.entry.is_some() && snapshot.is_blank() {
        return Ok(Built::Failed("the file is empty".into()));
    }

    let mut hasher = hash_of_build(source, &snapshot);
    let folder = path::absolute(cache.join("build").join(hasher.finish()))?;
    if !folder.is_dir() {
        let scratch = Scratch::new(cache)?;
        snapshot.write_to(&scratch.path().join(SOURCES))?;
        if let Some(message) = compile(runner, &snapshot, &language.build, scratch.path())? {
            return Ok(Built::Failed(message));
        }
        scratch.keep_as(&folder)?;
    }

    let sources = folder.join(SOURCES);
    let words = snapshot.fill(&language.run, &folder, &sources.join(snapshot.main_folder()));
    let program = Program { words, allowance: language.allowance.clone(), sources: Some(sources) };
    // How it is run makes it another program, but needs no other build.
    let name = hasher.add(format!("{language:?}")).finish();
    Ok(Built::Ready(program, name))
}

/// All that bears on what the compiler makes.
fn hash_of_build(source: &Source, snapshot: &Snapshot) -> Hasher {
    let mut hasher = Hasher::default();
    hasher.add(format!("{:?} {:?} {:?}", source.language.build, snapshot.main, snapshot.units));
    for compiler in installed_compilers(source) {
        hasher.add_path(&compiler).add_stamp(&compiler);
    }
    for file in &snapshot.files {
        hasher.add_path(&file.name).add(&file.contents);
    }
    hasher
}

/// Runs the command `build` on the sources below `folder`. Returns the message if that fails.
fn compile(
    runner: &mut Runner,
    snapshot: &Snapshot,
    build: &[String],
    folder: &Path,
) -> Result<Option<Vec<u8>>> {
    let Some(compiler) = build.first() else { return Ok(None) };
    let run = runner.run(&Job {
        command: snapshot.fill(build, folder, Path::new("")),
        input: None,
        folder: Some(folder.join(SOURCES).join(snapshot.main_folder())),
        limits: Limits::TOOL,
    })?;
    let said = [run.stdout, run.stderr].concat();
    let message = match run.end {
        End::Exit(0) => return Ok(None),
        // A version manager's stand-in says so, as a shell would, when it finds nothing.
        End::Exit(127) if !compiler.starts_with("./") => {
            return Err(NoCompiler(compiler.clone()).into())
        }
        End::Exit(_) | End::Signal(_) if !said.is_empty() => said,
        End::Exit(_) | End::Signal(_) => "the compiler failed, and said nothing".into(),
        _ => [b"the compiler took too much time, memory or output\n", &said[..]].concat(),
    };
    Ok(Some(message))
}

/// Builds a checker or the like, which may also be a program already. Nothing is an `Err` here.
pub fn build_tool(
    runner: &mut Runner,
    path: &Path,
    languages: &Languages,
    constants: &Constants,
    cache: &Path,
) -> Built {
    let built = if path.is_dir() || languages.of(path).is_some() {
        Source::of_tool(path, languages).and_then(|source| build(runner, &source, constants, cache))
    } else {
        ready_made(runner, path)
    };
    built.unwrap_or_else(|error| Built::Failed(format!("{error:#}").into()))
}

/// A binary or a script, which needs no build.
fn ready_made(runner: &mut Runner, path: &Path) -> Result<Built> {
    let name = Hasher::default().add_file(path)?.finish();
    // A script keeps its first line in an archive, and often loses its right to run.
    let interpreter = shebang(path).unwrap_or_default();
    let mut words: Vec<OsString> = interpreter.split_whitespace().map(Into::into).collect();
    words.push(path::absolute(path)?.into());
    // A shell exits with 2 on a syntax error, which to testlib is a wrong answer. `-n` finds one.
    if ["/sh", "/dash", "bash"].iter().any(|shell| interpreter.trim_end().ends_with(shell)) {
        let mut command = words.clone();
        command.insert(words.len() - 1, "-n".into());
        let run = runner.run(&Job { command, input: None, folder: None, limits: Limits::TOOL })?;
        if run.end != End::Exit(0) {
            return Ok(Built::Failed(run.stderr));
        }
    }
    Ok(Built::Ready(Program { words, ..Program::default() }, name))
}
