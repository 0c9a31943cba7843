//! Where an explanation starts: from nothing, or from a person's marks once they are checked.

use gridcore::{Grid, Pos};

use crate::board::{Board, Cell, Doubt, Mistake};
use crate::solve::answer::Answer;
use crate::solve::clock::Clock;
use crate::solve::levels::{rules_out, solve};
use crate::solve::search::Goal;

pub(super) struct Start {
    pub cells: Grid<Cell>,
    /// The marks that were left out of `cells`, because the clues do not prove them.
    pub guesses: Vec<Pos>,
    /// The board's answer, if the board had to be solved to check the marks.
    pub answer: Option<Answer>,
}

pub(super) fn start(
    board: &Board,
    marks: Option<&Grid<Cell>>,
    clock: &Clock,
) -> Result<Start, Mistake> {
    let size = board.size();
    let mut cells = Grid::filled(size, Cell::Unknown);
    if let Some(grid) = marks.map(Grid::size).filter(|&grid| grid != size) {
        return Err(Mistake::Misfit { board: size, grid });
    }
    let Some(marks) = marks.filter(|&marks| *marks != cells) else {
        return Ok(Start { cells, guesses: Vec::new(), answer: None });
    };
    let mut answer = solve(board, Goal::Cells, clock);
    if answer.is_unsolvable() {
        return Ok(Start { cells, guesses: Vec::new(), answer: Some(answer) });
    }
    let proved = answer.cells.unpacked();
    let (mut wrong, mut guesses) = (Vec::new(), Vec::new());
    for pos in size.positions().filter(|&pos| marks[pos] != Cell::Unknown) {
        match proved[pos] {
            Cell::Unknown => guesses.push(pos),
            right if right == marks[pos] => cells[pos] = right,
            _ => wrong.push((pos, marks[pos])),
        }
    }
    if !wrong.is_empty() {
        Err(Mistake::Wrong(wrong))
    } else if answer.doubt == Some(Doubt::Ambiguous)
        && guesses.len() > 1
        && rules_out(board, marks, clock)
    {
        Err(Mistake::Clashing(guesses.into_iter().map(|pos| (pos, marks[pos])).collect()))
    } else {
        Ok(Start { cells, guesses, answer: Some(answer) })
    }
}
