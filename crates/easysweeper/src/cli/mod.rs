//! The binary's command line.

pub mod report;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};
use easysweeper::{Generator, Level, Marks, Options, Side};
use gridcore::{shell, Error, Source};

use self::report::{finish, notifier};

/// The first arguments that are subcommands and not a FILE. They are listed here so that a plain
/// run can skip clap, whose start takes longer than solving a contest file.
pub const SUBCOMMANDS: [&str; 5] = ["grade", "explain", "generate", "validate", "help"];

const FORMAT: &str = "\
Input:
  Square boards, one after another, up to 4096 a side. A clue 0-9 counts the mines in its 3x3
  block, and '-' is no clue. For a rectangle, put a 'ROWS COLS' line above it or pass --rect.
  Cells may be separated by spaces, commas, semicolons or tabs. CSV files, JSON and Python lists,
  Markdown fences, and Mosaic game IDs and links work too.

Example:
  -4-1--      MMM..M      M is a mine
  ----5-      .M...M      . is safe
  5-64--      MMMMMM      ? is not proved
  -9--7-      MMM..M
  --87-5      MMMMMM
  3--6--      .MMMMM

Exit status: 0 if every board has exactly one solution; 1 if not, or on bad input or an I/O
failure; 2 on wrong usage.";

/// Solves EasySweeper boards (ECOO 2014), also known as Fill-a-Pix or Mosaic
#[derive(Parser)]
#[command(version, after_help = FORMAT, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    input: Input,
    /// Where there are several solutions, print one and exit 0
    #[arg(long)]
    any: bool,
    /// How to draw
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Args)]
struct Input {
    /// The input; standard input if absent or `-`
    file: Option<PathBuf>,
    /// These are always a mistake. They are taken so that the message can say what to do instead.
    #[arg(hide = true)]
    more_files: Vec<PathBuf>,
    /// A blank line ends a board, which need not be square
    #[arg(long)]
    rect: bool,
    /// CHAR stands for no clue; with ' ', the input is one board, and trimmed rows are padded
    #[arg(long, value_name = "CHAR", value_parser = blank)]
    blank: Option<char>,
    /// Give up searching a board after this long
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Svg,
}

#[derive(Subcommand)]
enum Command {
    /// Print each board's level: easy, medium, hard, ambiguous or unsolvable
    Grade(Input),
    /// List the deductions in an order that a person could follow
    Explain {
        #[command(flatten)]
        input: Input,
        /// Check the marks in this grid of M, . and ?, and go on from there
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
        /// Stop after N steps; 1 gives a hint [default: all as text, 24 as SVG]
        #[arg(long, value_name = "N")]
        steps: Option<usize>,
        /// How to draw
        #[arg(long, value_enum, default_value_t = Format::Text)]
        format: Format,
    },
    /// Print a random input file
    Generate {
        /// The same seed gives the same bytes [default: picked, and shown on standard error]
        #[arg(long, value_name = "S")]
        seed: Option<u64>,
        /// From 5 to 500; contest-legal up to 20 [default: any legal size for each board]
        #[arg(long, value_name = "N")]
        size: Option<Side>,
        /// How many boards
        #[arg(long, value_name = "K", default_value = "5")]
        count: std::num::NonZeroUsize,
        /// What solving them needs: easy, medium or hard
        #[arg(long, default_value = "easy", value_parser = level)]
        level: Level,
        /// How to draw; svg gives blank puzzles to print
        #[arg(long, value_enum, default_value_t = Format::Text)]
        format: Format,
    },
    /// Check that a file keeps the statement's promises, byte for byte
    Validate {
        /// The input; standard input if absent or `-`
        file: Option<PathBuf>,
    },
}

fn blank(text: &str) -> Result<char, &'static str> {
    let blank = text.parse().ok().filter(|c: &char| !c.is_numeric() && !c.is_control());
    blank.ok_or("expected one character that is not a digit, such as '*' or ' '")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, such as 10 or 0.5")
}

fn level(text: &str) -> Result<Level, &'static str> {
    let named = [Level::Easy, Level::Medium, Level::Hard]
        .into_iter()
        .find(|level| level.to_string() == text);
    named.ok_or("expected easy, medium or hard")
}

pub fn main() -> ExitCode {
    match Cli::try_parse() {
        Ok(cli) => match misplaced_argument(&cli) {
            Some(complaint) => shell::usage_error(format_args!("error: {complaint}")),
            None => run(cli),
        },
        Err(usage) if usage.use_stderr() => shell::usage_error(usage),
        Err(help) => shell::print(help),
    }
}

/// Says what is wrong, if clap took something for a file that is not meant as the input.
fn misplaced_argument(cli: &Cli) -> Option<String> {
    // After an option or a file, clap takes a subcommand's name for one more file.
    for file in cli.input.file.iter().chain(&cli.input.more_files) {
        if let Some(name) = file.to_str().filter(|name| Command::has_subcommand(name)) {
            return Some(format!(
                "'{name}' must come before the options and FILE; for a file, write ./{name}"
            ));
        }
    }
    let input = match &cli.command {
        Some(Command::Grade(input) | Command::Explain { input, .. }) => input,
        Some(Command::Generate { .. } | Command::Validate { .. }) | None => &cli.input,
    };
    // The advice names no real file, since the second one may be an input that '>' would erase.
    Some(format!(
        "there is only one FILE, the input, but '{}' is a second. The answers go to standard \
         output; to save them, end the command with '> answers.txt'",
        gridcore::visible(&input.more_files.first()?.to_string_lossy())
    ))
}

fn run(cli: Cli) -> ExitCode {
    let out = io::stdout();
    let input = match cli.command {
        Some(Command::Generate { seed, size, count, level, format }) => {
            let generator = Generator::new(shell::pick_seed(seed), size, level);
            return generate(generator, count.get(), format);
        }
        Some(Command::Validate { file }) => {
            let source = Source::new(file);
            return shell::finish(&source, source.open().and_then(easysweeper::validate));
        }
        Some(Command::Grade(ref input) | Command::Explain { ref input, .. }) => input,
        None => &cli.input,
    };
    let source = Source::new(input.file.clone());
    let mut options = Options::default();
    (options.rect, options.any, options.timeout) = (input.rect, cli.any, input.timeout);
    options.blank = input.blank;
    if let Some(Command::Explain { from: Some(from), .. }) = &cli.command {
        match read_marks(from, input) {
            Ok(marks) => options.marks = marks,
            Err(status) => return status,
        }
    }
    let notify = notifier(&source);
    let result = source.open().and_then(|input| match (cli.command, cli.format) {
        (Some(Command::Explain { steps, format, .. }), _) => match format {
            Format::Text => easysweeper::explain(input, out, steps, &options, notify),
            Format::Svg => easysweeper::explain_svg(input, out, steps, &options, notify),
        },
        (Some(_), _) => easysweeper::grade(input, out, &options, notify),
        (None, Format::Text) => easysweeper::run(input, out, &options, notify),
        (None, Format::Svg) => easysweeper::run_svg(input, out, &options, notify),
    });
    finish(&source, result)
}

fn read_marks(file: &Path, boards: &Input) -> Result<Marks, ExitCode> {
    let standard_input = Path::new("-");
    if file == standard_input && boards.file.as_ref().is_none_or(|file| file == standard_input) {
        let complaint = "error: the boards and the marks cannot both come from standard input";
        return Err(shell::usage_error(complaint));
    }
    let source = Source::new(Some(file.into()));
    source.open().and_then(Marks::read).map_err(|error| finish(&source, Err(error)))
}

fn generate(mut generator: Generator, count: usize, format: Format) -> ExitCode {
    let mut none_found = None;
    let mut boards = (0..count)
        .map_while(|_| generator.next_board().map_err(|none| none_found = Some(none)).ok());
    let mut out = BufWriter::new(io::stdout());
    let written = match format {
        Format::Text => boards.try_for_each(|board| write!(out, "{board}")),
        Format::Svg => easysweeper::puzzles_svg(&Vec::from_iter(boards), &mut out),
    };
    let written = written.and_then(|()| out.flush()).map_err(Error::Write);
    if let Some(none_found) = none_found {
        shell::say(none_found);
    }
    finish(&Source::default(), written.map(|()| none_found.is_none()))
}
