//! The binary's command line.

use std::process::Command;

#[test]
fn a_second_file_is_refused_with_advice() {
    for (arguments, advice) in [
        ("in.txt out.txt", "only one FILE, the input, but 'out.txt' is a second"),
        ("--rect in.txt out.txt", "'> answers.txt'"),
        ("grade in.txt out.txt", "only one FILE"),
        ("explain in.txt out.txt", "only one FILE"),
        ("in.txt grade", "'grade' must come before"),
        ("--rect grade", "'grade' must come before"),
    ] {
        let mut binary = Command::new(env!("CARGO_BIN_EXE_easysweeper"));
        let output = binary.args(arguments.split(' ')).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(2), "{arguments}");
        assert!(said.contains(advice) && output.stdout.is_empty(), "{arguments}: {said}");
    }
}

/// A plain run skips the argument parser, so `main` has a list of the subcommands of its own.
#[test]
fn no_subcommand_is_taken_for_a_file() {
    let run =
        |argument| Command::new(env!("CARGO_BIN_EXE_easysweeper")).arg(argument).output().unwrap();
    let help = String::from_utf8(run("--help").stdout).unwrap();
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"generate"), "{help}");
    for name in names.into_iter().chain(["absent"]) {
        let said = String::from_utf8(run(name).stderr).unwrap();
        assert_eq!(said.contains("cannot read the input"), name == "absent", "{name}: {said}");
    }
}
