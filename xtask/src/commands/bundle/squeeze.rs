//! Writes code in few characters: no comments, and no white space that the compiler can do without.

use std::collections::BTreeSet;

use anyhow::Result;

use super::tokens::{lex, Kind, Token};

/// Each item, and each method, gets a line of its own.
pub fn squeeze(code: &str) -> Result<String> {
    let mut line_starts = BTreeSet::new();
    find_line_starts(&syn::parse_str::<syn::File>(code)?.items, &mut line_starts);
    let mut text = String::new();
    write(&lex(code)?, code, &line_starts, &mut text);
    Ok(text.trim_start().to_owned() + "\n")
}

fn find_line_starts(items: &[syn::Item], starts: &mut BTreeSet<usize>) {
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

fn write(tokens: &[Token], code: &str, line_starts: &BTreeSet<usize>, text: &mut String) {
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
