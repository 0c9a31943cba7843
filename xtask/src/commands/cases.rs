//! Finds the cases for a verb, and adds advice about flags to what the engine reports.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::slice;

use anyhow::{anyhow, bail, ensure, Result};
use walkdir::WalkDir;

use crate::commands::home::Home;
use crate::engine::problem::settings::Rules;
use crate::engine::problem::{
    holds_problems, is_named_as_a_case, is_package, Case, Data, DataFault, DataSource, Discovery,
    Mismatch, Purpose, SETTINGS_FILE, STRESS, SUBMISSIONS,
};
use crate::engine::program::{Built, Languages};
use crate::support::{files, text};

const NAME_A_SOLUTION: &str = "name a solution: a source file, or a command with --cmd";

/// Opens the place that [`Home::data_folder`] gives.
pub fn open(data: Option<&Path>, purpose: Purpose, home: &Home) -> Result<DataSource> {
    DataSource::open(&home.data_folder(data)?, purpose, home.surroundings())
}

/// The cases that `filters` select. It is an error if there are none.
pub fn select(source: &DataSource, filters: &[PathBuf], home: &Home) -> Result<Data> {
    let mut data = select_if_any(source, filters, home)?;
    source.require_cases(&mut data, filters)?;
    Ok(data)
}

/// The cases that `filters` select, of which there may be none.
pub fn select_if_any(source: &DataSource, filters: &[PathBuf], home: &Home) -> Result<Data> {
    let Discovery { mut data, mismatches } =
        source.discover(filters).map_err(|error| with_real_names(error, source, filters))?;
    for mismatch in mismatches {
        match mismatch {
            Mismatch::NoBinary { source } => {
                let source = text::path(&source);
                bail!("no binary of the workspace solves {source}; {NAME_A_SOLUTION}");
            }
            Mismatch::UnknownName { folder, name } => {
                let why = home.workspace()?.no_such_binary(&name);
                let message = format!("{}: {why}; or {NAME_A_SOLUTION}", text::path(&folder));
                data.faults.push(DataFault::in_problem(&name, message));
            }
            Mismatch::PartOfPackage { source, package } => data.notes.push(format!(
                "{} is part of the package {}, whose limits and checker count only if --data \
                 names it",
                text::path(&source),
                text::path(&package)
            )),
            Mismatch::HoldsProblems { folder, problems } => {
                let (folder, names) = (text::path(&folder), names_of(&problems));
                bail!("{folder} holds several problems; name one of them with --data: {names}");
            }
            Mismatch::HoldsPackage { package } => {
                bail!("{} is a package; name it with --data", text::path(&package));
            }
        }
    }
    Ok(data)
}

/// Adds the list of problems to `error`, if one of the `filters` starts with the name of none.
fn with_real_names(
    error: anyhow::Error,
    source: &DataSource,
    filters: &[PathBuf],
) -> anyhow::Error {
    let problems = files::sub_folders(&source.folder).unwrap_or_default();
    let is_misspelt = |filter: &PathBuf| {
        let start = filter.iter().next();
        !filter.exists() && !problems.iter().any(|problem| problem.file_name() == start)
    };
    if problems.is_empty() || !filters.iter().any(is_misspelt) {
        return error;
    }
    let kind = if source.single_problem.is_some() { "folders" } else { "problems" };
    anyhow!("{error:#}; the {kind} there are {}", names_of(&problems))
}

/// Fails if the user has named no solution, and the workspace has none for the cases in `data`.
pub fn require_a_binary(data: Option<&Path>, words: &[PathBuf], home: &Home) -> Result<()> {
    let misspelt = words.iter().find(|word| word.extension().is_some() && !word.exists());
    let lack = misspelt.map(|word| format!("there is no file {}; ", text::path(word)));
    ensure!(home.is_in_a_workspace(), "{}{NAME_A_SOLUTION}", lack.unwrap_or_default());
    let workspace = home.workspace()?;
    let Some(data) = data else { return Ok(()) };
    match open(Some(data), Purpose::Solution, home)?.single_problem {
        Some(name) if !home.solves(&name) => bail!(
            "no binary of the workspace ({}) solves {}; {NAME_A_SOLUTION}",
            workspace.binary_names().join(", "),
            text::path(data)
        ),
        _ => Ok(()),
    }
}

/// Whether a `word` on the command line names a source file. A word that selects a case never does.
pub fn is_source_word(word: &Path, data: Option<&Path>, home: &Home) -> Result<bool> {
    // A file in an unknown language counts too, so that the error can say how to add the language.
    let is_other_file = word.extension().is_some() && word.is_file() && !is_named_as_a_case(word);
    let may_be_source = is_other_file || home.languages()?.of(word).is_some();
    if !may_be_source {
        return Ok(false);
    }
    let found = open(data, Purpose::Solution, home)
        .and_then(|source| source.discover(slice::from_ref(&word.into())));
    Ok(!found.is_ok_and(|found| !found.data.cases.is_empty()))
}

/// One folder may hold a whole round: `a.py` with `a_input0.txt`, and `b.py` with `b_input0.txt`.
/// If some cases are named after `solution`, this leaves out those that are named after another
/// source file beside them, unless one of the `filters` asks for them by name.
pub fn leave_out_those_of_other_sources(
    data: &mut Data,
    solution: &Path,
    filters: &[PathBuf],
    languages: &Languages,
) {
    let stem = |path: &Path| files::stem(path).to_lowercase();
    let own = stem(solution);
    if !data.cases.iter().any(|case| is_named_after(case, &own)) {
        return;
    }
    let mut stems_by_folder = HashMap::new();
    let mut is_anothers = |case: &Case| {
        let folder = case.input.parent().unwrap_or(Path::new("."));
        let stems: &Vec<_> = stems_by_folder.entry(folder.to_owned()).or_insert_with(|| {
            let beside = files::children(folder).unwrap_or_default();
            beside.iter().filter(|it| languages.of(it).is_some()).map(|it| stem(it)).collect()
        });
        // `a_2_input0.txt` belongs to `a_2.py` sooner than to `a.py`.
        let fitting = stems.iter().chain([&own]).filter(|stem| is_named_after(case, stem));
        fitting.max_by_key(|stem| stem.len()).is_some_and(|stem| *stem != own)
    };
    let is_asked_for = |case: &Case| {
        let names = [case.name.file_name(), case.input.file_name()];
        filters.iter().any(|filter| names.contains(&filter.file_name()))
    };
    let before = data.cases.len();
    data.cases.retain(|case| is_asked_for(case) || !is_anothers(case));
    if data.cases.len() < before {
        let left_out = text::counted(before - data.cases.len(), "case");
        data.notes.push(format!("left out {left_out} named after other source files"));
    }
}

/// Whether the name of the case's input starts with the whole word `stem`, which is in lower case.
fn is_named_after(case: &Case, stem: &str) -> bool {
    let name = files::name(&case.input).to_lowercase();
    name.strip_prefix(stem).is_some_and(|rest| rest.starts_with(['_', '-', '.']))
}

/// Makes a fault of each case that expects nothing, unless `can_do_without` an answer. Returns the
/// cases that it took out.
pub fn require_answers(data: &mut Data, can_do_without: impl Fn(&Case) -> bool) -> Vec<Case> {
    let mut unanswered = Vec::new();
    for case in std::mem::take(&mut data.cases) {
        match missing_answer(&case) {
            Some(fault) if !can_do_without(&case) => {
                data.faults.push(DataFault::in_problem(&case.problem, fault));
                unanswered.push(case);
            }
            _ => data.cases.push(case),
        }
    }
    unanswered
}

/// The complaint about a case that expects nothing.
pub fn missing_answer(case: &Case) -> Option<String> {
    let advice = if case.answer_place().is_some() { ", or use judge --bless" } else { "" };
    Some(case.unanswered()? + advice)
}

/// Makes a fault of each problem whose binary did not compile, and leaves its cases out.
pub fn require_solutions(data: &mut Data, solutions: &BTreeMap<String, Built>) {
    let unbuilt = data.names().into_iter().filter(|name| !solutions.contains_key(*name));
    let fault = |name| DataFault::in_problem(name, format!("{name}: the build failed"));
    let faults: Vec<_> = unbuilt.map(fault).collect();
    data.faults.extend(faults);
    data.cases.retain(|case| solutions.contains_key(&case.problem));
}

/// The folder for the cases of the problem `name`, which need not exist yet. `root` is a folder of
/// problems, or else that problem's own folder. It is an error if `root` is another problem's.
pub fn folder_of_problem(name: &str, root: &Path, home: &Home) -> Result<PathBuf> {
    let (inner, shown) = (root.join(name), text::path(root));
    ensure!(!root.is_file(), "{shown} is a file; expected a folder of problems");
    if !root.exists() || holds_problems(root, &home.surroundings()) {
        return Ok(inner);
    }
    if files::resolved(root).ends_with(name) && !inner.exists() {
        return Ok(root.into());
    }
    let advice = "name a folder of problems with --data, or leave the problem's name out";
    ensure!(
        !is_laid_out_as_a_problem(root) && case_below(root, 1).is_none(),
        "{shown} is one problem's folder, and not that of '{name}'; {advice}"
    );
    // Cases that lie deeper may be a group of this problem or a problem of their own. Only the user
    // knows, and a folder that exists already is the user's answer.
    if !inner.exists() {
        let folders = files::sub_folders(root)?.into_iter();
        let mut unclear = folders.filter(|folder| !is_laid_out_as_a_problem(folder));
        if let Some(case) = unclear.find_map(|folder| case_below(&folder, 2)) {
            bail!(
                "{shown} looks like one problem's folder, since it has {}; {advice}. If it does \
                 hold problems, make the folder {} first",
                text::path(&case),
                text::path(&inner)
            );
        }
    }
    Ok(inner)
}

pub fn is_laid_out_as_a_problem(folder: &Path) -> bool {
    let parts = [SETTINGS_FILE, "sample", "secret", STRESS, SUBMISSIONS];
    is_package(folder) || parts.iter().any(|part| folder.join(part).exists())
}

/// A file that is named as a case, at most `depth` levels below `folder`.
fn case_below(folder: &Path, depth: usize) -> Option<PathBuf> {
    let entries = WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_file_name();
    let visible = entries.into_iter().filter_entry(|entry| !files::is_hidden(entry.file_name()));
    let mut paths = visible.flatten().map(|entry| entry.into_path());
    // A compiler names its program `a.out`, and that is no answer.
    paths.find(|path| is_named_as_a_case(path) && path.is_file() && !files::is_compiled(path))
}

/// Whether the file at `path` has `text`, as far as `rules` tell texts apart.
pub fn file_has_text(path: &Path, text: &[u8], rules: Rules) -> bool {
    let Ok(stored) = files::read(path).map(text::decode) else { return false };
    rules.first_difference(&rules.prepare(&stored), &rules.prepare(text)).is_none()
}

/// The last part of each path, as a list for a message.
pub fn names_of(folders: &[PathBuf]) -> String {
    let names = folders.iter().filter_map(|folder| folder.file_name());
    names.map(|name| text::path(name.as_ref())).collect::<Vec<_>>().join(", ")
}
