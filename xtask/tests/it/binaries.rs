//! What every problem's binary promises, to its users and to `xtask`.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::common::{binaries, root, Ran, Scratch};

fn run(binary: &Path, args: &[&str], stdin: &Path, stdout: impl Into<Stdio>) -> Ran {
    Command::new(binary)
        .args(args)
        .stdin(File::open(stdin).unwrap())
        .stdout(stdout)
        .output()
        .unwrap()
        .into()
}

fn ask(binary: &Path, args: &[&str]) -> Ran {
    run(binary, args, "/dev/null".as_ref(), Stdio::piped())
}

/// Each binary, with the input of one of its samples.
fn each_binary(mut check: impl FnMut(&Path, &Path)) {
    let data = root().join("judge-data");
    let problems = fs::read_dir(&data).unwrap().flatten().filter(|entry| entry.path().is_dir());
    assert_eq!(binaries().len(), problems.count());
    for binary in binaries() {
        let samples = fs::read_dir(data.join(binary.file_name().unwrap()).join("sample")).unwrap();
        let paths = samples.map(|entry| entry.unwrap().path());
        check(binary, &paths.filter(|path| path.extension() == Some("in".as_ref())).min().unwrap());
    }
}

/// Each binary that has an optional part, of which there must be some. A problem may be no more
/// than `new` made it.
fn each_binary_with(has_part: impl Fn(&Path) -> bool, check: impl Fn(&Path, &Path)) {
    let mut checked = 0;
    each_binary(|binary, input| {
        if has_part(binary) {
            check(binary, input);
            checked += 1;
        }
    });
    assert!(checked > 0);
}

#[allow(clippy::incompatible_msrv, reason = "only the tests need this Rust")]
fn stops_on_a_bad_output(binary: &Path, args: &[&str], input: &Path) {
    run(binary, args, input, File::create("/dev/full").unwrap()).exits(1).says("cannot write");
    let closed = std::io::pipe().unwrap().1;
    assert_eq!(run(binary, args, input, closed).exits(0).stderr, "");
}

#[test]
fn a_file_of_any_name_and_standard_input_give_the_same_answer() {
    each_binary(|binary, input| {
        let answer = ask(binary, &[input.to_str().unwrap()]).exits(0);
        assert!(!answer.stdout.is_empty() && answer.stderr.is_empty());
        for args in [&[][..], &["-"]] {
            assert_eq!(run(binary, args, input, Stdio::piped()).exits(0).stdout, answer.stdout);
        }
        let text = fs::read_to_string(input).unwrap();
        let scratch = Scratch::with(&[("plain", &text), ("validate", &text), ("-x", &text)]);
        for args in [&["plain"][..], &["./validate"], &["--", "-x"]] {
            let output = Command::new(binary).args(args).current_dir(scratch.path("")).output();
            assert_eq!(Ran::from(output.unwrap()).exits(0).stdout, answer.stdout, "{args:?}");
        }
    });
}

#[test]
fn exit_statuses_tell_usage_from_input_and_output() {
    each_binary(|binary, input| {
        ask(binary, &["--help"]).exits(0).says("Usage");
        assert!(!ask(binary, &["--\x1b[2J\x07"]).exits(2).stderr.contains(['\x1b', '\x07']));
        ask(binary, &["one", "two"]).exits(2);
        ask(binary, &[""]).exits(2);
        ask(binary, &["absent\x1b"]).exits(1).says("absent\\u{1b}: cannot read");
        stops_on_a_bad_output(binary, &[], input);
        stops_on_a_bad_output(binary, &["--help"], input);
    });
}

#[test]
fn a_full_program_explains_its_input() {
    let has_parser = |binary: &Path| ask(binary, &["--help"]).stdout.contains("--version");
    each_binary_with(has_parser, |binary, _| {
        ask(binary, &["--help"]).exits(0).says("Example");
        ask(binary, &["help"]).exits(0).says("Example");
        ask(binary, &["--version"]).exits(0).says(env!("CARGO_PKG_VERSION"));
        ask(binary, &[]).exits(1).says("<stdin>:1:1: the input is empty");
        ask(binary, &["/dev/zero"]).exits(1).says("/dev/zero:1:1: this line is too long");
    });
}

#[test]
fn generate_tells_its_seed_and_validate_accepts_its_input() {
    let has_tools = |binary: &Path| !ask(binary, &["generate"]).stderr.contains("has no generate");
    each_binary_with(has_tools, |binary, input| {
        let first = ask(binary, &["generate"]).exits(0);
        let seed = first.stderr.trim().strip_prefix("seed ").unwrap();
        assert_eq!(ask(binary, &["generate", "--seed", seed]).stdout, first.stdout);
        ask(binary, &["generate", "--size", "0"]).exits(2);
        stops_on_a_bad_output(binary, &["generate", "--seed", "1"], input);

        let scratch = Scratch::with(&[("a.in", &first.stdout)]);
        run(binary, &["validate"], &scratch.path("a.in"), Stdio::piped()).exits(0);
        ask(binary, &["validate"]).exits(1);
    });
}
