//! Changes to source text. A bundle is edited and not printed anew, so that the solution keeps its
//! layout and its comments.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;

use super::tokens::{lex, Kind, Token};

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
    let mut in_literals = BTreeSet::new();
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
fn find_breaks_in_literals(tokens: &[Token], code: &str, line_starts: &mut BTreeSet<usize>) {
    for token in tokens {
        if token.kind == Kind::Literal {
            let breaks = code[token.bytes.clone()].match_indices('\n');
            line_starts.extend(breaks.map(|(offset, _)| token.bytes.start + offset + 1));
        }
        find_breaks_in_literals(&token.inner, code, line_starts);
    }
}
