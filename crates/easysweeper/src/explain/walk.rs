//! Chooses the steps, always by the simplest means that makes progress: one clue, a pair, a short
//! chain, and then search. Only search needs the board's answer, so solving waits until then.

use std::io;

use gridcore::{Grid, Pos};

use super::chain::{self, Chains};
use super::count::Count;
use super::windows::Windows;
use crate::board::{Board, Cell, Doubt, Level};
use crate::solve::answer::{Answer, Cells};
use crate::solve::clock::Clock;
use crate::solve::deduce::{Conflict, Deducer, Fault, Step, Stop};
use crate::solve::levels::{solve, unsolvable};
use crate::solve::search::Goal;

/// What a walk reports to its caller while it runs.
pub(super) enum Event<'a> {
    /// A step, its number, and the cells known before it.
    Step(usize, &'a Step, &'a Grid<Cell>),
    /// The next step may take a while.
    Stuck,
    /// The known cells break a clue, as the fault says. If it is `None`, no single clue is broken,
    /// but search found that the cells cannot be completed.
    Contradiction(Option<Fault>, &'a Grid<Cell>),
}

/// How an explanation ended.
pub(super) enum End {
    Solved,
    /// The walk stopped after this many steps, as it was asked to.
    Stopped(usize),
    /// The answer's doubt says why there are no more steps.
    Unsolved(Answer),
}

pub(super) struct Walk<'a> {
    board: &'a Board,
    clock: &'a Clock<'a>,
    deducer: Deducer<'a>,
    unknown: usize,
    /// `None` until the rules first get stuck, which on most boards they never do.
    chains: Option<Chains>,
    windows: Windows,
    answer: Option<Answer>,
}

impl<'a> Walk<'a> {
    /// Starts from `cells`, which must be right. `answer` is the board's, if it is at hand.
    pub fn new(
        board: &'a Board,
        cells: Grid<Cell>,
        answer: Option<Answer>,
        clock: &'a Clock,
    ) -> Self {
        let unknown = cells.cells().iter().filter(|&&cell| cell == Cell::Unknown).count();
        let deducer = Deducer::new(board, cells);
        Self { board, clock, deducer, unknown, chains: None, windows: Windows::default(), answer }
    }

    /// Takes at most `limit` steps. Also returns the cells that are then known.
    pub fn run(
        mut self,
        limit: usize,
        mut tell: impl FnMut(Event) -> io::Result<()>,
    ) -> io::Result<(End, Grid<Cell>)> {
        let clock = self.clock;
        let mut tell = |event: Event| clock.paused(|| tell(event));
        if let Some(answer) = self.answer.take_if(|answer| answer.is_unsolvable()) {
            tell(Event::Contradiction(None, &self.deducer.cells))?;
            return Ok((End::Unsolved(answer), self.deducer.into_cells()));
        }
        let mut taken = 0;
        let end = loop {
            if taken == limit && self.unknown > 0 {
                break End::Stopped(taken);
            }
            let step = match self.deducer.next_step_in_time(clock) {
                Ok(Some(step)) => step,
                Err(Stop::Conflict(Conflict(clue))) => {
                    break self.contradiction(clue, &mut tell)?
                }
                Err(Stop::TimeUp) => break self.out_of_time(),
                Ok(None) if self.unknown == 0 => break End::Solved,
                Ok(None) => {
                    tell(Event::Stuck)?;
                    match self.step_past_the_rules() {
                        Ok(step) => self.with_twins(step),
                        Err(answer) => {
                            if answer.is_unsolvable() {
                                tell(Event::Contradiction(None, &self.deducer.cells))?;
                            }
                            break End::Unsolved(answer);
                        }
                    }
                }
            };
            taken += 1;
            tell(Event::Step(taken, &step, &self.deducer.cells))?;
            self.take(&step);
            if let Some(clue) = self.deducer.clue_broken_by(&step) {
                break self.contradiction(clue, &mut tell)?;
            }
        };
        Ok((end, self.deducer.into_cells()))
    }

    /// Takes a step that settles one cell, and adds its twins: the cells that are seen by exactly
    /// the same of the step's clues. The same reasoning holds for them, and nobody wants to read it
    /// twice.
    fn with_twins(&self, mut step: Step) -> Step {
        let clues = step.clues();
        let cells = if step.safe.is_empty() { &mut step.mines } else { &mut step.safe };
        let first = cells[0];
        let is_twin = |pos: Pos| {
            clues.iter().all(|clue| (clue.distance(pos) <= 1) == (clue.distance(first) <= 1))
        };
        let near = self.board.size().around(first, 2).positions();
        cells.extend(near.filter(|&pos| {
            pos != first && self.deducer.cells[pos] == Cell::Unknown && is_twin(pos)
        }));
        step
    }

    fn take(&mut self, step: &Step) {
        self.deducer.apply(step);
        for (pos, _) in step.settled() {
            self.unknown -= 1;
            self.chains.iter_mut().for_each(|chains| chains.note_change(pos));
            self.windows.note_change(pos);
        }
    }

    fn out_of_time(&self) -> End {
        let cells = Cells::Plain(self.deducer.cells.clone());
        End::Unsolved(Answer { cells, level: Level::Medium, doubt: Some(Doubt::GaveUp) })
    }

    fn contradiction(
        &self,
        clue: Pos,
        tell: &mut impl FnMut(Event) -> io::Result<()>,
    ) -> io::Result<End> {
        let (board, cells) = (self.board, &self.deducer.cells);
        tell(Event::Contradiction(Count { board, cell: &|pos| cells[pos] }.fault(clue), cells))?;
        Ok(End::Unsolved(unsolvable(board, clue, Level::Medium, Goal::Cells, self.clock)))
    }

    /// A step by a chain or by search. If there is none, the answer, whose doubt says why.
    fn step_past_the_rules(&mut self) -> Result<Step, Answer> {
        let (board, clock) = (self.board, self.clock);
        let chains = self.chains.get_or_insert_with(|| Chains::new(board.size()));
        if let Some(step) = chains.next_step(board, &mut self.deducer, clock) {
            return Ok(step);
        }
        let mut answer = self.answer.take().unwrap_or_else(|| solve(board, Goal::Cells, clock));
        let (proved, cells) = (answer.cells.unpacked(), &self.deducer.cells);
        let is_untold = |(proved, cell): (&Cell, &Cell)| *cell == Cell::Unknown && proved != cell;
        if !proved.cells().iter().zip(cells.cells()).any(is_untold) {
            return Err(answer);
        }

        match self.windows.next_step(board, cells, proved, clock) {
            Ok(step) => {
                self.answer = Some(answer);
                // A short chain may settle this cell after all, since `Chains` overlooks changes
                // that are far away. A chain is easier to follow than a search, so try for one.
                let by_chain = step
                    .settled()
                    .find_map(|(pos, _)| chain::step_at(board, &mut self.deducer, pos));
                Ok(by_chain.unwrap_or(step))
            }
            Err(cut_short) => Err(Answer { doubt: Some(cut_short), ..answer }),
        }
    }
}
