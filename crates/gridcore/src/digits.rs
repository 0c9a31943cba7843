//! The scanner's fast path for integers.

/// The integer that `bytes` starts with, and its length. `None` leaves the word to `str::parse`.
pub(crate) fn leading_integer(bytes: &[u8]) -> Option<(i64, usize)> {
    let length = bytes.iter().take(19).position(|byte| !byte.is_ascii_digit())?;
    let value = bytes[..length].iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
    (length > 0 && bytes[length].is_ascii_whitespace()).then_some((value, length))
}
