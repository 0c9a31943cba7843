//! A plane held in vector registers, and arithmetic on all its cells at once.

use gridcore::Direction;

use super::lanes::Lanes;
use super::tile::{Plane, CLUE_BITS, COLS, LANES};

const FIRST_LANE: [u32; LANES] = [!0, 0, 0, 0, 0, 0, 0, 0];
const LAST_LANE: [u32; LANES] = [0, 0, 0, 0, 0, 0, 0, !0];

#[derive(Clone, Copy)]
pub(super) struct Bits<L>(L, L, L);

macro_rules! cellwise {
    ($($name:ident),*) => {$(
        #[inline(always)]
        pub fn $name(self, other: Self) -> Self {
            Self(self.0.$name(other.0), self.1.$name(other.1), self.2.$name(other.2))
        }
    )*};
}

impl<L: Lanes> Bits<L> {
    cellwise!(and, and_not, or, xor);

    #[inline(always)]
    pub fn load(plane: &Plane) -> Self {
        Self(L::load(plane.0[0]), L::load(plane.0[1]), L::load(plane.0[2]))
    }

    #[inline(always)]
    pub fn store(self) -> Plane {
        Plane([self.0.store(), self.1.store(), self.2.store()])
    }

    #[inline(always)]
    pub fn not(self) -> Self {
        self.xor(Self::load(&Plane::FULL))
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.0.or(self.1).or(self.2).is_zero()
    }

    /// Where the count of set cells in the 3x3 block is the `clue`.
    #[inline(always)]
    pub fn meets(self, clue: &[Plane; CLUE_BITS]) -> Self {
        let (ones, twos) = self.add(self.shifted::<1>());
        let (bit0, carry) = ones.add(ones.above_and_below());
        let (twos, fours) = twos.add(twos.above_and_below());
        let (bit1, carry) = (twos.xor(carry), twos.and(carry));
        let (bit2, bit3) = (fours.xor(carry), fours.and(carry));
        let low = bit0.xor(Self::load(&clue[0])).or(bit1.xor(Self::load(&clue[1])));
        let high = bit2.xor(Self::load(&clue[2])).or(bit3.xor(Self::load(&clue[3])));
        low.or(high).not()
    }

    /// The cells in the 3x3 block of any set one.
    #[inline(always)]
    pub fn blocks(self) -> Self {
        let (left, right) = self.shifted::<1>();
        let strip = self.or(left).or(right);
        let (above, below) = strip.above_and_below();
        strip.or(above).or(below)
    }

    /// The two rows or columns on the side of `direction`, where the tile on that side has them.
    #[inline(always)]
    pub fn edge_towards(self, direction: Direction) -> Self {
        let none = L::load([0; LANES]);
        let (first, last) = (L::load(FIRST_LANE), L::load(LAST_LANE));
        match direction {
            // Rows 0 and 1 of one tile are rows 22 and 23 of the tile above.
            Direction::Up => Self(none, self.0.next().and(last), self.1.next().and(last)),
            Direction::Down => {
                Self(self.1.previous().and(first), self.2.previous().and(first), none)
            }
            Direction::Left => self.shifted::<{ COLS as i32 }>().0,
            Direction::Right => self.shifted::<{ COLS as i32 }>().1,
        }
    }

    /// A full adder: the sum's low bit and its carry.
    #[inline(always)]
    fn add(self, (a, b): (Self, Self)) -> (Self, Self) {
        let odd = self.xor(a);
        (odd.xor(b), self.and(a).or(odd.and(b)))
    }

    #[inline(always)]
    fn shifted<const BY: i32>(self) -> (Self, Self) {
        let (a, b, c) = (self.0.shifted::<BY>(), self.1.shifted::<BY>(), self.2.shifted::<BY>());
        (Self(a.0, b.0, c.0), Self(a.1, b.1, c.1))
    }

    /// The first and the last row wrap around, which is harmless: they hold no clue.
    #[inline(always)]
    fn above_and_below(self) -> (Self, Self) {
        (Self(self.2.previous(), self.0, self.1), Self(self.1, self.2, self.0.next()))
    }
}
