//! What the binary says when its arguments are in the wrong place.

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
