//! Finds the places where a crate's text may name a crate, or rely on being one.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::Result;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::UseTree;

use super::tokens::{lex, places, Kind, Place, Token};

#[derive(Default)]
pub struct References {
    /// The first names of paths, and the names of macros that are called without one.
    pub starts: Vec<Start>,
    /// Declarations that only put a name in scope: `extern crate a;`, `use a;`, and the `self` of
    /// `use a::{self, B};`.
    pub declarations: Vec<(String, Range<usize>)>,
    /// From `b` to `a`, for each `extern crate a as b;`.
    pub renames: BTreeMap<String, String>,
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
    pub fn names(&self) -> BTreeSet<&str> {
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
