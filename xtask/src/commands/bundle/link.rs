//! Turns crates into modules of one crate, so that each name still means what it did.

use std::collections::BTreeSet;

use anyhow::Result;

use super::crates::{Crate, Library};
use super::edit::{self, Edit};
use super::references::Form;

/// Stands before each library, since pruning leaves its unused fields and variants in.
pub const ALLOW_UNUSED: &str = "#[allow(unused)]";

/// The solution's text, which is the root of the bundle.
pub fn root(solution: &Crate, libraries: &[Library]) -> Result<String> {
    edit::indent(&edit::apply(&solution.text, redirect(solution, None, libraries)), "")
}

/// `library` as a `mod` item.
pub fn module(library: &Library, libraries: &[Library]) -> Result<String> {
    let Library { name, code, .. } = library;
    let mut edits = redirect(code, Some(name), libraries);
    // Left as they are, these would come into the solution's reach, and could hide its own methods.
    for bytes in &code.references.visibilities {
        edits.push((bytes.clone(), format!("in crate::{name}")));
    }
    // An exported macro lands in the bundle's root. There it gets a name that is in nobody's way.
    let mut exports = BTreeSet::new();
    for (exported, bytes) in &code.references.exported_macros {
        edits.push((bytes.clone(), format!("{name}_{exported}")));
        exports.insert(format!("pub use crate::{name}_{exported} as {exported};\n"));
    }
    let body = edit::apply(&code.text, edits) + &String::from_iter(exports);

    let conditions: Option<Vec<String>> = library.conditions.iter().cloned().collect();
    let cfg = conditions.map_or(String::new(), |all| format!("#[cfg(any({}))]\n", all.join(", ")));
    Ok(format!("{cfg}{ALLOW_UNUSED}\nmod {name} {}\n", edit::block(&body)?))
}

/// Makes the paths of `code` that start at a crate start at its module. `code` itself becomes
/// `own_module`, or else the root.
fn redirect(code: &Crate, own_module: Option<&String>, libraries: &[Library]) -> Vec<Edit> {
    let module_of = |name: &String| match name.as_str() {
        "crate" => own_module,
        _ => code.libraries.get(code.references.renames.get(name).unwrap_or(name)),
    };
    let mut edits = Vec::new();
    for (name, bytes) in &code.references.declarations {
        if code.libraries.contains_key(name) {
            edits.push(edit::cut(&code.text, bytes.clone()));
        }
    }
    for start in &code.references.starts {
        let name = &start.name;
        let path = match start.form {
            Form::Path => module_of(name).map(|module| format!("crate::{module}")),
            Form::Import => module_of(name).map(|module| format!("crate::{module} as {name}")),
            Form::MacroCall => exporter(name, code, own_module, libraries)
                .map(|module| format!("crate::{module}::{name}")),
        };
        // The root sees the modules by their own names, so most solutions stay as they were written.
        let written = code.text.get(start.bytes.clone());
        let is_right = own_module.is_none()
            && start.is_in_root
            && module_of(name).is_some_and(|module| written == Some(module));
        edits.extend(path.filter(|_| !is_right).map(|path| (start.bytes.clone(), path)));
    }
    edits
}

/// The library whose exported macro `code` calls as `name!` without importing it: its own, or one
/// that it declares with `#[macro_use]`.
fn exporter<'a>(
    name: &str,
    code: &Crate,
    own_module: Option<&String>,
    libraries: &'a [Library],
) -> Option<&'a String> {
    let is_in_scope = |library: &&Library| {
        let lends_macros = |used| code.libraries.get(used) == Some(&library.name);
        own_module == Some(&library.name) || code.references.macro_uses.iter().any(lends_macros)
    };
    let exports = |library: &&Library| {
        library.code.references.exported_macros.iter().any(|(exported, _)| exported == name)
    };
    libraries.iter().filter(is_in_scope).find(exports).map(|library| &library.name)
}
