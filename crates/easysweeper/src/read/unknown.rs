//! Builds the error for an input that is in none of the forms, and says what it looks like instead.

use gridcore::{Error, Line};

use super::style::{blank_advice, Style};

pub(super) const FORMS: &str = "expected rows of clues 0-9 with '-' for none, CSV, a JSON or \
    Python list of rows, or a Mosaic game ID or a link that ends in one";

/// The first characters of some kinds of file, and what to call each kind. Bytes that are no
/// UTF-8 have become U+FFFD by now.
const SIGNATURES: [(&str, &str); 14] = [
    ("PK\x03\x04", "a zip archive or a workbook, whose sheet has to be saved as CSV"),
    ("\u{FFFD}\u{FFFD}\x11", "an old Office file, whose sheet has to be saved as CSV"),
    ("%PDF", "a PDF file"),
    ("\u{FFFD}PNG", "a picture"),
    ("\u{FFFD}\u{FFFD}\u{FFFD}\u{FFFD}\0", "a picture"),
    ("GIF8", "a picture"),
    ("{\\rtf", "rich text, which has to be saved as plain text"),
    ("SAVEFILE:", "a saved game of Mosaic, whose game ID is under Game > Specific"),
    ("http", "a link with no game ID"),
    ("www.", "a link with no game ID"),
    ("<", "XML or HTML"),
    ("|", "a table drawn with lines"),
    ("+-", "a table drawn with lines"),
    ("[", "a list, but not one of rows"),
];

/// The error for an input that has no board where `line` is.
pub(super) fn error(line: &Line, style: Style) -> Error {
    let text = line.text().trim();
    let mut strangers = text.chars().filter(|&c| style.cell(c).is_none() && !" \t,;".contains(c));
    let only_stranger = strangers.next().filter(|&first| strangers.all(|c| c == first));
    let signature = SIGNATURES.iter().find(|(start, _)| text.starts_with(start));
    let kind = match (signature, only_stranger) {
        (Some((_, kind)), _) => kind,
        _ if text.contains(|c: char| c.is_control() && c != '\t') => "binary data",
        _ if text.starts_with(|c| ('\u{2500}'..='\u{257F}').contains(&c)) => {
            "a table drawn with lines"
        }
        (_, Some('M')) => "an answer, not a puzzle",
        (_, Some(c)) => {
            let advice = blank_advice(c);
            return line
                .whole_error(format!("this looks like a row with '{c}' in it; {FORMS}. {advice}"));
        }
        _ => "text",
    };
    line.whole_error(format!("this looks like {kind}; {FORMS}"))
}
