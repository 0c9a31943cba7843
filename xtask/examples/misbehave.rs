//! A solution that goes wrong on request, for the judge's tests. Try it:
//! `cargo build --example misbehave`, then `cargo xtask judge PROBLEM --cmd 'PATH/misbehave hog'`.
//!
//! Unless it crashes or never ends, it prints `ok`.

use std::hint::black_box;
use std::io::{self, Write};
use std::process::Command;
use std::time::Duration;

const MIB: usize = 1 << 20;

fn main() {
    let args: Vec<String> = std::env::args().collect();
    let amount = || args[2].parse::<usize>().unwrap();
    match args[1].as_str() {
        "touch" => drop(black_box(vec![1_u8; amount() * MIB])),
        "hog" => {
            let _held = black_box(vec![1_u8; 200 * MIB]);
            std::thread::sleep(Duration::from_secs(600));
        }
        "reserve" => {
            let thread = std::thread::Builder::new().stack_size(1024 * MIB);
            thread.spawn(|| recurse(2 * 1024)).unwrap().join().unwrap();
        }
        "recurse" => recurse(amount() * 1024),
        "work" => {
            while cpu_ticks() * 10 < amount() {
                black_box((0..100_000).map(black_box).sum::<u64>());
            }
        }
        "spin" => while black_box(true) {},
        "nap" => std::thread::sleep(Duration::from_secs(600)),
        "exit" => std::process::exit(amount() as i32),
        // These start a child that does what the other arguments say.
        "wait-for" => drop(Command::new(&args[0]).args(&args[2..]).status().unwrap()),
        "leave" => drop(Command::new(&args[0]).args(&args[2..]).spawn().unwrap()),
        "flood" => while io::stdout().write_all(&[b'o'; 4096]).is_ok() {},
        "abort" => std::process::abort(),
        "flood-stderr" => while io::stderr().write_all(&[b'e'; 4096]).is_ok() {},
        other => panic!("no such misbehaviour: {other}"),
    }
    println!("ok");
}

/// Takes at least `kib` KiB of stack.
fn recurse(kib: usize) {
    let frame = [0_u8; 1024];
    black_box(&frame);
    if kib > 0 {
        recurse(kib - 1);
    }
    black_box(&frame);
}

fn cpu_ticks() -> usize {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<usize>().unwrap()).sum()
}
