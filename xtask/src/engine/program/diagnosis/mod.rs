//! Finds the line of the user's own source at which a program failed, or of which its
//! compiler warned.
//!
//! `trace` reads the report that the program left on standard error. That gives the lines of a stack,
//! innermost first. The first of them that names one of the user's files, and not one of a
//! library's, is the faulty one.
//!
//! Only a report of a known shape is read. A line such as `sol.cpp:12: x = 3`, which the program
//! printed for its author, blames nobody.

mod trace;

use std::cmp::Reverse;
use std::path;
use std::path::{Component, Path, PathBuf};

pub use self::trace::why_it_cannot_start;
use self::trace::Trace;
use crate::engine::program::layout::SOURCES;
use crate::support::{files, text};

/// How many of the calls that led to a fault are kept.
const MOST_CALLERS: usize = 3;

/// A line of the user's own source.
#[derive(Clone)]
pub struct SourceLine {
    /// The file's name within the program. It says nothing of this machine.
    pub name: PathBuf,
    /// Where the user keeps the file.
    pub path: PathBuf,
    pub number: usize,
    pub text: Vec<u8>,
}

/// What went wrong in a run, and where.
pub struct Diagnosis {
    pub what: String,
    /// The faulty line, and then the lines that called it. Empty if the trace names no line.
    pub lines: Vec<SourceLine>,
    /// Where the report of a sanitizer or a panic starts on standard error. What comes before
    /// that, the program printed itself.
    pub check_starts_at: Option<usize>,
}

impl Diagnosis {
    pub(super) fn read(stderr: &[u8], files: &OwnFiles) -> Option<Self> {
        let trace = read_trace(stderr)?;
        let mut places: Vec<_> = trace.stack.iter().filter_map(|it| files.named_in(it)).collect();
        if trace.is_stack_overflow {
            // The stack may run out at any line. The line that fills it is the recursive call.
            let count = |place| places.iter().filter(|other| *other == place).count();
            let most_repeated = places.iter().min_by_key(|place| Reverse(count(*place)));
            places = Vec::from_iter(most_repeated.copied());
        }
        let mut distinct = Vec::new();
        for place in places {
            if !distinct.contains(&place) && distinct.len() <= MOST_CALLERS {
                distinct.push(place);
            }
        }
        let lines: Vec<_> = distinct.into_iter().filter_map(|place| files.line(place)).collect();
        Some(Self { what: trace.what, lines, check_starts_at: trace.check_starts_at })
    }

    /// Names each file by its whole path, for a report that is read on this machine.
    pub fn name_files_by_path(&mut self) {
        for line in &mut self.lines {
            line.name = line.path.clone();
        }
    }
}

fn read_trace(stderr: &[u8]) -> Option<Trace> {
    let readers = [failed_check, trace::python, trace::java, trace::node, trace::failed_assert];
    readers.iter().find_map(|read| read(stderr))
}

/// Whether `stderr` has the report of a sanitizer or a panic.
pub fn has_failed_a_check(stderr: &[u8]) -> bool {
    failed_check(stderr).is_some()
}

fn failed_check(stderr: &[u8]) -> Option<Trace> {
    let readers =
        [trace::undefined_behaviour, trace::address, trace::panic, trace::rust_stack_overflow];
    readers.iter().filter_map(|read| read(stderr)).min_by_key(|trace| trace.check_starts_at)
}

/// A compiler's warning about one of the user's own files.
#[derive(Clone)]
pub struct Warning {
    pub line: SourceLine,
    pub what: String,
}

/// GCC writes `FILE:3:5: warning: WHAT`. Rust writes `warning: WHAT`, and the place below that.
pub fn read_warnings(message: &[u8], files: &OwnFiles) -> Vec<Warning> {
    let message = String::from_utf8_lossy(message);
    let lines: Vec<_> = message.lines().collect();
    let mut warnings: Vec<Warning> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let Some((before, what)) = line.split_once("warning: ") else { continue };
        let place = if before.is_empty() { lines.get(index + 1).unwrap_or(&"") } else { before };
        let Some(line) = files.named_in(place).and_then(|place| files.line(place)) else {
            continue;
        };
        // A template or a header is compiled more than once, and warned of each time.
        let is_same = |other: &Warning| {
            (&other.line.path, other.line.number, &*other.what) == (&line.path, line.number, what)
        };
        if !warnings.iter().any(is_same) {
            warnings.push(Warning { line, what: what.into() });
        }
    }
    warnings
}

pub struct OwnFile {
    /// The file's name within the program.
    pub name: PathBuf,
    /// Where the user keeps it.
    pub path: PathBuf,
    /// Its path among the copied sources, or else its `path`. A Java file may have been renamed.
    pub built_as: PathBuf,
}

/// Tells whether a line of a trace names one of the user's own files, and quotes that file.
///
/// The whole path must fit. A user's `random.py` is not Python's own `/usr/lib/python3/random.py`.
#[derive(Default)]
pub struct OwnFiles {
    files: Vec<OwnFile>,
    /// The folders from which a relative path in a trace may count.
    bases: Vec<PathBuf>,
    /// The folder that holds the files as they were built.
    sources: PathBuf,
    /// The cache, with and without its links resolved. All copies of the sources lie in it.
    cache: Vec<PathBuf>,
}

/// The index of a file, and a line's number.
pub type Place = (usize, usize);

impl OwnFiles {
    /// The files of a build, whose copies lie in `sources`. `base` counts from there.
    pub fn copied(files: Vec<OwnFile>, base: &Path, sources: PathBuf, cache: &Path) -> Self {
        let cache = vec![files::resolved(cache), path::absolute(cache).unwrap_or(cache.into())];
        Self { files, bases: vec![base.into()], sources, cache }
    }

    /// The files at `paths`, which another tool has built where they lie, from the folder `top`.
    pub fn in_place(paths: Vec<PathBuf>, top: &Path) -> Self {
        let own_file = |path: PathBuf| OwnFile {
            name: path.strip_prefix(top).unwrap_or(&path).into(),
            built_as: path.clone(),
            path,
        };
        // Rust's backtrace shortens the paths that lie below the current folder.
        let bases = vec![top.into(), std::env::current_dir().unwrap_or_default()];
        Self { files: paths.into_iter().map(own_file).collect(), bases, ..Self::default() }
    }

    /// The place that `line` names as `FILE:12`, or as Python's `"FILE", line 12`.
    pub(super) fn named_in(&self, line: &str) -> Option<Place> {
        for (index, file) in self.files.iter().enumerate() {
            let name = files::name(&file.built_as);
            for (at, _) in line.match_indices(name.as_ref()) {
                let (before, after) = line.split_at(at + name.len());
                match line_number(after) {
                    Some(number) if self.ends_with_path_of(file, before) => {
                        return Some((index, number));
                    }
                    _ => {}
                }
            }
        }
        None
    }

    fn ends_with_path_of(&self, file: &OwnFile, text: &str) -> bool {
        // Java names no folder, as in `at Main.main(Main.java:3)`.
        if file.built_as.extension().is_some_and(|extension| extension == "java") {
            let name = files::name(&file.built_as);
            let is_library = ["at java.", "at jdk.", "at sun."].iter().any(|it| text.contains(it));
            if text.ends_with(&format!("({name}")) {
                return !is_library;
            }
        }
        // A path may have spaces in it, so each place where one could start is tried.
        let starts = text.match_indices([' ', '(', '"']).map(|(at, _)| at + 1);
        [0].into_iter().chain(starts).any(|start| {
            let path = text[start..].strip_prefix("file://").unwrap_or(&text[start..]);
            self.is_path_of(file, Path::new(path))
        })
    }

    fn is_path_of(&self, file: &OwnFile, path: &Path) -> bool {
        if let Some(in_cache) = self.cache.iter().find_map(|cache| path.strip_prefix(cache).ok()) {
            let in_sources = in_cache.iter().skip_while(|part| *part != SOURCES).skip(1);
            return without_dots(&in_sources.collect::<PathBuf>()) == file.built_as;
        }
        self.bases.iter().any(|base| without_dots(&base.join(path)) == file.built_as)
    }

    /// Gives `None` if the file has no such line, as after a `#line` directive.
    pub(super) fn line(&self, (index, number): Place) -> Option<SourceLine> {
        let OwnFile { name, path, built_as } = &self.files[index];
        let contents = files::read(&self.sources.join(built_as)).ok()?;
        let text = text::lines(&text::normalise(&contents)).nth(number.checked_sub(1)?)?.into();
        Some(SourceLine { name: name.clone(), path: path.clone(), number, text })
    }
}

/// Reads the number at the start of `:12:5` or of `", line 12`.
fn line_number(text: &str) -> Option<usize> {
    let text = text.strip_prefix(':').or(text.strip_prefix("\", line "))?;
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// Turns `a/./b/../c` into `a/c`. It does not look at the disk, since the folders may be gone.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => {
                plain.pop();
            }
            _ => plain.push(part),
        }
    }
    plain
}
