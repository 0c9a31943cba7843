//! The rule for two clues whose unknown cells overlap.
//!
//! Each clue sets a least and a most for the mines in the shared cells. If the two meet, the number
//! there is known, and so is the number left for each clue's own cells. Say a 1 and a 4 share some
//! cells, and the 4 has three of its own. The shared cells hold at least 1 and at most 1, so those
//! three are mines, and the 1's own cells are safe.

use gridcore::{Grid, Pos};

use super::step::{Conflict, Pair, Reason, Step};
use super::tally::{cells_of, Tally};

/// A step by `clue` and any clue near it.
pub(super) fn deduce(clue: Pos, tallies: &Grid<Tally>) -> Result<Option<Step>, Conflict> {
    if tallies[clue].unknown != 0 {
        for other in tallies.size().around(clue, 2).positions() {
            if other != clue && tallies[other].unknown != 0 {
                if let Some(step) = compare([clue.min(other), clue.max(other)], tallies)? {
                    return Ok(Some(step));
                }
            }
        }
    }
    Ok(None)
}

fn compare(clues: [Pos; 2], tallies: &Grid<Tally>) -> Result<Option<Step>, Conflict> {
    let origin = Pos { row: clues[0].row, col: clues[0].col.min(clues[1].col) };
    let [a, b] = clues.map(|clue| {
        u64::from(tallies[clue].unknown) << (8 * (clue.row - origin.row) + clue.col - origin.col)
    });
    if a & b == 0 {
        return Ok(None);
    }
    let size = |set: u64| set.count_ones() as i8;
    let (shared, apart) = (size(a & b), [size(a & !b), size(b & !a)]);
    let needs = clues.map(|clue| tallies[clue].need);
    let least = 0.max(needs[0] - apart[0]).max(needs[1] - apart[1]);
    let most = shared.min(needs[0]).min(needs[1]);
    if least > most {
        return Err(Conflict(clues[0]));
    }
    // Unless the shared cells' count is exact, neither clue's own cells have an exact count.
    if least < most {
        return Ok(None);
    }
    let (mut mines, mut safe) = (0, 0);
    for (part, count) in [(a & b, most), (a & !b, needs[0] - most), (b & !a, needs[1] - most)] {
        if count == 0 {
            safe |= part;
        } else if count == size(part) {
            mines |= part;
        }
    }
    let needy = usize::from(needs[0] - apart[0] != needs[1]);
    Ok((mines | safe != 0).then(|| Step {
        reason: Reason::Pair(Pair { needy: clues[needy], limiting: clues[1 - needy] }),
        mines: cells_of(origin, mines),
        safe: cells_of(origin, safe),
    }))
}
