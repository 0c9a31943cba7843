//! `cargo xtask add`: stores a case that the user gives, or a problem from a browser extension.

mod companion;
mod destination;
mod folder;
mod import;
mod listen;
mod name;
mod paste;
mod request;

use std::path::PathBuf;

use anyhow::{bail, ensure, Context, Result};

use self::companion::Page;
use self::destination::Destination;
use self::folder::Stored;
use self::import::Importer;
use crate::commands::home::Home;
use crate::present::console::Console;
use crate::support::files;

#[derive(clap::Args)]
pub struct Args {
    /// The problem's name [default with --from and --listen: made from its title]
    #[arg(required_unless_present_any = ["from", "listen"])]
    problem: Option<String>,
    /// The case's input [default: ask for it to be pasted]
    #[arg(long, value_name = "FILE", requires = "answer", conflicts_with_all = ["from", "listen"])]
    input: Option<PathBuf>,
    /// The case's answer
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
    /// The folder of problems [default: the workspace's judge-data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

pub fn run(args: &Args, home: &Home, console: &Console) -> Result<bool> {
    ensure!(args.listen || args.port.is_none(), "--port needs --listen");
    let destination = &Destination::new(args.data.as_deref(), home)?;
    let problem = args.problem.as_deref().map(name::checked).transpose()?;
    let importer = Importer { destination, problem, console };
    let next_commands = if args.listen {
        listen::one_batch(args.port.unwrap_or(listen::USUAL_PORT), &importer, console)?
    } else if let Some(path) = &args.from {
        vec![importer.store(&Page::read(path)?)?]
    } else {
        vec![add_case(args, problem.context("name a problem")?, destination, console)?]
    };
    console.say(format_args!("\nNext:\n  {}", next_commands.join("\n  ")))?;
    Ok(true)
}

/// Stores one case, and returns the command to run next.
fn add_case(
    args: &Args,
    name: &str,
    destination: &Destination,
    console: &Console,
) -> Result<String> {
    // The folder is opened first, so that nobody pastes a case in vain.
    let mut folder = destination.open(name)?;
    let (input, answer) = match (&args.input, &args.answer) {
        (Some(input), Some(answer)) => (files::read(input)?, files::read(answer)?),
        _ => paste::input_and_answer()?,
    };
    match folder.store(&input, &answer)? {
        conflict @ Stored::Conflict(_) => bail!("{conflict}"),
        stored => console.say(stored)?,
    }
    Ok(destination.next_command(&folder))
}
