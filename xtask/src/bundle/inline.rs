//! One crate as one text. syn finds what has to change and the source itself is edited, so the
//! bundle keeps its layout and its comments, all but the reference docs of items.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, Context, Result};
use proc_macro2::{Spacing, TokenStream, TokenTree};

use super::survey::{survey, Module};
use crate::{files, text};

/// Bytes of the source, and what takes their place.
type Edit = (Range<usize>, String);

#[derive(Clone, Copy)]
pub struct Crate<'a> {
    /// The module that it becomes. `None` for the binary, which stays the root.
    pub module: Option<&'a str>,
    /// The libraries that it can name.
    pub libraries: &'a [String],
}

impl Crate<'_> {
    pub fn inline(self, root: &Path) -> Result<String> {
        self.file(root, &root.with_file_name(""))
    }

    /// The text of `path` with its modules, which lie in `folder`, filled in.
    fn file(self, path: &Path, folder: &Path) -> Result<String> {
        let source = files::read_text(path)? + "\n";
        let tree = syn::parse_file(&source).map_err(|error| {
            let at = error.span().start();
            anyhow!("{}:{}:{}: {error}", text::path(path), at.line, at.column + 1)
        })?;
        let found = survey(&tree);
        let mut edits: Vec<_> =
            found.cuts.into_iter().map(|cut| (whole_lines(&source, cut), String::new())).collect();
        for module in found.modules {
            let (file, inner) = locate(&module, path, folder)?;
            edits.push((module.semicolon, format!(" {}\n", block(&self.file(&file, &inner)?)?)));
        }
        self.redirect_paths(tokens(&source)?, &mut edits);
        Ok(apply(&source, edits))
    }

    /// Makes paths that start at a crate start at its module. Tokens, unlike syntax, reach into
    /// macro calls.
    fn redirect_paths(self, tokens: TokenStream, edits: &mut Vec<Edit>) {
        let tokens = Vec::from_iter(tokens);
        let is_colons = |at: Option<usize>| match at.and_then(|at| tokens.get(at..at + 2)) {
            Some([TokenTree::Punct(a), TokenTree::Punct(b)]) => {
                a.spacing() == Spacing::Joint && [a.as_char(), b.as_char()] == [':'; 2]
            }
            _ => false,
        };
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => self.redirect_paths(group.stream(), edits),
                TokenTree::Ident(name)
                    if is_colons(Some(at + 1)) && !is_colons(at.checked_sub(2)) =>
                {
                    let is_library = self.libraries.iter().any(|library| name == library);
                    let module = if name == "crate" {
                        self.module.map(String::from)
                    } else {
                        is_library.then(|| name.to_string())
                    };
                    edits.extend(
                        module.map(|module| (name.span().byte_range(), format!("crate::{module}"))),
                    );
                }
                _ => {}
            }
        }
    }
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

/// `body` in braces, indented.
pub fn block(body: &str) -> Result<String> {
    Ok(format!("{{\n{}}}", indent(body, 1)?))
}

/// `code` moved in by `levels`, with tabs for spaces: the indent would be a quarter of the size.
/// Blank lines that cuts have left side by side are merged.
pub fn indent(code: &str, levels: usize) -> Result<String> {
    fn find_continued_literals(tokens: TokenStream, lines: &mut BTreeSet<usize>) {
        for token in tokens {
            match token {
                TokenTree::Group(group) => find_continued_literals(group.stream(), lines),
                token => lines.extend(token.span().start().line + 1..=token.span().end().line),
            }
        }
    }
    let code = code.trim();
    let mut verbatim = BTreeSet::new();
    find_continued_literals(tokens(code)?, &mut verbatim);
    let mut text = String::new();
    for (line, number) in code.lines().zip(1..) {
        if verbatim.contains(&number) {
            text += line;
        } else if !line.is_empty() {
            let rest = line.trim_start_matches("    ");
            text = text + &"\t".repeat(levels + (line.len() - rest.len()) / 4) + rest;
        } else if text.ends_with("\n\n") {
            continue;
        }
        text.push('\n');
    }
    Ok(text)
}

fn tokens(source: &str) -> Result<TokenStream> {
    source.parse().map_err(|error| anyhow!("cannot split the source into tokens: {error}"))
}

/// `cut` with the comma after it and, where that leaves its lines empty, with those.
fn whole_lines(source: &str, Range { start, mut end }: Range<usize>) -> Range<usize> {
    end += usize::from(source[end..].starts_with(','));
    let before = source[..start].trim_end_matches([' ', '\t']);
    let is_alone = source[end..].starts_with('\n') && (before.is_empty() || before.ends_with('\n'));
    if is_alone {
        before.len()..end + 1
    } else {
        start..end
    }
}

/// Edits that lie inside an earlier one are dropped with it.
fn apply(source: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| (range.start, usize::MAX - range.end));
    let (mut text, mut done) = (String::new(), 0);
    for (range, replacement) in edits {
        if range.start >= done {
            text = text + &source[done..range.start] + &replacement;
            done = range.end;
        }
    }
    text + &source[done..]
}
