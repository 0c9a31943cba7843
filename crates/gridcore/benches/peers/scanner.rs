//! Adds up 10 million integers from standard input. This program is also both contenders.

use std::fmt::Write;
use std::io;
use std::ops::RangeInclusive;

use gridcore::{Rng, Scanner};

use crate::support::{self, medians, report, Program};

const COUNT: usize = 10_000_000;

/// Acts as the contender that the command line names, if it names one.
pub fn serve_if_asked() {
    let sum = match std::env::args().nth(1).as_deref() {
        Some("--scan") => scan(),
        Some("--split") => split(),
        _ => return,
    };
    println!("{sum}");
    std::process::exit(0);
}

fn scan() -> i64 {
    let mut input = Scanner::new(io::stdin());
    (0..COUNT).map(|_| input.int().unwrap()).fold(0, i64::wrapping_add)
}

fn split() -> i64 {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut words = input.split_ascii_whitespace();
    (0..COUNT).map(|_| words.next().unwrap().parse().unwrap()).fold(0, i64::wrapping_add)
}

pub fn compare() {
    compare_on("0 to 10^9", 0..=10_i64.pow(9));
    compare_on("-10^9 to 10^9", -(10_i64.pow(9))..=10_i64.pow(9));
    compare_on("0 to 10^18", 0..=10_i64.pow(18));
    compare_on("0 to 1000", 0..=1000);
}

fn compare_on(name: &str, range: RangeInclusive<i64>) {
    let mut rng = Rng::new(1);
    let (mut text, mut sum) = (String::new(), 0_i64);
    for index in 1..=COUNT {
        let value = range.start() + rng.range(0..=(range.end() - range.start()) as usize) as i64;
        sum = sum.wrapping_add(value);
        write!(text, "{value}{}", if index % 1000 == 0 { '\n' } else { ' ' }).unwrap();
    }
    let input = support::write("integers.in", text);
    let this = Program::new(std::env::current_exe().unwrap()).stdin(&input);
    let [ours, plain] =
        ["--scan", "--split"].map(|role| this.args([role]).checked(&format!("{sum}\n")));
    let [ours, plain] = medians(7, [&|| ours.cpu(), &|| plain.cpu()]);
    report(name, ours, "read all, split and parse", plain);
    std::fs::remove_file(input).unwrap();
}
