//! Starts a Python program as its author did, where that was not as a plain script.

use super::language::Language;
use super::source::Source;
use crate::support::files;

/// Does what `python3 -m app.main` does for `app/main.py`, whose path is its first argument. Only so
/// can the program use relative imports. The package gets a name of ours, since its folder may be
/// called `code` or `test`, as a module of Python's own is.
const RUN_IN_A_PACKAGE: &str = "\
import sys
del sys.path[0]
import os, runpy, types
folder, name = os.path.split(sys.argv.pop(1))
sys.path[:0] = [folder, os.path.dirname(folder)]
package = sys.modules['_program'] = types.ModuleType('_program')
package.__path__, package.__package__ = [folder], '_program'
start = os.path.join(folder, '__init__.py')
if os.path.exists(start): exec(compile(open(start, 'rb').read(), start, 'exec'), vars(package))
runpy.run_module('_program.' + name[:-3], run_name='__main__', alter_sys=True)";

/// Changes how `language` runs `source`, if that is in Python.
pub fn adapt(language: &mut Language, source: &Source) {
    let Some(folder) = source.main.parent() else { return };
    let Some(main) = language.run.iter().position(|word| word == "{main}") else { return };
    if !language.has_source("main.py".as_ref()) || language.is_script {
        return;
    }
    let is_in_a_package =
        source.main.ends_with("__main__.py") || source.data.contains(&folder.join("__init__.py"));
    let is_a_modules_name =
        files::name(&source.main).strip_suffix(".py").is_some_and(|stem| !stem.contains('.'));
    if is_in_a_package && is_a_modules_name && source.driver.is_none() {
        language.run.splice(main..main, ["-c", RUN_IN_A_PACKAGE].map(String::from));
    }
    // PyCharm lets a script in `src/` import from the top of its project, where it runs. No other
    // program gets this, since Python's own start would then import a solution called `random.py`.
    if folder != source.working_folder {
        language.environment.push(("PYTHONPATH".into(), ".".into()));
    }
}
