//! Tells the programs in a folder such as `output_validators/` from the files beside them.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::support::files;

/// The endings by which the format knows a source file.
const SOURCE_EXTENSIONS: &str =
    "4th C a68 adb apl c c++ cc cl cob cpp cr cs cxx d dart erl ex f90 \
    forth frt fs fth go hs java jl js kt lisp lua m ml mod nim odin pas php pl pm py py2 py3 rb \
    rkt rs scala sh sim sno ss st swift ts vb zig";

/// The programs in `folder`. Each is a source file or a sub-folder, so a `README` or a header is
/// none. A folder with a `build` or a `run` script is one program itself.
pub fn find(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    if has_scripts(folder) {
        return Ok(vec![folder.into()]);
    }
    let mut programs = Vec::new();
    for path in files::children(folder)? {
        let is_program = if path.is_dir() {
            has_scripts(&path) || files::below(&path)?.iter().any(|file| is_source(file))
        } else {
            is_source(&path)
        };
        if is_program {
            programs.push(path);
        }
    }
    if programs.is_empty() {
        // The user's `languages.toml` may know an ending that the format does not.
        programs = files::children(folder)?;
        programs.retain(|path| path.is_dir() || !is_header_or_note(path));
    }
    Ok(programs)
}

/// A package may name a program with or without its extension.
pub fn is_named(program: &Path, name: &str) -> bool {
    [program.file_name(), program.file_stem()].contains(&Some(name.as_ref()))
}

fn has_scripts(folder: &Path) -> bool {
    folder.join("build").is_file() || folder.join("run").is_file()
}

fn is_source(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    SOURCE_EXTENSIONS.split_whitespace().any(|known| extension == known)
}

fn is_header_or_note(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    matches!(extension.to_str(), Some("" | "h" | "hpp" | "md" | "txt"))
}
