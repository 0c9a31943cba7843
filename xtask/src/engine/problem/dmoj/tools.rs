//! The `checker` and `interactive` keys: built-in checkers, and programs behind a bridge.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{bail, ensure, Result};

use super::cases::path_inside;
use super::keys::{allow_only, truth, whole};
use crate::engine::problem::rules::{BuiltIn, FloatError};
use crate::engine::problem::settings::{
    choice, not_negative, seconds, Bridge, Convention, Settings, Tool,
};
use crate::engine::problem::yaml::Value;
use crate::support::text;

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
pub fn set_checker(settings: &mut Settings, checker: &Value, folder: &Path) -> Result<()> {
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

pub fn set_interactor(settings: &mut Settings, keys: &Value, folder: &Path) -> Result<()> {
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
