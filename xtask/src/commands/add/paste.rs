//! Asks for a case in the terminal.

use std::io::{self, IsTerminal, Read};

use anyhow::{ensure, Context, Result};

use crate::present::console::Console;
use crate::support::text;

/// Linux's terminal drops the rest of a line at this length, and does not say so.
const LONGEST_LINE: usize = 4095;
const END_KEY: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

pub fn input_and_answer() -> Result<(Vec<u8>, Vec<u8>)> {
    ensure!(
        io::stdin().is_terminal(),
        "there is no terminal to paste into; name the case's files with --input and --answer"
    );
    let input = ask_for("input")?;
    Ok((input, ask_for("answer")?))
}

/// A blank line cannot end the text, since many inputs have blank lines in them.
fn ask_for(part: &str) -> Result<Vec<u8>> {
    Console::stderr().say(format_args!("Paste the {part}, then press Enter and {END_KEY}:"))?;
    let mut pasted = Vec::new();
    io::stdin().read_to_end(&mut pasted).context("cannot read the terminal")?;
    let advice = "save the case in files, and name them with --input and --answer";
    ensure!(
        text::lines(&pasted).all(|line| line.len() < LONGEST_LINE),
        "a line of the {part} is too long for the terminal; {advice}"
    );
    // The last Enter adds a blank line if the pasted text ended with a newline of its own.
    while pasted.ends_with(b"\n") || pasted.ends_with(b"\r") {
        pasted.pop();
    }
    ensure!(!pasted.is_empty(), "no {part} was pasted; if it is meant to be empty, {advice}");
    pasted.push(b'\n');
    Ok(pasted)
}
