//! Finds in a file what a bundle leaves out, and the modules that it must fill in.

use std::ops::Range;
use std::path::PathBuf;

use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Lit};

use super::cfg;

#[derive(Default)]
pub struct Survey {
    /// Bytes of the source to leave out: what is switched off, and spent conditions.
    pub cuts: Vec<Range<usize>>,
    /// The bytes of doc comments, which a library can do without.
    pub docs: Vec<Range<usize>>,
    pub modules: Vec<Module>,
    /// The inline modules around the current node.
    scope: PathBuf,
    /// Whether an attribute has switched the current node off.
    is_off: bool,
}

/// A `mod name;`.
pub struct Module {
    /// As a path from the folder of the file's modules.
    pub name: PathBuf,
    /// From `#[path]`.
    pub given_path: Option<String>,
    pub semicolon: Range<usize>,
}

pub fn survey(file: &syn::File) -> Survey {
    let mut survey = Survey::default();
    survey.node(file, |survey| visit::visit_file(survey, file));
    survey
}

impl Survey {
    /// Visits a node that can have attributes, and cuts it if one of them switches it off.
    fn node(&mut self, node: &impl Spanned, visit: impl FnOnce(&mut Self)) {
        let (outer_is_off, modules) = (std::mem::take(&mut self.is_off), self.modules.len());
        visit(self);
        if std::mem::replace(&mut self.is_off, outer_is_off) {
            self.cuts.push(node.span().byte_range());
            self.modules.truncate(modules);
        }
    }
}

macro_rules! nodes {
    ($($visit:ident: $type:ident),*) => {$(
        fn $visit(&mut self, node: &syn::$type) {
            self.node(node, |survey| visit::$visit(survey, node));
        }
    )*};
}

impl Visit<'_> for Survey {
    nodes!(visit_item: Item, visit_impl_item: ImplItem, visit_trait_item: TraitItem);
    nodes!(visit_field: Field, visit_field_value: FieldValue, visit_field_pat: FieldPat);
    nodes!(visit_variant: Variant, visit_arm: Arm, visit_fn_arg: FnArg, visit_expr: Expr);

    fn visit_stmt(&mut self, statement: &syn::Stmt) {
        self.node(statement, |survey| match statement {
            // The attributes are the expression's, but its semicolon must go too.
            syn::Stmt::Expr(expression, _) => visit::visit_expr(survey, expression),
            _ => visit::visit_stmt(survey, statement),
        });
    }

    fn visit_attribute(&mut self, attribute: &Attribute) {
        let is = |name| attribute.path().is_ident(name);
        if is("doc") {
            self.docs.push(attribute.span().byte_range());
        }
        match cfg::holds(attribute) {
            Some(false) if is("cfg") => self.is_off = true,
            Some(holds) if is(if holds { "cfg" } else { "cfg_attr" }) => {
                self.cuts.push(attribute.span().byte_range())
            }
            _ => {}
        }
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        self.scope.push(module.ident.unraw().to_string());
        if let Some(semicolon) = module.semi {
            let given = module.attrs.iter().find(|attribute| attribute.path().is_ident("path"));
            self.cuts.extend(given.map(|attribute| attribute.span().byte_range()));
            let given_path = given.and_then(|attribute| {
                match &attribute.meta.require_name_value().ok()?.value {
                    Expr::Lit(syn::ExprLit { lit: Lit::Str(path), .. }) => Some(path.value()),
                    _ => None,
                }
            });
            self.modules.push(Module {
                name: self.scope.clone(),
                given_path,
                semicolon: semicolon.span.byte_range(),
            });
        }
        visit::visit_item_mod(self, module);
        self.scope.pop();
    }
}
