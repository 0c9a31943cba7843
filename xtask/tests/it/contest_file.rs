//! `judge` on a crate whose `contest.rs` is a program apart from its binary.

#![cfg(unix)]

use crate::common::{column, Scratch};

/// A `contest.rs` that prints `expression`, in which `input` is all of standard input.
fn contest_file(expression: &str) -> String {
    format!(
        "fn main() {{\n    let input = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
         print!(\"{{}}\", {expression});\n}}\n"
    )
}

/// The workspace of `shout`, with a `contest.rs` that is right for plain letters only.
fn workspace() -> Scratch {
    Scratch::workspace(&[
        ("src/contest.rs", &contest_file("input.to_ascii_uppercase()")),
        ("judge-data/shout/1.in", "a\nb\nc\n"),
        ("judge-data/shout/1.ans", "A\nB\nC\n"),
        ("judge-data/shout/extra/1.in", "é\n"),
        ("judge-data/shout/extra/1.ans", "É\n"),
    ])
}

#[test]
fn both_programs_are_judged_and_a_failure_names_the_one_that_failed() {
    let scratch = workspace();
    assert_eq!(scratch.verdicts(""), "AC AC");

    scratch.write("src/contest.rs", contest_file("input.to_uppercase().replace('B', \"Q\")"));
    let ran = scratch.xtask("judge").exits(1).says("only contest.rs fails").says("+ 2 | Q");
    scratch.xtask(ran.rerun()).exits(1).says("0 passed, 1 failed");
    assert_eq!(column(&scratch.json("judge --junit r.xml", 1)["cases"], "verdict"), "WA AC");
    assert_eq!(scratch.read("r.xml").matches("<testcase ").count(), 2);
    scratch.xtask("judge --shrink").exits(1).says("+ 1 | Q");

    scratch.write("judge-data/shout/1.ans", "A\nQ\nC\n");
    scratch.xtask("judge").exits(1).says("only the binary fails").says("+ 2 | B");
    scratch.write("judge-data/shout/1.ans", "neither\n");
    scratch.xtask("judge").exits(1).says("the binary fails, and so does contest.rs");
}

#[test]
fn it_is_rebuilt_when_a_file_that_it_reads_changes_and_may_use_the_crates_library() {
    let scratch = workspace();
    scratch.write("src/lib.rs", "pub fn up(text: &str) -> String { text.to_uppercase() }");
    scratch.write("src/contest.rs", contest_file(r#"shout::up(&input) + include_str!("e n.txt")"#));
    scratch.write("src/e n.txt", "");
    for _ in 0..2 {
        assert_eq!(scratch.verdicts(""), "AC AC");
    }
    scratch.write("src/e n.txt", "!");
    assert_eq!(scratch.verdicts(""), "WA AC");
    scratch.write("src/contest.rs", contest_file("oops"));
    scratch.xtask("judge").exits(1).says("CE  shout/1").says("only contest.rs").says("`oops`");
    // With no `main`, the file is just a module.
    scratch.write("src/contest.rs", "pub fn solve() { crate::oops() }");
    assert_eq!(scratch.verdicts(""), "AC AC");
}

#[test]
fn debug_names_its_faulty_line() {
    let scratch = workspace();
    scratch.write("src/contest.rs", contest_file("input.len() - 7"));
    scratch.xtask("judge --debug").exits(1).says("src/contest.rs:3: ").says("with overflow");
}

#[test]
fn bless_writes_nothing_where_the_two_disagree() {
    let scratch = workspace();
    for (name, text) in [("2.in", "é\n"), ("3.in", "è\n"), ("3.ans", "old\n"), ("4.in", "d\n")] {
        scratch.write(&format!("judge-data/shout/{name}"), text);
    }
    scratch.write("judge-data/shout/extra/1.ans", "old\n");
    scratch.xtask("judge --bless=all").exits(1).says("the two disagree").says("3 failed");
    assert_eq!(scratch.read("judge-data/shout/extra/1.ans"), "old\n");
    assert!(!scratch.path("judge-data/shout/2.ans").exists());
    let answers = ["3", "4"].map(|name| scratch.read(&format!("judge-data/shout/{name}.ans")));
    assert_eq!(answers, ["old\n", "D\n"]);
}

#[test]
fn an_input_with_no_answer_shows_that_the_two_disagree() {
    let scratch = workspace();
    scratch.write("judge-data/shout/2.in", "é\n");
    let ran =
        scratch.xtask("judge --bless").exits(1).says("the two disagree").lacks("only contest.rs");
    scratch.xtask(ran.rerun()).exits(2).says("the two disagree").says("+ 1 | é");
}

#[test]
fn stress_tries_it_too() {
    let scratch = workspace();
    let stress = |letter: &str| {
        scratch.write("gen.sh", format!("echo {letter}"));
        scratch.write("up.sh", "sed 's/d/D/; s/è/È/'");
        scratch.xtask("stress shout --gen 'sh gen.sh' --reference 'sh up.sh' --seconds 0.1")
    };
    stress("d").exits(0).says("its contest.rs was on trial");
    let ran = stress("è").exits(1).says("on trial: its contest.rs").says("+ 1 | è");
    scratch.xtask(ran.rerun()).exits(1).says("only contest.rs fails");
}

#[test]
fn a_binary_that_is_the_contest_file_runs_once() {
    let manifest = "[workspace]\n[package]\nname = 'shout'\nedition = '2021'\n\
                    [[bin]]\nname = 'shout'\npath = 'src/contest.rs'\n";
    let scratch = workspace();
    scratch.write("Cargo.toml", manifest);
    scratch.write("src/contest.rs", contest_file("input"));
    scratch.xtask("judge").exits(1).says("2 failed").lacks("contest.rs");
}
