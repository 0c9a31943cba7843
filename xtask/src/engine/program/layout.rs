//! Where a program's files lie in a build, and the commands that name them as `{main}` or `{files}`.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The sub-folder of a build that holds the copied sources. What is compiled lies beside it.
pub const SOURCES: &str = "src";

/// Where a program's parts lie among its copied sources. All paths count from the top of those.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub main: PathBuf,
    /// The files that are handed to the compiler.
    pub units: Vec<PathBuf>,
    /// For Java, the class that has `main`.
    pub class: String,
    /// The folder that the compiler runs in.
    pub build_folder: PathBuf,
    /// The folder that a run starts in.
    pub working_folder: PathBuf,
}

impl Layout {
    /// The folder that the compiler runs in, for the build in `folder`.
    pub fn compilers_folder(&self, folder: &Path) -> PathBuf {
        folder.join(SOURCES).join(&self.build_folder)
    }

    /// A command for the compiler. Files get short names, which its messages then repeat.
    pub fn build_command(&self, template: &[String], folder: &Path) -> Vec<OsString> {
        self.fill(template, folder, |name| self.for_compiler(name), Vec::new())
    }

    /// A command that runs the build in `folder`, with a limit of `memory` bytes.
    pub fn run_command(&self, template: &[String], folder: &Path, memory: u64) -> Vec<OsString> {
        let mib = (memory >> 20).max(1);
        // The stack may grow to the limit. An interpreter must notice before it gets there.
        let stack_kib = mib * 1024 / 8 * 7;
        let sizes =
            vec![("{memory}", mib.to_string().into()), ("{stack}", stack_kib.to_string().into())];
        self.fill(template, folder, |name| folder.join(SOURCES).join(name), sizes)
    }

    fn fill(
        &self,
        template: &[String],
        folder: &Path,
        path_of: impl Fn(&Path) -> PathBuf,
        mut places: Vec<(&str, OsString)>,
    ) -> Vec<OsString> {
        places.extend([
            ("{main}", path_of(&self.main).into()),
            ("{program}", program_in(folder).into()),
            ("{class}", self.class.clone().into()),
            ("{:}", if cfg!(windows) { ";" } else { ":" }.into()),
        ]);
        let mut words = Vec::new();
        for word in template {
            if word == "{files}" {
                words.extend(self.units.iter().map(|unit| path_of(unit).into()));
            } else {
                words.push(fill_word(word, &places));
            }
        }
        words
    }

    /// The way to the file `name` from the folder that the compiler runs in.
    fn for_compiler(&self, name: &Path) -> PathBuf {
        let path = match name.strip_prefix(&self.build_folder) {
            Ok(inside) => inside.to_owned(),
            Err(_) => self.build_folder.iter().map(|_| "..").collect::<PathBuf>().join(name),
        };
        // A name such as `-o.c` or `@a.c` would be taken for an option.
        if path.to_string_lossy().starts_with(['-', '@']) {
            return Path::new(".").join(path);
        }
        path
    }
}

/// What `{program}` stands for, for the build in `folder`.
pub fn program_in(folder: &Path) -> PathBuf {
    folder.join(format!("program{}", env::consts::EXE_SUFFIX))
}

/// Goes through `word` once, so that a file called `{memory}.py` is not filled in again.
fn fill_word(word: &str, places: &[(&str, OsString)]) -> OsString {
    let mut filled = OsString::new();
    let mut rest = word;
    while let Some(first) = rest.chars().next() {
        let length = match places.iter().find(|(place, _)| rest.starts_with(place)) {
            Some((place, value)) => {
                filled.push(value);
                place.len()
            }
            None => {
                filled.push(&rest[..first.len_utf8()]);
                first.len_utf8()
            }
        };
        rest = &rest[length..];
    }
    filled
}
