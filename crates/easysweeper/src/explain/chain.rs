//! What a person does when the rules are stuck: suppose that a cell is a mine, or safe, and follow
//! the rules until a clue breaks.

use std::collections::BTreeSet;

use gridcore::{Pos, Size};

use super::count::Count;
use crate::board::{Board, Cell};
use crate::solve::clock::Clock;
use crate::solve::deduce::{Agenda, Chain, Conflict, Deducer, Fault, Pair, Reason, Step};

/// A chain that uses clues more often than this is too long to show.
const MAX_LENGTH: usize = 12;
/// How many steps a supposition is followed. Most lead nowhere, and are cut from the chain.
const MAX_STEPS: usize = 60;
/// How many cells are tried in the hope of a shorter chain, when there is one already.
const CELLS_TO_COMPARE: usize = 400;
/// How far from a settled cell new chains are looked for.
const REACH: usize = 4;

/// The cells that may start a chain. One that starts none is tried again only after a cell near it
/// has been settled.
pub(super) struct Chains {
    size: Size,
    untried: Agenda,
    /// The length of each chain that was found, and its cell.
    found: BTreeSet<(usize, Pos)>,
}

impl Chains {
    pub fn new(size: Size) -> Self {
        Self { size, untried: Agenda::new(size), found: BTreeSet::new() }
    }

    pub fn note_change(&mut self, pos: Pos) {
        self.size.around(pos, REACH).positions().for_each(|near| self.untried.push(near));
    }

    /// The step with the shortest chain. `None` if there is none, or time is up.
    pub fn next_step(
        &mut self,
        board: &Board,
        deducer: &mut Deducer,
        clock: &Clock,
    ) -> Option<Step> {
        loop {
            let mut tried = 0;
            while self.found.is_empty() || tried < CELLS_TO_COMPARE {
                let Some(pos) = self.untried.pop() else { break };
                if deducer.cells[pos] == Cell::Unknown {
                    clock.check().ok()?;
                    let step = step_at(board, deducer, pos);
                    self.found.extend(step.map(|step| (step.clues().len(), pos)));
                    tried += 1;
                }
            }
            // Steps have been taken since it was found, so the chain is followed afresh.
            let (length, pos) = self.found.pop_first()?;
            match step_at(board, deducer, pos) {
                Some(step) if step.clues().len() <= length => return Some(step),
                longer => self.found.extend(longer.map(|step| (step.clues().len(), pos))),
            }
        }
    }
}

/// A step that settles `pos` by a short chain. The rules must have nothing left to do.
pub(super) fn step_at(board: &Board, deducer: &mut Deducer, pos: Pos) -> Option<Step> {
    if deducer.cells[pos] != Cell::Unknown {
        return None;
    }
    [(Cell::Mine, Cell::Safe), (Cell::Safe, Cell::Mine)].into_iter().find_map(|(wrong, right)| {
        let chain = without_detours(follow(board, deducer, (pos, wrong))?);
        let step = Step::of_one_cell(Reason::Chain(Box::new(chain)), pos, right);
        (step.clues().len() <= MAX_LENGTH).then_some(step)
    })
}

/// Follows the rules from a `supposed` cell to a broken clue, and then takes it all back.
fn follow(board: &Board, deducer: &mut Deducer, supposed: (Pos, Cell)) -> Option<Chain> {
    deducer.settle(supposed.0, supposed.1);
    let (mut links, mut broken) = (Vec::new(), None);
    while broken.is_none() && links.len() < MAX_STEPS {
        match deducer.next_step() {
            Ok(Some(step)) => {
                deducer.apply(&step);
                broken = deducer.clue_broken_by(&step);
                links.push(step);
            }
            Ok(None) => break,
            Err(Conflict(clue)) => broken = Some(clue),
        }
    }
    let fault =
        broken.and_then(|clue| Count { board, cell: &|pos| deducer.cells[pos] }.fault(clue));
    deducer.take_back(links.iter().flat_map(Step::settled).chain([supposed]));
    Some(Chain { supposed, links, fault: fault? })
}

/// Works backwards from the fault, and keeps only the cells and steps that the fault depends on.
fn without_detours(mut chain: Chain) -> Chain {
    let mut uses = vec![match chain.fault {
        Fault::TooManyMines(clue) => Use::Mines(clue),
        Fault::TooLittleRoom(clue) => Use::SafeCells(clue),
        Fault::Pair(pair) => Use::Pair(pair),
    }];
    for link in chain.links.iter_mut().rev() {
        link.mines.retain(|&pos| uses.iter().any(|used| used.rests_on(pos, Cell::Mine)));
        link.safe.retain(|&pos| uses.iter().any(|used| used.rests_on(pos, Cell::Safe)));
        if link.settled().next().is_some() {
            match link.reason {
                Reason::HasAllItsMines(clue) => uses.push(Use::Mines(clue)),
                Reason::NeedsAllItsCells(clue) => uses.push(Use::SafeCells(clue)),
                Reason::Pair(pair) => uses.push(Use::Pair(pair)),
                Reason::Chain(_) | Reason::Search(_) => unreachable!("the rules do not search"),
            }
        }
    }
    chain.links.retain(|link| link.settled().next().is_some());
    chain
}

/// The cells that a step or a fault has counted, and so depends on.
enum Use {
    Mines(Pos),
    SafeCells(Pos),
    Pair(Pair),
}

impl Use {
    fn rests_on(&self, pos: Pos, cell: Cell) -> bool {
        let sees = |clue: Pos| clue.distance(pos) <= 1;
        match (self, cell) {
            (&Self::Mines(clue), Cell::Mine) | (&Self::SafeCells(clue), Cell::Safe) => sees(clue),
            // A safe cell that only the needy clue sees forces more mines into the shared cells. A
            // mine that only the limiting clue sees allows fewer there.
            (Self::Pair(pair), Cell::Safe) => sees(pair.needy) && !sees(pair.limiting),
            (Self::Pair(pair), Cell::Mine) => sees(pair.limiting) && !sees(pair.needy),
            _ => false,
        }
    }
}
