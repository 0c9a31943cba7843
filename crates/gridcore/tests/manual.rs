//! Builds and runs the Rust blocks of `docs/gridcore.md`.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

const PAGE: &str = include_str!("../../../docs/gridcore.md");

fn blocks(language: &str) -> Vec<String> {
    let fence = format!("```{language}\n");
    let page = PAGE.replace("\r\n", "\n");
    page.split(&fence).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The first block is a whole program, whose input and output are the two text blocks. Each of the
/// others is the body of a `main` that asserts something.
#[test]
fn the_page_shows_code_that_works() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("gridcore-manual");
    fs::create_dir_all(&folder).unwrap();
    let rustc = |args: &[&str]| {
        stdout_of(Command::new("rustc").current_dir(&folder).arg("--edition=2021").args(args))
    };
    let library = concat!(env!("CARGO_MANIFEST_DIR"), "/src/lib.rs");
    rustc(&["--crate-type=rlib", "--crate-name=gridcore", library]);

    let (programs, texts) = (blocks("rust"), blocks("text"));
    fs::write(folder.join("input"), &texts[0]).unwrap();
    let run = |program: &str| {
        fs::write(folder.join("block.rs"), program).unwrap();
        rustc(&["-Dwarnings", "--extern=gridcore=libgridcore.rlib", "block.rs"]);
        stdout_of(
            Command::new(folder.join("block")).stdin(File::open(folder.join("input")).unwrap()),
        )
    };
    assert_eq!(run(&programs[0]), texts[1]);
    assert!(include_str!("../examples/maze.rs").replace("\r\n", "\n").ends_with(&programs[0]));
    for body in &programs[1..] {
        run(&format!("fn main() {{\n{body}}}"));
    }
}
