//! The programs that say whether an input is legal, in `verify` and `stress`.

#![cfg(unix)]

use crate::common::{Ran, Scratch, ADD, SHELL, SUMS};

/// Accepts an input whose first number is below 10.
const SMALL: &str = "read a b; [ $a -lt 10 ] || { echo \"$a is too large\" >&2; exit 3; }";

fn sums_with(files: &[(&str, &str)]) -> Scratch {
    Scratch::with(&[&SUMS[..], &[SHELL], files].concat())
}

#[test]
fn problem_toml_names_a_validator_that_follows_the_convention() {
    let scratch = sums_with(&[("p/small.sh", SMALL), ("p/problem.toml", "validator = 'small.sh'")]);
    let ran = scratch.xtask("verify --data p").exits(1).says("2 validated, 1 fault");
    ran.says("p/2.in: small.sh refuses it").says("30 is too large");

    scratch.write("p/small.sh", format!("{SMALL}; exit 42"));
    scratch.xtask("verify --data p 1").exits(1).says("convention = \"kattis\"");
    scratch.write("p/problem.toml", "validator = 'small.sh'\nconvention = 'kattis'");
    scratch.xtask("verify --data p 1").exits(0).says("1 validated");
    scratch.write("p/small.sh", "exit 0");
    scratch.xtask("verify --data p 1").exits(1);

    scratch.write("p/problem.toml", "validator = 'absent.sh'");
    scratch
        .xtask("verify --data p")
        .exits(2)
        .says("problem.toml:1:1: validator: expected the path");
}

#[test]
fn a_sub_folder_may_have_another_validator_or_none() {
    let scratch = sums_with(&[
        ("p/any.sh", "exit 0"),
        ("p/problem.toml", "validator = 'any.sh'"),
        ("p/small/small.sh", SMALL),
        ("p/small/problem.toml", "validator = 'small.sh'"),
        ("p/small/1.in", "11 1\n"),
        ("p/small/1.ans", "12\n"),
    ]);
    scratch.xtask("verify --data p").exits(1).says("3 validated, 1 fault").says("11 is too large");
    scratch.write("p/small/problem.toml", "validator = false");
    scratch.xtask("verify --data p").exits(0).says("p has no validator for 1 of its inputs");
}

#[test]
fn stress_does_not_blame_a_solution_for_an_illegal_input() {
    let scratch = sums_with(&[
        ("p/validate.sh", SMALL),
        ("p/problem.toml", "validator = 'validate.sh'"),
        ("add.sh", ADD),
        ("gen.sh", "echo 50 1"),
    ]);
    let stress = "stress --data p --gen gen.sh --reference add.sh --cmd 'echo 0'";
    scratch.xtask(stress).exits(2).says("illegal input").says("50 is too large");
    assert!(!scratch.path("p/stress").exists());
    scratch.write("p/problem.toml", "");
    scratch.xtask(stress).exits(1).says("p/validate.sh is not run");
}

#[test]
fn a_validator_that_no_setting_names_is_pointed_out() {
    for name in ["validator.sh", "input_validators/check.sh", "legal.ctd"] {
        let scratch = sums_with(&[(&format!("p/{name}"), ""), ("p/solution.sh", ADD)]);
        let ran = scratch.xtask("verify --data p").exits(0).lacks("solution.sh");
        ran.says(&format!("put validator = \"{name}\" in problem.toml"));
    }
}

#[test]
fn a_validator_cannot_change_the_stored_input() {
    let scratch = sums_with(&[
        ("p/slip.sh", "echo spoilt > /dev/stdin; exit 0"),
        ("p/problem.toml", "validator = 'slip.sh'"),
    ]);
    scratch.xtask("verify --data p").exits(0).says("2 validated");
    assert_eq!(scratch.read("p/1.in"), "1 2\n");
}

#[test]
fn a_ctd_file_runs_through_checktestdata() {
    let scratch = Scratch::with(&[
        ("p/problem.yaml", "problem_format_version: 2025-09\nconstants: {most: 9}"),
        ("p/input_validators/small.ctd", "INT(1, {{most}}) SPACE INT(1, 99) NEWLINE\n"),
        ("p/data/secret/1.in", "1 2\n"),
        ("p/data/secret/1.ans", "3\n"),
        ("p/data/secret/2.in", "30 12\n"),
        ("p/data/secret/2.ans", "42\n"),
    ]);
    let verify = |path: &std::ffi::OsStr| {
        Ran::from(scratch.command("verify --data p").env("PATH", path).output().unwrap())
    };
    verify("/nowhere".as_ref()).exits(0).says("pip install checktestdata").says("0 validated");

    // `.ci/run` installs the program, and insists on it.
    let ran = verify(&std::env::var_os("PATH").unwrap());
    if ran.stdout.contains("pip install") && std::env::var_os("REQUIRE_CHECKTESTDATA").is_none() {
        return eprintln!("skipped: checktestdata is not installed");
    }
    ran.exits(1).says("2 validated, 1 fault").says("2.in: small.ctd refuses it");
}

#[test]
fn a_binary_lacks_validate_by_its_exit_status_whatever_it_says() {
    let scratch = Scratch::workspace(&[
        ("judge-data/shout/1.in", "a\n"),
        ("judge-data/shout/1.ans", "A\n"),
        ("src/main.rs", r#"fn main() { eprintln!("Aufruf: shout"); std::process::exit(2) }"#),
    ]);
    scratch.xtask("verify").exits(0).says("shout has no validate");
    scratch.xtask("stress shout --cmd cat").exits(2).says("shout has no generate");

    let refuses = r#"fn main() {
        if std::env::args().len() == 2 {
            eprintln!("line 1 has no validated number");
            std::process::exit(2)
        }
    }"#;
    scratch.write("src/main.rs", refuses);
    scratch.xtask("verify").exits(1).says("1.in: validate refuses it");
}
