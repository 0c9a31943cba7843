//! Puts the modules of a crate together as one text, and leaves out what `cfg` switches off.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, Context, Result};

use super::survey::{survey, Module};
use super::{cfg, edit, tokens};
use crate::support::{files, text};

#[derive(Clone, Copy, PartialEq)]
pub enum Docs {
    Keep,
    Drop,
}

/// The text of the crate whose root file is `root`.
pub fn inline(root: &Path, docs: Docs) -> Result<String> {
    inline_file(root, &root.with_file_name(""), docs)
}

/// The text of `path` with its modules, which lie in `folder`.
fn inline_file(path: &Path, folder: &Path, docs: Docs) -> Result<String> {
    let source = files::read_text(path)? + "\n";
    let tree = syn::parse_str(&source).map_err(|error| {
        let at = error.span().start();
        anyhow!("{}:{}:{}: {error}", text::path(path), at.line, at.column + 1)
    })?;
    let mut found = survey(&tree);
    if docs == Docs::Drop {
        found.cuts.append(&mut found.docs);
    }
    let mut edits: Vec<_> = found.cuts.into_iter().map(|bytes| edit::cut(&source, bytes)).collect();
    for module in found.modules {
        let (file, inner) = locate(&module, path, folder)?;
        let body = edit::block(&inline_file(&file, &inner, docs)?)?;
        edits.push((module.semicolon, format!(" {body}\n")));
    }
    cfg::spell_out_bundle(&tokens::lex(&source)?, &mut edits);
    Ok(edit::apply(&source, edits))
}

/// A module's file, and the folder of its own modules.
fn locate(module: &Module, parent: &Path, folder: &Path) -> Result<(PathBuf, PathBuf)> {
    if let Some(given) = &module.given_path {
        let file = parent.with_file_name(given);
        return Ok((file.clone(), file.with_file_name("")));
    }
    let inner = folder.join(&module.name);
    let file =
        [files::named(&inner, "rs"), inner.join("mod.rs")].into_iter().find(|file| file.is_file());
    Ok((
        file.with_context(|| {
            format!(
                "{}: found no file for the module {}",
                text::path(parent),
                module.name.display()
            )
        })?,
        inner,
    ))
}
