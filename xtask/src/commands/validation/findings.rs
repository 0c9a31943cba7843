//! What a check of the cases has found.

#[derive(Default)]
pub struct Findings {
    pub faults: Vec<String>,
    /// What could not be checked, and why.
    pub unchecked: Vec<String>,
    /// How many inputs a validator has looked at.
    pub validated: usize,
}
