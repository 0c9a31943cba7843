//! Builds a source together with the other files that its compiler asks for.
//!
//! A build starts from few files. While it fails, the files that the message names are added, and
//! then the helpers that define what it lacks. For example, `main.c` first fails for want of
//! `add.h`. With that it fails for want of the function `add`, and `add.c` turns out to define it.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::build::Builder;
use super::compile::printed_by;
use super::installed::missing_compiler;
use super::java::Declarations;
use super::language::Language;
use super::place::{without_quoted_source, Reach};
use super::runnable::Built;
use super::snapshot::Snapshot;
use super::source::Source;
use crate::engine::doubt::Doubt;
use crate::engine::run::Runner;
use crate::support::files;
use crate::support::text::mentions;

/// This is how GNU's, LLVM's and Apple's linkers say that something is defined nowhere.
const UNDEFINED: [&str; 3] = ["undefined reference", "undefined symbol", "Undefined symbols"];
/// This is how linkers and compilers say that something is defined twice.
const DEFINED_TWICE: [&str; 4] =
    ["multiple definition", "duplicate symbol", "duplicate class", "redeclared in this block"];
/// Beside a file that the user names there may be hundreds of others. Only this many are compiled
/// to learn whether the file needs one.
const MOST_TRIED: usize = 20;

/// A C or C++ file that has been compiled, but not linked.
pub struct Object {
    path: PathBuf,
    defined: HashSet<String>,
    undefined: HashSet<String>,
    pub has_entry: bool,
}

pub fn is_link_error(message: &[u8]) -> bool {
    mentions(message, &UNDEFINED)
}

impl Builder<'_> {
    /// Builds `source`, and adds to it the files that it turns out to need and may have.
    pub(super) fn link(&self, runner: &mut Runner, source: &mut Source) -> Result<Built, Doubt> {
        let mut built = self.build(runner, source)?;
        // This may come to hold files that the source must not have, only to see if they help.
        let mut wider = source.clone();
        let mut wider_built = built.clone();
        while let Built::Failed(message) = &wider_built {
            if !add_named(&mut wider, message) && !self.add_helpers(runner, &mut wider, message)? {
                break;
            }
            wider_built = self.build(runner, &wider)?;
            if forbidden(source, &wider).is_empty() {
                (*source, built) = (wider.clone(), wider_built.clone());
            }
        }

        let has_clash = matches!(&wider_built, Built::Failed(it) if mentions(it, &DEFINED_TWICE));
        let neighbours = forbidden(source, &wider);
        if !neighbours.is_empty() && (has_clash || wider_built.program().is_some()) {
            return Err(Doubt::NeedsNeighbours { file: source.main.clone(), neighbours });
        }
        if has_clash && source.parts().len() > 1 {
            return Err(Doubt::Clash(source.parts().iter().map(|it| source.name_of(it)).collect()));
        }
        Ok(built)
    }

    /// Adds the nearest files that define what `source` lacks. Returns whether there were any.
    fn add_helpers(
        &self,
        runner: &mut Runner,
        source: &mut Source,
        message: &[u8],
    ) -> Result<bool, Doubt> {
        let language = source.language.clone();
        let lacks_no_symbol = language.has_objects() && !is_link_error(message);
        if !language.joins_files() || lacks_no_symbol {
            return Ok(false);
        }
        for mut others in self.circles_around(source) {
            let has_added = if language.starts_in_a_class() {
                add_classes(source, &others, message)
            } else {
                if source.place.reach == Reach::Beside && others.len() > MOST_TRIED {
                    return if language.has_objects() {
                        Err(Doubt::Unlinked(message.into()))
                    } else {
                        Ok(false)
                    };
                }
                // A file that builds on its own is another program. In a class, each file is built
                // for its own row anyway, so this costs nothing more.
                others.retain(|other| !self.builds_alone(runner, other, source));
                if language.has_objects() {
                    self.add_objects(runner, source, &others)?
                } else {
                    source.units.extend(others.iter().cloned());
                    !others.is_empty()
                }
            };
            if has_added {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The sources that `source` could be joined with: first those in its own place, and then those
    /// in each folder above that which is its author's.
    fn circles_around(&self, source: &Source) -> Vec<Vec<PathBuf>> {
        let place = &source.place;
        let mut circles = match &place.reach {
            Reach::Folder(top) => {
                let folders = place.folder().ancestors().take_while(|it| it.starts_with(top));
                folders.map(|folder| place.files_in(folder)).collect()
            }
            Reach::Beside | Reach::Alone => vec![place.files_beside()],
        };
        let is_alike = |other: &Language| {
            other.name == source.language.name
                || (other.has_objects() && source.language.has_objects())
        };
        let parts = source.parts();
        for circle in &mut circles {
            circle.retain(|file| {
                !parts.contains(file) && self.languages.of(file).is_some_and(is_alike)
            });
        }
        circles
    }

    /// `file` as a program of its own, which can read the same files as `beside`.
    fn source_like(&self, file: &Path, beside: &Source) -> Result<Source> {
        let language = self.languages.of(file).context("it is in no known language")?;
        let mut source = Source::new(file, language, &beside.place, self.languages)?;
        if beside.place.reach != Reach::Alone {
            source.code = beside.code.clone();
        }
        Ok(source)
    }

    fn builds_alone(&self, runner: &mut Runner, file: &Path, beside: &Source) -> bool {
        let Ok(source) = self.source_like(file, beside) else { return false };
        matches!(self.build(runner, &source), Ok(Built::Ready(..)))
    }

    /// Adds those of `others` that define a symbol which `source` lacks, however indirectly, as a
    /// linker takes them from a library. Returns whether there were any.
    pub(super) fn add_objects(
        &self,
        runner: &mut Runner,
        source: &mut Source,
        others: &[PathBuf],
    ) -> Result<bool, Doubt> {
        let (mut joined, mut spare) = (Vec::new(), Vec::new());
        for part in source.parts() {
            let Some(object) = self.object_of(runner, part, source)? else { return Ok(false) };
            joined.push((part.clone(), object));
        }
        if !joined.iter().any(|(_, object)| object.has_entry) {
            return Ok(false);
        }
        for other in others {
            let object = self.object_of(runner, other, source)?;
            spare.extend(object.filter(|it| !it.has_entry).map(|it| (other.clone(), it)));
        }

        let before = joined.len();
        loop {
            let is_lacking = |symbol: &String| {
                joined.iter().any(|(_, object)| object.undefined.contains(symbol))
                    && !joined.iter().any(|(_, object)| object.defined.contains(symbol))
            };
            // If two define one symbol, both are taken, so that the linker reports the clash.
            let needed: Vec<_>;
            (needed, spare) =
                spare.into_iter().partition(|(_, it)| it.defined.iter().any(is_lacking));
            if needed.is_empty() {
                break;
            }
            joined.extend(needed);
        }
        if joined.len() == before {
            return Ok(false);
        }

        // C++'s compiler can link C, but C's cannot link C++.
        let mut languages = joined.iter().filter_map(|(file, _)| self.languages.of(file));
        if let Some(language) = languages.find(|it| it.name != "c" && source.language.name == "c") {
            source.language = language.clone();
        }
        (source.units, source.objects) = Default::default();
        for (file, object) in joined {
            if self.languages.of(&file).is_some_and(|it| it.name == source.language.name) {
                source.units.insert(file);
            } else {
                source.objects.insert(file, object.path);
            }
        }
        Ok(true)
    }

    /// Compiles `file`, and asks `nm` for its symbols. Gives `None` if it does not compile.
    pub(super) fn object_of(
        &self,
        runner: &mut Runner,
        file: &Path,
        beside: &Source,
    ) -> Result<Option<Object>, Doubt> {
        let mut ask = || -> Result<Option<Object>> {
            let mut source = self.source_like(file, beside)?;
            source.code = beside.code.clone();
            if missing_compiler(&source.language).is_some() {
                return Ok(None);
            }
            let Some(path) = self.object(runner, &source)? else { return Ok(None) };
            let mut snapshot = Snapshot::default();
            snapshot.files.insert("unit.o".into(), files::read(&path)?);
            let symbols = printed_by(runner, &["nm", "-g", "-P", "unit.o"], snapshot, self.cache)?;
            Ok(Some(Object::new(path, &String::from_utf8_lossy(&symbols), &source.language)))
        };
        ask().map_err(|error| Doubt::trouble(&error))
    }
}

impl Object {
    /// Each line of `symbols` has a name and a letter, which is `U` for a name that is not defined.
    fn new(path: PathBuf, symbols: &str, language: &Language) -> Self {
        let (mut defined, mut undefined) = (HashSet::new(), HashSet::new());
        for line in symbols.lines() {
            match line.split_whitespace().collect::<Vec<_>>()[..] {
                [name, "U" | "w" | "v", ..] => undefined.insert(name.to_owned()),
                [name, _, ..] => defined.insert(name.to_owned()),
                _ => false,
            };
        }
        // macOS puts an underscore before each name.
        let entry = language.entry.as_deref().unwrap_or_default();
        let has_entry = defined.contains(entry) || defined.contains(&format!("_{entry}"));
        Self { path, defined, undefined, has_entry }
    }
}

/// Lets the compiler read the files that its `message` names. Returns whether there were any.
fn add_named(source: &mut Source, message: &[u8]) -> bool {
    let library = source.language.library.as_ref().filter(|_| !source.uses_library);
    if library.is_some_and(|(name, _)| mentions(message, &[name])) {
        source.uses_library = true;
        return true;
    }
    // An interpreter only checks the syntax of one file, and no other file can mend that.
    if source.language.is_interpreted() {
        return false;
    }
    let named = source.lacking(message);
    // The compiler stops at the first header that it lacks, so a library's headers come together.
    let headers = named.iter().filter(|file| source.language.has_header(file));
    let folders: BTreeSet<_> = headers.filter_map(|header| header.parent()).collect();
    for folder in folders.into_iter().filter(|folder| *folder != source.place.folder()) {
        let files = source.place.files_in(folder).into_iter();
        source.code.extend(files.filter(|file| source.language.has_header(file)));
    }
    source.code.extend(named.iter().cloned());
    !named.is_empty()
}

/// Adds those of `others` that declare a class which the compiler's `message` names, and which the
/// compiler has not found by its file's name. Returns whether there were any.
fn add_classes(source: &mut Source, others: &[PathBuf], message: &[u8]) -> bool {
    let message = without_quoted_source(message);
    let mut lacking: HashSet<_> =
        message.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let is_in_its_own_file = |file: &&PathBuf| {
        let declared = Declarations::in_file(file);
        let top = file.parent().and_then(|folder| declared.top_of_packages(folder));
        top == Some(&source.build_folder)
            && declared.classes.iter().any(|it| file.file_stem() == Some(it.as_ref()))
    };
    for file in source.units.iter().chain(source.code.iter().filter(is_in_its_own_file)) {
        for class in Declarations::in_file(file).classes {
            lacking.remove(class.as_str());
        }
    }
    let declares_one = |file: &&PathBuf| {
        let declared = Declarations::in_file(file);
        // With a `main`, a file is another program, whose classes are its own.
        declared.mains.is_empty() && declared.classes.iter().any(|it| lacking.contains(it.as_str()))
    };
    let helpers: Vec<_> = others.iter().filter(declares_one).cloned().collect();
    source.code.retain(|file| !helpers.contains(file));
    source.units.extend(helpers.iter().cloned());
    !helpers.is_empty()
}

/// The names of the files that `wider` has beyond `source`, and that may be somebody else's.
fn forbidden(source: &Source, wider: &Source) -> Vec<PathBuf> {
    let added: BTreeSet<_> = match source.place.reach {
        Reach::Folder(_) => BTreeSet::new(),
        Reach::Beside => &wider.parts() - &source.parts(),
        Reach::Alone => wider.files().filter(|file| **file != source.main).collect(),
    };
    added.into_iter().map(|file| source.name_of(file)).collect()
}
