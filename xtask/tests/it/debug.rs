//! `--debug` and the faulty line, on slips that students make.
//!
//! Each program has many slips, and its input picks one. The line at fault ends in a comment such
//! as `// slip 3`, so the right answer is read from the source and not from the judge.

use serde_json::Value;

use crate::common::{Scratch, SUMS};

const CPP: &str = r#"#include <cassert>
#include <cstdio>
#include <string>
#include <vector>
int table[10];
int sign(int x) { // slip 4
    if (x > 0) return 1;
    if (x < 0) return -1;
}
int ways(int n) {
    if (n == 0) return 1;
    return ways(n + 1) % 7 + 1; // slip 6
}
int main() {
    int k = 0;
    scanf("%d", &k);
    std::vector<int> v(k, 1);
    int zero = v[0] - 1;
    if (k == 1) printf("%d\n", v[k]); // slip 1
    if (k == 2) printf("%d\n", table[k + 8]); // slip 2
    if (k == 3) printf("%d\n", k * 1000000000); // slip 3
    if (k == 4) printf("%d\n", sign(zero));
    if (k == 5) {
        auto first = v.begin();
        v.push_back(2);
        printf("%d\n", *first); // slip 5
    }
    if (k == 6) printf("%d\n", ways(k));
    if (k == 7) printf("%d\n", k / zero); // slip 7
    if (k == 8) printf("%d\n", v.at(k)); // slip 8
    if (k == 9) assert(v.size() < 3); // slip 9
    if (k == 10) {
        int &first = v[0];
        v.push_back(2);
        printf("%d\n", first); // slip 10
    }
    if (k == 11) printf("%c\n", std::string("ab")[k]); // slip 11
    if (k == 12) printf("%d\n", 1 << (k + 28)); // slip 12
    if (k == 13) {
        v.clear();
        printf("%d\n", v.back()); // slip 13
    }
    // A leak is no fault.
    printf("%d\n", *new int(0));
}
"#;

const C: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int sign(int x) {
    if (x > 0) return 1;
} // warning
int main(void) {
    int k = 0;
    char word[4] = "a";
    scanf("%d", &k);
    int *numbers = malloc(k * sizeof(int));
    if (k == 1) numbers[k] = 5; // slip 1
    if (k == 2) scanf(" %c", word[0]); // slip 2
    if (k == 3) scanf("%s", word); // slip 3
    if (k == 4) printf("%d\n", sign(-k));
    printf("%d\n", k == 1 ? numbers[k] - 5 : 0);
}
"#;

const RUST: &str = r#"fn ways(n: u64) -> u64 {
    if n == 0 { 1 } else { ways(n + 1) % 7 + 1 }
}
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let k: usize = input.split(' ').next().unwrap().parse().unwrap();
    let v = vec![i32::MAX; k];
    match k {
        1 => eprintln!("{}", k - 2), // slip 1
        2 => eprintln!("{}", v.iter().sum::<i32>()), // slip 2
        3 => eprintln!("{}", v[k]), // slip 3
        4 => debug_assert_eq!(k, 3), // slip 4
        5 => drop(std::thread::spawn(move || k - 6).join()), // slip 5
        6 => eprintln!("{}", ways(1)),
        _ => {}
    }
    println!("0");
}
"#;

/// A problem `p` with cases 1 to `count`. Each input starts with its number, and each answer is 0.
fn problem(scratch: Scratch, folder: &str, count: usize) -> Scratch {
    for k in 1..=count {
        scratch.write(&format!("{folder}/{k}.in"), format!("{k} lengthy\n"));
        scratch.write(&format!("{folder}/{k}.ans"), "0\n");
    }
    scratch
}

fn line_with(source: &str, mark: &str) -> usize {
    1 + source.lines().position(|line| line.ends_with(mark)).unwrap()
}

/// Checks that case 1 names the line of slip 1 and has the first of `words`, and so on.
#[track_caller]
fn check_slips(report: &Value, file: &str, source: &str, words: &[&str]) {
    for (index, words) in words.iter().enumerate() {
        let place = format!("{file}:{}: ", line_with(source, &format!("slip {}", index + 1)));
        let reason = report["cases"][index]["reason"].as_str().unwrap_or("it passed");
        assert!(reason.starts_with(&place) && reason.contains(words), "{place}{words}\n{reason}");
        assert_eq!(report["cases"][index]["verdict"], "RE");
    }
}

#[test]
fn slips_in_cpp_are_named() {
    let scratch = problem(Scratch::with(&[("my work/a b.cpp", CPP)]), "p", 14);
    let judge = "judge --data p --source 'my work/a b.cpp' --memory-limit 32 --debug";
    let report = scratch.json(judge, 1);
    let words = [
        "an index past the end",
        "index 10 out of bounds",
        "signed integer overflow",
        "without returning a value",
        "a read of memory that was freed",
        "stack overflow",
        "division by zero",
        "uncaught std::out_of_range",
        "v.size() < 3",
        "a read of memory that was freed",
        "the library's check failed",
        "shift exponent 40",
        "empty container",
    ];
    check_slips(&report, "my work/a b.cpp", CPP, &words);
    assert_eq!(report["cases"][13]["verdict"], "AC");

    // The build is cached by now, and its warnings are still shown.
    let ran = scratch.xtask(&format!("{judge} p/4")).exits(1);
    let ran = ran.says("the time limit is 10 times the problem's, and the memory limit 4 times");
    let ran = ran.says("of 20 s").says("of 128 MiB").says("a b.cpp:9: warning: control reaches");
    let ran = ran.says("  6 | int sign(int x) {").says("called from my work/a b.cpp:22: if (k");
    let ran = ran.lacks("#0").lacks("look for the faulty line");
    assert!(ran.rerun().ends_with(" --debug"));
    let saved = ran.stdout.lines().find_map(|it| it.trim().strip_prefix("full standard error: "));
    assert!(scratch.read(saved.unwrap()).contains("#1 "));
}

#[test]
fn slips_in_c_are_named() {
    let scratch = problem(Scratch::with(&[("a.c", C)]), "p", 5);
    let report = scratch.json("judge --data p --source a.c --debug", 1);
    let words = [
        "a write outside an array on the heap",
        "a write at a bad address",
        "a write outside a local array",
    ];
    check_slips(&report, "a.c", C, &words);
    assert_eq!(report["cases"][4]["verdict"], "AC");
    // C has no check for a missing `return`, so only the compiler names it.
    let warning = format!("a.c:{}: warning: control reaches end", line_with(C, "// warning"));
    scratch.xtask("judge --data p --source a.c --debug p/4").says(&warning);
}

const RUST_WORDS: [&str; 5] = [
    "subtract with overflow",
    "add with overflow",
    "the len is 3",
    "left: 4; right: 3",
    "subtract",
];

#[test]
fn slips_in_rust_are_named_though_the_output_is_right() {
    let scratch = problem(Scratch::with(&[("a.rs", RUST)]), "p", 7);
    let judge = "--data p --source a.rs --memory-limit 32";
    assert_eq!(scratch.verdicts(&format!("{judge} p/1 p/2 p/4 p/5")), "AC AC AC AC");
    let report = scratch.json(&format!("judge {judge} --debug"), 1);
    check_slips(&report, "a.rs", RUST, &RUST_WORDS);
    // Rust names no line when its stack is full.
    assert!(report["cases"][5]["reason"].as_str().unwrap().starts_with("stack overflow"));
    assert_eq!(report["cases"][6]["verdict"], "AC");
}

#[test]
fn a_crate_of_any_workspace_gets_the_checks() {
    let scratch = problem(Scratch::workspace(&[("src/main.rs", RUST)]), "judge-data/shout", 5);
    assert_eq!(scratch.verdicts(""), "AC AC RE AC AC");
    let ran = scratch.xtask("judge").says("src/main.rs:11: index out of bounds");
    ran.says("look for the faulty line: cargo xtask judge shout/3 --debug\n");
    check_slips(&scratch.json("judge --debug", 1), "src/main.rs", RUST, &RUST_WORDS);
}

#[test]
fn python_names_its_own_innermost_line() {
    let main = "import json\nfrom lib.decoder import half, ways\nk = int(input().split()[0])
if k == 1: json.loads('{')  # slip 1
if k == 2:
    try: half(k)
    except ZeroDivisionError: [][k]  # slip 2
if k == 3: half(k)\nif k == 4: ways(k)\n";
    let helper = "def half(n):\n    return n // 0\ndef ways(n):\n    n += 1\n    return ways(n)\n";
    // Python's own json has a `decoder.py` too.
    let files =
        [("s/main.py", main), ("s/lib/decoder.py", helper), ("s/decoder.py", &"\n".repeat(999))];
    let scratch = problem(Scratch::with(&files), "p", 4);
    let report = scratch.json("judge --data p --source s", 1);
    check_slips(&report, "s/main.py", main, &["JSONDecodeError", "IndexError"]);
    let ran = scratch.xtask("judge --data p --source s p/3 p/4 --debug").says("a plain run");
    let ran = ran.says("s/lib/decoder.py:2: ZeroDivisionError").says("  2 | return n // 0\n");
    ran.says("called from s/main.py:8").says("s/lib/decoder.py:5: RecursionError").says("of 2 s");
}

#[test]
fn java_names_the_file_as_the_user_called_it() {
    let source = r#"public class Scanner {
    static int ways(int n) {
        return ways(n + 1) + 1; // slip 2
    }
    public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in);
        int k = in.nextInt();
        if (k == 1) in.nextInt(); // slip 1
        if (k == 2) ways(k);
        try {
            if (k == 3) k /= k - 3; // slip 3
        } catch (ArithmeticException e) {
            throw new RuntimeException(e);
        }
        new Thread(() -> System.out.println(args[0])).start();
    }
}
"#;
    let scratch = problem(Scratch::with(&[("ada.java", source)]), "p", 4);
    let report = scratch.json("judge --data p --source ada.java p/1 p/2 p/3", 1);
    let words = ["InputMismatchException", "StackOverflowError", "java.lang.ArithmeticException"];
    check_slips(&report, "ada.java", source, &words);
    let ran = scratch.xtask("judge --data p --source ada.java p/4").says("WA  p/4");
    ran.says("ada.java:15: java.lang.ArrayIndexOutOfBounds").lacks("--debug");
}

#[test]
fn node_names_its_own_innermost_line() {
    let source = "const fs = require('fs');\nconst k = parseInt(fs.readFileSync(0, 'utf8'));
function ways(n) {\n  return ways(n + 1) + 1; // slip 4\n}
if (k == 1) [][0].length; // slip 1
if (k == 2) fs.readFileSync('absent'); // slip 2
if (k == 3) throw 'no way'; // slip 3
ways(k);\n";
    let scratch = problem(Scratch::with(&[("a.js", source)]), "p", 4);
    let report = scratch.json("judge --data p --source a.js --memory-limit 32", 1);
    check_slips(&report, "a.js", source, &["TypeError", "ENOENT", "no way", "RangeError"]);
}

#[test]
fn a_stray_byte_on_standard_error_hides_no_line() {
    let scratch = Scratch::with(&SUMS);
    scratch.write("a.py", "import os\nos.write(2, b'\\xff\\n')\n1 // 0\n");
    let ran = scratch.xtask("judge --data p --source a.py p/1").exits(1);
    ran.says("a.py:3: ZeroDivisionError").says("File \"a.py\", line 3");
}

#[test]
fn a_line_that_the_program_prints_blames_nobody() {
    let scratch = Scratch::with(&[&SUMS[..], &[crate::common::SHELL]].concat());
    scratch.write("a.sh", "echo 'a.sh:1: x = 3' >&2; exit 3");
    let report = scratch.json("judge --data p --source a.sh", 1);
    assert_eq!(report["cases"][0]["reason"], "exit status 3");
}

#[test]
fn missing_sanitizers_are_named_and_are_no_verdict() {
    let scratch = Scratch::with(&SUMS);
    scratch.write("a.c", "int main(void) { return 0; }");
    scratch.write("languages.toml", "[c]\ndebug-flags = '-lasan-that-is-absent'\n");
    let ran = scratch.xtask("judge --data p --source a.c --debug").exits(2);
    ran.says("sanitizers may not be installed").says("asan-that-is-absent").lacks("CE");

    scratch.write("languages.toml", "[c]\ndebug-environment = 'ASAN_OPTIONS'\n");
    let ran = scratch.xtask("judge --data p --source a.c").exits(2);
    ran.says("languages.toml:2").says("NAME=VALUE");
    scratch.judge("true", "--debug").exits(2).says("--cmd");
}

#[test]
fn a_checker_is_built_and_run_without_the_checks() {
    let language = "[sh]\nextensions = ['sh']\nrun = 'sh {main}'\ndebug-environment = 'CHECKS=on'";
    let scratch = Scratch::with(&[&SUMS[..], &[("languages.toml", language)]].concat());
    scratch.write("a.sh", "echo \"$CHECKS\"");
    scratch.write("check.sh", "[ -z \"$CHECKS\" ] && grep -q on \"$2\"");
    let judge = "--data p --source a.sh --checker check.sh";
    assert_eq!(scratch.verdicts(&format!("{judge} --debug")), "AC AC");
    assert_eq!(scratch.verdicts(judge), "WA WA");
}

#[test]
fn mark_adds_the_faulty_line_and_changes_no_mark() {
    let source = r#"#include <stdio.h>
int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    if (a > 2e9) return printf("%d\n", a * 2) < 0; // first
    printf("%d\n", a + b); // smallest
}
"#;
    // This one overflows too, but its output is right.
    let lucky =
        "int main(void) { volatile int n = 2147483647; n++; __builtin_puts(\"4000000000\"); }";
    let scratch = Scratch::with(&[("in/ada.c", source), ("in/bo.c", lucky)]);
    for (name, input) in [("1", "2100000000   1900000000\n"), ("2", "2000000000 2000000000\n")] {
        scratch.write(&format!("p/{name}.in"), input);
        scratch.write(&format!("p/{name}.ans"), "4000000000\n");
    }
    let ran = scratch.xtask("mark --data p in --debug --feedback notes").exits(0);
    ran.says("WA  ada.c on 1: ").says("; with checks on, ada.c:5: signed integer overflow");
    let feedback = scratch.read("notes/ada.c.txt");
    assert!(feedback.contains("\nwith checks on, ada.c:6: signed integer overflow"), "{feedback}");
    assert!(feedback.contains("  6 | printf(\"%d\\n\", a + b);"), "{feedback}");

    let marks = |flag| {
        let report = scratch.json(&format!("mark --data p in {flag}"), 0);
        ["verdict", "score"].map(|key| crate::common::column(&report["solutions"], key))
    };
    assert_eq!(marks("--debug"), ["WA AC", "0.0 100.0"]);
    assert_eq!(marks("--fresh"), marks("--debug"));
    scratch.xtask("mark --data p in").says("results were known").lacks("with checks on");
}

#[test]
fn the_checks_keep_the_complexity_of_the_librarys_structures() {
    // Under GCC's debug mode, each of these three lines takes far longer than any time limit.
    let source = r#"#include <algorithm>
#include <cstdio>
#include <queue>
#include <ext/pb_ds/assoc_container.hpp>
int main() {
    __gnu_pbds::tree<int, int> tree;
    std::priority_queue<int> queue;
    std::vector<int> zeros(200000);
    for (int i = 0; i < 20000; i++) tree[i] = i;
    for (int i = 0; i < 200000; i++) queue.push(i);
    for (int &zero : zeros) zero = *std::lower_bound(zeros.begin(), zeros.end(), 0);
    printf("%d\n", (int)tree.size() + queue.top());
}"#;
    let scratch = Scratch::with(&[("a.cpp", source), ("p/1.in", ""), ("p/1.ans", "219999\n")]);
    assert_eq!(scratch.verdicts("--data p --source a.cpp --debug"), "AC");
}
