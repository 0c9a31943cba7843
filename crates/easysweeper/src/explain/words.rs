//! Puts steps into words. Each sentence starts with the clue to look at.

use gridcore::{Grid, Pos};

use super::count::Count;
use crate::board::{Board, Cell};
use crate::solve::deduce::{Chain, Fault, Pair, Reason, Step};

pub(super) const SET_ASIDE: &str = "not proved by the clues, so set aside";

/// The lines that say why `step` follows from the `cells` known before it.
pub(super) fn reasoning(board: &Board, cells: &Grid<Cell>, step: &Step) -> Vec<String> {
    let count = Count { board, cell: &|pos| cells[pos] };
    match &step.reason {
        &Reason::HasAllItsMines(clue) if count.value(clue) == 0 => {
            vec![format!("{} allows no mines", name(count, clue))]
        }
        &Reason::HasAllItsMines(clue) => vec![format!("{} has all its mines", name(count, clue))],
        &Reason::NeedsAllItsCells(clue) => {
            let (name, needs) = (name(count, clue), needs(count, clue));
            let is_untouched = step.mines.len() == board.size().block(clue).count();
            let left = if is_untouched { "" } else { " left" };
            vec![format!(
                "{name} needs {needs} and has just {}{left}",
                counted(step.mines.len(), "cell")
            )]
        }
        &Reason::Pair(pair) => of_pair(count, pair),
        Reason::Chain(chain) => of_chain(count, chain).into_iter().chain(likewise(step)).collect(),
        Reason::Search(clues) => {
            let names = listed(clues.iter().map(|&clue| name(count, clue)));
            let first = |cells: &[Pos]| Vec::from_iter(cells.first().copied());
            let (mine, safe) = (first(&step.mines), first(&step.safe));
            let lines = [
                format!("{names} cannot all hold if {}", are(&safe, &mine)),
                format!("so {} (found by search, for want of a short chain)", are(&mine, &safe)),
            ];
            lines.into_iter().chain(likewise(step)).collect()
        }
    }
}

/// The cells that `step` settles, such as `mines: r1c1 r1c2; safe: r3c1`.
pub(super) fn conclusion(step: &Step) -> String {
    let kinds = [("mines", &step.mines), ("safe", &step.safe)];
    let lists = kinds.iter().filter(|(_, cells)| !cells.is_empty());
    Vec::from_iter(lists.map(|(kind, cells)| format!("{kind}: {}", places(cells)))).join("; ")
}

/// Why the board has no solution: by a `fault` in the `cells`, or else by search.
pub(super) fn contradiction(board: &Board, cells: &Grid<Cell>, fault: Option<Fault>) -> String {
    let why = match fault {
        Some(fault) => of_fault(Count { board, cell: &|pos| cells[pos] }, fault),
        None => "however the rest is filled in, some clue breaks".into(),
    };
    format!("contradiction: {why}")
}

/// A chain or a search is told for the step's first cell only.
fn likewise(step: &Step) -> Option<String> {
    let others = listed(step.settled().skip(1).map(|(pos, _)| place(pos)));
    (!others.is_empty()).then(|| format!("the same goes for {others}"))
}

fn of_pair(count: Count, pair @ Pair { needy, limiting }: Pair) -> Vec<String> {
    let [the_needy, the_limiting] = short_names(count, needy, limiting);
    let (needy_needs, limiting_needs) = (needs(count, needy), needs(count, limiting));
    let held = count.value(limiting) - count.mines(limiting);
    let needy_apart = count.apart(needy, limiting, Cell::Unknown);
    let limiting_apart = count.apart(limiting, needy, Cell::Unknown);
    let (to_fill, to_clear) = (other_cells(needy_apart), other_cells(limiting_apart));
    let are_mines = if needy_apart == 1 { "is a mine" } else { "are mines" };
    let they = if needy_apart == 1 { "that" } else { "those" };
    let are_safe = if limiting_apart == 1 { "is safe" } else { "are safe" };

    let share = |first, second| {
        let shared = listed(count.shared(pair).into_iter().map(place));
        format!("{} and {} share {shared}", name(count, first), name(count, second))
    };
    let confined = |who: &str, needs: &str| {
        format!("{who} needs {needs} and has no other cell left, so the shared cells hold exactly {held}")
    };
    match (needy_apart, limiting_apart) {
        (0, _) => vec![
            share(needy, limiting),
            confined(&the_needy, &needy_needs),
            format!("that is all that {the_limiting} still needs, so its {to_clear} {are_safe}"),
        ],
        (_, 0) => vec![
            share(limiting, needy),
            confined(&the_limiting, &limiting_needs),
            format!("{the_needy} needs {needy_needs}, which leaves {needy_apart} for its {}, so {they} {are_mines}", counted(needy_apart, "other cell")),
        ],
        _ => vec![
            share(needy, limiting),
            format!("{the_needy} needs {needy_needs} and has just {}, so the shared cells hold at least {held}", counted(needy_apart, "other cell")),
            format!("{the_limiting} needs only {limiting_needs}, so they hold exactly {held}"),
            format!("so {the_needy}'s {to_fill} {are_mines}, and {the_limiting}'s {to_clear} {are_safe}"),
        ],
    }
}

fn of_chain(known: Count, Chain { supposed: (start, value), links, fault }: &Chain) -> Vec<String> {
    let mut clues = links.iter().flat_map(Step::clues).chain(fault.clues());
    let first_clue = clues.find(|clue| clue.distance(*start) <= 1);
    let (cell, none) = (&[*start][..], &[][..]);
    let (mine, safe) = if *value == Cell::Mine { (cell, none) } else { (none, cell) };
    let look_at = name(known, first_clue.unwrap_or(*start));
    let mut lines = vec![format!("look at {look_at}, and suppose {}", are(mine, safe))];

    let mut supposed = vec![(*start, *value)];
    for (link, number) in links.iter().zip(1..) {
        let count = Count { cell: &|pos| with_supposed(known, &supposed, pos), ..known };
        let why = match link.reason {
            Reason::HasAllItsMines(clue) => format!("{} has all its mines", name(count, clue)),
            Reason::NeedsAllItsCells(clue) => {
                format!("{} needs a mine in every cell it has left", name(count, clue))
            }
            Reason::Pair(pair) => of_pair_in_chain(count, pair, link),
            Reason::Chain(_) | Reason::Search(_) => unreachable!("the rules do not search"),
        };
        lines.push(format!("({number}) then {why}, so {}", are(&link.mines, &link.safe)));
        supposed.extend(link.settled());
    }
    let count = Count { cell: &|pos| with_supposed(known, &supposed, pos), ..known };
    lines.push(format!("but then {}, so in fact {}", of_fault(count, *fault), are(safe, mine)));
    lines
}

/// A chain keeps only the part of a pair's step that it needs, so only that part is put into words.
fn of_pair_in_chain(count: Count, pair: Pair, link: &Step) -> String {
    let (needy, limiting) = (name(count, pair.needy), name(count, pair.limiting));
    let held = counted(count.at_most(pair), "mine");
    if link.mines.is_empty() {
        format!("{}, which then has all its mines", demand(count, pair))
    } else if link.safe.is_empty() {
        format!("{limiting} allows only {held} where it overlaps {needy}, which then needs all its other cells")
    } else {
        format!("{needy} and {limiting} both hold only with exactly {held} where they overlap")
    }
}

fn with_supposed(known: Count, supposed: &[(Pos, Cell)], pos: Pos) -> Cell {
    supposed.iter().find(|(at, _)| *at == pos).map_or_else(|| (known.cell)(pos), |&(_, cell)| cell)
}

fn of_fault(count: Count, fault: Fault) -> String {
    match fault {
        Fault::TooManyMines(clue) => {
            format!("{} has {}", name(count, clue), counted(count.mines(clue), "mine"))
        }
        Fault::TooLittleRoom(clue) => match count.room(clue) {
            0 => format!("{} has no room for a mine", name(count, clue)),
            room => format!("{} has room for only {}", name(count, clue), counted(room, "mine")),
        },
        Fault::Pair(pair) => match count.at_most(pair) {
            0 => format!("{}, which allows none there", demand(count, pair)),
            most => format!("{}, which allows only {most} there", demand(count, pair)),
        },
    }
}

fn demand(count: Count, pair: Pair) -> String {
    let (needy, limiting) = (name(count, pair.needy), name(count, pair.limiting));
    format!(
        "{needy} needs at least {} where it overlaps {limiting}",
        counted(count.at_least(pair), "mine")
    )
}

/// What `clue` lacks: "3 mines", or "2 more mines" if it has some.
fn needs(count: Count, clue: Pos) -> String {
    let has = count.mines(clue);
    counted(count.value(clue) - has, if has == 0 { "mine" } else { "more mine" })
}

fn other_cells(count: usize) -> &'static str {
    if count == 1 {
        "other cell"
    } else {
        "other cells"
    }
}

fn name(count: Count, clue: Pos) -> String {
    format!("the {} at {}", count.value(clue), place(clue))
}

/// Names that tell two clues apart, once both have been introduced.
fn short_names(count: Count, first: Pos, second: Pos) -> [String; 2] {
    [(first, second), (second, first)].map(|(clue, other)| {
        let which = match (clue.row == other.row, clue < other) {
            _ if count.value(clue) != count.value(other) => "",
            (true, true) => "left ",
            (true, false) => "right ",
            (false, true) => "upper ",
            (false, false) => "lower ",
        };
        format!("the {which}{}", count.value(clue))
    })
}

/// Such as "r1c1 is a mine and r1c2 and r1c3 are safe".
fn are(mines: &[Pos], safe: &[Pos]) -> String {
    let kinds = [(mines, "is a mine", "are mines"), (safe, "is safe", "are safe")];
    let clauses = kinds.iter().filter(|(cells, ..)| !cells.is_empty()).map(|(cells, one, many)| {
        let cells_listed = listed(cells.iter().copied().map(place));
        format!("{cells_listed} {}", if cells.len() == 1 { one } else { many })
    });
    Vec::from_iter(clauses).join(", and ")
}

/// "a", "a and b", or "a, b and c".
fn listed(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() {
        last
    } else {
        format!("{} and {last}", items.join(", "))
    }
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub(super) fn places(cells: &[Pos]) -> String {
    Vec::from_iter(cells.iter().copied().map(place)).join(" ")
}

fn place(pos: Pos) -> String {
    format!("r{}c{}", pos.row + 1, pos.col + 1)
}
