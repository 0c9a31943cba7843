//! Checks that the imports in `src/` go one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use walkdir::WalkDir;

/// The entries of `src/`, from the lowest layer up. Each may import only from the layers before it.
const LAYERS: [&[&str]; 6] = [
    &["contest", "board"],
    &["read", "solve", "draw"],
    &["explain", "generate"],
    &["commands"],
    &["lib", "cli"],
    &["main"],
];

/// A module's path: `src/solve/basic/mod.rs` is `["solve", "basic"]`.
type Module = Vec<String>;

/// The code of each module, without its comments and its unit tests.
fn modules() -> BTreeMap<Module, String> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::new();
    for entry in WalkDir::new(&src) {
        let path = entry.unwrap().into_path();
        if path.extension() != Some("rs".as_ref()) || path.ends_with("tests.rs") {
            continue;
        }
        let name = path.strip_prefix(&src).unwrap().with_extension("");
        let parts = name.iter().map(|part| part.to_str().unwrap().to_owned());
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|&line| line != "mod tests {");
        let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
        modules.insert(parts.filter(|part| part != "mod").collect(), code.join("\n"));
    }
    modules
}

/// The paths in `code` that have a `::`. A list such as `a::{b, c}` gives `a::b` and `a::c`.
fn paths(code: &str) -> Vec<String> {
    let mut paths = Vec::new();
    // For each brace that is open, the path in front of it. That is empty for a block.
    let mut prefixes = vec![String::new()];
    for piece in code.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_' && c != ':') {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
        let path = format!("{}{word}", prefixes.last().unwrap());
        if piece.ends_with('{') {
            prefixes.push(if word.ends_with("::") { path } else { String::new() });
            continue;
        } else if !word.is_empty() && path.contains("::") {
            paths.push(path);
        }
        if piece.ends_with('}') && prefixes.len() > 1 {
            prefixes.pop();
        }
    }
    paths
}

/// Each pair of a module and another that it names.
fn imports(modules: &BTreeMap<Module, String>) -> BTreeSet<(Module, Module)> {
    let mut imports = BTreeSet::new();
    for (module, code) in modules {
        for path in paths(code) {
            let mut target = module.clone();
            for part in path.split("::") {
                match part {
                    "crate" => target.clear(),
                    "super" => drop(target.pop()),
                    "self" => {}
                    name => target.push(name.into()),
                }
            }
            // The end of the path names an item. What the crate's root exports comes from `lib.rs`.
            while !target.is_empty() && !modules.contains_key(&target) {
                target.pop();
            }
            if target.is_empty() {
                target.push("lib".into());
            }
            if target != *module {
                imports.insert((module.clone(), target));
            }
        }
    }
    imports
}

/// The imports that lie on a cycle, or lead from one cycle to another.
///
/// A folder counts as one module for all that is outside it. So if one file in `a/` imports from
/// `b/`, no file in `b/` may import from `a/`.
fn cycles(imports: &BTreeSet<(Module, Module)>) -> BTreeSet<(String, String)> {
    let mut edges = BTreeSet::new();
    for (from, to) in imports {
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        // A `mod.rs` counts as one more file in its folder.
        let name = |module: &Module| {
            let entry = module.get(shared).map_or("mod.rs", String::as_str);
            format!("{}/{entry}", module[..shared].join("/"))
        };
        edges.insert((name(from), name(to)));
    }
    // An import is on no cycle if nothing imports its source, or if its target imports nothing.
    loop {
        let before = edges.clone();
        edges.retain(|(from, to)| {
            before.iter().any(|edge| edge.1 == *from) && before.iter().any(|edge| edge.0 == *to)
        });
        if edges == before {
            return edges;
        }
    }
}

fn layer(module: &Module) -> usize {
    let layer = LAYERS.iter().position(|names| names.contains(&module[0].as_str()));
    layer.unwrap_or_else(|| panic!("{module:?} needs a place in LAYERS"))
}

#[test]
fn each_layer_imports_only_from_those_below() {
    let imports = imports(&modules());
    assert!(imports.iter().any(|(from, to)| from[0] == "commands" && to[0] == "read"));
    for (from, to) in &imports {
        assert!(from[0] == to[0] || layer(from) > layer(to), "{from:?} imports {to:?}");
    }
}

#[test]
fn no_two_modules_import_each_other() {
    assert_eq!(cycles(&imports(&modules())), BTreeSet::new());
}

#[test]
fn a_cycle_through_other_modules_is_found() {
    let mut modules = modules();
    let style = modules.get_mut(&vec!["read".into(), "style".into()]).unwrap();
    *style += "\nuse super::{limits, table::Choose};";
    assert!(cycles(&imports(&modules)).contains(&("read/style".into(), "read/table".into())));
}
