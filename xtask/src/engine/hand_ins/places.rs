//! Tells the builder what a problem states about a program, and which files it must not be given.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::kinds::Kind;
use super::{HandIn, Part};
use crate::engine::problem::{is_named_as_a_case, Problem};
use crate::engine::program::{Builder, Place, Reach, Terms};
use crate::support::files;

/// For one `part` of a solution, whether or not that came with `problem`.
pub fn place_of_solution(
    part: &Part,
    hand_in: &HandIn,
    problem: &Problem,
    builder: &Builder,
) -> Result<Place> {
    let mut place = Place::at(&part.path)?;
    place.reach = part.reach.clone();
    place.terms = terms_of(&part.path, problem);
    if let Some(package) = &problem.package {
        place.terms.is_for_a_package = package.prefers_pypy;
        place.terms.allowed = package.languages.clone();
        place.terms.include = package.include.clone();
        place.terms.included_constants = package.constants.clone();
    }

    let is_the_judges = judges_files(&place, problem, builder);
    let is_code = builder.languages.code_test();
    let (top, reach, is_own) = (place.top().to_owned(), part.reach.clone(), hand_in.is_own);
    place.is_withheld = Arc::new(move |path| {
        let is_of_no_use =
            || !matches!(Kind::in_no_language(path), Kind::Data | Kind::UnknownSource);
        let is_barred = match reach {
            Reach::Folder(_) => !is_own && !files::resolved(path).starts_with(&top),
            // The cases of any problem may lie beside a file, and an answer is not for it to read.
            Reach::Beside | Reach::Alone => !is_code(path) && is_a_case_file(path, &top),
        };
        let is_for_cargo = path.file_stem() == Some("Cargo".as_ref());
        is_barred || is_the_judges(path) || (!is_code(path) && !is_for_cargo && is_of_no_use())
    });
    Ok(place)
}

/// For a checker, an interactor, a validator, a grader or a generator.
pub fn place_of_tool(path: &Path, problem: &Problem, builder: &Builder) -> Result<Place> {
    let mut place = Place::at(path)?;
    place.terms = Terms { is_a_tool: true, ..terms_of(path, problem) };
    place.is_withheld = Arc::new(judges_files(&place, problem, builder));
    Ok(place)
}

/// Tells the cache and the stored cases, where they lie among the files of a program at `place`.
fn judges_files(
    place: &Place,
    problem: &Problem,
    builder: &Builder,
) -> impl Fn(&Path) -> bool + Send + Sync + 'static {
    let (cache, cases) = (files::resolved(builder.cache), files::resolved(&problem.folder));
    let is_code = builder.languages.code_test();
    // A folder of its own may hold files that are named like cases. Those are not the problem's.
    let lies_among_cases = !place.path.is_dir() || cases.starts_with(place.top());
    let holds_the_cases = cases != place.top() && cases.starts_with(place.top());
    let is_in_the_cache = place.path.starts_with(&cache);
    move |path| {
        let is_with_the_cases = lies_among_cases && path.starts_with(&cases) && !is_code(path);
        (!is_in_the_cache && path.starts_with(&cache))
            || (is_with_the_cases && (holds_the_cases || is_a_case_file(path, &cases)))
    }
}

/// Some layouts go by the name of a file's folder too, but the folders above `top` are no part of it.
fn is_a_case_file(path: &Path, top: &Path) -> bool {
    !path.is_dir() && is_named_as_a_case(path.strip_prefix(top).unwrap_or(path))
}

fn terms_of(path: &Path, problem: &Problem) -> Terms {
    let mut terms = Terms::default();
    let Some(package) = &problem.package else { return terms };
    // A package's constants are replaced in its own sources, and in nobody else's.
    if files::resolved(path).starts_with(files::resolved(&problem.folder)) {
        terms.came_with_a_package = true;
        terms.constants = package.constants.clone();
    }
    let located = files::located(path);
    for stated in package.stated.iter().filter(|it| files::located(&it.path) == located) {
        terms.language = stated.language.clone().or(terms.language);
        terms.entrypoint = stated.entrypoint.clone().or(terms.entrypoint);
    }
    terms
}
