//! Builds exactly the files of a source, or finds them built already.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{bail, Context, Result};

use super::compile::Compilation;
use super::diagnosis::{read_warnings, OwnFiles};
use super::installed::missing_compiler;
use super::language::Language;
use super::languages::Languages;
use super::layout::program_in;
use super::python;
use super::runnable::{Built, Image, Program};
use super::snapshot::Snapshot;
use super::source::Source;
use crate::engine::doubt::Doubt;
use crate::engine::run::Runner;
use crate::support::hash::Hasher;
use crate::support::{files, text};

#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub languages: &'a Languages,
    pub cache: &'a Path,
    /// Whether programs are built with their language's checks on.
    pub with_checks: bool,
}

impl Builder<'_> {
    /// A compile error is [`Built::Failed`]. An `Err` is never the fault of the source's code.
    pub fn build(&self, runner: &mut Runner, source: &Source) -> Result<Built, Doubt> {
        if let Some(refusal) = &source.refusal {
            return Ok(Built::Failed(refusal.clone().into()));
        }
        if let Some(why) = missing_compiler(&source.language) {
            return Err(Doubt::NoCompiler(why.to_string()));
        }
        self.compile(runner, source).map_err(|error| Doubt::trouble(&error))
    }

    fn compile(&self, runner: &mut Runner, source: &Source) -> Result<Built> {
        let language = self.language_of(source)?;
        let snapshot = Snapshot::of(source)?;
        if language.entry.is_some() && snapshot.is_blank() {
            return Ok(Built::Failed("the file is empty".into()));
        }
        let flags = self.library_flags(runner, source)?;
        let compilation = Compilation::new(snapshot, &language, &flags, self.cache)?;
        match compilation.run(runner)? {
            Some(message) => Ok(Built::Failed(message)),
            None => self.finish(source, &language, compilation),
        }
    }

    /// Compiles the one unit of a C or C++ `source` without linking it. Gives the path of the object
    /// file, or `None` if the unit does not compile.
    pub(super) fn object(&self, runner: &mut Runner, source: &Source) -> Result<Option<PathBuf>> {
        let (language, flags) = (self.language_of(source)?, ["-c".into()]);
        let compilation = Compilation::new(Snapshot::of(source)?, &language, &flags, self.cache)?;
        Ok(compilation.run(runner)?.is_none().then(|| program_in(&compilation.folder)))
    }

    fn language_of(&self, source: &Source) -> Result<Language> {
        let cache = self.cache;
        fs::create_dir_all(cache).with_context(|| format!("cannot make {}", text::path(cache)))?;
        let mut language = source.language.clone();
        if self.with_checks {
            language.turn_checks_on();
        }
        python::adapt(&mut language, source);
        Ok(language)
    }

    /// Puts the files for a run beside the build, and names the program after all that it is given.
    fn finish(&self, source: &Source, language: &Language, built: Compilation) -> Result<Built> {
        let warnings = built.warnings();
        let build_name = built.name();
        let Compilation { snapshot, folder, .. } = built;
        let mut extras = snapshot.extras(source)?;
        let mut own_files = snapshot.own_files;
        own_files.append(&mut extras.own_files);

        let mut hasher = Hasher::default();
        // How it is run makes it another program, though it needs no other build.
        hasher.add(build_name);
        hasher.add(format!("{language:?}")).add_path(&snapshot.layout.working_folder);
        extras.add_to(&mut hasher);
        // A report names the user's files, and a Java file is built under another name.
        for file in &own_files {
            hasher.add_path(&file.name);
        }

        // An interpreter's paths count from the top of the sources, and a compiler's from where it ran.
        let layout = snapshot.layout;
        let base =
            if language.is_interpreted() { PathBuf::new() } else { layout.build_folder.clone() };
        let image = Image::new(folder, layout, &extras, self.cache)?;
        let own_files = OwnFiles::copied(own_files, &base, image.sources(), self.cache);
        let warnings = read_warnings(&warnings, &own_files);
        let mut program = Program::from_source(language, image, own_files, self.cache);
        program.warnings = warnings;
        program.caveat = source.caveat.clone();
        Ok(Built::Ready(program.into(), hasher.finish()))
    }

    /// Builds the crate that a Rust source uses, as one in the workspace may use `gridcore`, and
    /// gives the compiler's flags for it. The crate is cached like any other build.
    fn library_flags(&self, runner: &mut Runner, source: &Source) -> Result<Vec<OsString>> {
        let library = source.language.library.as_ref().filter(|_| source.uses_library);
        let Some((name, root)) = library else { return Ok(Vec::new()) };
        let is_rustc = |word: &&String| Path::new(word).file_stem() == Some("rustc".as_ref());
        let compiler = source.language.build.first().and_then(|command| command.first());
        let Some(rustc) = compiler.filter(is_rustc) else { return Ok(Vec::new()) };

        let folder = root.parent().unwrap_or(root);
        let mut snapshot = Snapshot::default();
        for file in files::below(folder)? {
            snapshot.files.insert(file.strip_prefix(folder)?.into(), files::read(&file)?);
        }
        snapshot.layout.main = root.strip_prefix(folder)?.into();
        let mut command = vec![rustc.clone(), format!("--crate-name={name}")];
        let rest = ["--edition=2021", "-O", "--crate-type=rlib", "--out-dir={program}", "{main}"];
        command.extend(rest.map(String::from));
        let language = Language { build: vec![command], ..source.language.clone() };
        let compilation = Compilation::new(snapshot, &language, &[], self.cache)?;
        if let Some(message) = compilation.run(runner)? {
            let message = text::preview(&message).join("\n");
            bail!("{} does not compile:\n{message}", text::path(folder));
        }
        let mut flag = OsString::from(format!("--extern={name}="));
        flag.push(program_in(&compilation.folder).join(format!("lib{name}.rlib")));
        Ok(vec![flag])
    }
}
