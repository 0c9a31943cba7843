use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hasher};
use std::ops::RangeInclusive;

/// Seeded random numbers, by SplitMix64.
///
/// A seed must mean the same input everywhere. `rand` may change its ranges and shuffles from one
/// version to the next, so the few that generators need are fixed here.
///
/// ```
/// # use gridcore::{Grid, Rng, Size};
/// let mut rng = Rng::new(7);
/// let size = Size::new(rng.range(1..=5), rng.range(1..=5));
/// let maze = Grid::from_fn(size, |_| if rng.percent(30) { '#' } else { '.' });
/// print!("{} {}\n{maze}", size.rows, size.cols);
/// ```
#[derive(Clone, Debug)]
pub struct Rng(u64);

impl Rng {
    /// The stream that `seed` names. O(1).
    ///
    /// ```
    /// # use gridcore::Rng;
    /// assert_eq!(Rng::new(7).range(0..=999), Rng::new(7).range(0..=999));
    /// ```
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// A seed that differs from run to run, and is short enough to type. O(1).
    ///
    /// ```
    /// assert!(gridcore::Rng::fresh_seed() < 1_000_000_000);
    /// ```
    pub fn fresh_seed() -> u64 {
        RandomState::new().build_hasher().finish() % 1_000_000_000
    }

    /// A number in `range`. Panics if that is empty. O(1).
    ///
    /// ```
    /// let die = gridcore::Rng::new(7).range(1..=6);
    /// assert!((1..=6).contains(&die));
    /// ```
    #[track_caller]
    pub fn range(&mut self, range: RangeInclusive<usize>) -> usize {
        assert!(range.start() <= range.end(), "the range {range:?} is empty");
        let span = (range.end() - range.start()) as u128 + 1;
        range.start() + ((u128::from(self.next()) * span) >> 64) as usize
    }

    /// True `percent` times in a hundred. O(1).
    ///
    /// ```
    /// let mut rng = gridcore::Rng::new(7);
    /// assert!(rng.percent(100) && !rng.percent(0));
    /// ```
    pub fn percent(&mut self, percent: usize) -> bool {
        self.range(0..=99) < percent
    }

    /// Puts `items` in a random order. O(items).
    ///
    /// ```
    /// let mut cards = [1, 2, 3];
    /// gridcore::Rng::new(7).shuffle(&mut cards);
    /// assert!(cards.contains(&3));
    /// ```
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
    fn a_seed_keeps_its_meaning() {
        let (mut rng, mut cards) = (Rng::new(1), [1, 2, 3, 4, 5]);
        rng.shuffle(&mut cards);
        assert_eq!((cards, rng.range(0..=999), rng.percent(50)), ([2, 1, 4, 5, 3], 444, false));
    }

    #[test]
    fn a_range_reaches_both_ends_and_no_further() {
        let mut rng = Rng::new(0);
        let seen: std::collections::BTreeSet<_> = (0..100).map(|_| rng.range(3..=6)).collect();
        assert!(seen.into_iter().eq(3..=6));
    }
}
