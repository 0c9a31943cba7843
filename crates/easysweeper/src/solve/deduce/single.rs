//! The two basic rules, for one clue.

use gridcore::Pos;

use super::step::{Conflict, Reason, Step};
use super::tally::{cells_of, Tally};

pub(super) fn deduce(
    clue: Pos,
    tally @ Tally { unknown, need }: Tally,
) -> Result<Option<Step>, Conflict> {
    let room = unknown.count_ones() as i8;
    let cells = || cells_of(clue, unknown.into());
    if tally.is_broken() {
        Err(Conflict(clue))
    } else if room > 0 && need == 0 {
        Ok(Some(Step { reason: Reason::HasAllItsMines(clue), mines: Vec::new(), safe: cells() }))
    } else if room > 0 && need == room {
        Ok(Some(Step { reason: Reason::NeedsAllItsCells(clue), mines: cells(), safe: Vec::new() }))
    } else {
        Ok(None)
    }
}
