//! Reads a DMOJ problem, by its `init.yml`. What we cannot follow is refused by name.

mod cases;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{bail, ensure, Result};

use self::cases::{allow_only, path_inside, truth, whole, Keys, Store, Test};
use crate::engine::problem::archive::Budget;
use crate::engine::problem::data::{Answer, Case, Data, DataFault, Package, Problem};
use crate::engine::problem::expectation::Expectations;
use crate::engine::problem::filter::Filters;
use crate::engine::problem::scoring::{Scoring, Step, StepCase};
use crate::engine::problem::settings::{
    choice, not_negative, seconds, Bridge, BuiltIn, Compare, Convention, FloatError, Settings, Tool,
};
use crate::engine::problem::yaml::Value;
use crate::engine::problem::{archive, problem_toml};
use crate::support::text;

pub const MANIFEST: &str = "init.yml";

/// DMOJ's output limit, in bytes, unless the problem sets another.
const OUTPUT_LIMIT: u32 = 24 << 20;
/// DMOJ allows this many bytes on standard error, whatever the output limit is.
const STDERR_LIMIT: u64 = 1 << 20;

pub fn is_package(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file()
}

pub fn read(
    data: &mut Data,
    name: &str,
    folder: &Path,
    filters: &mut Filters,
    cache: &Path,
) -> Result<()> {
    let root = Value::load(&folder.join(MANIFEST), &[])?;
    let keys = Keys::of_problem(&root)?;
    check_hints(&root.get("hints"))?;
    let store =
        Store { folder, unpacked: unpack(&root.get("archive"), folder, cache, data)?, cache };
    let of_problem = settings_of(&root, &keys, cases::points_of(&keys)?, folder)?;

    let mut steps = Vec::new();
    for (entry, number) in cases::entries(&root, &keys, &store)?.into_iter().zip(1..) {
        let mut step = Step { cases: Vec::new(), needs: entry.needs };
        for (test, number_in_batch) in entry.tests.iter().zip(1..) {
            // Cases may share a file, or have none, so they are named by their places.
            let mut case_name = PathBuf::from(format!("{number}"));
            if entry.is_batch {
                case_name.push(format!("{number_in_batch}"));
            }
            let settings = settings_of(&root, &test.keys, test.points, folder)?;
            let partial_is_failure = settings.built_in == Some(BuiltIn::LineCount);
            step.cases.push(StepCase {
                name: case_name.clone(),
                worth: test.points,
                partial_is_failure,
            });

            let mut ids = vec![Path::new(name).join(&case_name)];
            ids.extend(test.input.iter().map(|input| Path::new(name).join(input)));
            if filters.select(&ids) {
                match files_of(test, &store) {
                    Ok((input, answer)) => {
                        data.cases.push(Case::plain(name, case_name, input, answer, settings));
                    }
                    Err(error) => {
                        let message = format!("{}: {error:#}", text::path(&ids[0]));
                        data.faults.push(DataFault::in_problem(name, message));
                    }
                }
            }
        }
        steps.push(step);
    }
    if !folder.join(problem_toml::FILE_NAME).exists() {
        data.notes.push(root.note(
            "DMOJ keeps the time and memory limits on its site; a problem.toml beside this file \
             can state them",
        ));
    }
    data.problems.push(Problem {
        name: name.into(),
        folder: folder.into(),
        settings: of_problem,
        scoring: Scoring::InOrder(steps),
        expectations: Expectations::standard(),
        package: Some(Package::default()),
    });
    Ok(())
}

/// Hints tune DMOJ's sandbox for Java. A program here may always print Unicode.
fn check_hints(hints: &Value) -> Result<()> {
    match hints.words()?.iter().find(|hint| *hint != "unicode") {
        Some(hint) => bail!(hints.error(&format!("{} is not supported", text::visible(hint)))),
        None => Ok(()),
    }
}

fn unpack(key: &Value, folder: &Path, cache: &Path, data: &mut Data) -> Result<Option<PathBuf>> {
    let Some(name) = key.text()? else { return Ok(None) };
    let Some(path) = path_inside(folder, &name).filter(|path| path.is_file()) else {
        bail!(key.error(&format!("the problem has no file {}", text::visible(name))));
    };
    let unpacked = archive::unpack(&path, cache, &mut Budget::default())?;
    data.notes.extend(unpacked.notes);
    Ok(Some(unpacked.folder))
}

fn settings_of(root: &Value, keys: &Keys, points: f64, folder: &Path) -> Result<Settings> {
    let mut settings =
        Settings { compare: Some(Compare::Lines), full_marks: points, ..Settings::default() };
    let limits = &mut settings.limits;
    limits.output = keys.parse("output_limit_length", whole)?.unwrap_or(OUTPUT_LIMIT).into();
    limits.stderr = Some(STDERR_LIMIT);
    limits.patience = keys.parse("wall_time_factor", patience)?.unwrap_or(limits.patience);
    settings.is_unbuffered = root.get("unbuffered").parse(truth)?.unwrap_or(false);

    // DMOJ asks no checker where there is an interactor.
    let interactive = root.get("interactive");
    if interactive.is_set() {
        set_interactor(&mut settings, &interactive, folder)?;
    } else if let Some(checker) = keys.get("checker") {
        set_checker(&mut settings, checker, folder)?;
    }
    problem_toml::apply(&mut settings, folder)?;
    Ok(settings)
}

fn patience(text: &str) -> Result<u32, &'static str> {
    let factor = whole(text).ok().filter(|factor| (1..=1000).contains(factor));
    factor.ok_or("only a whole number from 1 to 1000 is supported")
}

fn files_of(test: &Test, store: &Store) -> Result<(PathBuf, Answer)> {
    let is_binary = test.keys.parse("binary_data", truth)?.unwrap_or(false);
    let input = store.file(test.input.as_deref(), is_binary)?;
    Ok((input, Answer::Stored(store.file(test.answer.as_deref(), is_binary)?)))
}

/// DMOJ gives a checker this long, unless the problem says otherwise.
const CHECKER_TIME: Duration = Duration::from_secs(20);

/// The keys of a bridged program. The last four change no verdict of a program that works.
const OF_PROGRAM: [&str; 9] = [
    "files",
    "lang",
    "flags",
    "type",
    "args_format_string",
    "feedback",
    "cached",
    "memory_limit",
    "compiler_time_limit",
];

const BRIDGES: [(&str, Bridge); 4] = [
    ("default", Bridge::Default),
    ("testlib", Bridge::Testlib),
    ("coci", Bridge::Coci),
    ("peg", Bridge::Peg),
];

/// How DMOJ's names of languages begin, and the extensions by which we know the same languages.
const LANGUAGES: [(&str, &[&str]); 9] = [
    ("CPP", &["cpp", "cc"]),
    ("CLPP", &["cpp", "cc"]),
    ("CLANGX", &["cpp", "cc"]),
    ("C", &["c"]),
    ("PY3", &["py"]),
    ("PYPY3", &["py"]),
    ("JAVA", &["java"]),
    ("RUST", &["rs"]),
    ("GO", &["go"]),
];

const PLACEHOLDERS: [&str; 3] = ["{input_file}", "{output_file}", "{answer_file}"];

/// `checker` is a name, or has the keys `name` and `args`.
fn set_checker(settings: &mut Settings, checker: &Value, folder: &Path) -> Result<()> {
    let mut name = checker.clone();
    if checker.is_map() {
        allow_only(checker, &["name", "args"])?;
        name = checker.get("name");
        ensure!(name.is_set(), checker.error("it has no name"));
    }
    let args = checker.get("args");
    if name.is("bridged")? {
        allow_only(&args, &[&OF_PROGRAM[..], &["time_limit"]].concat())?;
        settings.checkers = vec![program(&args, false, folder)?];
        settings.tool_time = Some(args.get("time_limit").parse(seconds)?.unwrap_or(CHECKER_TIME));
    } else {
        settings.built_in = built_in(&name, &args)?;
    }
    Ok(())
}

fn set_interactor(settings: &mut Settings, keys: &Value, folder: &Path) -> Result<()> {
    allow_only(keys, &[&OF_PROGRAM[..], &["preprocessing_time", "unbuffered"]].concat())?;
    let is_unbuffered = keys.get("unbuffered").parse(truth)?.unwrap_or(true);
    settings.interactor = Some(Tool { is_unbuffered, ..program(keys, true, folder)? });
    // DMOJ adds this to the solution's time limit, which `init.yml` does not hold.
    let preparing = keys.get("preprocessing_time").parse(seconds)?;
    settings.tool_time = preparing.map(|time| time + CHECKER_TIME);
    Ok(())
}

/// Gives `None` for the standard checker.
fn built_in(name: &Value, args: &Value) -> Result<Option<BuiltIn>> {
    let is_set = |key, default| anyhow::Ok(args.get(key).parse(truth)?.unwrap_or(default));
    let (checker, known_args): (_, &[&str]) = match name.text()?.as_deref().unwrap_or("standard") {
        "standard" => return allow_only(args, &[]).map(|()| None),
        "easy" => (BuiltIn::Easy, &[]),
        "floats" => (floats(args, error_mode(args)?)?, &["precision", "error_mode"]),
        "floatsabs" => (floats(args, FloatError::Absolute)?, &["precision"]),
        "floatsrel" => (floats(args, FloatError::Relative)?, &["precision"]),
        "identical" => (BuiltIn::Identical, &["pe_allowed"]),
        "linecount" => (BuiltIn::LineCount, &["feedback"]),
        "linematches" => {
            let needs_every_line = is_set("filler_lines_required", true)?;
            let checker = BuiltIn::LineMatches { weights: weights(args)?, needs_every_line };
            (checker, &["point_distribution", "filler_lines_required"])
        }
        "rstripped" => {
            let skips_empty_lines = is_set("filter_new_line", false)?;
            (BuiltIn::RightStripped { skips_empty_lines }, &["filter_new_line"])
        }
        "sorted" => {
            let ways = [("lines", BuiltIn::SortedLines), ("whitespace", BuiltIn::SortedWords)];
            let way = |word: &str| ways.iter().find(|way| way.0 == word).map(|way| way.1.clone());
            let way =
                args.get("split_on").parse(|it| way(it).ok_or("expected lines or whitespace"))?;
            (way.unwrap_or(BuiltIn::SortedLines), &["split_on"])
        }
        "unordered" => (BuiltIn::SortedWords, &[]),
        other => {
            let why = if other.contains('.') {
                "is written against DMOJ's Python API, which is not supported"
            } else {
                "is none of DMOJ's built-in checkers"
            };
            bail!(name.error(&format!("{} {why}", text::visible(other))));
        }
    };
    allow_only(args, known_args)?;
    Ok(Some(checker))
}

fn floats(args: &Value, error: FloatError) -> Result<BuiltIn> {
    let digits = args.get("precision").parse(whole)?.unwrap_or(6);
    // Parsing gives the nearest number to 10^-digits, which `powi` may miss.
    Ok(BuiltIn::Floats { epsilon: format!("1e-{digits}").parse()?, error })
}

fn error_mode(args: &Value) -> Result<FloatError> {
    let mode = args.get("error_mode").parse(|word| match word {
        "default" => Ok(FloatError::Either),
        "absolute" => Ok(FloatError::Absolute),
        "relative" => Ok(FloatError::Relative),
        _ => Err("expected default, absolute or relative"),
    })?;
    Ok(mode.unwrap_or(FloatError::Either))
}

fn weights(args: &Value) -> Result<Vec<f64>> {
    let list = args.get("point_distribution");
    if !list.is_set() {
        return Ok(vec![1.0]);
    }
    let mut weights = Vec::new();
    for item in list.items()? {
        weights.extend(item.parse(not_negative)?);
    }
    ensure!(weights.iter().sum::<f64>() > 0.0, list.error("expected a sum above 0"));
    Ok(weights)
}

fn program(keys: &Value, is_interactor: bool, folder: &Path) -> Result<Tool> {
    let flags = keys.get("flags");
    ensure!(flags.words()?.is_empty(), flags.error("flags for the compiler are not supported"));
    let known = |word: &str| choice(&BRIDGES, word).ok_or("expected default, testlib, coci or peg");
    let bridge = keys.get("type").parse(known)?.unwrap_or(Bridge::Default);
    let [input, output, answer] = PLACEHOLDERS;
    let usual = match (bridge, is_interactor) {
        (Bridge::Peg, true) => bail!(keys.get("type").error("DMOJ has no interactors of type peg")),
        (Bridge::Peg, false) => vec![answer, output, input],
        (Bridge::Default | Bridge::Coci, true) => vec![input, answer],
        _ => vec![input, output, answer],
    };
    let own_args = keys.get("args_format_string").parse(arguments)?;
    Ok(Tool {
        convention: Some(Convention::Dmoj(bridge)),
        args: own_args.unwrap_or(usual.into_iter().map(String::from).collect()),
        ..Tool::at(source(keys, folder)?)
    })
}

fn arguments(format: &str) -> Result<Vec<String>, &'static str> {
    let rest = PLACEHOLDERS.iter().fold(format.to_owned(), |rest, known| rest.replace(known, ""));
    if rest.contains(['{', '}']) {
        return Err("only {input_file}, {output_file} and {answer_file} may stand in braces");
    }
    shlex::split(format).ok_or("a quote is not closed")
}

/// The one source among `files`. Any others are headers, which it finds beside itself.
fn source(keys: &Value, folder: &Path) -> Result<PathBuf> {
    let files = keys.get("files");
    let names = if files.is_list() { files.words()? } else { Vec::from_iter(files.text()?) };
    let mut paths = Vec::new();
    for name in &names {
        let path = path_inside(folder, name).filter(|path| path.is_file());
        let absent = || files.error(&format!("the problem has no file {}", text::visible(name)));
        paths.push(path.ok_or_else(absent)?);
    }
    let has_extension =
        |path: &Path, all: &[&str]| all.iter().any(|it| path.extension() == Some(it.as_ref()));
    let sources: Vec<_> = paths.iter().filter(|path| !has_extension(path, &["h", "hpp"])).collect();
    let source = match sources[..] {
        [source] if paths.iter().all(|path| path.parent() == source.parent()) => source,
        _ => bail!(files.error("only one source file, with headers beside it, is supported")),
    };

    let lang = keys.get("lang");
    if let Some(name) = lang.text()? {
        let language = LANGUAGES.iter().find(|(start, _)| name.starts_with(start));
        let is_same = language.is_some_and(|(_, extensions)| has_extension(source, extensions));
        let why = format!("{} is not supported for a file of this name", text::visible(&name));
        ensure!(is_same, lang.error(&why));
    }
    Ok(source.clone())
}
