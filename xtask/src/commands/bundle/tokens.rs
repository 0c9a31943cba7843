//! Reads source text as a tree of tokens, and edits it. Tokens, unlike syntax, reach into macros.
//!
//! A bundle is edited and not printed anew, so that the solution keeps its layout and its comments.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{anyhow, Result};
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};

pub struct Token {
    pub kind: Kind,
    /// For a group, its opening bracket. A name is without its `r#`.
    pub text: String,
    pub bytes: Range<usize>,
    /// What a group holds.
    pub inner: Vec<Token>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    Literal,
    Symbol,
    Group,
}

/// Comments are lost, but a doc comment becomes the tokens of its attribute.
pub fn lex(source: &str) -> Result<Vec<Token>> {
    let stream = source.parse().map_err(|error| anyhow!("cannot split into tokens: {error}"))?;
    Ok(convert(stream))
}

fn convert(stream: TokenStream) -> Vec<Token> {
    // The symbols of two characters that could be mistaken for a part of a path or a call.
    const PAIRS: [&str; 4] = ["::", "..", "->", "=>"];
    let mut tokens: Vec<Token> = Vec::new();
    let mut is_joined = false;
    for tree in stream {
        let bytes = tree.span().byte_range();
        let (kind, text, inner) = match &tree {
            TokenTree::Ident(word) => (Kind::Word, word.to_string().replace("r#", ""), Vec::new()),
            TokenTree::Literal(literal) => (Kind::Literal, literal.to_string(), Vec::new()),
            TokenTree::Punct(symbol) => (Kind::Symbol, symbol.to_string(), Vec::new()),
            TokenTree::Group(group) => {
                let bracket = match group.delimiter() {
                    Delimiter::Brace => "{",
                    Delimiter::Bracket => "[",
                    Delimiter::Parenthesis | Delimiter::None => "(",
                };
                (Kind::Group, bracket.into(), convert(group.stream()))
            }
        };
        match tokens.last_mut() {
            Some(last) if is_joined && PAIRS.contains(&format!("{}{text}", last.text).as_str()) => {
                last.text += &text;
                last.bytes.end = bytes.end;
            }
            _ => tokens.push(Token { kind, text, bytes, inner }),
        }
        is_joined = matches!(tree, TokenTree::Punct(symbol) if symbol.spacing() == Spacing::Joint);
    }
    tokens
}

/// A token among its neighbours.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    tokens: &'a [Token],
    index: usize,
}

pub fn places(tokens: &[Token]) -> impl Iterator<Item = Place<'_>> {
    (0..tokens.len()).map(move |index| Place { tokens, index })
}

impl<'a> Place<'a> {
    pub fn token(self) -> &'a Token {
        &self.tokens[self.index]
    }

    pub fn token_before(self, steps: usize) -> Option<&'a Token> {
        self.tokens.get(self.index.checked_sub(steps)?)
    }

    /// The text of an earlier token, or nothing past the group's start.
    pub fn before(self, steps: usize) -> &'a str {
        self.token_before(steps).map_or("", |token| &token.text)
    }

    /// The text of a later token, or nothing past the group's end.
    pub fn after(self, steps: usize) -> &'a str {
        self.tokens.get(self.index + steps).map_or("", |token| &token.text)
    }

    /// Whether it lies between a `use` and its semicolon.
    pub fn is_in_import(self) -> bool {
        let earlier = self.tokens[..self.index].iter().rev();
        // A `<` rules out the other `use`, that of `impl Trait + use<T>`.
        earlier.take_while(|it| it.text != ";" && it.text != "<").any(|it| it.text == "use")
    }

    /// Whether it is the body of a `macro_rules!`.
    pub fn is_macro_body(self) -> bool {
        self.before(3) == "macro_rules"
    }

    /// Whether it is the name in `name!(...)`.
    pub fn is_macro_call(self) -> bool {
        self.after(1) == "!" && matches!(self.after(2), "(" | "[" | "{")
    }
}

/// Bytes of the source, and what takes their place.
pub type Edit = (Range<usize>, String);

/// Edits that lie inside an earlier one are dropped with it.
pub fn apply(source: &str, mut edits: Vec<Edit>) -> String {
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

/// Removes `bytes` with the comma after them and, where that leaves their lines empty, with those.
pub fn cut(source: &str, bytes: Range<usize>) -> Edit {
    let end = bytes.end + usize::from(source[bytes.end..].starts_with(','));
    let before = source[..bytes.start].trim_end_matches([' ', '\t']);
    let is_alone = source[end..].starts_with('\n') && (before.is_empty() || before.ends_with('\n'));
    (if is_alone { before.len()..end + 1 } else { bytes.start..end }, String::new())
}

/// `body` in braces, indented.
pub fn block(body: &str) -> Result<String> {
    Ok(format!("{{\n{}}}", indent(body, "    ")?))
}

/// `code` with a `margin` before each line. Blank lines that cuts have left side by side are merged.
pub fn indent(code: &str, margin: &str) -> Result<String> {
    let code = code.trim();
    let mut in_literals = HashSet::new();
    find_breaks_in_literals(&lex(code)?, code, &mut in_literals);
    let (mut text, mut line_start) = (String::new(), 0);
    for line in code.split('\n') {
        if in_literals.contains(&line_start) {
            text = text + line + "\n";
        } else if !line.is_empty() {
            text = text + margin + line + "\n";
        } else if !text.ends_with("\n\n") {
            text.push('\n');
        }
        line_start += line.len() + 1;
    }
    Ok(text)
}

/// Finds where the lines start that go on with a string.
fn find_breaks_in_literals(tokens: &[Token], code: &str, line_starts: &mut HashSet<usize>) {
    for token in tokens {
        if token.kind == Kind::Literal {
            let breaks = code[token.bytes.clone()].match_indices('\n');
            line_starts.extend(breaks.map(|(offset, _)| token.bytes.start + offset + 1));
        }
        find_breaks_in_literals(&token.inner, code, line_starts);
    }
}

/// Writes code in few characters: no comments, and no white space that the compiler can do without.
///
/// Each item, and each method, gets a line of its own.
pub fn squeeze(code: &str) -> Result<String> {
    let mut line_starts = HashSet::new();
    find_line_starts(&syn::parse_str::<syn::File>(code)?.items, &mut line_starts);
    let mut text = String::new();
    write(&lex(code)?, code, &line_starts, &mut text);
    Ok(text.trim_start().to_owned() + "\n")
}

fn find_line_starts(items: &[syn::Item], starts: &mut HashSet<usize>) {
    use syn::spanned::Spanned;
    for item in items {
        starts.insert(item.span().byte_range().start);
        match item {
            syn::Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => {
                find_line_starts(items, starts);
            }
            syn::Item::Impl(block) => {
                starts.extend(block.items.iter().map(|item| item.span().byte_range().start));
            }
            _ => {}
        }
    }
}

fn write(tokens: &[Token], code: &str, line_starts: &HashSet<usize>, text: &mut String) {
    let mut last: Option<&Token> = None;
    for token in tokens {
        // Only a doc comment has tokens that lie inside each other.
        if last.is_some_and(|last| token.bytes.start < last.bytes.end) {
            continue;
        }
        if line_starts.contains(&token.bytes.start) {
            text.push('\n');
        } else if !text.ends_with('\n') && last.is_some_and(|last| needs_space(last, token)) {
            text.push(' ');
        }
        let written = &code[token.bytes.clone()];
        if token.kind == Kind::Group {
            *text += &token.text;
            write(&token.inner, code, line_starts, text);
            *text += &written[written.len() - 1..];
        } else {
            *text += written;
            if written.starts_with("//") {
                text.push('\n');
            }
        }
        last = Some(token);
    }
}

/// Whether the two tokens could be read differently if the gap between them closed.
fn needs_space(left: &Token, right: &Token) -> bool {
    use Kind::{Group, Literal, Symbol, Word};
    left.bytes.end < right.bytes.start
        && match (left.kind, right.kind) {
            (Group, _) | (_, Group) => false,
            (Word | Literal, Word | Literal) => true,
            (Symbol, Symbol) => left.text != "," && left.text != ";",
            // As in `1. ..2.`, `r #x`, `mut 'a` and `# "x"`.
            (Literal, Symbol) => right.text.starts_with(['.', '#', '\'']),
            (Word, Symbol) => right.text.starts_with(['#', '\'']),
            (Symbol, Word | Literal) => left.text == "#",
        }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_spaces_that_matter_stay() {
        for (body, expected) in [
            ("let a = b < -1; // Why.\n", "let a=b< -1;"),
            ("a / *b & &c", "a/ *b& &c"),
            ("1. ..2. as f32", "1. ..2. as f32"),
            ("'a: loop { break 'a r#type }", "'a:loop{break 'a r#type}"),
            ("m!(\"a  // b\", b \"c\", 'd')", "m!(\"a  // b\",b \"c\",'d')"),
            ("m! { /// Doc.\n struct A; }", "m!{/// Doc.\nstruct A;}"),
        ] {
            let squeezed = squeeze(&format!("fn f() {{ {body} }}")).unwrap();
            assert_eq!(squeezed, format!("fn f(){{{expected}}}\n"));
        }
    }
}
