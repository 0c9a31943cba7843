//! Which files a program gets, and which files get a row of their own in `mark`.

#![cfg(target_os = "linux")]

use crate::common::{column, Scratch, ADD, SHELL, SUMS};

const PYTHON_SUM: &str = "print(sum(map(int, input().split())))";
const READ_JS: &str = r#"require("fs").readFileSync(0, "utf8").split(" ").map(Number)"#;

fn class(files: &[(&str, &str)]) -> Scratch {
    Scratch::with(&[&SUMS[..], &[SHELL], files].concat())
}

/// The names and the verdicts of the rows, and the names of what was passed over.
fn marked(scratch: &Scratch, args: &str) -> [String; 3] {
    let report = scratch.json(&format!("mark --data p --time-limit 20 {args}"), 0);
    let rows = &report["solutions"];
    [column(rows, "solution"), column(rows, "verdict"), column(&report["passed_over"], "file")]
}

#[test]
fn every_run_starts_from_the_same_files_and_the_originals_stay() {
    let spoil = format!(
        "here=$(dirname \"$0\"); ({ADD}) >> \"$here/out.txt\"; cat out.txt zero.txt
        echo spoilt > zero.txt; rm \"$0\""
    );
    let scratch = class(&[("in/ann/sol.sh", &spoil), ("in/ann/zero.txt", "")]);
    for _ in 0..2 {
        assert_eq!(marked(&scratch, "in --fresh -j 1")[1], "AC");
        assert_eq!(scratch.verdicts("--data p --source in/ann/sol.sh -j 1"), "AC AC");
    }
    assert_eq!([scratch.read("in/ann/sol.sh"), scratch.read("in/ann/zero.txt")], [&spoil, ""]);

    let checker = "#!/bin/sh\ncd \"$(dirname \"$0\")\"; read status < status.txt
        echo 1 > status.txt; echo 'exit 1' > \"$0\"; exit $status";
    scratch.write("tools/check", checker);
    scratch.write("tools/status.txt", "0\n");
    assert_eq!(scratch.verdicts("--data p --cmd true --checker tools/check -j 1"), "AC AC");
    assert_eq!([scratch.read("tools/check"), scratch.read("tools/status.txt")], [checker, "0\n"]);
}

#[test]
fn a_folder_is_one_solution_however_its_files_import_each_other() {
    let helper = "def f(): return sum(map(int, input().split()))";
    let scratch = class(&[
        ("in/a/main.js", "console.log(require('./lib').f())"),
        ("in/a/lib/index.js", &format!("exports.f = () => {READ_JS}.reduce((a, b) => a + b)")),
        ("in/b/main.py", "from lib.util import f\nprint(f())"),
        ("in/b/lib/util.py", "from deep import f"),
        ("in/b/deep.py", helper),
        ("in/c/main.js", "const { f } = require(\n  './h.js'\n)\nconsole.log(f())"),
        ("in/c/h.js", &format!("exports.f = () => {READ_JS}.reduce((a, b) => a + b)")),
        ("in/d/main.py", "import sys; import queue\nprint(queue.f())"),
        ("in/d/queue.py", helper),
    ]);
    assert_eq!(marked(&scratch, "in"), ["a b c d", "AC AC AC AC", ""]);
}

#[test]
fn a_hand_in_gets_its_data_files_and_its_mark_depends_on_them() {
    let solution = "read a b; echo $((a + b + $(cat data/zero)))";
    let scratch = class(&[
        ("in/ann/sol.sh", solution),
        ("in/ann/data/zero", "0"),
        ("in/bo/src/sol.sh", solution),
        ("in/bo/data/zero", "0"),
        ("in/cy/unzipped/sol.sh", solution),
        ("in/cy/unzipped/data/zero", "0"),
        ("in/di/one.sh", solution),
        ("in/di/two.sh", solution),
        ("in/di/data/zero", "0"),
    ]);
    assert_eq!(marked(&scratch, "in")[1], "AC AC AC AC AC");
    scratch.write("in/bo/data/zero", "1");
    scratch.write("in/di/data/zero", "1");
    assert_eq!(marked(&scratch, "in")[1], "AC WA AC WA WA");

    let video = std::fs::File::create(scratch.path("in/ann/video")).unwrap();
    video.set_len(65 << 20).unwrap();
    scratch.xtask("mark --data p in").exits(2).says("in/ann is too large").says("64 MiB");
}

#[test]
fn loose_files_stand_alone_and_the_printed_line_gives_the_same_verdict() {
    let scratch = class(&[
        (
            "in/a.py",
            "import statistics\nprint(int(2 * statistics.mean(map(int, input().split()))))",
        ),
        ("in/statistics.py", PYTHON_SUM),
        ("in/copies.sh", ". ./right.sh"),
        ("in/right.sh", ADD),
    ]);
    assert_eq!(
        marked(&scratch, "in")[..2],
        ["a.py copies.sh right.sh statistics.py", "AC RE AC AC"]
    );
    let ran = scratch.xtask("mark --data p in");
    let line = ran.stdout.lines().find_map(|line| line.trim().strip_prefix("xtask ")).unwrap();
    scratch.xtask(line).exits(1).says("RE  p/1");
    assert_eq!(scratch.verdicts("--data p --source in/copies.sh"), "AC AC");
}

#[test]
fn a_loose_file_is_joined_only_to_what_it_cannot_link_without() {
    let right = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>
        int main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", abs(a + b)); }";
    let scratch = class(&[
        ("in/misspelt.c", "int abs(int x) { return 0; }\nint mian() {}"),
        ("in/right.c", right),
        ("in/string.h", "a classmate's own header"),
    ]);
    assert_eq!(marked(&scratch, "in")[..2], ["misspelt.c right.c", "CE AC"]);

    let needy = format!("int same(int);\n{}", right.replace("abs(", "same("));
    scratch.write("in/one.c", &needy);
    scratch.write("in/two.c", &needy);
    scratch.write("in/shared.c", "int same(int x) { return x; }");
    assert_eq!(marked(&scratch, "in")[..2], ["misspelt.c one.c right.c two.c", "CE AC AC AC"]);
    scratch.write("in/shared.c", "int same(int x) { return -x; }");
    assert_eq!(marked(&scratch, "in")[1], "CE WA AC WA");
}

#[test]
fn an_imported_file_keeps_its_row_only_if_it_is_a_solution_too() {
    let scratch = class(&[
        ("in/a.py", "import fast\nprint(sum(fast.numbers()))"),
        ("in/b.py", "from fast import numbers\nprint(sum(numbers()))"),
        ("in/c.py", "import d"),
        ("in/d.py", PYTHON_SUM),
        ("in/fast.py", "def numbers(): return map(int, input().split())"),
    ]);
    assert_eq!(marked(&scratch, "in"), ["a.py b.py c.py d.py", "AC AC AC AC", "fast.py"]);
}

#[test]
fn a_mark_depends_on_the_files_beside_the_checker() {
    let check = "#!/bin/sh\n. \"$(dirname \"$0\")/compare.sh\"; . \"$(dirname \"$0\")/../up.sh\"
        same \"$2\" \"$3\" && also";
    let scratch = class(&[
        ("in/a.sh", ADD),
        ("tools/inner/check", check),
        ("tools/inner/compare.sh", "same() { [ $(cat $1) = $(cat $2) ]; }"),
        ("tools/up.sh", "also() { true; }"),
    ]);
    let verdict = || marked(&scratch, "in --checker tools/inner/check")[1].clone();
    assert_eq!(verdict(), "AC");
    scratch.write("tools/up.sh", "also() { false; }");
    assert_eq!(verdict(), "WA");
    scratch.write("tools/up.sh", "also() { true; }");
    scratch.write("tools/inner/compare.sh", "same() { false; }");
    assert_eq!(verdict(), "WA");
}

#[test]
fn a_source_gets_its_neighbours_and_in_a_large_folder_those_that_it_names() {
    let c = "#include <stdio.h>\n#define HEADER \"plus.h\"\n#include HEADER
        int main() { int a, b, c; scanf(\"%d%d\", &a, &b);
        fscanf(fopen(\"tables/zero.txt\", \"r\"), \"%d\", &c); printf(\"%d\", a PLUS b + c); }";
    let scratch = class(&[
        ("work/sol.c", c),
        ("work/plus.h", "#define PLUS +"),
        ("work/tables/zero.txt", "0"),
        ("work/unnamed.sh", ". ./$(echo rehto | rev).sh"),
        ("work/other.sh", ADD),
    ]);
    assert_eq!(scratch.verdicts("--data p --source work/sol.c"), "AC AC");
    assert_eq!(scratch.verdicts("--data p --source work/unnamed.sh"), "AC AC");
    for number in 0..200 {
        scratch.write(&format!("work/old{number}.c"), "int main() {}");
    }
    assert_eq!(scratch.verdicts("--data p --source work/sol.c"), "AC AC");
    scratch
        .xtask("judge --data p --source work/unnamed.sh")
        .exits(1)
        .says("work/unnamed.sh is large");
}

#[test]
fn files_from_a_run_by_hand_do_not_decide_a_verdict() {
    let scratch = class(&[
        ("a.sh", &format!("[ -f input.txt ] && exec < input.txt; {ADD}")),
        ("input.txt", "5 5\n"),
        ("silent.sh", "true"),
        ("result", "3"),
    ]);
    assert_eq!(scratch.verdicts("--data p --source a.sh"), "AC AC");
    let silent = "judge 1 --data p --source silent.sh";
    scratch.xtask(&format!("{silent} --output-file result")).exits(1).says("wrote no file result");
    scratch.xtask(silent).exits(1).lacks("it wrote a file");
}

#[test]
fn odd_names_run_and_hidden_hand_ins_are_listed() {
    let scratch = class(&[
        ("in/{memory}.sh", ADD),
        ("in/{program}{class}.sh", ADD),
        ("in/.ann/sol.sh", ADD),
        ("in/bo/.old/sol.sh", ADD),
        ("in/bo/sol.sh", ADD),
        ("in/.git/hooks/a.sh", ""),
        ("in/._a.sh", ""),
    ]);
    let rows = "bo/sol.sh {memory}.sh {program}{class}.sh";
    assert_eq!(marked(&scratch, "in"), [rows, "AC AC AC", ".ann bo/.old"]);
}
