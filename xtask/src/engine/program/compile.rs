//! Compiles one snapshot into the cache, and tells the source's faults from the machine's.

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{bail, ensure, Result};

use super::installed::{hash_compilers, skip_shim, NoCompiler};
use super::language::Language;
use super::languages::FILE_NAME as LANGUAGES_FILE;
use super::precompiled::Header;
use super::snapshot::Snapshot;
use crate::engine::run::{is_disk_full, End, Job, Limits, Run, Runner};
use crate::support::hash::Hasher;
use crate::support::scratch::Scratch;
use crate::support::{cache, files, text};

/// What the system says when it has too little for a large program, though it has enough for the
/// trivial one. The compiler's own files are gone by the time that we could look at the disk.
const SHORTAGES: [&str; 6] = [
    "No space left on device",
    "Disk quota exceeded",
    "Cannot allocate memory",
    "virtual memory exhausted",
    "out of memory allocating",
    "failed to map segment",
];

/// The file in a build that keeps what the compiler said.
const WARNINGS: &str = "warnings";

/// One build, which may be in the cache already.
pub struct Compilation<'a> {
    pub snapshot: Snapshot,
    language: &'a Language,
    /// Words to add to the compiler's command.
    flags: &'a [OsString],
    cache: &'a Path,
    /// Where the build is kept. Its name is a hash of all that bears on what the compiler makes.
    pub folder: PathBuf,
}

impl<'a> Compilation<'a> {
    pub fn new(
        snapshot: Snapshot,
        language: &'a Language,
        flags: &'a [OsString],
        cache: &'a Path,
    ) -> Result<Self> {
        let mut hasher = Hasher::default();
        hasher.add(format!("{:?} {:?} {flags:?}", language.build, language.starts));
        hash_compilers(language, cache, &mut hasher);
        snapshot.add_to(&mut hasher);
        let folder = path::absolute(cache.join("build").join(hasher.finish()))?;
        Ok(Self { snapshot, language, flags, cache, folder })
    }

    /// Makes sure that the build is in its folder. Returns the message of a compile error instead,
    /// if there is one. Trouble with the machine is an `Err`. Neither is kept.
    pub fn run(&self, runner: &mut Runner) -> Result<Option<Vec<u8>>> {
        if self.folder.is_dir() {
            cache::mark_as_used(&self.folder);
            return Ok(None);
        }
        let scratch = Scratch::new(self.cache)?;
        self.snapshot.write_to(scratch.path())?;
        let mut failure = self.compile(runner, scratch.path())?;
        if failure.is_none() && !self.language.starts.is_empty() {
            let run =
                self.start(runner, &self.snapshot, &self.language.starts, &[], scratch.path())?;
            failure = (run.end != End::Exit(0)).then(|| message_of(&run));
        }
        if failure.is_none() {
            scratch.keep_as(&self.folder)?;
        }
        Ok(failure)
    }

    /// What the compiler said of a build with checks. It is empty for any other build.
    pub fn warnings(&self) -> Vec<u8> {
        fs::read(self.folder.join(WARNINGS)).unwrap_or_default()
    }

    /// Tries the language's commands in turn, until one shows that it works on this machine.
    fn compile(&self, runner: &mut Runner, folder: &Path) -> Result<Option<Vec<u8>>> {
        let mut trouble = None;
        for template in &self.language.build {
            let header = Header::for_source(&self.snapshot, self.language, template, self.cache);
            let header_flags = header.as_ref().map(Header::flags).unwrap_or_default();
            let flags = [self.flags, &header_flags].concat();
            let run = self.start(runner, &self.snapshot, template, &flags, folder)?;
            let message = message_of(&run);
            // These are clang's words. The solution is right for the compilers that contests use.
            ensure!(
                run.end == End::Exit(0)
                    || !is_in(&message, "fatal error: 'bits/stdc++.h' file not found"),
                "it includes <bits/stdc++.h>, which only GCC has, and '{}' is clang here; include \
                 the standard headers by name, or install GCC and name it in {LANGUAGES_FILE}",
                text::visible(&template[0])
            );
            if run.end != End::Exit(0) && self.is_machines_fault(runner, &run, template, folder)? {
                // An old compiler fails on the first command for another reason than on the last.
                trouble = Some((&template[0], message));
                continue;
            }
            if let Some(header) = header {
                header.prepare_in_background();
            }
            if self.language.checks.are_on {
                files::put(&folder.join(WARNINGS), &run.stderr)?;
            }
            return Ok((run.end != End::Exit(0)).then_some(message));
        }
        let Some((compiler, message)) = trouble else { return Ok(None) };
        let said = text::lines(&message).map(<[u8]>::trim_ascii).find(|line| !line.is_empty());
        let (compiler, said) = (text::visible(compiler), text::prose(said.unwrap_or_default()));
        if self.language.checks.are_on {
            bail!(
                "'{compiler}' cannot build even a trivial program with its checks on, so its \
                 sanitizers may not be installed (GCC's are libasan and libubsan): {said}"
            );
        }
        bail!("'{compiler}' does not work on this machine at the moment: {said}")
    }

    /// A compiler that fails on a trivial program too is not failing because of the source.
    fn is_machines_fault(
        &self,
        runner: &mut Runner,
        failed: &Run,
        template: &[String],
        folder: &Path,
    ) -> Result<bool> {
        // A compiler quotes the source, so words that the source has prove nothing.
        let is_reported = |words: &&str| {
            is_in(&failed.stderr, words)
                && !self.snapshot.files.values().any(|file| is_in(file, words))
        };
        if matches!(failed.end, End::Signal(_))
            || is_disk_full(folder)
            || SHORTAGES.iter().any(is_reported)
        {
            return Ok(true);
        }
        // A version manager's shim exits so, as a shell would, when it finds no such program.
        if failed.end == End::Exit(127) && !template[0].starts_with("./") {
            return Err(NoCompiler::NotInstalled(template[0].clone()).into());
        }
        let Some(text) = &self.language.trivial else { return Ok(false) };
        let mut trivial = Snapshot::default();
        trivial.layout.main = format!("Main.{}", self.language.extensions[0]).into();
        trivial.layout.units = vec![trivial.layout.main.clone()];
        trivial.files.insert(trivial.layout.main.clone(), text.clone().into());
        let scratch = Scratch::new(self.cache)?;
        trivial.write_to(scratch.path())?;
        Ok(self.start(runner, &trivial, template, &[], scratch.path())?.end != End::Exit(0))
    }

    /// Runs a command on the copy of `snapshot` in `folder`.
    fn start(
        &self,
        runner: &mut Runner,
        snapshot: &Snapshot,
        template: &[String],
        flags: &[OsString],
        folder: &Path,
    ) -> Result<Run> {
        let mut command = snapshot.layout.build_command(template, folder);
        command.extend_from_slice(flags);
        skip_shim(&mut command, self.cache);
        let folder = Some(snapshot.layout.main_folder(folder));
        runner.run(&Job { command, input: None, folder, limits: Limits::TOOL })
    }
}

fn is_in(text: &[u8], words: &str) -> bool {
    memchr::memmem::find(text, words.as_bytes()).is_some()
}

fn message_of(run: &Run) -> Vec<u8> {
    let said = [&run.stdout[..], &run.stderr].concat();
    match run.end {
        End::Exit(_) | End::Signal(_) if !said.is_empty() => said,
        End::Exit(_) | End::Signal(_) => "the compiler failed, and said nothing".into(),
        _ => [b"the compiler took too much time, memory or output\n", &said[..]].concat(),
    }
}
