//! The rules by which an output is compared with its answer, where no checker decides.

/// How much white space matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Compare {
    /// Byte for byte, apart from the style of line ends and any newlines at the very end.
    #[default]
    Exact,
    /// The same words on the same lines, whatever spaces and blank lines lie between them.
    Lines,
    /// Word by word, whatever white space lies between the words.
    Tokens,
    /// Even line ends count, as under Kattis's `space_change_sensitive`.
    Bytes,
}

impl Compare {
    /// The modes that a user can choose, each with its name. The strictest comes first.
    pub const NAMED: &[(&str, Self)] =
        &[("exact", Self::Exact), ("lines", Self::Lines), ("tokens", Self::Tokens)];
}

/// How far a number may be from the expected one. It passes if it is within either error.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// This error is a share of the expected number.
    pub relative: f64,
}

impl Tolerance {
    pub fn either(error: f64) -> Self {
        Self { absolute: error, relative: error }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rules {
    pub compare: Compare,
    /// Whether the letters A to Z match in either case.
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
}

/// One of DMOJ's built-in checkers, apart from `standard`, which is [`Compare::Lines`].
#[derive(Clone, Debug, PartialEq)]
pub enum BuiltIn {
    /// Each character must occur as often as in the answer, whatever its case.
    Easy,
    /// The same words on the same lines, where numbers may be off by `epsilon`.
    Floats { epsilon: f64, error: FloatError },
    /// Byte for byte.
    Identical,
    /// Each right line earns an equal share, even if the solution then crashes or runs out of time.
    LineCount,
    /// Each right line earns its own weight.
    LineMatches { weights: Vec<f64>, needs_every_line: bool },
    /// White space at the end of a line does not count.
    RightStripped { skips_empty_lines: bool },
    /// The same lines, in any order.
    SortedLines,
    /// The same words, in any order.
    SortedWords,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FloatError {
    Absolute,
    Relative,
    Either,
}
