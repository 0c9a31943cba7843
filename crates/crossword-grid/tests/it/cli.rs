//! The binary's command line.

use std::process::Command;

/// A plain run skips the argument parser, so `main` has a list of the subcommands of its own.
#[test]
fn no_subcommand_is_taken_for_a_file() {
    let run = |argument| {
        Command::new(env!("CARGO_BIN_EXE_crossword-grid")).arg(argument).output().unwrap()
    };
    let help = String::from_utf8(run("--help").stdout).unwrap();
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names: Vec<_> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"generate"), "{help}");
    for name in names.into_iter().chain(["absent"]) {
        let said = String::from_utf8(run(name).stderr).unwrap();
        assert_eq!(said.contains("cannot read the input"), name == "absent", "{name}: {said}");
    }
}
