//! Whether an output is the expected one. Both have been [normalised](crate::text::normalise).

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Compare {
    /// Byte for byte, but for line-end style and newlines at the very end
    #[default]
    Exact,
    /// Word by word, whatever white space lies between
    Tokens,
}

impl Compare {
    /// Where the two part ways, as an offset in each. `None` if they match.
    pub fn first_difference(self, expected: &[u8], actual: &[u8]) -> Option<[usize; 2]> {
        let same = common_prefix(expected, actual);
        if same == expected.len() && same == actual.len() {
            return None;
        } else if self == Self::Exact {
            return Some([same; 2]);
        }
        let start = expected[..same].iter().rposition(is_space).unwrap_or(0);
        let (mut left, mut right) = (tokens(&expected[start..]), tokens(&actual[start..]));
        loop {
            let (wanted, found) = (left.next(), right.next());
            if wanted != found {
                let inside = common_prefix(wanted.unwrap_or_default(), found.unwrap_or_default());
                let offset = |text: &[u8], token: Option<&[u8]>| {
                    token.map_or(text.len(), |token| {
                        token.as_ptr() as usize - text.as_ptr() as usize + inside
                    })
                };
                return Some([offset(expected, wanted), offset(actual, found)]);
            }
            wanted?;
        }
    }

    /// A form of `line` that is equal for lines that match.
    pub fn key(self, line: &[u8]) -> Cow<'_, [u8]> {
        match self {
            Self::Exact => line.into(),
            Self::Tokens => {
                tokens(line).flat_map(|token| token.iter().chain(b" ")).copied().collect()
            }
        }
    }
}

pub fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_space).filter(|token| !token.is_empty())
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 256;
    let blocks =
        a.chunks_exact(BLOCK).zip(b.chunks_exact(BLOCK)).take_while(|(a, b)| a == b).count()
            * BLOCK;
    blocks + a[blocks..].iter().zip(&b[blocks..]).take_while(|(a, b)| a == b).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_ignore_white_space_but_not_where_words_end() {
        let differ =
            |a: &str, b: &str| Compare::Tokens.first_difference(a.as_bytes(), b.as_bytes());
        assert_eq!(differ("1 2\n3", " 1\t\t2 \x0B3 "), None);
        assert_eq!(differ("12 3", "1 23"), Some([1, 1]));
        assert_eq!(differ("1 234", "1   235"), Some([4, 6]));
        assert_eq!(differ("1 2", "1"), Some([2, 1]));
        assert_eq!(Compare::Exact.first_difference(b"1 2", b"1 2 "), Some([3, 3]));
    }
}
