//! Teaches the SAT solver rules of the form "exactly 3 of these 9 literals are true".
//!
//! Written as clauses, each rule would take dozens of them, and helper variables too. Here a rule
//! is two counters. The solver tells us its assignments, we tell it what follows, and it asks why
//! only when it meets a conflict. Most of the time goes into cache misses, so the data that each
//! assignment touches is kept small.

use batsat::{Lit, Theory, TheoryArg};

/// A sum has fewer terms than this.
const PLACES: u32 = u16::BITS;
/// A sum gets this much extra room for each of its conditions that does not hold yet. So it cannot
/// fill up, and has no effect, until they all hold.
const RESERVE: i8 = PLACES as i8;
const UNSEEN: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Sum {
    /// Its terms and then its conditions start at this index of [`Sums::literals`].
    start: u32,
    /// A bit for each term without a value.
    open: u16,
    /// How many more terms may be false, and how many more true.
    room: [i8; 2],
}

/// A sum, a value, and a place among the sum's terms, in four bytes.
#[derive(Clone, Copy, Default)]
struct Term(u32);

impl Term {
    fn new(sum: usize, place: usize, value: bool) -> Self {
        Self((sum as u32 * PLACES + place as u32) << 1 | u32::from(value))
    }

    fn sum(self) -> usize {
        ((self.0 >> 1) / PLACES) as usize
    }

    fn bit(self) -> u16 {
        1 << ((self.0 >> 1) % PLACES)
    }

    fn value(self) -> bool {
        self.0 & 1 == 1
    }

    /// A term is stored with the value that it has when its variable is true. This returns it with
    /// the value that it has when `lit` is true, which is the opposite if `lit` is negated.
    fn given(self, lit: Lit) -> Self {
        Self(self.0 ^ u32::from(!lit.sign()))
    }
}

/// The terms in which one of the solver's variables appears, and why it has its value.
#[derive(Clone, Default)]
struct Variable {
    terms: Vec<Term>,
    /// If a sum gave it its value: the term that filled that sum, and how many literals were seen.
    cause: (Term, u32),
}

#[derive(Default)]
pub(super) struct Sums {
    sums: Vec<Sum>,
    literals: Vec<Lit>,
    /// For each sum, how many terms and conditions it has.
    lengths: Vec<(u8, u8)>,
    variables: Vec<Variable>,
    /// For each literal, the sums that it is a condition of. Empty unless some sum has one.
    conditional: Vec<Vec<usize>>,
    /// The solver's true literals that have been counted, in order.
    seen: Vec<Lit>,
    /// For each literal, its index in `seen`, or [`UNSEEN`].
    seen_at: Vec<u32>,
    /// The length of `seen` at each of the solver's decisions.
    levels: Vec<usize>,
    /// Terms that took the last room for their value in their sum.
    filled: Vec<Term>,
    reasons: Vec<Lit>,
}

impl Sums {
    /// Makes room for the solver's next variable.
    pub fn add_variable(&mut self) {
        self.variables.push(Variable::default());
        self.seen_at.extend([UNSEEN; 2]);
    }

    /// Requires `total` true `terms`, some but not all, wherever the `conditions` are true. None
    /// of these literals may have a value yet.
    pub fn add(&mut self, terms: &[Lit], total: usize, conditions: &[Lit]) {
        assert!(0 < total && total < terms.len() && terms.len() < PLACES as usize);
        let sum = self.sums.len();
        for (place, &term) in terms.iter().enumerate() {
            self.variables[variable(term)].terms.push(Term::new(sum, place, term.sign()));
        }
        for &condition in conditions {
            self.conditional.resize(self.seen_at.len(), Vec::new());
            self.conditional[index(condition)].push(sum);
        }
        let reserve = RESERVE * conditions.len() as i8;
        self.sums.push(Sum {
            start: self.literals.len() as u32,
            open: (1 << terms.len()) - 1,
            room: [terms.len() - total, total].map(|room| room as i8 + reserve),
        });
        self.literals.extend(terms.iter().chain(conditions));
        self.lengths.push((terms.len() as u8, conditions.len() as u8));
    }

    /// Counts `lit` in all its sums. Returns a term that has overfilled one.
    fn see(&mut self, lit: Lit) -> Option<Term> {
        self.seen_at[index(lit)] = self.seen.len() as u32;
        self.seen.push(lit);
        let terms = &self.variables[variable(lit)].terms;
        let (mut filled, mut overfilled) = (self.filled.len(), None);
        self.filled.resize(filled + terms.len(), Term::default());
        for term in terms.iter().map(|term| term.given(lit)) {
            let sum = &mut self.sums[term.sum()];
            let room = sum.room[usize::from(term.value())] - 1;
            sum.room[usize::from(term.value())] = room;
            sum.open ^= term.bit();
            // This avoids an `if`, because the processor cannot predict which sums fill up.
            self.filled[filled] = term;
            filled += usize::from((room == 0) & (sum.open != 0));
            if room < 0 {
                overfilled = Some(term);
            }
        }
        self.filled.truncate(filled);
        for &sum in self.conditional.get(index(lit)).into_iter().flatten() {
            for value in [false, true] {
                let room = &mut self.sums[sum].room[usize::from(value)];
                *room -= RESERVE;
                match *room {
                    0 => self.filled.push(Term::new(sum, 0, value)),
                    ..0 => overfilled = Some(Term::new(sum, 0, value)),
                    _ => {}
                }
            }
        }
        overfilled
    }

    /// Takes back what [`see`](Self::see) has counted.
    fn unsee(&mut self, lit: Lit) {
        self.seen_at[index(lit)] = UNSEEN;
        for term in self.variables[variable(lit)].terms.iter().map(|term| term.given(lit)) {
            let sum = &mut self.sums[term.sum()];
            sum.room[usize::from(term.value())] += 1;
            sum.open ^= term.bit();
        }
        for &sum in self.conditional.get(index(lit)).into_iter().flatten() {
            self.sums[sum].room.iter_mut().for_each(|room| *room += RESERVE);
        }
    }

    /// Gives the open terms of the sum that `last` has filled the other value.
    fn settle(&mut self, last: Term, solver: &mut TheoryArg) {
        let Sum { start, mut open, .. } = self.sums[last.sum()];
        while open != 0 {
            let follows = self.literals[(start + open.trailing_zeros()) as usize] ^ last.value();
            self.variables[variable(follows)].cause = (last, self.seen.len() as u32);
            solver.propagate(follows);
            open &= open - 1;
        }
    }

    /// Sets `reasons` to what had filled the sum of `last`, among the first `seen` literals.
    fn find_reasons(&mut self, (last, seen): (Term, u32)) {
        let (terms, conditions) = self.lengths[last.sum()];
        let literals = &self.literals[self.sums[last.sum()].start as usize..];
        let (terms, rest) = literals.split_at(terms.into());
        let counted = terms.iter().map(|&term| term ^ !last.value());
        self.reasons.clear();
        self.reasons.extend(counted.filter(|&lit| self.seen_at[index(lit)] < seen));
        self.reasons.extend(&rest[..conditions.into()]);
    }
}

impl Theory for Sums {
    /// Counts all that is new before it settles the next sum, which by then is often done already.
    fn partial_check(&mut self, solver: &mut TheoryArg) {
        self.filled.clear();
        for next in 0.. {
            while let Some(&lit) = solver.model().get(self.seen.len()) {
                if let Some(overfilled) = self.see(lit) {
                    self.find_reasons((overfilled, UNSEEN));
                    self.reasons.iter_mut().for_each(|reason| *reason = !*reason);
                    return solver.raise_conflict(&self.reasons, false);
                }
            }
            let Some(&last) = self.filled.get(next) else { return };
            self.settle(last, solver);
        }
    }

    fn final_check(&mut self, solver: &mut TheoryArg) {
        self.partial_check(solver);
    }

    fn explain_propagation(&mut self, lit: Lit) -> &[Lit] {
        self.find_reasons(self.variables[variable(lit)].cause);
        &self.reasons
    }

    fn create_level(&mut self) {
        self.levels.push(self.seen.len());
    }

    fn n_levels(&self) -> usize {
        self.levels.len()
    }

    fn pop_levels(&mut self, count: usize) {
        let level = self.levels.len() - count;
        for at in self.levels[level]..self.seen.len() {
            self.unsee(self.seen[at]);
        }
        self.seen.truncate(self.levels[level]);
        self.levels.truncate(level);
    }
}

fn variable(lit: Lit) -> usize {
    lit.var().idx() as usize
}

fn index(lit: Lit) -> usize {
    lit.idx() as usize
}
