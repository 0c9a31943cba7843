//! Two files in the cache that make Node behave the same everywhere.

use std::fs;
use std::path::{self, Path, PathBuf};

use crate::support::files;

/// The variable whose words Node takes as flags.
pub const OPTIONS: &str = "NODE_OPTIONS";

/// Node does not wait for a full pipe, and drops what is still unwritten when a program calls
/// `process.exit()`. This script makes it wait.
const WAIT_FOR_OUTPUT: (&str, &str) = (
    "wait-for-output.cjs",
    "const pipe = process.stdout._handle;\nif (pipe && pipe.setBlocking) pipe.setBlocking(true);\n",
);

/// The nearest `package.json` above a script says whether that script is a module. This one ends
/// the search before it reaches one of the user's.
const END_OF_SEARCH: (&str, &str) = ("package.json", "{}\n");

/// Writes the files, and returns the path of the script that Node is to load first.
pub fn prepare(cache: &Path) -> PathBuf {
    for (name, text) in [WAIT_FOR_OUTPUT, END_OF_SEARCH] {
        let path = cache.join(name);
        if !fs::read(&path).is_ok_and(|old| old == text.as_bytes()) {
            // If the cache cannot be written, that is reported as soon as a run needs a folder.
            let _ = files::replace(&path, text.as_bytes());
        }
    }
    path::absolute(cache).unwrap_or(cache.into()).join(WAIT_FOR_OUTPUT.0)
}

/// The words for [`OPTIONS`] that load `script`.
pub fn flags_to_load(script: &Path) -> String {
    let quoted = script.to_string_lossy().replace('\\', r"\\").replace('"', "\\\"");
    format!("--require \"{quoted}\"")
}
