//! The scanner's fast path for integers.

/// More digits than this may not fit a `u64`.
const MAX_DIGITS: usize = 19;
/// A byte times this is that byte eight times over.
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// The integer that `bytes` starts with, and its length. `None` leaves the word to `str::parse`:
/// it is no plain `i64`, or too near the end of `bytes`.
#[inline]
pub(super) fn leading_integer(bytes: &[u8]) -> Option<(i64, usize)> {
    let is_negative = bytes.get(..MAX_DIGITS + 2)?[0] == b'-';
    let sign = usize::from(is_negative);
    let text = &bytes[sign..][..=MAX_DIGITS];

    let (mut magnitude, mut digits) = (0_u64, 0);
    for value in text.chunks_exact(8).map_while(eight_digits) {
        magnitude = magnitude * 100_000_000 + value;
        digits += 8;
    }
    while digits < MAX_DIGITS && text[digits].is_ascii_digit() {
        magnitude = magnitude * 10 + u64::from(text[digits] - b'0');
        digits += 1;
    }
    // "-0" is a number only for a signed type.
    let is_minus_zero = magnitude < u64::from(is_negative);
    if digits == 0 || is_minus_zero || !text[digits].is_ascii_whitespace() {
        return None;
    }
    let magnitude = i64::try_from(magnitude).ok()?;
    Some((if is_negative { -magnitude } else { magnitude }, sign + digits))
}

/// The value of eight characters, if all are digits. They are handled at once, as one `u64`.
#[inline]
fn eight_digits(group: &[u8]) -> Option<u64> {
    // The first character is the lowest byte. A digit becomes its value, and all else 10 or more.
    let ones = u64::from_le_bytes(group.try_into().ok()?) ^ (EACH_BYTE * u64::from(b'0'));
    // Adding 118 sets the top bit of a byte from 10 up, unless that bit was set before.
    if (ones.wrapping_add(EACH_BYTE * 118) | ones) & (EACH_BYTE * 0x80) != 0 {
        return None;
    }
    // Eight numbers of one digit make four of two digits, then two of four, then one of eight.
    let twos = join_pairs(ones, 8, 10) & 0x00FF_00FF_00FF_00FF;
    let fours = join_pairs(twos, 16, 100) & 0x0000_FFFF_0000_FFFF;
    Some(join_pairs(fours, 32, 10_000))
}

/// Turns each number of `bits` bits into itself times `scale` plus the number after it.
#[inline]
fn join_pairs(numbers: u64, bits: u32, scale: u64) -> u64 {
    numbers.wrapping_mul((scale << bits) + 1) >> bits
}
