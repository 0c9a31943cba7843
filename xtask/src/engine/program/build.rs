//! Builds a source, or finds it built already.
//!
//! A folder is compiled whole. A file is compiled with as few others as will do, so that a change
//! to an unrelated neighbour needs no new build. These are tried in turn:
//!
//! 1. The file, and what it is seen to include.
//! 2. Those, and the helpers that it may have to be linked with.
//! 3. Those, and all its neighbours, if the compiler has named one that it could not find.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::compile::Compilation;
use super::fault::{read_warnings, OwnFiles};
use super::installed::missing_compiler;
use super::instance::Image;
use super::java_packages::files_of_imported_packages;
use super::languages::Languages;
use super::neighbours::{self, may_hide_a_header, Neighbours};
use super::runnable::{Built, Program};
use super::snapshot::Snapshot;
use super::source::{Reach, Source};
use super::terms::Terms;
use super::{helpers, library};
use crate::engine::run::Runner;
use crate::support::hash::Hasher;
use crate::support::{files, text};

/// A compile error is [`Built::Failed`]. An `Err` is never the fault of the source's code.
pub fn build(runner: &mut Runner, source: &Source, cache: &Path) -> Result<Built> {
    // A solution that cannot start gets its verdict from its runs.
    let mut solution = source.clone();
    solution.language.starts.clear();
    build_source(runner, &solution, cache)
}

/// Builds a checker or the like, which may also be a binary or a script. Whatever keeps it from
/// starting is [`Built::Failed`].
pub fn build_tool(
    runner: &mut Runner,
    path: &Path,
    languages: &Languages,
    terms: Terms,
    cache: &Path,
) -> Built {
    // An empty script exits with 0, and so would accept everything.
    if fs::read(path).is_ok_and(|contents| contents.trim_ascii().is_empty()) {
        return Built::Failed("the file is empty".into());
    }
    let source = if path.is_dir() || languages.of(path).is_some() {
        Source::of_tool(path, languages, terms)
    } else {
        Source::ready_made(path, terms)
    };
    match source.and_then(|source| build_source(runner, &source, cache)) {
        Ok(built) => built,
        Err(error) => Built::Failed(format!("{error:#}").into()),
    }
}

fn build_source(runner: &mut Runner, source: &Source, cache: &Path) -> Result<Built> {
    if let Some(refusal) = &source.refusal {
        return Ok(Built::Failed(refusal.clone().into()));
    }
    if let Some(why) = missing_compiler(&source.language) {
        return Err(why.into());
    }
    fs::create_dir_all(cache).with_context(|| format!("cannot make {}", text::path(cache)))?;
    let (mut folder, mut beside) = (Vec::new(), Neighbours::default());
    match source.reach {
        Reach::Folder => {
            let all = neighbours::whole_folder(source, cache)?;
            (beside.files, folder) = all.into_iter().partition(|it| may_hide_a_header(source, it));
        }
        Reach::Beside => beside = neighbours::beside(source, Some(cache)),
        Reach::Alone => {}
    }
    let snapshot = Snapshot::of(source, &folder)?;
    if source.language.entry.is_some() && snapshot.is_blank() {
        return Ok(Built::Failed("the file is empty".into()));
    }

    let flags = library::flags(runner, source, cache)?;
    let compilation_of = |snapshot| Compilation::new(snapshot, &source.language, &flags, cache);
    let mut compilation = compilation_of(snapshot)?;
    // Without this note, each run of a program with helpers would first fail to build alone.
    let note = compilation.folder.with_extension("needs-more");
    let noted = fs::read(&note).ok();
    let Some(first_failure) = noted.map_or_else(|| compilation.run(runner), |it| Ok(Some(it)))?
    else {
        return finish(source, compilation, &folder, &beside, cache);
    };

    let helpers = helpers::likely_helpers(source, &candidates(source, &beside));
    let joined = source.clone().with_units(helpers.clone());
    let mut failure = Some(first_failure.clone());
    if !helpers.is_empty() {
        compilation = compilation_of(Snapshot::of(&joined, &folder)?)?;
        failure = compilation.run(runner)?;
    }
    if failure.as_ref().is_some_and(|message| names_a_neighbour(message, &joined, &beside)) {
        let mut others = beside.files.clone();
        others.retain(|file| !may_hide_a_header(source, file));
        compilation = compilation_of(Snapshot::of(&joined, &others)?)?;
        failure = compilation.run(runner)?;
    }
    if let Some(message) = failure {
        return Ok(Built::Failed(message));
    }
    files::replace(&note, &first_failure)?;
    finish(&joined, compilation, &folder, &beside, cache)
}

/// The files among which the helpers of `source` are looked for.
fn candidates(source: &Source, beside: &Neighbours) -> Vec<PathBuf> {
    let mut candidates = files_of_imported_packages(source);
    if source.reach == Reach::Folder {
        return candidates;
    }
    candidates.extend_from_slice(&beside.files);
    // The body of a header may lie beside the header, wherever that is.
    let folders: BTreeSet<_> = source.files.iter().filter_map(|file| file.parent()).collect();
    for folder in folders {
        candidates.extend(files::children(folder).unwrap_or_default());
    }
    candidates.sort();
    candidates.dedup();
    candidates
}

/// Whether the compiler's `message` has the name of a file that the compiler was not given.
fn names_a_neighbour(message: &[u8], source: &Source, beside: &Neighbours) -> bool {
    beside.files.iter().filter(|file| !source.files.contains(*file)).any(|file| {
        let name = file.file_name().unwrap_or_default().as_encoded_bytes();
        // A name with no extension, such as `a` or `main`, is in nearly every message.
        file.extension().is_some() && memchr::memmem::find(message, name).is_some()
    })
}

/// Puts a file's neighbours beside its build, and names the program after all that it is given.
fn finish(
    source: &Source,
    compilation: Compilation,
    own_folder: &[PathBuf],
    beside: &Neighbours,
    cache: &Path,
) -> Result<Built> {
    let warnings = compilation.warnings();
    let build_name = compilation.name();
    let Compilation { snapshot, folder, .. } = compilation;
    let mut extras = snapshot.extras(source, &beside.files)?;
    let mut own_files = snapshot.own_files;
    own_files.append(&mut extras.own_files);
    let mut hasher = Hasher::default();
    // How it is run makes it another program, though it needs no other build.
    hasher.add(build_name);
    hasher.add(format!("{:?}", source.language));
    extras.add_to(&mut hasher);
    // A report names the user's files, and a Java file is built under another name.
    for file in &own_files {
        hasher.add_path(&file.name);
    }

    // An interpreter's paths count from the top of the sources, and a compiler's from where it ran.
    let is_interpreted = source.language.run.iter().any(|word| word.contains("{main}"));
    let base = snapshot.layout.main.parent().filter(|_| !is_interpreted);
    let base = base.map(PathBuf::from).unwrap_or_default();
    let image = Image::new(folder, snapshot.layout, &extras, cache)?;
    let own_files = OwnFiles::copied(own_files, &base, image.sources(), cache);
    let warnings = read_warnings(&warnings, &own_files);
    let mut program = Program::from_source(&source.language, image, own_files, cache);
    program.warnings = warnings;
    program.sources = source.files.clone();
    program.own_case_file = neighbours::own_case_file(source, own_folder);
    if beside.is_partial {
        program.caveat = Some(format!(
            "the folder of {} is large, so it gets only the files there that its code names",
            text::path(&source.path)
        ));
    }
    Ok(Built::Ready(program.into(), hasher.finish()))
}
