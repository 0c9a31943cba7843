//! The kernel, compiled for the AVX2 vector instructions.
//!
//! `unsafe` is needed because these instructions fault on a processor that lacks them. [`Avx2`] is
//! private, and only the functions that [`kernel()`] hands out use it. It hands them out only if
//! the processor has AVX2 and the bit instructions that came with it.

#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use gridcore::{Direction, Pos, Size};

use super::kernel::{self, Kernel};
use super::lanes::{Lanes, LOW_BITS};
use super::tile::{Known, Tile, CLUE_BITS, LANES, WIDTH};
use crate::board::{Board, Cell};

pub(super) fn kernel() -> Option<&'static Kernel> {
    /// A kernel function, compiled with AVX2 on.
    macro_rules! compiled {
        ($name:ident($($arg:ident: $type:ty),*) -> $result:ty) => {{
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            unsafe fn wide($($arg: $type),*) -> $result {
                kernel::$name::<Avx2>($($arg),*)
            }
            // SAFETY: the table below is returned only where the processor has all of these.
            |$($arg),*| unsafe { wide($($arg),*) }
        }};
    }
    static KERNEL: Kernel = Kernel {
        load: compiled!(load(board: &Board, corner: Pos) -> Tile),
        settle: compiled!(settle(tile: &mut Tile) -> ()),
        settle_chains: compiled!(settle_chains(tile: &mut Tile) -> ()),
        learn: compiled!(learn(ours: &mut Known, theirs: &Known, direction: Direction) -> bool),
        is_answer: compiled!(is_answer(tile: &Tile) -> bool),
        spell: compiled!(spell(band: &[Tile], size: Size) -> Vec<u8>),
    };
    let has_all = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt");
    has_all.then_some(&KERNEL)
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

/// Methods whose bodies use AVX2, inlined into the functions that have it on.
macro_rules! methods {
    ($(fn $name:ident$(<const $by:ident: i32>)?($($args:tt)*) -> $result:ty $body:block)*) => {$(
        #[inline(always)]
        fn $name$(<const $by: i32>)?($($args)*) -> $result {
            // SAFETY: the processor has AVX2, as the module comment explains. The bodies touch no
            // memory, and transmute only between plain integers of the same size.
            unsafe { $body }
        }
    )*};
}

impl Lanes for Avx2 {
    methods! {
        fn load(rows: [u32; LANES]) -> Self { Self(transmute::<[u32; LANES], __m256i>(rows)) }
        fn store(self) -> [u32; LANES] { transmute::<__m256i, [u32; LANES]>(self.0) }
        fn and(self, other: Self) -> Self { Self(_mm256_and_si256(self.0, other.0)) }
        fn and_not(self, other: Self) -> Self { Self(_mm256_andnot_si256(other.0, self.0)) }
        fn or(self, other: Self) -> Self { Self(_mm256_or_si256(self.0, other.0)) }
        fn xor(self, other: Self) -> Self { Self(_mm256_xor_si256(self.0, other.0)) }
        fn is_zero(self) -> bool { _mm256_testz_si256(self.0, self.0) == 1 }

        fn shifted<const BY: i32>(self) -> (Self, Self) {
            (Self(_mm256_slli_epi32::<BY>(self.0)), Self(_mm256_srli_epi32::<BY>(self.0)))
        }

        // One instruction could move all lanes, but on AMD's Zen 3 these two are done sooner.
        fn previous(self) -> Self {
            let low_half_up = _mm256_permute2x128_si256::<0x08>(self.0, self.0);
            Self(_mm256_alignr_epi8::<12>(self.0, low_half_up))
        }

        fn next(self) -> Self {
            let high_half_down = _mm256_permute2x128_si256::<0x81>(self.0, self.0);
            Self(_mm256_alignr_epi8::<4>(high_half_down, self.0))
        }

        fn low_bits(bytes: &[u8; WIDTH]) -> [u32; CLUE_BITS] {
            // The mask takes each byte's top bit, so the wanted one is shifted there.
            let bytes = transmute::<[u8; WIDTH], __m256i>(*bytes);
            [
                _mm256_movemask_epi8(_mm256_slli_epi16::<7>(bytes)) as u32,
                _mm256_movemask_epi8(_mm256_slli_epi16::<6>(bytes)) as u32,
                _mm256_movemask_epi8(_mm256_slli_epi16::<5>(bytes)) as u32,
                _mm256_movemask_epi8(_mm256_slli_epi16::<4>(bytes)) as u32,
            ]
        }

        fn add_where(counts: [u8; WIDTH], row: u32, amount: u8) -> [u8; WIDTH] {
            let counts = transmute::<[u8; WIDTH], __m256i>(counts);
            let added = _mm256_and_si256(Self::byte_mask(row), _mm256_set1_epi8(amount as i8));
            transmute::<__m256i, [u8; WIDTH]>(_mm256_add_epi8(counts, added))
        }

        fn equal(a: [u8; WIDTH], b: [u8; WIDTH]) -> u32 {
            let [a, b] = transmute::<[[u8; WIDTH]; 2], [__m256i; 2]>([a, b]);
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(a, b)) as u32
        }

        fn spell(mines: u32) -> [u8; WIDTH] {
            let safe = _mm256_set1_epi8(Cell::Safe as i8);
            let mine = _mm256_set1_epi8(Cell::Mine as i8);
            let text = _mm256_blendv_epi8(safe, mine, Self::byte_mask(mines));
            transmute::<__m256i, [u8; WIDTH]>(text)
        }
    }
}

impl Avx2 {
    methods! {
        // Gives a byte for each bit of `row`: all ones where the bit is set, and else zero.
        fn byte_mask(row: u32) -> __m256i {
            // Each byte takes the byte of `row` that holds its bit, and then tests that bit.
            const ONES: i64 = LOW_BITS as i64;
            const BIT_N_OF_BYTE_N: u64 = 0x8040_2010_0804_0201;
            let source = _mm256_setr_epi64x(0, ONES, 2 * ONES, 3 * ONES);
            let spread = _mm256_shuffle_epi8(_mm256_set1_epi32(row as i32), source);
            let bit = _mm256_set1_epi64x(BIT_N_OF_BYTE_N as i64);
            _mm256_cmpeq_epi8(_mm256_and_si256(spread, bit), bit)
        }
    }
}
