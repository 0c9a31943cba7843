//! Puts the modules of a crate together as one text, and leaves out what `cfg` switches off.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, Context, Result};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::token::Comma;
use syn::visit::Visit;
use syn::{visit, Attribute, Expr, Lit, Meta, MetaList};

use super::tokens;
use super::tokens::{places, Edit, Token};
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
    let mut edits: Vec<_> =
        found.cuts.into_iter().map(|bytes| tokens::cut(&source, bytes)).collect();
    for module in found.modules {
        let (file, inner) = locate(&module, path, folder)?;
        let body = tokens::block(&inline_file(&file, &inner, docs)?)?;
        edits.push((module.semicolon, format!(" {body}\n")));
    }
    spell_out_bundle(&tokens::lex(&source)?, &mut edits);
    Ok(tokens::apply(&source, edits))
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

/// Finds in a file what a bundle leaves out, and the modules that it must fill in.
fn survey(file: &syn::File) -> Survey {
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
        match holds(attribute) {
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

/// Whether the condition of a `cfg` or `cfg_attr` holds. In a bundle, `bundle` is true, and
/// features and `test` are false. A condition on the target is left to the compiler, and gives `None`.
pub fn holds(attribute: &Attribute) -> Option<bool> {
    evaluate(arguments(attribute.meta.require_list().ok()?)?.first()?)
}

/// Writes `all()`, which always holds, for `bundle` in the conditions that are left to the compiler.
/// Those are the undecided ones, those of `cfg!`, and those inside macros.
fn spell_out_bundle(tokens: &[Token], edits: &mut Vec<Edit>) {
    for place in places(tokens) {
        let inner = &place.token().inner;
        match (place.before(2), place.before(1)) {
            ("", "cfg" | "cfg_attr") | ("cfg", "!") => {
                let condition = inner.split(|token| token.text == ",").next();
                spell_out_in(condition.unwrap_or_default(), edits);
            }
            _ => spell_out_bundle(inner, edits),
        }
    }
}

fn spell_out_in(condition: &[Token], edits: &mut Vec<Edit>) {
    for token in condition {
        if token.text == "bundle" {
            edits.push((token.bytes.clone(), "all()".into()));
        }
        spell_out_in(&token.inner, edits);
    }
}

fn evaluate(condition: &Meta) -> Option<bool> {
    let name = condition.path().get_ident()?.to_string();
    let Meta::List(list) = condition else {
        return match name.as_str() {
            "bundle" => Some(true),
            "feature" | "test" | "doc" | "doctest" => Some(false),
            _ => None,
        };
    };
    let values: Vec<_> = arguments(list)?.iter().map(evaluate).collect();
    // The value that decides the whole, where one part has it.
    let decisive = match name.as_str() {
        "not" => return values.first()?.map(|value| !value),
        "any" => true,
        "all" => false,
        _ => return None,
    };
    if values.contains(&Some(decisive)) {
        Some(decisive)
    } else {
        (!values.contains(&None)).then_some(!decisive)
    }
}

fn arguments(list: &MetaList) -> Option<Punctuated<Meta, Comma>> {
    list.parse_args_with(Punctuated::parse_terminated).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_bundle_features_and_tests_are_decided() {
        for (condition, expected) in [
            (r#"not(feature = "a")"#, Some(true)),
            ("all(unix, test)", Some(false)),
            ("any(unix, test)", None),
            ("any(test, doc)", Some(false)),
            ("not(unix)", None),
            ("any(unix, bundle)", Some(true)),
        ] {
            assert_eq!(evaluate(&syn::parse_str(condition).unwrap()), expected, "{condition}");
        }
    }
}
