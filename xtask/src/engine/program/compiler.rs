//! Finds the compilers and interpreters that a language needs.

use std::path::PathBuf;
use std::{env, error, fmt};

use super::source::Source;

/// The error for a source that needs this program, which the machine lacks.
#[derive(Debug)]
pub struct NoCompiler(pub(super) String);

impl fmt::Display for NoCompiler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "it needs '{}', which is not installed", self.0)
    }
}

impl error::Error for NoCompiler {}

pub fn missing_compiler(source: &Source) -> Option<NoCompiler> {
    let missing = compilers(source).find(|name| find_in_path(name).is_none())?;
    Some(NoCompiler(missing.clone()))
}

pub fn installed_compilers(source: &Source) -> Vec<PathBuf> {
    compilers(source).filter_map(|name| find_in_path(name)).collect()
}

/// The programs that the language's commands start, apart from the source's own.
fn compilers(source: &Source) -> impl Iterator<Item = &String> {
    let first_words = [source.language.build.first(), source.language.run.first()];
    first_words.into_iter().flatten().filter(|word| !word.contains('{') && !word.starts_with("./"))
}

fn find_in_path(name: &str) -> Option<PathBuf> {
    let with_suffix = format!("{name}{}", env::consts::EXE_SUFFIX);
    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
        for path in [folder.join(name), folder.join(&with_suffix)] {
            if path.is_file() {
                return Some(path);
            }
        }
    }
    None
}
