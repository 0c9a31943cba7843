//! Runs the examples in the doc comments, and the Rust blocks of `docs/gridcore.md`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

const PAGE: &str = include_str!("../../../../docs/gridcore.md");
const LIBRARY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/lib.rs");
const USE_LIBRARY: &str = "--extern=gridcore=libgridcore.rlib";

/// A folder that holds the library, built by plain `rustc` as the judge builds it.
fn folder() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("gridcore-manual");
        fs::create_dir_all(&folder).unwrap();
        let flags = ["--edition=2021", "--crate-type=rlib", "--crate-name=gridcore", LIBRARY];
        stdout_of(Command::new("rustc").current_dir(&folder).args(flags));
        folder
    })
}

fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(output.status.success(), "{stdout}{stderr}");
    stdout
}

fn blocks(language: &str) -> Vec<String> {
    let fence = format!("```{language}\n");
    let page = PAGE.replace("\r\n", "\n");
    page.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

/// Builds `program`, and gives what it prints for `input`.
fn run(program: &str, input: &str) -> String {
    fs::write(folder().join("block.rs"), program).unwrap();
    fs::write(folder().join("input"), input).unwrap();
    let flags = ["--edition=2021", "-Dwarnings", USE_LIBRARY, "block.rs"];
    stdout_of(Command::new("rustc").current_dir(folder()).args(flags));
    let input = File::open(folder().join("input")).unwrap();
    stdout_of(Command::new(folder().join("block")).stdin(input))
}

/// From edition 2024 on, rustdoc joins all examples into one program, which saves 150 builds.
#[test]
fn the_doc_examples_work() {
    let flags = ["--test", "--edition=2024", "--crate-name=gridcore", USE_LIBRARY, LIBRARY];
    let report = stdout_of(Command::new("rustdoc").current_dir(folder()).args(flags));
    assert!(report.lines().filter(|line| line.ends_with("... ok")).count() > 100, "{report}");
}

/// A block with a `main` is one of the examples, and the next two text blocks are its input and its
/// output. Each of the other blocks is a few statements that assert something.
#[test]
fn the_page_shows_code_that_works() {
    let examples =
        [include_str!("../../examples/maze.rs"), include_str!("../../examples/robot.rs")];
    let (programs, snippets): (Vec<_>, Vec<_>) =
        blocks("rust").into_iter().partition(|block| block.contains("fn main"));
    let texts = blocks("text");
    assert_eq!([programs.len(), texts.len()], [examples.len(), 2 * examples.len()]);
    for ((program, example), texts) in programs.iter().zip(examples).zip(texts.chunks(2)) {
        assert!(example.replace("\r\n", "\n").ends_with(program), "{program}");
        assert_eq!(run(program, &texts[0]), texts[1]);
    }
    run(&format!("fn main() {{ {{\n{}}} }}", snippets.join("}\n{\n")), "");
}
