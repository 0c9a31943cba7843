//! Deductions one at a time, each with its evidence. The medium level runs them to a fixed point,
//! and explanations print them.

mod agenda;
mod pair;
mod single;

use gridcore::{Grid, Pos};

use self::agenda::Agenda;
pub(crate) use self::pair::Overlap;
use crate::board::{Board, Cell};

/// Some open cells, and why they are what they are.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub reason: Reason,
    pub mines: Vec<Pos>,
    pub safe: Vec<Pos>,
}

#[derive(Clone, Debug)]
pub(crate) enum Reason {
    HasAllItsMines(Pos),
    NeedsAllItsCells(Pos),
    Pair(Overlap),
    /// The other value would break one of these clues, however their cells are filled.
    Search(Vec<Pos>),
}

impl Step {
    pub fn settled(&self) -> impl Iterator<Item = (Pos, Cell)> + '_ {
        let mines = self.mines.iter().map(|&pos| (pos, Cell::Mine));
        mines.chain(self.safe.iter().map(|&pos| (pos, Cell::Safe)))
    }

    pub fn clues(&self) -> &[Pos] {
        match &self.reason {
            Reason::HasAllItsMines(clue) | Reason::NeedsAllItsCells(clue) => {
                std::slice::from_ref(clue)
            }
            Reason::Pair(overlap) => &overlap.clues,
            Reason::Search(clues) => clues,
        }
    }
}

/// The clue at this place cannot hold, given the cells that are known.
#[derive(Debug)]
pub(crate) struct Conflict(pub Pos);

/// What a clue still has to say. A cell with no clue has no open cells.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// Its open cells: bit `8 * row + col`, counted from the block's corner. Shifting the set
    /// moves it, so two clues' sets are easily laid over each other.
    open: u32,
    /// The mines that it lacks.
    need: i8,
}

impl Tally {
    fn bit(clue: Pos, cell: Pos) -> u32 {
        1 << (8 * (cell.row + 1 - clue.row) + cell.col + 1 - clue.col)
    }
}

/// The cells of a `set` in the layout of [`Tally::open`], for a block centred on `centre`.
fn cells_of(centre: Pos, mut set: u64) -> Vec<Pos> {
    let mut cells = Vec::new();
    while set != 0 {
        let bit = set.trailing_zeros() as usize;
        cells.push(Pos { row: centre.row + bit / 8 - 1, col: centre.col + bit % 8 - 1 });
        set &= set - 1;
    }
    cells
}

/// A board part-way solved.
pub(crate) struct Deducer<'a> {
    board: &'a Board,
    pub cells: Grid<Cell>,
    tallies: Grid<Tally>,
    singles: Agenda,
    pairs: Agenda,
}

impl<'a> Deducer<'a> {
    pub fn new(board: &'a Board, cells: Grid<Cell>) -> Self {
        let size = board.size();
        let tallies = Grid::from_fn(size, |pos| {
            let Some(clue) = board.clue(pos) else { return Tally::default() };
            let mut tally = Tally { open: 0, need: clue as i8 };
            for cell in size.block(pos) {
                tally.open |= if cells[cell] == Cell::Open { Tally::bit(pos, cell) } else { 0 };
                tally.need -= i8::from(cells[cell] == Cell::Mine);
            }
            tally
        });
        Self { board, cells, tallies, singles: Agenda::new(size), pairs: Agenda::new(size) }
    }

    pub fn from_scratch(board: &'a Board) -> Self {
        Self::new(board, board.0.map(|_| Cell::Open))
    }

    /// A step by the simplest rule that makes progress. The caller must [`apply`](Self::apply) it.
    pub fn next_step(&mut self) -> Result<Option<Step>, Conflict> {
        while let Some(clue) = self.singles.pop() {
            if let Some(step) = single::deduce(clue, self.tallies[clue])? {
                return Ok(Some(step));
            }
        }
        while let Some(clue) = self.pairs.pop() {
            if let Some(step) = pair::deduce(clue, &self.tallies)? {
                // The step may leave this clue as it is, with more to learn from other partners.
                self.pairs.push(clue);
                return Ok(Some(step));
            }
        }
        Ok(None)
    }

    pub fn apply(&mut self, step: &Step) {
        for (pos, cell) in step.settled() {
            self.cells[pos] = cell;
            for clue in self.board.size().block(pos).filter(|&at| self.board.clue(at).is_some()) {
                let tally = &mut self.tallies[clue];
                tally.open &= !Tally::bit(clue, pos);
                tally.need -= i8::from(cell == Cell::Mine);
                self.singles.push(clue);
                self.pairs.push(clue);
            }
        }
    }

    /// Takes steps until there is none, and returns what is then known.
    pub fn exhaust(mut self) -> Result<Grid<Cell>, Conflict> {
        while let Some(step) = self.next_step()? {
            self.apply(&step);
        }
        Ok(self.cells)
    }
}
