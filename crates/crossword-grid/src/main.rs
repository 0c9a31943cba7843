//! Numbers and draws the crossword grids of a file.

mod cli;

use std::process::ExitCode;

use gridcore::shell;

fn main() -> ExitCode {
    match shell::lone_file(&cli::SUBCOMMANDS) {
        Some(source) => cli::draw(&source, cli::Format::Text),
        None => cli::main(),
    }
}
