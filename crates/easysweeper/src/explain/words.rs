//! Steps in words.

use gridcore::Pos;

use crate::board::Board;
use crate::deduce::{Overlap, Reason, Step};

/// The reason, and then the cells that it settles.
pub(super) fn sentence(board: &Board, step: &Step) -> String {
    let name = |&pos: &Pos| clue(board, pos);
    let mut text = match &step.reason {
        Reason::HasAllItsMines(pos) => format!("{} has all its mines", name(pos)),
        Reason::NeedsAllItsCells(pos) => format!("{} needs all its open cells", name(pos)),
        Reason::Pair(Overlap { clues, needs, apart, shared, mines }) => {
            let [first, second] = [0, 1].map(|side| {
                let (need, apart) = (counted(needs[side] as usize, "mine"), apart[side]);
                format!(
                    "{} lacks {need} ({} of its own)",
                    name(&clues[side]),
                    counted(apart as usize, "open cell")
                )
            });
            let (shared, mines) =
                (counted(*shared as usize, "shared cell"), counted(*mines as usize, "mine"));
            format!("{first} and {second}, so their {shared} must hold {mines}")
        }
        Reason::Search(clues) => {
            let names: Vec<_> = clues.iter().map(name).collect();
            format!("by search, {} can all hold only one way here", names.join(", "))
        }
    };
    for (kind, cells) in [("mines", &step.mines), ("safe", &step.safe)] {
        if !cells.is_empty() {
            let places: Vec<_> = cells.iter().map(|&pos| place(pos)).collect();
            text += &format!("; {kind}: {}", places.join(" "));
        }
    }
    text
}

/// Two short lines for below a picture, which shows the rest.
pub(super) fn caption(board: &Board, index: usize, step: &Step) -> Vec<String> {
    let (who, why) = match &step.reason {
        Reason::HasAllItsMines(pos) => (clue(board, *pos), "has all its mines"),
        Reason::NeedsAllItsCells(pos) => (clue(board, *pos), "needs all its open cells"),
        Reason::Pair(Overlap { clues: [a, b], .. }) => {
            (format!("{} and {}", place(*a), place(*b)), "by their shared cells")
        }
        Reason::Search(clues) => (counted(clues.len(), "clue"), "by search"),
    };
    vec![format!("{index}. {who}"), why.into()]
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn clue(board: &Board, pos: Pos) -> String {
    format!("the {} at {}", char::from(board.0[pos]), place(pos))
}

fn place(pos: Pos) -> String {
    format!("r{}c{}", pos.row + 1, pos.col + 1)
}
