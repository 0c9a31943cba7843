//! What a problem states about a program, beyond what the program's own files say.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use super::installed::{missing_compiler, NoCompiler};
use super::language::Language;
use super::languages::Languages;
use crate::support::{files, text};

const AS_STATED: &str = "as the package states";

#[derive(Clone, Default)]
pub struct Terms {
    /// The program's language, as a package writes it: `python3`, or `cpp.g++17`.
    pub language: Option<String>,
    /// The file or the class that the program starts in.
    pub entrypoint: Option<String>,
    /// The codes of the languages that the program may be in. If there are none, any will do.
    pub allowed: Vec<String>,
    /// Whether a language's `in-packages` applies, as it does to a solution to a package.
    pub is_for_a_package: bool,
    /// Pairs of a text and what replaces it in the program's own files.
    pub constants: Vec<(String, String)>,
    /// Kattis's `include/`, which has a sub-folder of files for each language.
    pub include: Option<PathBuf>,
    /// The same as `constants`, for the included files.
    pub included_constants: Vec<(String, String)>,
    /// Whether it is a checker or the like. A tool that could never start does not build.
    pub is_a_tool: bool,
    pub came_with_a_package: bool,
}

/// The files that a package adds to a solution, by their names in the solution's folder.
pub type Included = BTreeMap<PathBuf, PathBuf>;

impl Terms {
    /// The language that is stated, if one is.
    pub(super) fn stated<'a>(&self, languages: &'a Languages) -> Result<Option<&'a Language>> {
        let Some(code) = &self.language else { return Ok(None) };
        let unknown = || NoCompiler::UnknownLanguage(text::visible(code));
        Ok(Some(languages.with_code(code).ok_or_else(unknown)?))
    }

    /// Why a program in `language` is not accepted, if it is not.
    pub(super) fn refusal(&self, language: &Language, languages: &Languages) -> Option<String> {
        let is_own = |code: &String| {
            languages.with_code(code).is_some_and(|allowed| allowed.name == language.name)
        };
        if self.allowed.is_empty() || self.allowed.iter().any(is_own) {
            return None;
        }
        Some(format!(
            "the problem allows only {}, and not {}",
            self.allowed.join(", "),
            language.code()
        ))
    }

    /// The language in which a source in `language` is built and run. Where a package has a choice
    /// between Python and PyPy, this also gives the words for a report on which was taken.
    pub(super) fn choose(
        &self,
        language: &Language,
        all: &Languages,
    ) -> (Language, Option<String>) {
        let taken = |it: &Language, why: &str| (it.clone(), Some(format!("{}, {why}", it.run[0])));
        let (usual, wanted, why) = match (&language.in_packages, &self.language) {
            // A more exact code, such as `python3numpy` or `python.3`, means the language itself.
            (Some(_), Some(code)) if code != language.code() => return taken(language, AS_STATED),
            (Some(name), _) if self.is_for_a_package => {
                (Some(language), all.with_code(name), "as on Kattis")
            }
            (None, Some(_)) => (all.replaced_by(language), Some(language), AS_STATED),
            _ => return (language.clone(), None),
        };
        match (usual, wanted) {
            (Some(_), Some(wanted)) if missing_compiler(wanted).is_none() => taken(wanted, why),
            (Some(usual), Some(wanted)) => {
                taken(usual, &format!("since {} is not installed", wanted.run[0]))
            }
            _ => (language.clone(), None),
        }
    }

    /// The files in `include/default`, and over them those in the folder for `language`.
    pub(super) fn included(&self, language: &Language) -> Result<Included> {
        let mut included = Included::new();
        let Some(include) = &self.include else { return Ok(included) };
        let stated = self.language.as_deref().filter(|code| include.join(code).is_dir());
        for name in ["default", stated.unwrap_or(language.code())] {
            let folder = include.join(name);
            if folder.is_dir() {
                for file in files::below(&folder)? {
                    included.insert(file.strip_prefix(&folder)?.into(), file);
                }
            }
        }
        Ok(included)
    }
}

/// The name of the included file that is a driver: the program starts there, and not in the
/// solution. Kattis's format knows it by a name such as `main.py` or `Main.java`.
pub fn driver<'a>(included: &'a Included, language: &Language) -> Option<&'a PathBuf> {
    included.keys().filter(|name| language.has_source(name)).find(|name| {
        let stem = name.file_stem().unwrap_or_default();
        stem.eq_ignore_ascii_case("main") || stem == "__main__"
    })
}
