//! What every problem's binary promises, to its users and to `xtask`.

#![cfg(target_os = "linux")]

mod common;

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use common::{binaries, root, Ran, Scratch};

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

/// Each binary, with a legal input of its own making.
fn each_binary(check: impl Fn(&Path, &Path)) {
    assert_eq!(
        binaries().len(),
        fs::read_dir(root().join("judge-data"))
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().is_dir())
            .count()
    );
    for binary in binaries() {
        let scratch =
            Scratch::with(&[("a.in", &ask(binary, &["generate", "--seed", "1"]).exits(0).stdout)]);
        check(binary, &scratch.path("a.in"));
    }
}

#[test]
fn a_file_and_standard_input_give_the_same_answer() {
    each_binary(|binary, input| {
        let answer = ask(binary, &[input.to_str().unwrap()]).exits(0);
        assert!(!answer.stdout.is_empty() && answer.stderr.is_empty());
        for args in [&[][..], &["-"]] {
            assert_eq!(run(binary, args, input, Stdio::piped()).exits(0).stdout, answer.stdout);
        }
    });
}

#[test]
fn exit_statuses_tell_usage_from_input_and_output() {
    each_binary(|binary, input| {
        ask(binary, &["--help"]).exits(0).says("Example");
        ask(binary, &["--version"]).exits(0).says(env!("CARGO_PKG_VERSION"));
        assert!(!ask(binary, &["--\x1b[2J\x07"]).exits(2).stderr.contains(['\x1b', '\x07']));
        ask(binary, &["absent\x1b"]).exits(1).says("absent\\u{1b}: cannot read");
        ask(binary, &[]).exits(1).says("<stdin>:1:1: the input is empty");
        ask(binary, &["/dev/zero"]).exits(1).says("/dev/zero:1:1: this line is too long");
        for args in [&[][..], &["--help"], &["generate", "--seed", "1"]] {
            run(binary, args, input, File::create("/dev/full").unwrap())
                .exits(1)
                .says("cannot write");
            let closed = std::io::pipe().unwrap().1;
            assert_eq!(run(binary, args, input, closed).exits(0).stderr, "");
        }
    });
}

#[test]
fn generate_tells_its_seed_and_validate_accepts_its_input() {
    each_binary(|binary, input| {
        run(binary, &["validate"], input, Stdio::piped()).exits(0);
        ask(binary, &["validate"]).exits(1);
        let first = ask(binary, &["generate"]).exits(0);
        let seed = first.stderr.trim().strip_prefix("seed ").unwrap();
        assert_eq!(ask(binary, &["generate", "--seed", seed]).stdout, first.stdout);
        ask(binary, &["generate", "--size", "0"]).exits(2);
    });
}
