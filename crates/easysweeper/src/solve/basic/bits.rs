//! A plane held in vector registers, and arithmetic on all its cells at once.

use gridcore::Direction;

use super::lanes::Lanes;
use super::tile::{Plane, CLUE_BITS, COLS, LANES};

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

    /// The cells whose 3x3 block has exactly as many set cells as their `clue` says.
    #[inline(always)]
    pub fn meets(self, clue: &[Plane; CLUE_BITS]) -> Self {
        let (ones, twos) = Self::add(self.three_columns());
        let (bit0, carry) = Self::add(ones.three_rows());
        let (twos, fours) = Self::add(twos.three_rows());
        let (bit1, carry) = (twos.xor(carry), twos.and(carry));
        let (bit2, bit3) = (fours.xor(carry), fours.and(carry));
        let low = bit0.xor(Self::load(&clue[0])).or(bit1.xor(Self::load(&clue[1])));
        let high = bit2.xor(Self::load(&clue[2])).or(bit3.xor(Self::load(&clue[3])));
        low.or(high).not()
    }

    /// The cells that are set, and all their eight neighbours.
    #[inline(always)]
    pub fn blocks(self) -> Self {
        Self::any(Self::any(self.three_columns()).three_rows())
    }

    /// The two rows or columns on the side of `direction`, moved to where the tile on that side
    /// keeps its copy of them.
    #[inline(always)]
    pub fn edge_towards(self, direction: Direction) -> Self {
        let none = L::load([0; LANES]);
        match direction {
            // Rows 0 and 1 of one tile are rows 22 and 23 of the tile above.
            Direction::Up => Self(none, moved(self.0, 0, LANES - 1), moved(self.1, 0, LANES - 1)),
            Direction::Down => Self(moved(self.1, LANES - 1, 0), moved(self.2, LANES - 1, 0), none),
            Direction::Left => self.shifted::<{ COLS as i32 }>().0,
            Direction::Right => self.shifted::<{ COLS as i32 }>().1,
        }
    }

    /// A full adder: the sum's low bit and its carry.
    #[inline(always)]
    fn add([a, b, c]: [Self; 3]) -> (Self, Self) {
        let odd = a.xor(b);
        (odd.xor(c), a.and(b).or(odd.and(c)))
    }

    #[inline(always)]
    fn shifted<const BY: i32>(self) -> (Self, Self) {
        let (a, b, c) = (self.0.shifted::<BY>(), self.1.shifted::<BY>(), self.2.shifted::<BY>());
        (Self(a.0, b.0, c.0), Self(a.1, b.1, c.1))
    }

    #[inline(always)]
    fn any([a, b, c]: [Self; 3]) -> Self {
        a.or(b).or(c)
    }

    /// Each cell, and those to its left and right.
    #[inline(always)]
    fn three_columns(self) -> [Self; 3] {
        let (left, right) = self.shifted::<1>();
        [self, left, right]
    }

    /// Each cell, and those above and below it. The order is chosen for speed: two of the vectors
    /// start with the same two rows and can share that work, and the rows that must cross lanes,
    /// which is slow, are needed last.
    #[inline(always)]
    fn three_rows(self) -> [Self; 3] {
        let Self(a, b, c) = self;
        [Self(a, a, b), Self(b, b, c), Self(c.previous(), c, a.next())]
    }
}

/// A vector whose lane `to` is lane `from` of `lanes`, and whose other lanes are zero.
#[inline(always)]
fn moved<L: Lanes>(lanes: L, from: usize, to: usize) -> L {
    let mut rows = [0; LANES];
    rows[to] = lanes.store()[from];
    L::load(rows)
}
