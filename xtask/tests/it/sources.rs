//! `--source`: solutions as people write them.

#![cfg(target_os = "linux")]

use std::process::Command;

use crate::common::{Ran, Scratch, ADD, SHELL, SUMS};

#[test]
fn each_language_is_built_and_run_whatever_the_file_is_called() {
    let scratch = Scratch::with(&SUMS);
    let java = "package a; // é\npublic class Sum { public static void main(String[] x) {
        var in = new java.util.Scanner(System.in);
        System.out.println(in.nextInt() + in.nextInt()); } }";
    let rust =
        "mod add;\nfn main() { let line = std::io::read_to_string(std::io::stdin()).unwrap();
        println!(\"{}\", add::all(&line)); }";
    let rust_module = "pub fn all(s: &str) -> i32 {
        s.split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum() }";
    let c = r#"#include <stdio.h>
        int main() { int a, b; scanf("%d%d", &a, &b); printf("%d", a + b); }"#;
    let cpp = r#"#include <cstdio>
        #include "../lib/add.h"
        int main() { int a, b; scanf("%d%d", &a, &b); printf("%d", ADD(a, b)); }"#;
    scratch.write("add.rs", rust_module);
    scratch.write("lib/add.h", "#define ADD(a, b) a + b");
    scratch.write("add.py", "def all(line): return sum(map(int, line.split()))");
    for (name, source) in [
        ("./-é 1.c", c),
        ("s/a.CPP", cpp),
        ("zoé 2.java", &format!("\u{FEFF}{java}")),
        ("a.py", "import add\nprint(add.all(input()))"),
        ("1 a.rs", rust),
    ] {
        scratch.write(name, source);
        assert_eq!(scratch.verdicts(&format!("--data p --source '{name}'")), "AC AC", "{name}");
    }
}

#[test]
fn a_compile_error_is_a_verdict_that_is_shown_once() {
    let scratch = Scratch::with(
        &[&SUMS[..], &[("a.py", "print(1"), ("a.c", "int main() { oops; }")]].concat(),
    );
    for (source, message) in [("a.py", "SyntaxError"), ("a.c", "a.c:1:14: error")] {
        assert_eq!(scratch.verdicts(&format!("--data p --source {source}")), "CE CE");
        for flags in ["", "-v"] {
            let ran = scratch.xtask(&format!("judge --data p --source {source} {flags}")).exits(1);
            assert_eq!(ran.stdout.matches(message).count(), 1, "{}", ran.stdout);
        }
    }
    scratch.write("a.cob", "");
    scratch.xtask("judge --data p --source a.cob").exits(2).says("no known language");
    scratch.write(
        "languages.toml",
        "[cobol]\nextensions = ['cob']\nbuild = 'cobc-absent {main}'\nrun = '{program}'",
    );
    scratch
        .xtask("judge --data p --source a.cob")
        .exits(2)
        .says("'cobc-absent', which is not installed");
    scratch.write("languages.toml", "[c]\nbuild = 'env cc-absent'");
    scratch.xtask("judge --data p --source a.c").exits(2).says("not installed");
    scratch.write("languages.toml", "[cpp]\nflags = '-O3'");
    scratch
        .xtask("judge --data p --source a.c")
        .exits(2)
        .says("languages.toml:2:1: flags: unknown key");
}

#[test]
fn builds_are_cached_by_content_and_a_language_can_have_more_room() {
    let scratch = Scratch::with(&[&SUMS[..], &[("a.sh", ADD)]].concat());
    let count = format!("sh -c \"echo >> {}\"", scratch.path("builds").display());
    let row = format!(
        "[sh]\nextensions = ['sh']\nbuild = '{count}'\nrun = 'sh {{main}}'\n\
         time-factor = 3\nextra-memory = 10"
    );
    scratch.write("languages.toml", row);
    for (source, builds) in [(ADD, 1), (ADD, 1), ("echo 3", 2), (ADD, 2)] {
        scratch.write("a.sh", source);
        scratch
            .xtask("judge 1 --data p --source a.sh --unconfined")
            .exits(0)
            .says("of 6 s")
            .says("of 266 MiB");
        assert_eq!(scratch.read("builds").len(), builds);
    }
}

#[test]
fn a_source_runs_in_a_fresh_folder_where_it_cannot_fill_the_disk() {
    let scratch = Scratch::with(&[&SUMS[..], &[SHELL]].concat());
    scratch.write("a.sh", format!("cat mine; echo 1 > mine; {ADD}"));
    assert_eq!(scratch.verdicts("--data p --source a.sh -j 1"), "AC AC");
    scratch.write("p/problem.toml", "output-limit = 1");
    scratch.write("a.sh", "exec head -c 2000000 /dev/zero > big");
    assert_eq!(scratch.verdicts("--data p --source a.sh"), "OLE OLE");
}

#[test]
fn a_solution_may_open_named_files() {
    let scratch = Scratch::with(&[&SUMS[..], &[SHELL]].concat());
    scratch.write("a.sh", format!("({ADD}) < 1.in > 1.ans; echo spoiled > 1.in; echo debug"));
    let flags = "--data p --input-file 1.in --output-file 1.ans";
    assert_eq!(scratch.verdicts(&format!("{flags} --source a.sh")), "AC AC");
    assert_eq!(scratch.verdicts(&format!("{flags} --cmd 'sh a.sh'")), "AC AC");
    assert_eq!([scratch.read("p/1.in"), scratch.read("p/1.ans")], ["1 2\n", "3\n"]);
    scratch.write("a.sh", "echo 3 > sum.out");
    scratch.xtask("judge --data p --source a.sh").exits(1).says("add --output-file sum.out");
    scratch.write("p/problem.toml", "output-file = 'sum.out'");
    scratch
        .judge("echo 3", "")
        .exits(1)
        .says("wrote no file sum.out")
        .says("standard output instead");
    scratch.judge("echo 3", "--output-file ../x").exits(2).says("no folder");
}

#[test]
fn java_has_a_heap_that_fits_the_memory_limit() {
    let java = "public class Main { static byte[][] kept = new byte[400][];
        public static void main(String[] a) {
        int slots = new java.util.Scanner(System.in).nextInt();
        for (int i = 0; i < 2000; i++) kept[i % slots] = new byte[400_000];
        System.out.println(1); } }";
    let scratch = Scratch::with(&[
        ("p/1.in", "9\n"),
        ("p/1.ans", "1"),
        ("p/2.in", "400\n"),
        ("p/2.ans", "1"),
        ("Main.java", java),
    ]);
    let limits = "--memory-limit 64 --time-limit 30";
    assert_eq!(scratch.verdicts(&format!("--data p --source Main.java {limits}")), "AC MLE");
    let big = "class Big { public static void main(String[] a) {
        System.out.println((new byte[52 << 20])[9] + 1); } }";
    scratch.write("Big.java", big);
    assert_eq!(scratch.verdicts(&format!("1 --data p --source Big.java {limits}")), "AC");
    scratch.judge("java Main.java", &format!("2 {limits}")).exits(1).says("MLE").says("-Xmx");
}

#[test]
fn a_hard_stack_limit_below_the_memory_limit_is_noted() {
    let scratch = Scratch::with(&SUMS);
    let judge = |memory| {
        let inner = scratch.command(&format!("judge --data p --cmd true --memory-limit {memory}"));
        let mut shell = Command::new("sh");
        shell
            .args(["-c", "ulimit -s 8192; exec \"$0\" \"$@\""])
            .arg(inner.get_program())
            .args(inner.get_args());
        shell.envs(inner.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Ran::from(shell.current_dir(scratch.path("")).output().unwrap())
    };
    judge(256).says("hard stack limit here (ulimit -Hs) is 8 MiB");
    judge(8).lacks("stack");
}
