//! Connected regions, by flood fill.

use crate::{Grid, Pos};

/// The connected parts of a grid, as found by [`Grid::regions`] or [`Grid::regions_by`].
///
/// They are numbered from 0, in the reading order of their first cells.
///
/// ```
/// let sea = gridcore::Grid::from_text("##.#\n#..#")?;
/// let islands = sea.regions(|&cell| cell == '#');
/// assert!(islands.iter().map(|cells| cells.len()).eq([3, 2]));
/// # Ok::<(), gridcore::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Regions {
    /// For each cell, its region or `NONE`.
    numbers: Grid<usize>,
    /// The cells of region 0, then those of region 1, and so on.
    members: Vec<Pos>,
    /// Where each region starts in `members`, and where the last one ends.
    bounds: Vec<usize>,
}

const NONE: usize = usize::MAX;

impl<T> Grid<T> {
    /// Groups the cells for which `is_member` holds into regions that are joined by sides.
    ///
    /// O(cells), with up to 32 bytes for each cell. It does not recurse, so any size fits the
    /// stack.
    ///
    /// ```
    /// let plan = gridcore::Grid::from_text(".#.\n#..")?;
    /// assert_eq!(plan.regions(|&cell| cell == '.').count(), 2);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn regions(&self, is_member: impl FnMut(&T) -> bool) -> Regions {
        let size = self.size();
        self.regions_by(is_member, |pos| size.neighbours4(pos), |_, _| true)
    }

    /// As [`regions`](Self::regions), for any neighbours, and with a say in which of them join.
    ///
    /// `neighbours` and `are_joined` must both be symmetric: what joins `a` to `b` joins `b` to
    /// `a`.
    ///
    /// O(cells + neighbours). Panics if a neighbour is outside.
    ///
    /// ```
    /// // Patches of one letter, which may touch at a corner.
    /// let field = gridcore::Grid::from_text("abc\nbac")?;
    /// let size = field.size();
    /// let are_alike = |a, b| field[a] == field[b];
    /// let patches = field.regions_by(|_| true, |pos| size.neighbours8(pos), are_alike);
    /// assert_eq!(patches.count(), 3);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    #[track_caller]
    pub fn regions_by<Neighbours: IntoIterator<Item = Pos>>(
        &self,
        is_member: impl FnMut(&T) -> bool,
        mut neighbours: impl FnMut(Pos) -> Neighbours,
        mut are_joined: impl FnMut(Pos, Pos) -> bool,
    ) -> Regions {
        let mut is_waiting = self.map(is_member);
        let mut numbers = Grid::filled(self.size(), NONE);
        let (mut members, mut bounds) = (Vec::new(), vec![0]);
        for first in self.size().positions() {
            if !std::mem::take(&mut is_waiting[first]) {
                continue;
            }
            // The end of `members` is the queue of cells whose neighbours are still to be tried.
            let mut done = members.len();
            members.push(first);
            while let Some(&pos) = members.get(done) {
                numbers[pos] = bounds.len() - 1;
                for next in neighbours(pos) {
                    if is_waiting[next] && are_joined(pos, next) {
                        is_waiting[next] = false;
                        members.push(next);
                    }
                }
                done += 1;
            }
            bounds.push(done);
        }
        Regions { numbers, members, bounds }
    }
}

impl Regions {
    /// How many regions there are. O(1).
    ///
    /// ```
    /// let row = gridcore::Grid::from_text("#.##")?;
    /// assert_eq!(row.regions(|&cell| cell == '#').count(), 2);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The region of `pos`, or `None` if it is in none. Panics if `pos` is outside. O(1).
    ///
    /// ```
    /// # use gridcore::{Grid, Pos};
    /// let regions = Grid::from_text("#.##")?.regions(|&cell| cell == '#');
    /// assert_eq!(regions.of(Pos::new(0, 3)), Some(1));
    /// assert_eq!(regions.of(Pos::new(0, 1)), None);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    #[track_caller]
    pub fn of(&self, pos: Pos) -> Option<usize> {
        Some(self.numbers[pos]).filter(|&number| number != NONE)
    }

    /// The cells of `region`. The first in reading order leads, and the rest are in no promised
    /// order. Panics unless `region` is below [`count`](Self::count). O(1).
    ///
    /// ```
    /// # use gridcore::{Grid, Pos};
    /// let regions = Grid::from_text("#.##")?.regions(|&cell| cell == '#');
    /// assert_eq!(regions.cells(1), [Pos::new(0, 2), Pos::new(0, 3)]);
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    #[track_caller]
    pub fn cells(&self, region: usize) -> &[Pos] {
        let count = self.count();
        assert!(region < count, "there is no region {region}; the count is {count}");
        &self.members[self.bounds[region]..self.bounds[region + 1]]
    }

    /// The [`cells`](Self::cells) of each region in turn. O(1) for each.
    ///
    /// ```
    /// let regions = gridcore::Grid::from_text("#.##")?.regions(|&cell| cell == '#');
    /// assert_eq!(regions.iter().map(|cells| cells.len()).max(), Some(2));
    /// # Ok::<(), gridcore::Error>(())
    /// ```
    pub fn iter(&self) -> impl Iterator<Item = &[Pos]> {
        (0..self.count()).map(|region| self.cells(region))
    }
}
