//! The few vector operations that the kernel needs, and their portable form.

use std::array::from_fn;

use super::tile::{CLUE_BITS, LANES, WIDTH};
use crate::board::Cell;

/// The lowest bit of each of eight bytes.
pub(super) const LOW_BITS: u64 = 0x0101_0101_0101_0101;
/// Multiplying by this gathers [`LOW_BITS`] in the top byte.
const GATHER: u64 = 0x0102_0408_1020_4080;

/// Eight rows of 32 cells.
pub(super) trait Lanes: Copy {
    fn load(rows: [u32; LANES]) -> Self;
    fn store(self) -> [u32; LANES];
    fn and(self, other: Self) -> Self;
    fn and_not(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// For each cell, the one `BY` columns to its left, and the one as far to its right.
    fn shifted<const BY: i32>(self) -> (Self, Self);
    /// Each lane takes the one before it, and the first is cleared.
    fn previous(self) -> Self;
    /// Each lane takes the one after it, and the last is cleared.
    fn next(self) -> Self;
    fn is_zero(self) -> bool;
    /// For each of the low four bits, a row of that bit from every byte.
    fn low_bits(bytes: &[u8; WIDTH]) -> [u32; CLUE_BITS];
    /// Adds `amount` to each of `counts` whose bit is set in `row`.
    fn add_where(counts: [u8; WIDTH], row: u32, amount: u8) -> [u8; WIDTH];
    /// A row with a bit for each place where `a` and `b` are equal.
    fn equal(a: [u8; WIDTH], b: [u8; WIDTH]) -> u32;
    /// A row of an answer as text.
    fn spell(mines: u32) -> [u8; WIDTH];
}

impl Lanes for [u32; LANES] {
    fn load(rows: [u32; LANES]) -> Self {
        rows
    }

    fn store(self) -> [u32; LANES] {
        self
    }

    fn and(self, other: Self) -> Self {
        from_fn(|lane| self[lane] & other[lane])
    }

    fn and_not(self, other: Self) -> Self {
        from_fn(|lane| self[lane] & !other[lane])
    }

    fn or(self, other: Self) -> Self {
        from_fn(|lane| self[lane] | other[lane])
    }

    fn xor(self, other: Self) -> Self {
        from_fn(|lane| self[lane] ^ other[lane])
    }

    fn shifted<const BY: i32>(self) -> (Self, Self) {
        (from_fn(|lane| self[lane] << BY), from_fn(|lane| self[lane] >> BY))
    }

    fn previous(self) -> Self {
        from_fn(|lane| if lane == 0 { 0 } else { self[lane - 1] })
    }

    fn next(self) -> Self {
        from_fn(|lane| if lane + 1 == LANES { 0 } else { self[lane + 1] })
    }

    fn is_zero(self) -> bool {
        self == [0; LANES]
    }

    fn low_bits(bytes: &[u8; WIDTH]) -> [u32; CLUE_BITS] {
        let words: [u64; 4] =
            from_fn(|word| u64::from_le_bytes(from_fn(|at| bytes[8 * word + at])));
        let gather = |word: u64| (word & LOW_BITS).wrapping_mul(GATHER) >> (u64::BITS - u8::BITS);
        from_fn(|bit| u32::from_le_bytes(words.map(|word| gather(word >> bit) as u8)))
    }

    fn add_where(counts: [u8; WIDTH], row: u32, amount: u8) -> [u8; WIDTH] {
        let is_set = |col: usize| row.to_le_bytes()[col / 8] & (1 << (col % 8)) != 0;
        from_fn(|col| counts[col] + if is_set(col) { amount } else { 0 })
    }

    fn equal(a: [u8; WIDTH], b: [u8; WIDTH]) -> u32 {
        Self::low_bits(&from_fn(|col| u8::from(a[col] == b[col])))[0]
    }

    fn spell(mines: u32) -> [u8; WIDTH] {
        from_fn(|col| if mines >> col & 1 == 1 { Cell::Mine } else { Cell::Safe } as u8)
    }
}
