//! `cargo xtask add`: stores a case that the user gives, or a problem from a browser extension.
//!
//! `folder` finds the problem's folder and writes cases into it. `page` reads and stores what the
//! extension says of a problem, and `listen` receives that over HTTP.

mod folder;
mod listen;
mod page;

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{bail, ensure, Context, Result};

use self::folder::{Destination, Stored};
use self::page::{Importer, Page};
use crate::commands::home::Home;
use crate::present::console::Console;
use crate::support::{files, text};

#[derive(clap::Args)]
pub struct Args {
    /// The problem's name [default: the problem in the current folder or in --data; with --from and
    /// --listen, a name made from the page's title]
    problem: Option<String>,
    /// The case's input [default: ask for it to be pasted]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "listen"])]
    input: Option<PathBuf>,
    /// The case's answer [default with --input: none]
    #[arg(long, value_name = "FILE", requires = "input", conflicts_with_all = ["from", "listen"])]
    answer: Option<PathBuf>,
    /// Read a problem in the JSON of Competitive Companion, such as a .prob file of CPH
    #[arg(long, value_name = "FILE", conflicts_with = "listen")]
    from: Option<PathBuf>,
    /// Wait for Competitive Companion to send a problem or a contest
    #[arg(long)]
    listen: bool,
    /// The port for --listen [default: 10043]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The folder of problems, or one problem's own [default: the workspace's judge-data, or else
    /// the current folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

pub fn run(args: &Args, home: &Home, console: &Console) -> Result<bool> {
    ensure!(args.listen || args.port.is_none(), "--port needs --listen");
    let destination = &Destination::new(args.data.as_deref(), home)?;
    let problem = args.problem.as_deref().map(checked_name).transpose()?;
    let importer = Importer { destination, problem, console };
    let next_commands = if args.listen {
        listen::one_batch(args.port.unwrap_or(listen::USUAL_PORT), &importer, console)?
    } else if let Some(path) = &args.from {
        vec![importer.store(&Page::read(path)?)?]
    } else {
        vec![add_case(args, problem, destination, console)?]
    };
    console.say(format_args!("\nNext:\n  {}", next_commands.join("\n  ")))?;
    Ok(true)
}

/// Stores one case, and returns the command to run next.
fn add_case(
    args: &Args,
    name: Option<&str>,
    destination: &Destination,
    console: &Console,
) -> Result<String> {
    // The folder is opened first, so that nobody pastes a case in vain.
    let mut folder = name.map_or_else(|| destination.open_root(), |name| destination.open(name))?;
    let (input, answer) = match &args.input {
        Some(input) => (files::read(input)?, args.answer.as_deref().map(files::read).transpose()?),
        None => (ask_for("input")?, Some(ask_for("answer")?)),
    };
    match folder.store(&input, answer.as_deref())? {
        conflict @ Stored::Conflict(_) => bail!("{conflict}"),
        stored => console.say(stored)?,
    }
    Ok(destination.next_command(&folder))
}

/// A name that the user typed, without the slash that tab completion adds.
fn checked_name(typed: &str) -> Result<&str> {
    let name = typed.trim_end_matches('/');
    let is_one_word = Path::new(name).file_name() == Some(name.as_ref());
    ensure!(
        is_one_word && !files::is_hidden(name.as_ref()),
        "'{typed}' is no problem's name; give the folder of problems with --data"
    );
    Ok(name)
}

/// Linux's terminal drops the rest of a line at this length, and does not say so.
const LONGEST_LINE: usize = 4095;
const END_KEY: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// Asks for one `part` of a case in the terminal. A blank line cannot end the text, since many
/// inputs have blank lines in them.
fn ask_for(part: &str) -> Result<Vec<u8>> {
    ensure!(
        io::stdin().is_terminal(),
        "there is no terminal to paste into; name the case's files with --input and --answer"
    );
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
