//! The scanner and the searches, beside what one would write without them. See `docs/performance.md`.

#[path = "../../../../xtask/benches/support/mod.rs"]
mod support;

mod distances;
mod mazes;
mod scanner;

use std::process::Command;

fn main() {
    scanner::serve_if_asked();
    support::main(&[
        ("scanner", scanner::compare),
        ("distances", distances::compare),
        ("states", compare_states),
    ]);
}

fn compare_states() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["bench", "--quiet", "--target-dir"]).arg(support::scratch("states"));
    assert!(cargo.current_dir(support::own("benches/states")).status().unwrap().success());
}
