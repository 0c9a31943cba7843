//! Tells what a file is by its name.

use std::path::Path;

use crate::engine::problem::archive::is_archive;
use crate::engine::program::{shebang, Languages};
use crate::support::files;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A source file in a language of the table.
    Source,
    Header,
    /// A source file in a language that the user would have to add to the table, or one whose
    /// extension does not tell its language.
    UnknownSource,
    /// A zip, or an archive of a kind that cannot be opened.
    Archive,
    /// A file that is written for people, and that no solution reads.
    Document,
    /// A file that belongs to an editor or a build tool.
    Clutter,
    /// Anything else, which a solution may read.
    Data,
}

const UNKNOWN_SOURCES: &str = "adb asm bas cjs clj cr cs d dart erl ex exs f f90 f95 fs go groovy \
    hs ipynb jl kt kts lisp lua m mjs ml nim pas php pl pp pyw r rb rkt sb3 scala scm sh swift ts \
    vb zig";
const OTHER_ARCHIVES: &str = "7z bz2 gz jar rar tar tgz xz";
const DOCUMENTS: &str = "doc docx gif heic htm html jpeg jpg md mov mp4 odt pdf png pptx rtf";
const CLUTTER_EXTENSIONS: &str = "cbp class depend dll exe filters gch ilk iml layout o obj pdb \
    pyc sln user vcxproj";
/// A student's `run.sh` and its like only call the solution.
const CLUTTER_NAMES: &str = "a.out build.gradle build.gradle.kts build.sh build.xml cargo.lock \
    cargo.toml cmakecache.txt cmakelists.txt compile.sh desktop.ini gradlew gradlew.bat makefile \
    mvnw mvnw.cmd pom.xml pyvenv.cfg run.sh settings.gradle settings.gradle.kts stress.sh test.sh \
    thumbs.db";

impl Kind {
    pub fn of(path: &Path, languages: &Languages) -> Self {
        if languages.of(path).is_some() && !path.is_dir() && !is_a_companion(path) {
            Self::Source
        } else if languages.is_header(path) {
            Self::Header
        } else {
            match Self::in_no_language(path) {
                Self::Data if path.is_file() && is_disguised(path, languages) => {
                    Self::UnknownSource
                }
                kind => kind,
            }
        }
    }

    /// The kind of a file that is no code in a language of the table.
    pub fn in_no_language(path: &Path) -> Self {
        let name = files::name(path).to_lowercase();
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_in = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
        if path.is_dir() {
            Self::Data
        } else if is_in(CLUTTER_NAMES, &name)
            || is_in(CLUTTER_EXTENSIONS, extension)
            || is_a_companion(path)
        {
            Self::Clutter
        } else if is_archive(path) || is_in(OTHER_ARCHIVES, extension) {
            Self::Archive
        } else if is_in(UNKNOWN_SOURCES, extension) {
            Self::UnknownSource
        } else if is_in(DOCUMENTS, extension) {
            Self::Document
        } else if extension.is_empty() && files::is_compiled(path) {
            Self::Clutter
        } else {
            Self::Data
        }
    }

    pub fn may_be_a_solution(self) -> bool {
        matches!(self, Self::Source | Self::UnknownSource | Self::Archive)
    }
}

/// Notepad saves `sol.py` as `sol.py.txt`, and a download may call it `sol.py (1)`. A script may have
/// no extension at all.
fn is_disguised(path: &Path, languages: &Languages) -> bool {
    let name = files::name(path).to_lowercase();
    let mut starts = name
        .match_indices([' ', '-', '('])
        .map(|(at, _)| &name[..at])
        .chain(name.strip_suffix(".txt"));
    starts.any(|start| languages.of(start.as_ref()).is_some())
        || (path.extension().is_none() && shebang(path).is_some())
}

/// macOS writes a `._a.py` beside each `a.py` in an archive, and Emacs locks it with `.#a.py`.
fn is_a_companion(path: &Path) -> bool {
    let name = files::name(path);
    name.starts_with("._") || name.starts_with(".#")
}
