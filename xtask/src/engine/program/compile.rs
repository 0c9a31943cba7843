//! Compiles one snapshot into the cache, and tells the source's faults from the machine's.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use anyhow::{bail, ensure, Result};

use super::cargo;
use super::dependencies::{Dependencies, COMPILERS_LIST};
use super::installed::{skip_shim, NoCompiler};
use super::language::{Language, Template};
use super::languages::FILE_NAME as LANGUAGES_FILE;
use super::precompiled::Header;
use super::snapshot::Snapshot;
use super::toolchain::Toolchain;
use crate::engine::run::{is_disk_full, Confinement, End, Run, Runner};
use crate::support::hash::Hasher;
use crate::support::scratch::Scratch;
use crate::support::text::mentions;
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

/// How GCC and clang say that they found no such header.
const NO_SUCH_HEADER: [&str; 2] = [": No such file or directory", "' file not found"];

/// If earlier builds are not to be used, this holds the folders that have been built again since.
static REBUILT: Mutex<Option<BTreeSet<PathBuf>>> = Mutex::new(None);

/// From now on, each program is built once more, even if the cache has its build.
pub fn build_afresh() {
    *rebuilt() = Some(BTreeSet::new());
}

fn rebuilt() -> MutexGuard<'static, Option<BTreeSet<PathBuf>>> {
    REBUILT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One build, which may be in the cache already.
pub struct Compilation<'a> {
    pub snapshot: Snapshot,
    language: &'a Language,
    /// Words to add to the compiler's command.
    flags: &'a [OsString],
    toolchain: Toolchain,
    cache: &'a Path,
    /// Where the build is kept. Its name is a hash of all that the compiler is given.
    pub folder: PathBuf,
}

impl<'a> Compilation<'a> {
    pub fn new(
        snapshot: Snapshot,
        language: &'a Language,
        flags: &'a [OsString],
        cache: &'a Path,
    ) -> Result<Self> {
        let toolchain = Toolchain::of(language, cache);
        let mut hasher = Hasher::default();
        hasher.add(format!("{:?} {:?} {flags:?}", language.build, language.starts));
        hasher.add(toolchain.name());
        snapshot.add_to(&mut hasher);
        let folder = path::absolute(cache.join("build").join(hasher.finish()))?;
        Ok(Self { snapshot, language, flags, toolchain, cache, folder })
    }

    /// Makes sure that the build is in its folder. Returns the message of a compile error instead,
    /// if there is one. Trouble with the machine is an `Err`. Neither is kept.
    pub fn run(&self, runner: &mut Runner) -> Result<Option<Vec<u8>>> {
        let is_wanted_afresh = rebuilt().as_ref().is_some_and(|it| !it.contains(&self.folder));
        if !is_wanted_afresh && self.is_up_to_date() {
            cache::mark_as_used(&self.folder);
            return Ok(None);
        }
        let scratch = Scratch::new(self.cache)?;
        self.snapshot.write_to(scratch.path())?;
        let mut failure = self.compile(runner, scratch.path())?;
        if failure.is_none() {
            failure = self.check_start(runner, scratch.path())?;
        }
        if failure.is_none() {
            self.keep(scratch)?;
        }
        Ok(failure)
    }

    /// A hash of all that the finished build depends on: its files, its commands, its toolchain and
    /// environment, the headers that it read, and whether it is confined.
    pub fn name(&self) -> String {
        let headers = Dependencies::of(&self.folder).unwrap_or_default();
        let given = self.folder.file_name().unwrap_or_default();
        Hasher::default().add(given.as_encoded_bytes()).add(headers.stamp).finish()
    }

    fn is_up_to_date(&self) -> bool {
        Dependencies::of(&self.folder).is_some_and(|headers| headers.are_unchanged())
    }

    /// Puts a new build in the place of an outdated one. Two hand-ins may be the same program, so a
    /// build that another thread has just finished stays: it may be in use.
    fn keep(&self, build: Scratch) -> Result<()> {
        let mut rebuilt = rebuilt();
        let is_wanted_afresh = rebuilt.as_mut().is_some_and(|it| it.insert(self.folder.clone()));
        if self.folder.is_dir() && (is_wanted_afresh || !self.is_up_to_date()) {
            cache::discard(&self.folder, self.cache)?;
        }
        build.keep_as(&self.folder)
    }

    /// What the compiler said of a build with checks. It is empty for any other build.
    pub fn warnings(&self) -> Vec<u8> {
        fs::read(self.folder.join(WARNINGS)).unwrap_or_default()
    }

    /// Tries the language's commands in turn, until one shows that it works on this machine.
    fn compile(&self, runner: &mut Runner, folder: &Path) -> Result<Option<Vec<u8>>> {
        let mut trouble = None;
        for template in &self.language.build {
            let header = Header::for_source(
                &self.snapshot,
                self.language,
                template,
                &self.toolchain,
                self.cache,
            );
            let started = SystemTime::now();
            let (run, mut headers_read) =
                self.compile_with(runner, template, header.as_ref(), folder)?;
            let message = message_of(&run);
            // These are clang's words. The solution is right for the compilers that contests use.
            ensure!(
                run.end == End::Exit(0)
                    || !mentions(&message, &["fatal error: 'bits/stdc++.h' file not found"]),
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
            if run.end != End::Exit(0) {
                return Ok(Some(message));
            }
            let compilers_folder = self.snapshot.layout.compilers_folder(folder);
            headers_read.append(&mut Dependencies::listed_in(&compilers_folder, self.cache));
            let _ = fs::remove_file(compilers_folder.join(COMPILERS_LIST));
            tidy(folder)?;
            Dependencies::record(headers_read, started, folder)?;
            if self.language.checks.are_on {
                files::put(&folder.join(WARNINGS), &run.stderr)?;
            }
            return Ok(None);
        }
        let Some((compiler, message)) = trouble else {
            // The language has nothing to compile.
            Dependencies::record(BTreeSet::new(), SystemTime::now(), folder)?;
            return Ok(None);
        };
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

    /// Runs one of the language's commands. Also returns the files behind the precompiled `header`,
    /// if that was used, since the compiler does not list those.
    fn compile_with(
        &self,
        runner: &mut Runner,
        template: &[String],
        header: Option<&Header>,
        folder: &Path,
    ) -> Result<(Run, BTreeSet<PathBuf>)> {
        let mut start = |more_flags: &[OsString]| {
            self.start(runner, &self.snapshot, template, &[self.flags, more_flags].concat(), folder)
        };
        if let Some((flags, files)) = header.and_then(|header| header.ready_for(&self.snapshot)) {
            let run = start(&flags)?;
            // Only the plain command can show that the source is at fault.
            if run.end == End::Exit(0) {
                return Ok((run, files));
            }
        }
        let mut run = start(&[])?;
        // `-iquote` offers the program's own folders to `#include "a.h"` alone, so that its own
        // `time.h` cannot hide the system's. One that writes `#include <a.h>` gets them as a last
        // resort. GCC drops a folder from the first list if it is in both, hence the second run.
        let own_folders = template.iter().filter_map(|word| word.strip_prefix("-iquote"));
        let last_resorts: Vec<OsString> = own_folders
            .filter(|it| !it.is_empty())
            .map(|it| format!("-idirafter{it}").into())
            .collect();
        let lacks_a_header = mentions(&run.stderr, &NO_SUCH_HEADER);
        if run.end != End::Exit(0) && lacks_a_header && !last_resorts.is_empty() {
            run = start(&last_resorts)?;
        }
        Ok((run, BTreeSet::new()))
    }

    /// Returns why the program that is built in `folder` could never start, if the language can tell.
    fn check_start(&self, runner: &mut Runner, folder: &Path) -> Result<Option<Vec<u8>>> {
        let Language { starts, build, .. } = self.language;
        if starts.is_empty() {
            return Ok(None);
        }
        let run = self.start(runner, &self.snapshot, starts, &[], folder)?;
        if run.end == End::Exit(0) {
            return Ok(None);
        }
        // The check may not work at all on this machine, as Java 8 does not know its flag.
        let commands: Vec<_> = build.first().into_iter().chain([starts]).collect();
        Ok((!self.fails_on_trivial_program(runner, &commands)?).then(|| message_of(&run)))
    }

    /// A compiler that fails on a trivial program too is not failing because of the source.
    fn is_machines_fault(
        &self,
        runner: &mut Runner,
        failed: &Run,
        template: &Template,
        folder: &Path,
    ) -> Result<bool> {
        // A compiler quotes the source, so words that the source has prove nothing.
        let is_reported = |words: &&str| {
            mentions(&failed.stderr, &[words])
                && !self.snapshot.files.values().any(|file| mentions(file, &[words]))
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
        self.fails_on_trivial_program(runner, &[template])
    }

    fn fails_on_trivial_program(
        &self,
        runner: &mut Runner,
        commands: &[&Template],
    ) -> Result<bool> {
        let Some(text) = &self.language.trivial else { return Ok(false) };
        let mut trivial = Snapshot::default();
        trivial.layout.main = format!("Main.{}", self.language.extensions[0]).into();
        trivial.layout.class = "Main".into();
        trivial.layout.units = vec![trivial.layout.main.clone()];
        trivial.files.insert(trivial.layout.main.clone(), text.clone().into());
        let scratch = Scratch::new(self.cache)?;
        trivial.write_to(scratch.path())?;
        for command in commands {
            if self.start(runner, &trivial, command, &[], scratch.path())?.end != End::Exit(0) {
                return Ok(true);
            }
        }
        Ok(false)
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
        skip_shim(&mut command);
        if self.language.name == cargo::LANGUAGE {
            command = cargo::away_from_settings(command);
        }
        // Java 8 does not make the folder for its classes.
        if let Some(at) = template.windows(2).position(|pair| pair == ["-d", "{program}"]) {
            fs::create_dir_all(&snapshot.layout.build_command(&template[at + 1..], folder)[0])?;
        }
        // What a compiler leaves in its home is no part of the build.
        let home = Scratch::new(self.cache)?;
        let compilers_folder = snapshot.layout.compilers_folder(folder);
        let mut job = self.toolchain.build_job(command, flags, home.path(), compilers_folder);
        job.lend(folder);
        Dependencies::ask_for_list(&mut job.environment);
        runner.run(&job)
    }
}

/// Makes what a confined compiler has left in `folder` safe for the judge to copy. A link that leads
/// out of the folder is removed, since the judge would copy what the compiler could not read. Each
/// file is made executable, since the compiler could not choose its modes.
fn tidy(folder: &Path) -> Result<()> {
    if !Confinement::get().is_on {
        return Ok(());
    }
    let top = files::resolved(folder);
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        let (path, kind) = (entry.path(), entry.file_type());
        let leads_inside = || fs::canonicalize(path).is_ok_and(|real| real.starts_with(&top));
        if kind.is_file() {
            #[cfg(unix)]
            fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
        } else if !(kind.is_dir() || kind.is_symlink() && leads_inside()) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}

/// What `command` prints when it is run on a copy of `snapshot`. It is an error if it fails.
pub fn printed_by(
    runner: &mut Runner,
    command: &[&str],
    snapshot: Snapshot,
    cache: &Path,
) -> Result<Vec<u8>> {
    let template: Vec<_> = command.iter().map(|&word| word.to_owned()).collect();
    let language = Language { build: vec![template.clone()], ..Language::default() };
    let compilation = Compilation::new(snapshot, &language, &[], cache)?;
    let scratch = Scratch::new(cache)?;
    compilation.snapshot.write_to(scratch.path())?;
    let run = compilation.start(runner, &compilation.snapshot, &template, &[], scratch.path())?;
    ensure!(run.end == End::Exit(0), "'{}' failed: {}", command[0], text::prose(&run.stderr));
    Ok(run.stdout)
}

fn message_of(run: &Run) -> Vec<u8> {
    let said = [&run.stdout[..], &run.stderr].concat();
    match run.end {
        End::Exit(_) | End::Signal(_) if !said.is_empty() => said,
        End::Exit(_) | End::Signal(_) => "the compiler failed, and said nothing".into(),
        _ => [b"the compiler took too much time, memory or output\n", &said[..]].concat(),
    }
}
