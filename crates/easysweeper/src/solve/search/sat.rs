//! Wraps the SAT solver batsat, so that it understands sums and stops when the clock runs out.

use std::cell::Cell;

use batsat::{lbool, Callbacks, Lit, Solver, SolverInterface, SolverOpts};

use super::sums::Sums;
use crate::solve::clock::{Clock, TimeUp};

pub(super) struct Sat<'a> {
    solver: Solver<Watch<'a>>,
    sums: Sums,
    clause: Vec<Lit>,
}

impl<'a> Sat<'a> {
    pub fn new(clock: &'a Clock) -> Self {
        let watch = Watch { clock, calls: Cell::new(0), expired: Cell::new(false) };
        let options = SolverOpts {
            // Conflicts are local. A short memory keeps the solver at the place of the last one,
            // and a restart would only make it fill in the rest of the board again.
            var_decay: 0.75,
            restart_first: 1000,
            // The default is a share of the given clauses, of which there are next to none.
            min_learnts_lim: 5000,
            ..SolverOpts::default()
        };
        Self { solver: Solver::new(options, watch), sums: Sums::default(), clause: Vec::new() }
    }

    pub fn new_lit(&mut self) -> Lit {
        self.sums.add_variable();
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn add_clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.clause.clear();
        self.clause.extend(lits);
        self.solver.add_clause_reuse(&mut self.clause);
    }

    /// Requires that exactly `total` of the `terms` are true, wherever all `conditions` are.
    pub fn require_sum(&mut self, mut terms: Vec<Lit>, total: i32, mut conditions: Vec<Lit>) {
        if conditions.iter().any(|&condition| self.proved(condition) == Some(false)) {
            return;
        }
        let total =
            total - terms.iter().filter(|&&it| self.proved(it) == Some(true)).count() as i32;
        terms.retain(|&term| self.proved(term).is_none());
        conditions.retain(|&condition| self.proved(condition).is_none());
        let unless = conditions.iter().map(|&condition| !condition);
        match usize::try_from(total).ok().filter(|&total| total <= terms.len()) {
            None => self.add_clause(unless),
            Some(total) if total == 0 || total == terms.len() => {
                for term in terms {
                    self.add_clause(unless.clone().chain([term ^ (total == 0)]));
                }
            }
            Some(total) => self.sums.add(&terms, total, &conditions),
        }
    }

    pub fn check_clock(&self) -> Result<(), TimeUp> {
        self.solver.cb().clock.check()
    }

    /// Whether the clauses can hold with all `assumptions` true.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Result<bool, TimeUp> {
        self.check_clock()?;
        let result = self.solver.solve_limited_th(&mut self.sums, assumptions);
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
    calls: Cell<usize>,
    expired: Cell<bool>,
}

impl Callbacks for Watch<'_> {
    fn stop(&self) -> bool {
        // The solver asks before every decision, which is too often to read the time.
        const DECISIONS_BETWEEN_CHECKS: usize = 256;
        self.calls.set((self.calls.get() + 1) % DECISIONS_BETWEEN_CHECKS);
        if self.calls.get() == 0 {
            self.clock.count_steps(DECISIONS_BETWEEN_CHECKS);
            self.expired.set(self.clock.check().is_err());
        }
        self.expired.get()
    }
}
