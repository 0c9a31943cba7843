//! Searches and sums. Each does its work once, and the result is then looked up.

mod bands;
mod cheapest_paths;
mod distances;
mod prefix_sums;
mod regions;
mod states;

pub use cheapest_paths::CheapestPaths;
pub use distances::Distances;
pub use prefix_sums::PrefixSums;
pub use regions::Regions;
pub use states::{breadth_first, cheapest_first, Explored};
