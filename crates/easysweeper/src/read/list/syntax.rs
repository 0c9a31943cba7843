//! Parses as much of JSON, and of Python's literals, as lists of rows need.
//!
//! No JSON crate accepts `None`, single quotes and tuples, and also tells where each value stood.

use std::iter::Peekable;

/// Far more than a list of objects that hold lists of lists.
pub(super) const MAX_DEPTH: usize = 16;

/// A list, an object, a string or a bare word.
pub(super) struct Value<'a> {
    /// The opening bracket, or all of a string or word. It is a slice of its line.
    pub token: &'a str,
    /// What a list holds. An object holds keys and values in turn.
    pub items: Vec<Value<'a>>,
}

impl<'a> Value<'a> {
    pub fn is_list(&self) -> bool {
        matches!(self.token, "[" | "(")
    }

    pub fn is_object(&self) -> bool {
        self.token == "{"
    }

    /// What stands between a string's quotes.
    pub fn string(&self) -> Option<&'a str> {
        is_string(self.token).then(|| &self.token[1..self.token.len() - 1])
    }

    /// A string without its quotes, or any other token as it is.
    pub fn text(&self) -> &'a str {
        self.string().unwrap_or(self.token)
    }
}

/// A token, and what is wrong there.
pub(super) struct Fault<'a>(pub &'a str, pub String);

pub(super) fn opens(token: &str) -> bool {
    matches!(token, "[" | "(" | "{")
}

pub(super) fn closes(token: &str) -> bool {
    matches!(token, "]" | ")" | "}")
}

fn is_string(token: &str) -> bool {
    token.len() > 1 && token.starts_with(['"', '\''])
}

/// The brackets, punctuation, strings and words of one line, up to a comment. A quote that is not
/// closed is a token by itself.
pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    let is_punctuation = |c| "[](){},:;=\"'".contains(c);
    std::iter::from_fn(move || {
        text = text.trim_start();
        let length = match text.chars().next()? {
            '#' => return None,
            '/' if text.starts_with("//") => return None,
            quote @ ('"' | '\'') => string_length(text, quote).unwrap_or(1),
            c if is_punctuation(c) => 1,
            _ => text.find(|c: char| c.is_whitespace() || is_punctuation(c)).unwrap_or(text.len()),
        };
        let (token, rest) = text.split_at(length);
        text = if matches!(token, "\"" | "'") { "" } else { rest };
        Some(token)
    })
}

fn string_length(text: &str, quote: char) -> Option<usize> {
    let mut chars = text.char_indices().skip(1);
    loop {
        match chars.next()? {
            (at, c) if c == quote => return Some(at + 1),
            (_, '\\') => drop(chars.next()),
            _ => {}
        }
    }
}

/// Parses the value that starts with `token`, which is inside `depth` brackets.
pub(super) fn parse<'a>(
    token: &'a str,
    rest: &mut Peekable<impl Iterator<Item = &'a str>>,
    depth: usize,
) -> Result<Value<'a>, Fault<'a>> {
    let closer = match token {
        "[" => "]",
        "(" => ")",
        "{" => "}",
        "\"" | "'" => return Err(Fault(token, "this string does not end on its line".into())),
        "]" | ")" | "}" | "," | ":" | ";" | "=" => {
            return Err(Fault(token, format!("found '{token}'; expected a value")))
        }
        _ => return Ok(Value { token, items: Vec::new() }),
    };
    if depth == MAX_DEPTH {
        return Err(Fault(token, format!("lists and objects are nested over {MAX_DEPTH} deep")));
    }
    let unclosed = || Fault(token, format!("this '{token}' has no '{closer}' to close it"));
    let mut items = Vec::new();
    while rest.next_if_eq(&closer).is_none() {
        let item = parse(rest.next().ok_or_else(unclosed)?, rest, depth + 1)?;
        if token == "{" {
            let no_colon = || Fault(item.token, "expected ':' after this key".into());
            rest.next_if_eq(&":").ok_or_else(no_colon)?;
            items.push(item);
            items.push(parse(rest.next().ok_or_else(unclosed)?, rest, depth + 1)?);
        } else {
            items.push(item);
        }
        // Python allows a comma after the last item, and NumPy prints none at all.
        rest.next_if_eq(&",");
    }
    Ok(Value { token, items })
}
