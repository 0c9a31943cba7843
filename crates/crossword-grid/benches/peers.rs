//! The binary beside its peer. See `docs/performance.md`.

#[path = "../../../xtask/benches/support/mod.rs"]
mod support;

fn main() {
    support::main(&[("start-up", start_up)]);
}

fn start_up() {
    support::start_up(env!("CARGO_BIN_EXE_crossword-grid"), "crossword-grid/secret/numbers-to-99");
}
