//! Finds the programs that can start in a place, and builds each.

use std::fs;
use std::path::{Path, PathBuf};

use super::build::Builder;
use super::cargo::{self, Package};
use super::java::Declarations;
use super::language::Language;
use super::link::is_link_error;
use super::place::{Place, Reach};
use super::runnable::Built;
use super::script;
use super::source::Source;
use crate::engine::doubt::Doubt;
use crate::engine::run::Runner;
use crate::support::{files, text};

/// A program that may be the one that is wanted.
pub struct Candidate {
    pub source: Source,
    pub built: Result<Built, Doubt>,
}

impl Builder<'_> {
    /// Each program at `place`, with its code and no other files. There may be none.
    pub fn programs(&self, runner: &mut Runner, place: &Place) -> Result<Vec<Candidate>, Doubt> {
        let starts = self.starts(runner, place)?.into_iter().flat_map(Source::with_each_class);
        Ok(self.build_each(runner, starts.collect()))
    }

    /// As [`Self::programs`], for a place that holds one program by its format's rules, as that of a
    /// checker does. That program gets all its files. There are several only if no name tells which.
    pub fn whole(&self, runner: &mut Runner, place: &Place) -> Result<Vec<Candidate>, Doubt> {
        let mut starts = likeliest_by_name(self.starts(runner, place)?, place);
        for source in &mut starts {
            source.add_belongings(self.languages);
        }
        Ok(self.build_each(runner, starts))
    }

    /// Builds a checker or the like, which may also be a binary or a script.
    pub fn tool(&self, runner: &mut Runner, place: &Place) -> Result<Built, Doubt> {
        let failed = |why: &str| Ok(Built::Failed(why.into()));
        let path = &place.path;
        // An empty script exits with 0, and so would accept everything.
        if fs::read(path).is_ok_and(|contents| contents.trim_ascii().is_empty()) {
            return failed("the file is empty");
        }
        let scripted = match script::language_of_folder(path) {
            Some(language) => Some((path.join("run"), language)),
            None if path.is_dir() || self.languages.of(path).is_some() => None,
            None if script::can_be_run(path) => Some((path.clone(), script::language_of(path))),
            None => {
                return Err(Doubt::UnknownLanguage(path.file_name().unwrap_or_default().into()))
            }
        };
        if let Some((main, language)) = scripted {
            let mut source = self.source(&main, &language, place)?;
            source.add_belongings(self.languages);
            if path.is_dir() {
                // Its own script builds it, and may use any of its files, or write `run` anew.
                source.code = std::mem::take(&mut source.data);
                source.units.retain(|unit| unit.exists());
            }
            return self.build(runner, &source);
        }

        let mut candidates = self.whole(runner, place)?;
        if candidates.len() > 1 {
            let names = candidates.iter().map(|it| text::path(&it.source.name_of(&it.source.main)));
            let names = text::some_of(names);
            return failed(&format!("it holds several programs; call one of them main: {names}"));
        }
        candidates.pop().ok_or(Doubt::NoSource)?.built
    }

    fn source(&self, main: &Path, language: &Language, place: &Place) -> Result<Source, Doubt> {
        Source::new(main, language, place, self.languages).map_err(|error| Doubt::trouble(&error))
    }

    /// Each source file at `place` in which a program could start, with the code around it.
    fn starts(&self, runner: &mut Runner, place: &Place) -> Result<Vec<Source>, Doubt> {
        let stated = place.terms.stated(self.languages);
        let stated = stated.map_err(|why| Doubt::NoCompiler(why.to_string()))?;
        if !place.path.is_dir() {
            let unknown =
                || Doubt::UnknownLanguage(place.path.file_name().unwrap_or_default().into());
            let language = stated.or(self.languages.of(&place.path)).ok_or_else(unknown)?;
            let mut source = self.source(&place.path, language, place)?;
            if place.reach != Reach::Alone && !language.headers.is_empty() {
                let beside = place.files_beside().into_iter();
                source.code.extend(beside.filter(|file| language.has_header(file)));
            }
            if let Some(package) = Package::around(&source.main, &source.place) {
                package.adopt_if_a_binary(&mut source, self.languages);
            }
            return Ok(source.with_each_driver());
        }

        let files = place.files_in(&place.path);
        let mut sources = Vec::new();
        for file in &files {
            let language = match stated {
                Some(stated) => stated.has_source(file).then_some(stated),
                None => self.languages.of(file),
            };
            let Some(language) = language else { continue };
            let mut source = self.source(file, language, place)?;
            if !language.is_interpreted() {
                source.code.extend(files.iter().filter(|it| language.has_code(it)).cloned());
            }
            sources.push(source);
        }
        if let Some(source) = self.as_the_package_says(&sources)? {
            return Ok(source.with_each_driver());
        }

        let mut starts = Vec::new();
        for source in &sources {
            let mut source = source.clone();
            if self.can_start(runner, &mut source, &sources)? {
                starts.push(source);
            }
        }
        // If nothing can start, the compiler is the one to say what is wrong.
        if starts.is_empty() {
            starts.extend(sources.into_iter().next());
        }
        Ok(starts)
    }

    /// A folder is one program if a package names its entry point, or adds code of its own to it.
    fn as_the_package_says(&self, sources: &[Source]) -> Result<Option<Source>, Doubt> {
        let Some(first) = sources.first() else { return Ok(None) };
        let Place { path, terms, .. } = &first.place;
        let gets_code = |it: &&Source| it.included.keys().any(|name| it.language.has_source(name));
        let usual = likeliest_by_name(sources.to_vec(), &first.place);
        let chosen = match &terms.entrypoint {
            // A class can lie in a file of any name.
            Some(entry) => match sources.iter().find(|source| source.main == path.join(entry)) {
                None if first.language.starts_in_a_class() => Some(first),
                None => {
                    let why = format!("its entrypoint, {entry}, is none of its source files");
                    return Err(Doubt::Trouble(why));
                }
                found => found,
            },
            None => usual.iter().chain(sources).find(gets_code),
        };
        let Some(mut source) = chosen.cloned() else { return Ok(None) };
        let alike = sources.iter().filter(|other| other.language.name == source.language.name);
        let files =
            if source.language.is_interpreted() { &mut source.data } else { &mut source.units };
        files.extend(alike.map(|other| other.main.clone()));
        Ok(Some(source))
    }

    /// Whether a program could start in `source`, which is one of `all` in a folder. A file that
    /// does not compile may be the program, so it counts. This adds the helpers that it links with.
    fn can_start(
        &self,
        runner: &mut Runner,
        source: &mut Source,
        all: &[Source],
    ) -> Result<bool, Doubt> {
        if let Some(package) = Package::around(&source.main, &source.place) {
            // A file that cargo does not build may still be a program for rustc.
            package.adopt_if_a_binary(source, self.languages);
            return Ok(true);
        }
        if source.language.starts_in_a_class() {
            return Ok(!Declarations::in_file(&source.main).mains.is_empty());
        }
        let others = all.iter().filter(|it| it.language.has_objects() && it.main != source.main);
        let others: Vec<_> = others.map(|other| other.main.clone()).collect();
        if source.language.has_objects() && !others.is_empty() {
            if self.object_of(runner, &source.main, source)?.is_some_and(|it| !it.has_entry) {
                return Ok(false);
            }
            self.add_objects(runner, source, &others)?;
        }
        // Python runs this file when its folder is imported.
        Ok(!source.main.ends_with("__init__.py"))
    }

    fn build_each(&self, runner: &mut Runner, starts: Vec<Source>) -> Vec<Candidate> {
        let mut candidates = Vec::<Candidate>::new();
        for source in starts {
            let candidate = self.build_one(runner, source);
            // Where only a build can tell which file has the `main`, each of them leads to the same.
            let is_same = |other: &Candidate| {
                let [a, b] = [&other.source, &candidate.source];
                a.units.len() > 1
                    && a.units == b.units
                    && a.driver == b.driver
                    && a.place.terms.entrypoint == b.place.terms.entrypoint
            };
            if !candidates.iter().any(is_same) {
                candidates.push(candidate);
            }
        }
        // Cargo has compiled the modules of its package, and they need not compile on their own.
        drop_failures(&mut candidates, |source, _| {
            source.language.name != cargo::LANGUAGE
                && Package::around(&source.main, &source.place).is_some()
        });
        // Rust's compiler says so of a module, which is no program.
        drop_failures(&mut candidates, |_, message| {
            text::mentions(message, &["`main` function not found"])
        });
        // A helper that does not compile is the cause of a link error, and is the one to show.
        if candidates.iter().all(|candidate| matches!(candidate.built, Ok(Built::Failed(_)))) {
            drop_failures(&mut candidates, |_, message| is_link_error(message));
        }
        candidates
    }

    fn build_one(&self, runner: &mut Runner, mut source: Source) -> Candidate {
        let built = self.link(runner, &mut source);
        let Ok(Built::Failed(message)) = &built else { return Candidate { source, built } };
        if source.language.name == cargo::LANGUAGE && !cargo::blames_the_code(message) {
            let why = String::from_utf8_lossy(message);
            let why = why.lines().find(|line| line.starts_with("error")).unwrap_or(&why);
            let built = Err(Doubt::CargoRefused(why.into()));
            return Candidate { source, built };
        }

        // `.C` is C++ to a compiler, but it is C to a person who types in capitals.
        let in_small_letters = PathBuf::from(source.main.to_string_lossy().to_lowercase());
        let other = self.languages.of(&in_small_letters).filter(|other| {
            source.language.has_objects()
                && other.has_objects()
                && other.name != source.language.name
        });
        if let Some(other) = other.filter(|_| source.objects.is_empty()) {
            let mut source = Source { language: other.clone(), ..source.clone() };
            if let built @ Ok(Built::Ready(..)) = self.link(runner, &mut source) {
                return Candidate { source, built };
            }
        }
        Candidate { source, built }
    }
}

/// Drops the candidates whose compile error is of this `kind`, unless that would leave none.
fn drop_failures(candidates: &mut Vec<Candidate>, is_of_kind: impl Fn(&Source, &[u8]) -> bool) {
    let stays = |it: &Candidate| !matches!(&it.built, Ok(Built::Failed(why)) if is_of_kind(&it.source, why));
    if candidates.iter().any(stays) {
        candidates.retain(stays);
    }
}

/// Narrows `starts` down by the first rule that fits any of them. Without one, all of them stay.
fn likeliest_by_name(mut starts: Vec<Source>, place: &Place) -> Vec<Source> {
    const ROLES: [&str; 4] = ["check", "valid", "interact", "gen"];
    let stem = |path: &Path| files::stem(path).to_lowercase();
    let (folder, terms) = (stem(&place.path), &place.terms);
    let first = starts.first().map(|source| stem(&source.main));
    let rules: [&dyn Fn(&str) -> bool; 5] = [
        &|name| name == "__main__",
        &|name| name == "main",
        &|name| name == folder,
        // This is how Kattis's own tools pick the file.
        &|name| terms.is_a_tool && terms.came_with_a_package && Some(name) == first.as_deref(),
        &|name| terms.is_a_tool && ROLES.iter().any(|role| name.starts_with(role)),
    ];
    let fits = |rule: &dyn Fn(&str) -> bool, source: &Source| rule(&stem(&source.main));
    if let Some(rule) = rules.into_iter().find(|rule| starts.iter().any(|it| fits(rule, it))) {
        starts.retain(|source| fits(rule, source));
    }
    starts
}
