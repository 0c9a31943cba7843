//! Holds the judge's source to its layers: imports go one way, and the engine knows no flag.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use syn::visit::Visit;
use walkdir::WalkDir;

use crate::common::{root, Scratch};

/// A module's path from the top of the crate, such as `["engine", "run"]`.
type Module = Vec<String>;

/// In each list, a module may import only those that come after it.
const ORDERS: [&[&str]; 2] = [
    &["commands", "present", "engine", "support"],
    &[
        "score", "trial", "batch", "hand_ins", "evaluate", "problem", "program", "doubt",
        "verdict", "run",
    ],
];
const VERBS: [&str; 7] = ["add", "bundle", "judge", "mark", "new", "stress", "verify"];

/// The text of each file, without its unit tests.
fn sources() -> BTreeMap<Module, String> {
    let top = root().join("xtask/src");
    let mut sources = BTreeMap::new();
    for entry in WalkDir::new(&top) {
        let path = entry.unwrap().into_path();
        if path.extension() == Some("rs".as_ref()) && !path.ends_with("tests.rs") {
            let name = path.strip_prefix(&top).unwrap().with_extension("");
            let mut module: Module =
                name.iter().map(|part| part.to_str().unwrap().into()).collect();
            if module == ["main"] || module.last().unwrap() == "mod" {
                module.pop();
            }
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("\nmod tests {").next().unwrap();
            sources.insert(module, code.trim_end_matches(|c| c != '\n').to_owned());
        }
    }
    sources
}

/// Collects every path that a file names, in a `use` or in code.
#[derive(Default)]
struct Paths(Vec<Vec<String>>);

impl Paths {
    fn add_tree(&mut self, mut path: Vec<String>, tree: &syn::UseTree) {
        match tree {
            syn::UseTree::Path(inner) => {
                path.push(inner.ident.to_string());
                self.add_tree(path, &inner.tree);
            }
            syn::UseTree::Group(group) => {
                group.items.iter().for_each(|item| self.add_tree(path.clone(), item));
            }
            syn::UseTree::Name(syn::UseName { ident })
            | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
                path.push(ident.to_string());
                self.0.push(path);
            }
            syn::UseTree::Glob(_) => self.0.push(path),
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }
}

/// Each import, as the two neighbouring modules that it leads from and to. So one from
/// `engine::evaluate::call` to `engine::run::Job` counts as from `engine::evaluate` to `engine::run`.
fn imports() -> BTreeSet<(Module, Module)> {
    let sources = sources();
    let mut imports = BTreeSet::new();
    for (from, text) in &sources {
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(text).unwrap());
        for path in paths.0 {
            let ups = path.iter().take_while(|part| *part == "super").count();
            let to = match ups {
                0 if path[0] == "crate" => path[1..].to_vec(),
                0 => continue,
                _ => [&from[..from.len() - ups], &path[ups..]].concat(),
            };
            let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
            if shared < from.len() && shared < to.len() && sources.contains_key(&to[..=shared]) {
                imports.insert((from[..=shared].to_vec(), to[..=shared].to_vec()));
            }
        }
    }
    assert!(imports.len() > 100, "the imports were not found");
    imports
}

#[test]
fn each_layer_imports_only_what_is_below_it() {
    for (from, to) in imports() {
        let names = [&from, &to].map(|module| module.last().unwrap().as_str());
        let is_of_layers = from.len() == 1 || (from.len() == 2 && from[0] == "engine");
        for order in ORDERS.iter().filter(|_| is_of_layers) {
            if let [Some(upper), Some(lower)] =
                names.map(|name| order.iter().position(|own| *own == name))
            {
                assert!(upper < lower, "{from:?} imports {to:?}");
            }
        }
        let is_a_verb = to.len() == 2 && to[0] == "commands" && VERBS.contains(&names[1]);
        assert!(!is_a_verb, "{from:?} imports the verb {to:?}");
    }
}

#[test]
fn no_two_modules_import_each_other_even_through_others() {
    let mut imports = imports();
    // An import is on no circle if nothing leads to it, or if nothing leads on from it.
    loop {
        let importers: BTreeSet<_> = imports.iter().map(|(from, _)| from.clone()).collect();
        let imported: BTreeSet<_> = imports.iter().map(|(_, to)| to.clone()).collect();
        let before = imports.len();
        imports.retain(|(from, to)| imported.contains(from) && importers.contains(to));
        if imports.len() == before {
            break;
        }
    }
    assert!(imports.is_empty(), "these form a circle: {imports:?}");
}

#[test]
fn the_engine_prints_nothing_and_knows_no_flag_and_no_cargo() {
    let scratch = Scratch::with(&[]);
    let mut forbidden = BTreeSet::from(["clap", "cargo(", "println!"].map(String::from));
    for verb in ["judge", "mark", "stress"] {
        let help = scratch.xtask(&format!("{verb} --help")).exits(0).stdout;
        let words = help.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        forbidden
            .extend(words.filter(|word| word.starts_with("--")).map(|flag| format!(" {flag}")));
    }
    assert!(forbidden.contains(" --data"));
    for (module, text) in sources() {
        if module.first().is_some_and(|layer| layer == "engine" || layer == "support") {
            for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
                let found = forbidden.iter().find(|word| line.contains(*word));
                assert!(found.is_none(), "{module:?} has {found:?} in: {line}");
            }
        }
    }
}
