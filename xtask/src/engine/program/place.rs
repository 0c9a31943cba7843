//! Where a program is looked for, and which other files it may be given.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use self::Sources::{APersons, TheTools};
use super::language::Language;
use super::languages::Languages;
use super::terms::Terms;
use crate::support::{files, text};

/// Whose the files around a program are.
#[derive(Clone, PartialEq, Eq)]
pub enum Reach {
    /// All in this folder is its author's.
    Folder(PathBuf),
    /// The user has named the file. It may use the files beside it and below it, and code anywhere.
    Beside,
    /// The file lies among other people's. Those are tried only to learn whether it needs one.
    Alone,
}

/// A file that the user names may lie in a folder with years of work in it. It gets only this many
/// of the nearest files, since each of its runs must check them all.
const MOST_BESIDE: usize = 500;

#[derive(Clone)]
pub struct Place {
    /// A source file or a folder. The path is absolute.
    pub path: PathBuf,
    pub reach: Reach,
    pub terms: Terms,
    /// Tells the files that a program from here must never get, such as the stored cases.
    pub is_withheld: Arc<dyn Fn(&Path) -> bool + Send + Sync>,
}

/// The files that a program could be given as it runs.
pub struct Belongings {
    pub files: BTreeSet<PathBuf>,
    /// Whether there were more than a program can be given.
    pub is_partial: bool,
}

impl Place {
    /// A folder with all that it holds, or a file with the files beside it.
    pub fn at(path: &Path) -> Result<Self> {
        let full =
            fs::canonicalize(path).with_context(|| format!("cannot read {}", text::path(path)))?;
        let (path, reach) = if full.is_dir() {
            (full.clone(), Reach::Folder(full))
        } else {
            // A link to a file counts as being where the link lies.
            (files::located(path).unwrap_or(full), Reach::Beside)
        };
        Ok(Self { path, reach, terms: Terms::default(), is_withheld: Arc::new(|_| false) })
    }

    /// The folder itself, or the one that the file lies in.
    pub fn folder(&self) -> &Path {
        self.path.parent().filter(|_| !self.path.is_dir()).unwrap_or(&self.path)
    }

    /// The folder that holds its author's files.
    pub fn top(&self) -> &Path {
        match &self.reach {
            Reach::Folder(top) => top,
            Reach::Beside | Reach::Alone => self.folder(),
        }
    }

    /// Whether a program from here may use the code at `path`.
    pub(super) fn reaches(&self, path: &Path) -> bool {
        self.reach == Reach::Beside || path.starts_with(self.top())
    }

    /// The files at any depth in `folder`, nearest first.
    pub(super) fn files_in(&self, folder: &Path) -> Vec<PathBuf> {
        self.list(folder, |inner| !is_made_by_a_tool(inner)).files
    }

    /// The files directly in its folder.
    pub(super) fn files_beside(&self) -> Vec<PathBuf> {
        self.list(self.folder(), |_| false).files
    }

    fn list(&self, folder: &Path, enter: impl Fn(&Path) -> bool) -> Listing {
        let mut listing = Listing::entering(folder, |it| enter(it) && !(self.is_withheld)(it));
        listing.files.retain(|file| !(self.is_withheld)(file));
        listing
    }

    /// What a program in `language` could use as it runs.
    pub fn belongings(&self, language: &Language, languages: &Languages) -> Belongings {
        let is_alone = self.reach == Reach::Alone;
        let enter = |folder: &Path| {
            let holds_its_library =
                folder.ends_with("node_modules") && language.name == "javascript";
            !is_alone && (holds_its_library || !is_made_by_a_tool(folder))
        };
        // A compiled program has no more use for code.
        let takes_code = language.is_interpreted() && !is_alone;
        let is_data = |file: &Path| languages.of(file).is_none() && !languages.is_header(file);

        let listing = self.list(self.top(), enter);
        let mut belongings = Belongings { files: BTreeSet::new(), is_partial: listing.is_partial };
        let mut bytes = 0;
        for file in listing.files {
            // What cannot be read is of no use to a program either.
            if !(takes_code || is_data(&file)) || File::open(&file).is_err() {
                continue;
            }
            let length = files::length(&file);
            let has_enough = self.reach == Reach::Beside && belongings.files.len() == MOST_BESIDE;
            if has_enough || bytes + length > MOST_BYTES {
                belongings.is_partial = true;
            } else {
                bytes += length;
                belongings.files.insert(file);
            }
        }
        belongings
    }

    /// The files that a compiler's or an interpreter's `message` may be asking for, counting from
    /// each of `folders`. This only makes suggestions, which a build or a run then puts to the test.
    ///
    /// C's compilers name the file, as in `../lib/add.h: No such file or directory`. The others
    /// name a module, as in `No module named 'add'`, which may be `add.py` or the folder `add`.
    pub(super) fn named_in(
        &self,
        message: &[u8],
        folders: &BTreeSet<&Path>,
        language: &Language,
    ) -> BTreeSet<PathBuf> {
        let mut named = BTreeSet::new();
        let message = without_quoted_source(message);
        for name in names_in(&message) {
            for path in folders.iter().map(|folder| folder.join(name)) {
                if path.extension().is_some() {
                    named.extend(self.usable(&path, language));
                }
                if !language.headers.is_empty() {
                    continue;
                }
                for extension in &language.extensions {
                    named.extend(self.usable(&files::named(&path, extension), language));
                }
                if path.is_dir() && !is_made_by_a_tool(&path) {
                    let inner = self.files_in(&path).into_iter().filter(|it| language.has_code(it));
                    named.extend(inner.filter_map(|file| self.usable(&file, language)));
                }
            }
        }
        named
    }

    /// `path` in its plain form, if it is a file that a program from here may be given.
    fn usable(&self, path: &Path, language: &Language) -> Option<PathBuf> {
        let file = path.is_file().then(|| files::located(path))??;
        let is_in_reach =
            file.starts_with(self.top()) || (self.reaches(&file) && language.has_code(&file));
        (is_in_reach && !(self.is_withheld)(&file)).then_some(file)
    }
}

/// A compiler's `message` without the lines of source that it quotes, whose words ask for no file.
/// Java and Node put carets below such a line, and the others put a bar before it.
pub(super) fn without_quoted_source(message: &[u8]) -> String {
    let message = String::from_utf8_lossy(message);
    let next_lines = message.lines().skip(1).chain([""]);
    let is_own = |(line, next): &(&str, &str)| !line.contains(" | ") && next.trim() != "^";
    message.lines().zip(next_lines).filter(is_own).flat_map(|(line, _)| [line, "\n"]).collect()
}

/// Each part of `message` that could be a relative path: its words, and all that it puts in quotes
/// or between colons, since a file's name may have spaces.
fn names_in(message: &str) -> BTreeSet<&str> {
    // The first errors are enough, since the message is read anew once their files are there.
    const MOST_LINES: usize = 200;
    let is_in_a_path = |c: char| c.is_alphanumeric() || "._-+/".contains(c);
    let mut names = BTreeSet::new();
    for line in message.lines().take(MOST_LINES) {
        names.extend(line.split(|c| !is_in_a_path(c)));
        names.extend(line.split([':', '"', '\'', '`']).map(str::trim));
    }
    names.retain(|name| name.contains(char::is_alphanumeric) && Path::new(name).is_relative());
    names
}

/// The most files and folders that are looked at in one folder.
pub const MOST_FILES: usize = 5000;
/// The most that a program is given.
pub const MOST_BYTES: u64 = 64 << 20;

/// Whether a tool has sources of its own in the folders that it makes.
#[derive(PartialEq)]
enum Sources {
    TheTools,
    /// Students do save their work in such a folder, so one that holds a source is theirs.
    APersons,
}

/// The folders that tools make. Each row has a name, and the files of which the folder must hold
/// one. A name that ends in `*` stands for all that start so. A row with no files needs none.
const TOOLS_FOLDERS: &[(&str, &[&str], Sources)] = &[
    // The last of these files is the log in a folder of feedback texts.
    ("*", &["CACHEDIR.TAG", "conda-meta", ".written"], TheTools),
    ("*", &["CMakeCache.txt", "pyvenv.cfg"], APersons),
    ("bin", &["../pyvenv.cfg", "activate"], TheTools),
    ("build", &["classes", "libs"], APersons),
    ("cmake-build-*", &[], APersons),
    ("CMakeFiles", &[], TheTools),
    ("dist", &["../nbproject"], APersons),
    ("gradle", &["wrapper"], APersons),
    ("node_modules", &[], TheTools),
    ("out", &["production", "test", "artifacts", "build"], APersons),
    ("Scripts", &["../pyvenv.cfg", "activate"], TheTools),
    ("share", &["../pyvenv.cfg"], TheTools),
    ("site-packages", &[], TheTools),
    ("target", &["classes", "maven-status", "debug", "release"], APersons),
    ("venv", &[], APersons),
    ("_deps", &[], TheTools),
    ("__MACOSX", &[], TheTools),
    ("__pycache__", &[], TheTools),
    (".cache", &[], TheTools),
    (".git", &[], TheTools),
    (".gradle", &[], TheTools),
    (".history", &[], TheTools),
    (".idea", &[], APersons),
    (".ipynb_checkpoints", &[], TheTools),
    (".mvn", &[], TheTools),
    (".pythonlibs", &[], TheTools),
    (".venv", &[], APersons),
    (".vs*", &[], APersons),
];

pub fn is_made_by_a_tool(folder: &Path) -> bool {
    let name = files::name(folder);
    let is_its_row = |(pattern, markers, sources): &(&str, &[&str], Sources)| {
        let has_the_name = match pattern.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => name == *pattern,
        };
        has_the_name
            && (markers.is_empty() || markers.iter().any(|it| folder.join(it).exists()))
            && (*sources == TheTools || !holds_a_source(folder))
    };
    // Maven and Gradle keep a project's unit tests in `src/test`.
    TOOLS_FOLDERS.iter().any(is_its_row) || folder.ends_with("src/test/java")
}

fn holds_a_source(folder: &Path) -> bool {
    const EXTENSIONS: [&str; 7] = ["c", "cc", "cpp", "java", "js", "py", "rs"];
    let is_source =
        |file: &PathBuf| EXTENSIONS.iter().any(|it| file.extension() == Some(it.as_ref()));
    Listing::of(folder).files.iter().any(is_source)
}

/// The files that a person has put into a folder, without those that their tools have made.
#[derive(Default)]
pub struct Listing {
    /// The files in the folder itself come first, then those one level down, and so on.
    pub files: Vec<PathBuf>,
    /// The files and folders whose names start with a dot, and that no tool has made.
    pub hidden: Vec<PathBuf>,
    /// The folders and files that cannot be read, each with the system's reason.
    pub unreadable: Vec<(PathBuf, String)>,
    /// Whether the listing stopped at [`MOST_FILES`].
    pub is_partial: bool,
}

impl Listing {
    /// All below `folder`, apart from the folders that tools have made.
    pub fn of(folder: &Path) -> Self {
        Self::entering(folder, |inner| !is_made_by_a_tool(inner))
    }

    /// All below `folder`, in those sub-folders that the caller wants to `enter`.
    pub fn entering(folder: &Path, enter: impl Fn(&Path) -> bool) -> Self {
        let mut listing = Self::default();
        let mut waiting = VecDeque::from([folder.to_owned()]);
        // A link may lead back to a folder above it.
        let mut seen = BTreeSet::new();
        while let Some(folder) = waiting.pop_front() {
            if !seen.insert(files::resolved(&folder)) {
                continue;
            }
            for path in listing.entries(&folder) {
                if listing.files.len() + seen.len() + waiting.len() > MOST_FILES {
                    listing.is_partial = true;
                    return listing;
                }
                let is_folder = path.is_dir();
                if is_folder && !enter(&path) {
                    continue;
                }
                if files::is_hidden(path.file_name().unwrap_or_default()) {
                    listing.hidden.push(path);
                } else if is_folder {
                    waiting.push_back(path);
                } else if path.is_file() {
                    listing.files.push(path);
                } else if let Err(error) = path.metadata() {
                    listing.unreadable.push((path, error.to_string()));
                }
            }
        }
        listing
    }

    fn entries(&mut self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        match fs::read_dir(folder) {
            Ok(entries) => paths.extend(entries.flatten().map(|entry| entry.path())),
            Err(error) => self.unreadable.push((folder.into(), error.to_string())),
        }
        paths.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        paths
    }
}
