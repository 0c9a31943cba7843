//! Collects the faults that a check of the cases finds, and what it could not check.

#[derive(Default)]
pub struct Findings {
    pub faults: Vec<String>,
    /// What could not be checked, and why.
    pub unchecked: Vec<String>,
    /// How many inputs a validator has looked at.
    pub validated: usize,
}
