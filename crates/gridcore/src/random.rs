use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hasher};
use std::ops::RangeInclusive;

/// Seeded random numbers, by SplitMix64.
///
/// A seed must mean the same input everywhere. `rand` may change its ranges and shuffles from one
/// version to the next, so the few that generators need are fixed here.
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    /// The stream that `seed` names.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A seed that differs from run to run, and is short enough to type.
    pub fn fresh_seed() -> u64 {
        RandomState::new().build_hasher().finish() % 1_000_000_000
    }

    /// A number in `range`, which must not be empty.
    pub fn range(&mut self, range: RangeInclusive<usize>) -> usize {
        let span = (range.end() - range.start()) as u128 + 1;
        range.start() + ((u128::from(self.next()) * span) >> 64) as usize
    }

    /// True `percent` times in a hundred.
    pub fn percent(&mut self, percent: usize) -> bool {
        self.range(0..=99) < percent
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.range(0..=last));
        }
    }

    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_splitmix64() {
        // What Java's `new SplittableRandom(1234567).nextLong()` gives, read as unsigned.
        let mut rng = Rng::new(1_234_567);
        assert_eq!(
            [rng.next(), rng.next()],
            [6_457_827_717_110_365_317, 3_203_168_211_198_807_973]
        );
    }

    #[test]
    fn a_range_reaches_both_ends_and_no_further() {
        let mut rng = Rng::new(0);
        let seen: std::collections::BTreeSet<_> = (0..100).map(|_| rng.range(3..=6)).collect();
        assert!(seen.into_iter().eq(3..=6));
    }
}
