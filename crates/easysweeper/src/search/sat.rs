//! The SAT solver, and sums of small numbers as clauses.

use std::cell::Cell;

use batsat::{lbool, Callbacks, Lit, Solver, SolverInterface, SolverOpts};

use crate::clock::{Clock, TimeUp};

/// A number from 0 to 3 in unary: digit `k` is true when the number is above `k`.
#[derive(Clone, Copy)]
pub(super) struct Unary {
    digits: [Lit; 3],
    pub max: usize,
}

impl Unary {
    /// `max` minus this number.
    pub fn complement(mut self) -> Self {
        let digits = &mut self.digits[..self.max];
        digits.reverse();
        digits.iter_mut().for_each(|digit| *digit = !*digit);
        self
    }
}

pub(super) struct Sat<'a> {
    solver: Solver<Watch<'a>>,
    clause: Vec<Lit>,
}

impl<'a> Sat<'a> {
    pub fn new(clock: &'a Clock) -> Self {
        let watch = Watch { clock, calls: Cell::new(0), expired: Cell::new(false) };
        let options = SolverOpts { var_decay: 0.9, ..SolverOpts::default() };
        Self { solver: Solver::new(options, watch), clause: Vec::new() }
    }

    pub fn new_lit(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn add_clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        self.clause.extend(lits);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    /// How many of up to three `bits` are true.
    pub fn count(&mut self, bits: &[Lit]) -> Unary {
        let mut sum = Unary { digits: [Lit::UNDEF; 3], max: bits.len() };
        if let [bit] = bits {
            sum.digits[0] = *bit;
            return sum;
        }
        // The bits decide the digits, so the solver need never guess one.
        sum.digits[..bits.len()]
            .fill_with(|| Lit::new(self.solver.new_var(lbool::UNDEF, false), true));
        for subset in 1..1_usize << bits.len() {
            let chosen = || (0..bits.len()).filter(|at| subset >> at & 1 == 1).map(|at| bits[at]);
            let size = subset.count_ones() as usize;
            self.add_clause(chosen().map(|bit| !bit).chain([sum.digits[size - 1]]));
            self.add_clause(chosen().chain([!sum.digits[bits.len() - size]]));
        }
        for pair in sum.digits[..bits.len()].windows(2) {
            self.add_clause([pair[0], !pair[1]]);
        }
        sum
    }

    /// Requires that `terms` add up to `total`, unless one of the literals in `unless` is true.
    pub fn require_sum(&mut self, terms: &[Unary], total: i32, unless: &[Lit]) {
        let complements: Vec<_> = terms.iter().map(|term| term.complement()).collect();
        let capacity: usize = terms.iter().map(|term| term.max).sum();
        self.forbid_reaching(terms, total + 1, &mut unless.to_vec());
        self.forbid_reaching(&complements, capacity as i32 - total + 1, &mut unless.to_vec());
    }

    /// One clause for each way in which `terms` could make up `excess`.
    fn forbid_reaching(&mut self, terms: &[Unary], excess: i32, clause: &mut Vec<Lit>) {
        if excess <= 0 {
            return self.add_clause(clause.iter().copied());
        }
        let Some((first, rest)) = terms.split_first() else { return };
        self.forbid_reaching(rest, excess, clause);
        for (&digit, share) in first.digits[..first.max].iter().zip(1..=excess) {
            clause.push(!digit);
            self.forbid_reaching(rest, excess - share, clause);
            clause.pop();
        }
    }

    pub fn check_clock(&self) -> Result<(), TimeUp> {
        self.solver.cb().clock.check()
    }

    /// Whether the clauses can hold with all `assumptions` true.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<bool, TimeUp> {
        self.check_clock()?;
        let result = self.solver.solve_limited(assumptions);
        (result != lbool::UNDEF).then_some(result == lbool::TRUE).ok_or(TimeUp)
    }

    /// The value of `lit` in the solution just found.
    pub fn value(&self, lit: Lit) -> bool {
        self.solver.value_lit(lit) == lbool::TRUE
    }

    /// The value of `lit`, if the solver has learnt it for good.
    pub fn proved(&self, lit: Lit) -> Option<bool> {
        let value = self.solver.value_lvl_0(lit);
        (value != lbool::UNDEF).then_some(value == lbool::TRUE)
    }

    /// Whether the failure just found rests on `assumption`.
    pub fn failure_rests_on(&self, assumption: Lit) -> bool {
        self.solver.unsat_core_contains_lit(!assumption)
    }
}

/// Lets the clock interrupt the solver.
struct Watch<'a> {
    clock: &'a Clock<'a>,
    calls: Cell<u32>,
    expired: Cell<bool>,
}

impl Callbacks for Watch<'_> {
    fn stop(&self) -> bool {
        // The solver asks before every decision, which is too often to read the time.
        self.calls.set(self.calls.get().wrapping_add(1));
        if self.calls.get() & 0xFF == 0 {
            self.expired.set(self.clock.check().is_err());
        }
        self.expired.get()
    }
}
