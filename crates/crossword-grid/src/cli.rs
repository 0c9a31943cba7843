//! The binary's command line.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};
use crossword_grid::Side;
use gridcore::{visible, Error, Rng, Source};

use crate::{finish, say};

const FORMAT: &str = "\
Input:
  A line with N (odd, 3 to 999), then the rows from the top one to the centre one. A row is runs
  of blank (b) and black (x) squares, and ends in blanks. The lower half follows by a half turn.
  Several grids may follow each other.

Example:
  3            -- -- --
  x1          |XX| 1| 2|
  b3           -- -- --
              | 3|  |  |
               -- -- --
              | 4|  |XX|
               -- -- --

Exit status: 0 on success, 1 on bad input or an I/O failure, 2 on wrong usage.";

/// Numbers and draws crossword grids (ACM Pacific Region 1994, problem B)
#[derive(Parser)]
#[command(version, after_help = FORMAT, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// The input; standard input if absent or `-`
    file: Option<PathBuf>,
    /// How to draw
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Svg,
}

#[derive(Subcommand)]
enum Command {
    /// Print a random input file
    Generate {
        /// The same seed gives the same bytes [default: picked, and shown on standard error]
        #[arg(long, value_name = "S")]
        seed: Option<u64>,
        /// Odd, from 3 to 999; contest-legal up to 15 [default: any legal size]
        #[arg(long, value_name = "N")]
        size: Option<Side>,
    },
    /// Check that a file keeps the statement's promises, byte for byte
    Validate {
        /// The input; standard input if absent or `-`
        file: Option<PathBuf>,
    },
}

pub fn main() -> ExitCode {
    match Cli::try_parse() {
        Ok(cli) => run(cli),
        // The complaint quotes the arguments, which may hold anything.
        Err(usage) if usage.use_stderr() => {
            usage.to_string().lines().map(visible).for_each(say);
            ExitCode::from(2)
        }
        Err(help) => {
            finish(&Source::default(), write!(io::stdout(), "{help}").map_err(Error::Write))
        }
    }
}

fn run(cli: Cli) -> ExitCode {
    let source = Source::new(match &cli.command {
        Some(Command::Validate { file }) => file.clone(),
        _ => cli.file,
    });
    let note = |note| say(format_args!("{source}:{note}"));
    let result = source.open().and_then(|input| match (cli.command, cli.format) {
        (None, Format::Text) => crossword_grid::run(input, io::stdout(), note),
        (None, Format::Svg) => crossword_grid::run_svg(input, io::stdout(), note),
        (Some(Command::Validate { .. }), _) => crossword_grid::validate(input),
        (Some(Command::Generate { seed, size }), _) => {
            let seed = seed.unwrap_or_else(|| {
                let seed = Rng::fresh_seed();
                say(format_args!("seed {seed}"));
                seed
            });
            crossword_grid::generate(seed, size, io::stdout()).map_err(Error::Write)
        }
    });
    finish(&source, result)
}
