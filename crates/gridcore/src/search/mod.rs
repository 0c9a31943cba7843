//! What can be worked out for a whole grid at once, and then looked up cell by cell.

mod bands;
mod cheapest_paths;
mod distances;
mod prefix_sums;
mod regions;

pub use cheapest_paths::CheapestPaths;
pub use distances::Distances;
pub use prefix_sums::PrefixSums;
pub use regions::Regions;
