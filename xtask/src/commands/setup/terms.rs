//! Hands what a problem states about its programs to the part of the engine that builds them.

use std::path::Path;

use crate::engine::problem::{is_named_as_a_case, Problem};
use crate::engine::program::Terms;
use crate::support::files;

/// For the solution at `path`, whether or not it came with `problem`.
pub fn of_solution(path: &Path, problem: &Problem) -> Terms {
    let mut terms = of_tool(path, problem);
    // Many solutions read `input.txt` in place of standard input, if they find one.
    terms.is_left_behind = Some(is_named_as_a_case);
    if let Some(package) = &problem.package {
        terms.is_for_a_package = package.prefers_pypy;
        terms.allowed = package.languages.clone();
        terms.include = package.include.clone();
        terms.included_constants = package.constants.clone();
    }
    terms
}

/// For a checker, an interactor, a validator or a generator.
pub fn of_tool(path: &Path, problem: &Problem) -> Terms {
    let mut terms = Terms::default();
    let Some(package) = &problem.package else { return terms };
    // A package's constants are replaced in its own sources, and in nobody else's.
    if files::resolved(path).starts_with(files::resolved(&problem.folder)) {
        terms.constants = package.constants.clone();
    }
    let located = files::located(path);
    for stated in package.stated.iter().filter(|it| files::located(&it.path) == located) {
        terms.language = stated.language.clone().or(terms.language);
        terms.entrypoint = stated.entrypoint.clone().or(terms.entrypoint);
    }
    terms
}
