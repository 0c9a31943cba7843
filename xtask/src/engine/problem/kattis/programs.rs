//! A package's own programs and their arguments.
//!
//! The output validator checks a solution's output. Where a package has none, the format's default
//! validator does that. The input validators say whether an input is legal.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Result};

use crate::engine::problem::data::Validator;
use crate::engine::problem::settings::{
    not_negative, Compare, Convention, Settings, Tolerance, Tool,
};
use crate::engine::problem::yaml::Value;
use crate::support::files;

/// This folder is the program.
pub const OUTPUT_VALIDATOR: &str = "output_validator";
/// In the legacy format, this folder holds the programs.
pub const OUTPUT_VALIDATORS: &str = "output_validators";

/// The package's own validators. Only the legacy format can have several.
pub fn output_validators(package: &Path) -> Result<Vec<Tool>> {
    let name =
        if package.join(OUTPUT_VALIDATOR).is_dir() { OUTPUT_VALIDATOR } else { OUTPUT_VALIDATORS };
    let folder = package.join(name);
    let paths = match &find(&folder)?[..] {
        [] => Vec::new(),
        [only] if only.is_dir() => vec![only.clone()],
        several @ [_, _, ..] if name == OUTPUT_VALIDATORS => several.to_vec(),
        _ => vec![folder],
    };
    let tool = |path| Tool { convention: Some(Convention::Kattis), ..Tool::at(path) };
    Ok(paths.into_iter().map(tool).collect())
}

/// Gives each validator the arguments of the whole package, and then those of a group or a case.
pub fn apply_output_args(settings: &mut Settings, of_package: &Value, own: &Value) -> Result<()> {
    // In the legacy format, a map gives flags to one of several validators, by its name.
    let (name, own) = match own.is_map() {
        true => (own.get("name").text()?, own.get("flags")),
        false => (None, own.clone()),
    };
    let tools: Vec<_> = settings.checkers.iter_mut().chain(&mut settings.interactor).collect();
    if tools.is_empty() {
        settings.compare = Some(Compare::Tokens);
        settings.ignore_case = true;
        apply_default_validator_flags(settings, of_package)?;
        return apply_default_validator_flags(settings, &own);
    }
    let name = name.filter(|_| tools.len() > 1);
    let is_meant = |tool: &Tool| name.as_ref().is_none_or(|it| is_named(&tool.path, it));
    ensure!(tools.iter().any(|tool| is_meant(tool)), own.error("no validator has their `name`"));
    for tool in tools {
        tool.args = of_package.words()?;
        if is_meant(tool) {
            tool.args.extend(own.words()?);
        }
    }
    Ok(())
}

fn apply_default_validator_flags(settings: &mut Settings, flags: &Value) -> Result<()> {
    let mut words = flags.words()?.into_iter();
    while let Some(word) = words.next() {
        let mut number = || {
            let number = not_negative(&words.next().unwrap_or_default());
            number.map_err(|why| flags.error(&format!("{word}: {why}")))
        };
        let tolerance = &mut settings.tolerance;
        match word.as_str() {
            "case_sensitive" => settings.ignore_case = false,
            "space_change_sensitive" => settings.compare = Some(Compare::Bytes),
            "float_tolerance" => *tolerance = Some(Tolerance::either(number()?)),
            "float_absolute_tolerance" => tolerance.get_or_insert_default().absolute = number()?,
            "float_relative_tolerance" => tolerance.get_or_insert_default().relative = number()?,
            _ => bail!(flags.error(&format!("the default validator has no flag '{word}'"))),
        }
    }
    Ok(())
}

const INPUT_VALIDATORS: [&str; 2] = ["input_validators", "input_format_validators"];
/// The exit status for a legal input.
const ACCEPTS: i32 = 42;

/// The programs that say whether an input is legal. Each case adds its arguments to them later.
pub fn input_validators(package: &Path) -> Result<Vec<Validator>> {
    let mut validators = Vec::new();
    for folder in INPUT_VALIDATORS.map(|name| package.join(name)) {
        if !folder.is_dir() {
            continue;
        }
        for path in files::children(&folder)? {
            validators.push(Validator { path, accepts: ACCEPTS, args: HashMap::new() });
        }
    }
    Ok(validators)
}

/// Picks the arguments of one input validator. A list is for all of them, and a map names each.
pub fn input_args_for(validator: &Path, args: &Value) -> Result<Vec<String>> {
    if !args.is_map() {
        return args.words();
    }
    if args.get("name").text()?.is_some_and(|name| is_named(validator, &name)) {
        return args.get("flags").words();
    }
    let name = files::name(validator);
    let stem = files::stem(validator);
    args.any_of(&[&name, &stem]).words()
}

/// The endings by which the format knows a source file.
const SOURCE_EXTENSIONS: &str =
    "4th C a68 adb apl c c++ cc cl cob cpp cr cs cxx d dart erl ex f90 \
    forth frt fs fth go hs java jl js kt lisp lua m ml mod nim odin pas php pl pm py py2 py3 rb \
    rkt rs scala sh sim sno ss st swift ts vb zig";

/// The programs in `folder`. Each is a source file or a sub-folder, so a `README` or a header is
/// none. A folder with a `build` or a `run` script is one program itself.
pub fn find(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    if has_scripts(folder) {
        return Ok(vec![folder.into()]);
    }
    let mut programs = Vec::new();
    for path in files::children(folder)? {
        let is_program = if path.is_dir() {
            has_scripts(&path) || files::below(&path)?.iter().any(|file| is_source(file))
        } else {
            is_source(&path)
        };
        if is_program {
            programs.push(path);
        }
    }
    if programs.is_empty() {
        // The user's `languages.toml` may know an ending that the format does not.
        programs = files::children(folder)?;
        programs.retain(|path| path.is_dir() || !is_header_or_note(path));
    }
    Ok(programs)
}

/// A package may name a program with or without its extension.
fn is_named(program: &Path, name: &str) -> bool {
    [program.file_name(), program.file_stem()].contains(&Some(name.as_ref()))
}

fn has_scripts(folder: &Path) -> bool {
    folder.join("build").is_file() || folder.join("run").is_file()
}

fn is_source(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    SOURCE_EXTENSIONS.split_whitespace().any(|known| extension == known)
}

fn is_header_or_note(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    matches!(extension.to_str(), Some("" | "h" | "hpp" | "md" | "txt"))
}
