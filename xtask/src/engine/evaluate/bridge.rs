//! Builds the commands that DMOJ's conventions ask for.

use std::ffi::OsString;
use std::path::Path;

/// Fills in one argument of a DMOJ tool.
pub fn with_paths(arg: &str, [input, output, answer]: [&Path; 3]) -> OsString {
    arg.replace("{input_file}", &input.to_string_lossy())
        .replace("{output_file}", &output.to_string_lossy())
        .replace("{answer_file}", &answer.to_string_lossy())
        .into()
}

/// Makes C's and Python's standard output flush after every write, as DMOJ can.
pub fn unbuffered(command: Vec<OsString>) -> Vec<OsString> {
    let wrapper = ["stdbuf", "-o0", "env", "PYTHONUNBUFFERED=1"];
    wrapper.into_iter().map(OsString::from).chain(command).collect()
}
