//! The binary's command line.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use gridcore::{visible, Error, Rng, Source};

use crate::{finish, say};

const FORMAT: &str = "\
Input:
  One line of up to 100 integers from -1000 to 1000.

Example:
  3 -1 40      42";

/// Prints the sum of a list
#[derive(Parser)]
#[command(version, after_help = FORMAT, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// The input; standard input if absent or `-`
    file: Option<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Print a random input file
    Generate {
        /// The same seed gives the same bytes [default: picked, and shown on standard error]
        #[arg(long, value_name = "S")]
        seed: Option<u64>,
        /// How large an input [default: any legal size]
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=100))]
        size: Option<u16>,
    },
    /// Check that a file keeps the statement's promises, byte for byte
    Validate {
        /// The input; standard input if absent or `-`
        file: Option<PathBuf>,
    },
}

pub fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // The complaint quotes the arguments, which may hold anything.
        Err(usage) if usage.use_stderr() => {
            usage.to_string().lines().map(visible).for_each(say);
            return ExitCode::from(2);
        }
        Err(help) => {
            return finish(&Source::default(), write!(io::stdout(), "{help}").map_err(Error::Write))
        }
    };
    let source = Source::new(match &cli.command {
        Some(Command::Validate { file }) => file.clone(),
        _ => cli.file,
    });
    let result = source.open().and_then(|input| match cli.command {
        None => CRATE_NAME::run(input, io::stdout()),
        Some(Command::Validate { .. }) => CRATE_NAME::validate(input),
        Some(Command::Generate { seed, size }) => {
            let seed = seed.unwrap_or_else(|| {
                let seed = Rng::fresh_seed();
                say(format_args!("seed {seed}"));
                seed
            });
            CRATE_NAME::generate(seed, size, io::stdout())
        }
    });
    finish(&source, result)
}
