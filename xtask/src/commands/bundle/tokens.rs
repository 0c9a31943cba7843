//! Source text as a tree of tokens. Tokens, unlike syntax, reach into macros.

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
