//! The few vector operations that the kernel needs, and their portable form.

use std::array::from_fn;

use crate::board::Cell;

/// Eight rows of 32 cells.
pub(super) trait Lanes: Copy {
    fn load(rows: [u32; 8]) -> Self;
    fn store(self) -> [u32; 8];
    fn and(self, other: Self) -> Self;
    fn and_not(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// For each cell, the one `BY` columns to its left, and the one as far to its right.
    fn shifted<const BY: i32>(self) -> (Self, Self);
    /// Each lane takes the one before it, in a ring.
    fn previous(self) -> Self;
    /// Each lane takes the one after it, in a ring.
    fn next(self) -> Self;
    fn is_zero(self) -> bool;
    /// For each of the low four bits, a row of that bit from every byte.
    fn low_bits(bytes: &[u8; 32]) -> [u32; 4];
    /// A row of an answer as text.
    fn spell(mines: u32) -> [u8; 32];
}

impl Lanes for [u32; 8] {
    fn load(rows: [u32; 8]) -> Self {
        rows
    }

    fn store(self) -> [u32; 8] {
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
        from_fn(|lane| self[(lane + 7) % 8])
    }

    fn next(self) -> Self {
        from_fn(|lane| self[(lane + 1) % 8])
    }

    fn is_zero(self) -> bool {
        self == [0; 8]
    }

    fn low_bits(bytes: &[u8; 32]) -> [u32; 4] {
        let words: [u64; 4] =
            from_fn(|word| u64::from_le_bytes(from_fn(|at| bytes[8 * word + at])));
        // The product gathers the lowest bit of each byte in the top byte.
        let gather =
            |word: u64| (word & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        from_fn(|bit| u32::from_le_bytes(words.map(|word| gather(word >> bit) as u8)))
    }

    fn spell(mines: u32) -> [u8; 32] {
        from_fn(|col| if mines >> col & 1 == 1 { Cell::Mine } else { Cell::Safe } as u8)
    }
}
