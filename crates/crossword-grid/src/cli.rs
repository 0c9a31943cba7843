//! The binary's command line.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};
use crossword_grid::Side;
use gridcore::{shell, Error, Source};

/// The words that are no FILE.
pub const SUBCOMMANDS: [&str; 3] = ["generate", "validate", "help"];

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
pub enum Format {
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
        Err(usage) if usage.use_stderr() => shell::usage_error(usage),
        Err(help) => shell::print(help),
    }
}

fn run(cli: Cli) -> ExitCode {
    match cli.command {
        None => draw(&Source::new(cli.file), cli.format),
        Some(Command::Validate { file }) => {
            let source = Source::new(file);
            shell::finish(&source, source.open().and_then(crossword_grid::validate))
        }
        Some(Command::Generate { seed, size }) => {
            let written = crossword_grid::generate(shell::pick_seed(seed), size, io::stdout());
            shell::finish("generate", written.map_err(Error::Write))
        }
    }
}

pub fn draw(source: &Source, format: Format) -> ExitCode {
    let note = |note| shell::say(format_args!("{source}:{note}"));
    let result = source.open().and_then(|input| match format {
        Format::Text => crossword_grid::run(input, io::stdout(), note),
        Format::Svg => crossword_grid::run_svg(input, io::stdout(), note),
    });
    shell::finish(source, result)
}
