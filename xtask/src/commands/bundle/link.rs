//! Finds the crates of a bundle, and turns them into modules of one crate, so that each name still
//! means what it did.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use anyhow::{ensure, Context, Result};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::{visit, UseTree};

use super::inline::{inline, Docs};
use super::tokens;
use super::tokens::{lex, places, Edit, Kind, Place, Token};
use crate::commands::contest_file;
use crate::commands::workspace::{Package, Workspace};
use crate::support::text;

/// Stands before each library, since pruning leaves its unused fields and variants in.
pub const ALLOW_UNUSED: &str = "#[allow(unused)]";

/// The solution's text, which is the root of the bundle.
pub fn root(solution: &Crate, libraries: &[Library]) -> Result<String> {
    tokens::indent(&tokens::apply(&solution.text, redirect(solution, None, libraries)), "")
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
    let body = tokens::apply(&code.text, edits) + &String::from_iter(exports);

    let conditions: Option<Vec<String>> = library.conditions.iter().cloned().collect();
    let cfg = conditions.map_or(String::new(), |all| format!("#[cfg(any({}))]\n", all.join(", ")));
    Ok(format!("{cfg}{ALLOW_UNUSED}\nmod {name} {}\n", tokens::block(&body)?))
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
            edits.push(tokens::cut(&code.text, bytes.clone()));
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

pub struct Crate {
    pub text: String,
    pub references: References,
    /// From each name by which it knows a library, to that library's own name.
    pub libraries: HashMap<String, String>,
}

pub struct Library {
    pub name: String,
    pub code: Crate,
    /// Whether it is of the problem's own package, and so a part of the solution.
    pub is_own: bool,
    /// The condition under which each of its users needs it, such as `unix`. `None` for always.
    pub conditions: Vec<Option<String>>,
}

/// The solution of `problem`, and each library that it names, directly or not.
pub fn gather(problem: &str, workspace: &Workspace) -> Result<(Crate, Vec<Library>)> {
    let package = workspace.package_of(problem)?;
    let mut gatherer = Gatherer { workspace, libraries: Vec::new() };
    let binary_root = &package.binaries[problem];
    let file = contest_file::beside(binary_root)?.unwrap_or_else(|| binary_root.clone());
    let mut solution = gatherer.load(&file, package, Docs::Keep)?;
    if let Some((name, root)) = &package.library {
        if solution.references.names().contains(name.as_str()) {
            solution.libraries.insert(name.clone(), name.clone());
            let code = gatherer.load(root, package, Docs::Keep)?;
            let own = Library { name: name.clone(), code, is_own: true, conditions: vec![None] };
            gatherer.libraries.push(own);
        }
    }
    Ok((solution, gatherer.libraries))
}

struct Gatherer<'a> {
    workspace: &'a Workspace,
    libraries: Vec<Library>,
}

impl Gatherer<'_> {
    /// Reads one crate of `package`, and adds the dependencies that its text names.
    fn load(&mut self, root: &Path, package: &Package, docs: Docs) -> Result<Crate> {
        let text = inline(root, docs)?;
        let references = References::find(&text)
            .with_context(|| format!("cannot bundle {}", text::path(root)))?;
        let names = references.names();
        let mut libraries = HashMap::new();
        for need in &package.needs {
            let is_meant = |other: &&Package| need.is_local && other.name == need.package;
            let member = self.workspace.packages.iter().find(is_meant);
            let library = member.and_then(|member| member.library.as_ref());
            let usual_name = library.map_or(need.package.replace('-', "_"), |it| it.0.clone());
            let name_in_code = need.rename.clone().unwrap_or(usual_name);
            if !names.contains(name_in_code.as_str()) {
                continue;
            }
            let (Some(member), Some((name, library_root))) = (member, library) else {
                // Code for one platform is no obstacle on the others.
                ensure!(
                    need.target.is_some(),
                    "{} uses {}, but a bundle can hold only libraries of this workspace; \
                     put that code under #[cfg(not(bundle))]",
                    text::path(root),
                    need.package
                );
                continue;
            };
            libraries.insert(name_in_code, name.clone());
            let condition = need.target.as_ref().and_then(|target| condition_of(target));
            if let Some(known) = self.libraries.iter_mut().find(|known| known.name == *name) {
                known.conditions.push(condition);
            } else {
                let code = self.load(library_root, member, Docs::Drop)?;
                let (name, conditions) = (name.clone(), vec![condition]);
                self.libraries.push(Library { name, code, is_own: false, conditions });
            }
        }
        Ok(Crate { text, references, libraries })
    }
}

/// `unix` for `cfg(unix)`. A target's full name is no condition that source can state.
fn condition_of(target: &str) -> Option<String> {
    Some(target.strip_prefix("cfg(")?.strip_suffix(')')?.into())
}

/// The places where a crate's text may name a crate, or rely on being one.
#[derive(Default)]
pub struct References {
    /// The first names of paths, and the names of macros that are called without one.
    pub starts: Vec<Start>,
    /// Declarations that only put a name in scope: `extern crate a;`, `use a;`, and the `self` of
    /// `use a::{self, B};`.
    pub declarations: Vec<(String, Range<usize>)>,
    /// From `b` to `a`, for each `extern crate a as b;`.
    pub renames: HashMap<String, String>,
    /// The `a` of each `#[macro_use] extern crate a;`.
    pub macro_uses: Vec<String>,
    /// The `crate` of each `pub(crate)`.
    pub visibilities: Vec<Range<usize>>,
    /// The name of each `#[macro_export]` macro, where it is defined.
    pub exported_macros: Vec<(String, Range<usize>)>,
}

pub struct Start {
    pub name: String,
    /// With a leading `::`, if it has one.
    pub bytes: Range<usize>,
    pub form: Form,
    /// Whether it stands in the crate's root module, outside macro definitions.
    pub is_in_root: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// `name::rest`, or `use name as other`.
    Path,
    /// `use name`.
    Import,
    /// `name!(...)`.
    MacroCall,
}

impl References {
    pub fn find(source: &str) -> Result<Self> {
        let mut found = Self::default();
        found.visit_file(&syn::parse_str(source)?);
        found.find_starts(&lex(source)?, false, true);
        Ok(found)
    }

    /// Every name that may be a crate's.
    pub fn names(&self) -> HashSet<&str> {
        let paths = self.starts.iter().filter(|start| start.form != Form::MacroCall);
        let declared = self.declarations.iter().map(|(name, _)| name);
        paths.map(|start| &start.name).chain(declared).map(String::as_str).collect()
    }

    fn find_starts(&mut self, tokens: &[Token], is_in_import: bool, is_in_root: bool) {
        for place in places(tokens) {
            let token = place.token();
            let is_in_import = is_in_import || place.is_in_import();
            if token.kind == Kind::Word {
                self.starts.extend(start_at(place, is_in_import, is_in_root));
            } else if !goes_on_with_a_path(place) {
                let leaves_root = place.before(2) == "mod" || place.is_macro_body();
                self.find_starts(&token.inner, is_in_import, is_in_root && !leaves_root);
            }
        }
    }
}

fn start_at(place: Place, is_in_import: bool, is_in_root: bool) -> Option<Start> {
    if goes_on_with_a_path(place) || place.before(1) == "." {
        return None;
    }
    let Token { text: name, bytes, .. } = place.token();
    let form = match place.after(1) {
        _ if place.before(1) == "$" && name != "crate" => return None,
        "::" if place.after(2) != "<" => Form::Path,
        "as" if is_in_import => Form::Path,
        ";" | "," | "" if is_in_import && place.before(1) != "as" => Form::Import,
        _ if place.is_macro_call() => Form::MacroCall,
        _ => return None,
    };
    let colons = place.token_before(1).filter(|token| token.text == "::");
    let bytes = colons.map_or(bytes.start, |colons| colons.bytes.start)..bytes.end;
    Some(Start { name: name.clone(), bytes, form, is_in_root })
}

/// True after `a::` and `<T>::`, but not after a leading `::`, as in `use ::a`.
fn goes_on_with_a_path(place: Place) -> bool {
    let is_segment = |text: &str| {
        matches!(text, ">" | "crate" | "self" | "Self" | "super")
            || syn::parse_str::<syn::Ident>(text).is_ok()
    };
    place.before(1) == "::" && is_segment(place.before(2))
}

impl Visit<'_> for References {
    fn visit_item_extern_crate(&mut self, item: &syn::ItemExternCrate) {
        let name = item.ident.unraw().to_string();
        if let Some((_, rename)) = &item.rename {
            self.renames.insert(rename.unraw().to_string(), name.clone());
        }
        if item.attrs.iter().any(|it| it.path().is_ident("macro_use")) {
            self.macro_uses.push(name.clone());
        }
        self.declarations.push((name, item.span().byte_range()));
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        if !matches!(item.vis, syn::Visibility::Inherited) {
            return visit::visit_item_use(self, item);
        }
        let is_self = |tree: &&UseTree| matches!(tree, UseTree::Name(it) if it.ident == "self");
        let declared = match &item.tree {
            UseTree::Name(name) => Some((&name.ident, item.span())),
            UseTree::Path(path) => match &*path.tree {
                UseTree::Group(group) => group.items.iter().find(is_self).map(|leaf| {
                    (&path.ident, if group.items.len() == 1 { item.span() } else { leaf.span() })
                }),
                _ => None,
            },
            _ => None,
        };
        if let Some((name, span)) = declared {
            self.declarations.push((name.unraw().to_string(), span.byte_range()));
        }
    }

    fn visit_vis_restricted(&mut self, visibility: &syn::VisRestricted) {
        if visibility.in_token.is_none() && visibility.path.is_ident("crate") {
            self.visibilities.push(visibility.path.span().byte_range());
        }
    }

    fn visit_item_macro(&mut self, item: &syn::ItemMacro) {
        let is_exported = item.attrs.iter().any(|it| it.path().is_ident("macro_export"));
        if let Some(name) = item.ident.as_ref().filter(|_| is_exported) {
            self.exported_macros.push((name.unraw().to_string(), name.span().byte_range()));
        }
    }
}
