//! Tools that are in no language of the table: binaries, `#!` scripts, and folders with their own
//! `build` or `run` script. Each gets a language made up for it, and is then built like any source.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::language::{Language, Template};

/// How interpreters check a script's syntax without running it. Each check is a line for `sh`, in
/// which `"$@"` is the interpreter with its flags, and `"$0"` is the script.
///
/// Most of them exit with 1 or 2 on a syntax error, which to testlib would mean a wrong answer.
const SYNTAX_CHECKS: [(&[&str], &str); 7] = [
    (&["sh", "ash", "bash", "dash", "fish", "ksh", "mksh", "zsh"], r#""$@" -n "$0""#),
    (&["python", "pypy"], r#""$@" -m py_compile "$0""#),
    (&["perl", "ruby"], r#""$@" -c "$0""#),
    (&["node", "nodejs"], r#""$@" --check "$0""#),
    (&["php"], r#""$@" -l "$0""#),
    (&["lua", "luajit"], r#""$@" -e 'assert(loadfile())' < "$0""#),
    // The line ends in `-f`. A program that comes first ends awk before the script does anything.
    (&["awk", "gawk", "mawk", "nawk"], r#"echo 'BEGIN {exit} END {exit}' | "$@" - -f "$0""#),
];

/// The language of a tool that starts by running `file`.
pub fn language_of(file: &Path) -> Language {
    // The interpreter is named outright, so that a first line that ends in CRLF does no harm.
    let line = shebang(file).unwrap_or_default();
    let mut interpreter: Template = line.split_whitespace().map(String::from).collect();
    if let [env, name, ..] = &interpreter[..] {
        if env.ends_with("/env") && !name.starts_with('-') && !name.contains('=') {
            interpreter.remove(0);
        }
    }
    Language {
        name: "script".into(),
        extensions: Vec::from_iter(file.extension().map(|it| it.to_string_lossy().into())),
        starts: syntax_check(&interpreter).unwrap_or_default(),
        run: [interpreter, vec!["{main}".into()]].concat(),
        is_script: true,
        ..Language::default()
    }
}

/// The language of a folder with its own `build` or `run` script, as Kattis's tools may be.
pub fn language_of_folder(folder: &Path) -> Option<Language> {
    if folder.join("build").is_file() {
        // The build may write `run` anew, so its first line is not known yet.
        let (build, run) = (vec![vec!["./build".into()]], vec!["{main}".into()]);
        return Some(Language { build, run, ..language_of(&folder.join("run")) });
    }
    folder.join("run").is_file().then(|| language_of(&folder.join("run")))
}

fn syntax_check(interpreter: &[String]) -> Option<Template> {
    for word in interpreter {
        let name = word.rsplit('/').next()?.trim_end_matches(|c: char| !c.is_alphabetic());
        if let Some((_, check)) = SYNTAX_CHECKS.iter().find(|(names, _)| names.contains(&name)) {
            let start = ["sh", "-c", check, "{main}"].map(String::from);
            return Some([&start, interpreter].concat());
        }
    }
    None
}

/// The copy of a file is always executable, and the system hands any text to `sh`. So a source in
/// an unknown language must be refused before that.
pub fn can_be_run(file: &Path) -> bool {
    #[cfg(unix)]
    if shebang(file).is_none() {
        use std::os::unix::fs::PermissionsExt;
        return file.metadata().is_ok_and(|it| it.permissions().mode() & 0o111 != 0);
    }
    file.is_file()
}

/// What follows `#!` on a file's first line.
pub fn shebang(path: &Path) -> Option<String> {
    let mut start = Vec::new();
    File::open(path).ok()?.take(256).read_to_end(&mut start).ok()?;
    Some(String::from_utf8_lossy(start.strip_prefix(b"#!")?).lines().next()?.into())
}
