//! Solves the EasySweeper boards of a file.

mod cli;

use std::io;
use std::process::ExitCode;

use easysweeper::Options;
use gridcore::shell;

use crate::cli::report;

fn main() -> ExitCode {
    let Some(source) = shell::lone_file(&cli::SUBCOMMANDS) else { return cli::main() };
    let notify = report::notifier(&source);
    let solve = |input| easysweeper::run(input, io::stdout(), &Options::default(), notify);
    report::finish(&source, source.open().and_then(solve))
}
