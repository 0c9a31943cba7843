//! Starts a Python program as its author did, where that was not as a plain script.

use super::language::Language;
use super::source::Source;
use crate::support::files;

/// Does what `python3 -m app` does in the folder above `app/__main__.py`, whose path is its first
/// argument. Only so can the program use relative imports. Its own folder stays importable too.
const RUN_AS_A_PACKAGE: &str = "\
import os, runpy, sys
folder = os.path.dirname(sys.argv.pop(1))
sys.path[:1] = [os.path.dirname(folder), folder]
runpy.run_module(os.path.basename(folder), run_name='__main__', alter_sys=True)";

/// Changes how `language` runs `source`, if that is in Python.
pub fn adapt(language: &mut Language, source: &Source) {
    let Some(folder) = source.main.parent() else { return };
    let Some(main) = language.run.iter().position(|word| word == "{main}") else { return };
    if !language.has_source("main.py".as_ref()) || language.is_script {
        return;
    }
    // No package has a dot in its name.
    if source.main.ends_with("__main__.py") && !files::name(folder).contains('.') {
        language.run.splice(main..main, ["-c", RUN_AS_A_PACKAGE].map(String::from));
    }
    // PyCharm lets a script in `src/` import from the top of its project, where it runs. No other
    // program gets this, since Python's own start would then import a solution called `random.py`.
    if folder != source.working_folder {
        language.environment.push(("PYTHONPATH".into(), ".".into()));
    }
}
