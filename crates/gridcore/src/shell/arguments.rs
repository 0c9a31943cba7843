//! The command line, for programs that have no argument parser or can skip theirs.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use super::exit::{print, usage_error};
use crate::{visible, Source};

/// The source of a run whose arguments are just `[FILE]`. `None` if they hold more, or an option,
/// or one of `subcommands`.
///
/// A binary asks this first, because starting an argument parser takes longer than a contest file.
///
/// ```
/// match gridcore::shell::lone_file(&["generate", "help"]) {
///     Some(source) => println!("solve {source}"),
///     None => println!("start the argument parser"),
/// }
/// ```
pub fn lone_file(subcommands: &[&str]) -> Option<Source> {
    let arguments = arguments();
    let is_subcommand = |first: &OsString| subcommands.iter().any(|name| first == name);
    file(&arguments).ok().filter(|_| !arguments.first().is_some_and(is_subcommand))
}

pub(super) fn arguments() -> Vec<OsString> {
    std::env::args_os().skip(1).collect()
}

/// Why a program ends before its work starts.
pub(super) enum Stop {
    Help,
    Usage(String),
}

impl Stop {
    /// The stop for an argument that has no place.
    pub(super) fn at(argument: &OsString) -> Self {
        match argument.to_string_lossy().as_ref() {
            "-h" | "--help" => Self::Help,
            other => Self::Usage(format!("unexpected argument '{other}'")),
        }
    }

    /// Ends the program. `forms` lists the ways to call it, each with what it does.
    pub(super) fn exit(self, forms: &[(&str, &str)]) -> ExitCode {
        let program = std::env::args_os().next().unwrap_or_default();
        let name = visible(&Path::new(&program).file_name().unwrap_or_default().to_string_lossy());
        let mut usage = String::from("Usage:\n");
        for (form, effect) in forms {
            usage += &format!("  {name} {form}\n      {effect}\n");
        }
        match self {
            Self::Help => print(usage),
            Self::Usage(fault) => usage_error(format!("error: {}\n\n{usage}", visible(&fault))),
        }
    }
}

/// Reads `[FILE]`. After `--`, its name may start with a hyphen.
pub(super) fn file(arguments: &[OsString]) -> Result<Source, Stop> {
    let is_option =
        |argument: &OsString| argument.len() > 1 && argument.to_string_lossy().starts_with('-');
    let names = match arguments {
        [first, rest @ ..] if first == "--" => rest,
        [first, ..] if is_option(first) => return Err(Stop::at(first)),
        all => all,
    };
    match names {
        [_, extra, ..] => Err(Stop::at(extra)),
        [name] if name.is_empty() => Err(Stop::Usage("the name of FILE is empty".into())),
        _ => Ok(Source::new(names.first().map(Into::into))),
    }
}

/// The source of a program that only solves.
pub(super) fn source_to_solve() -> Result<Source, ExitCode> {
    let arguments = arguments();
    let source = match arguments.first().and_then(|first| first.to_str()) {
        // Exit status 2 tells `cargo xtask` that this program lacks the tool.
        Some(tool @ ("generate" | "validate")) => {
            Err(Stop::Usage(format!("this program has no {tool}; for a file, write ./{tool}")))
        }
        _ => file(&arguments),
    };
    source.map_err(|stop| stop.exit(&[SOLVE]))
}

pub(super) const SOLVE: (&str, &str) =
    ("[FILE]", "Solve FILE, or standard input if it is absent or `-`");
