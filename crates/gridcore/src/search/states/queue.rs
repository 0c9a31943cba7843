//! The states that wait for their turn, with the cheapest first.

/// A radix heap. It is faster than a binary heap, but takes no cost below the last one that it gave
/// out. A search never has such a cost, since no price is negative.
///
/// An entry is kept by the highest bit in which its cost differs from that last one. If the last
/// cost was `0b100`, then `0b100` goes to bucket 0, `0b101` to bucket 1, and `0b110` and `0b111` to
/// bucket 2. So the first bucket that is not empty has the lowest cost.
pub(super) struct WaveQueue {
    last_cost: u64,
    /// Each entry is a cost and the number of a state.
    buckets: [Vec<(u64, u32)>; 65],
}

impl WaveQueue {
    pub(super) fn new() -> Self {
        Self { last_cost: 0, buckets: std::array::from_fn(|_| Vec::new()) }
    }

    #[inline]
    pub(super) fn push(&mut self, cost: u64, number: u32) {
        let bucket = u64::BITS - (cost ^ self.last_cost).leading_zeros();
        self.buckets[bucket as usize].push((cost, number));
    }

    /// Replaces `wave` with all the states of the lowest cost, and returns that cost.
    pub(super) fn pop_wave(&mut self, wave: &mut Vec<u32>) -> Option<u64> {
        let first = self.buckets.iter().position(|bucket| !bucket.is_empty())?;
        let mut entries = std::mem::take(&mut self.buckets[first]);
        self.last_cost = entries.iter().map(|&(cost, _)| cost).min()?;
        wave.clear();
        for (cost, number) in entries.drain(..) {
            if cost == self.last_cost {
                wave.push(number);
            } else {
                // This is always an earlier bucket, so an entry moves at most 64 times.
                self.push(cost, number);
            }
        }
        // The bucket gets its memory back, to use it again.
        self.buckets[first] = entries;
        Some(self.last_cost)
    }
}
