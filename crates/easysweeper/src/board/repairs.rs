//! The result of a hunt for a typo, and the "did you mean" lines that it prints as.

use std::fmt;

use super::edit::Edit;

pub(crate) const MAX_SHOWN: usize = 5;

/// What a hunt for a typo found. It prints as a question a line, such as `did you mean 6 for the 5
/// at row 4, column 7?`. Each of those changes is proved to leave exactly one solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repairs {
    /// The edits that leave exactly one solution, with the smallest first.
    pub(crate) found: Vec<Edit>,
    pub(crate) is_cut_short: bool,
}

impl fmt::Display for Repairs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines: Vec<_> = self.found.iter().take(MAX_SHOWN).map(Edit::to_string).collect();
        match self.found.len() - lines.len() {
            0 => {}
            1 => lines.push("1 more change would also leave one solution".into()),
            more => lines.push(format!("{more} more changes would also leave one solution")),
        }
        if self.is_cut_short {
            lines.push("the hunt for a typo was cut short, and may have missed it".into());
        }
        f.write_str(&lines.join("\n"))
    }
}
