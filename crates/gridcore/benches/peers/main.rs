//! The scanner and the search, beside what one would write without them. See `docs/performance.md`.

#[path = "../../../../xtask/benches/support/mod.rs"]
mod support;

mod distances;
mod scanner;

fn main() {
    scanner::serve_if_asked();
    support::main(&[("scanner", scanner::compare), ("distances", distances::compare)]);
}
