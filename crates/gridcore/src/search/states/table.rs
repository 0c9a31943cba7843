//! The hash table that gives each state a number.
//!
//! A large search spends most of its time waiting for this table's memory. `HashMap` offers no way
//! to wait for many lookups at once, and its usual hash is slow for small keys.

use std::collections::hash_map::RandomState;
use std::hash::{BuildHasher, Hash, Hasher};

/// Numbers states from 0, in the order in which they are first inserted.
#[derive(Clone, Debug)]
pub(super) struct StateTable<S> {
    states: Vec<S>,
    /// A state is in the first slot from its home that was free. The length is a power of two.
    slots: Vec<Slot>,
    /// It is random, so that nobody can prepare an input whose states all collide.
    seed: u64,
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    hash: u32,
    number: u32,
}

/// The number in a slot that holds no state.
const FREE: u32 = u32::MAX;

impl<S: Eq + Hash> StateTable<S> {
    pub(super) fn new() -> Self {
        let seed = RandomState::new().build_hasher().finish();
        Self { states: Vec::new(), slots: vec![Slot { hash: 0, number: FREE }; 16], seed }
    }

    #[inline]
    pub(super) fn hash(&self, state: &S) -> u32 {
        let mut hasher = FoldHasher(self.seed);
        state.hash(&mut hasher);
        hasher.finish() as u32
    }

    pub(super) fn state(&self, number: u32) -> &S {
        &self.states[number as usize]
    }

    pub(super) fn number_of(&self, state: &S) -> Option<u32> {
        let slot = self.slots[self.slot_for(state, self.hash(state))];
        (slot.number != FREE).then_some(slot.number)
    }

    /// The number of `state`, whose hash is `hash`. A new state gets the next number.
    #[inline]
    pub(super) fn insert(&mut self, state: S, hash: u32) -> u32 {
        let index = self.slot_for(&state, hash);
        let mut number = self.slots[index].number;
        if number == FREE {
            number = self.states.len() as u32;
            self.slots[index] = Slot { hash, number };
            self.states.push(state);
            if self.states.len() > self.slots.len() / 2 {
                self.grow();
            }
        }
        number
    }

    /// Brings the homes of `hashes` into the processor's cache. Nothing in this loop depends on
    /// what it reads, so the processor fetches many slots at once, and not one after another.
    #[inline]
    pub(super) fn preload(&self, hashes: impl Iterator<Item = u32>) {
        std::hint::black_box(hashes.fold(0, |all, hash| all ^ self.slots[self.home(hash)].hash));
    }

    /// The slot at which the search for `hash` starts. A larger hash has a later home, so that
    /// growing the table goes through memory in order.
    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.slots.len() as u64) >> 32) as usize
    }

    /// The slot that holds `state`, or else the free one in which it belongs.
    #[inline]
    fn slot_for(&self, state: &S, hash: u32) -> usize {
        self.probe(hash, |slot| slot.hash == hash && self.state(slot.number) == state)
    }

    /// The first slot from the home of `hash` that is free or `is_wanted`.
    #[inline]
    fn probe(&self, hash: u32, is_wanted: impl Fn(Slot) -> bool) -> usize {
        let mut index = self.home(hash);
        while self.slots[index].number != FREE && !is_wanted(self.slots[index]) {
            index = (index + 1) & (self.slots.len() - 1);
        }
        index
    }

    #[cold]
    fn grow(&mut self) {
        assert!(self.states.len() < 1 << 31, "the search has too many states");
        let larger = vec![Slot { hash: 0, number: FREE }; 2 * self.slots.len()];
        for slot in std::mem::replace(&mut self.slots, larger) {
            if slot.number != FREE {
                let index = self.probe(slot.hash, |_| false);
                self.slots[index] = slot;
            }
        }
    }
}

/// Mixes in eight bytes with one multiplication, whose upper half is folded onto its lower half.
struct FoldHasher(u64);

impl FoldHasher {
    #[inline]
    fn mix(value: u64) -> u64 {
        // The factor is 2^64 divided by the golden ratio. Any odd one with mixed bits would do.
        let product = u128::from(value) * 0x9E37_79B9_7F4A_7C15;
        (product >> 64) as u64 ^ product as u64
    }
}

impl Hasher for FoldHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        for chunk in bytes.chunks(8) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.0 = Self::mix(self.0 ^ u64::from_le_bytes(word));
        }
    }

    /// One more round lets the last bytes reach every bit of the hash.
    #[inline]
    fn finish(&self) -> u64 {
        Self::mix(self.0)
    }
}
