//! The three rules: what a hand-in is, which of its programs counts, and which files that gets.

#![cfg(target_os = "linux")]

use std::os::unix::fs::symlink;

use crate::common::{column, zip, Scratch, ADD, SHELL, SUMS};

const PYTHON_SUM: &str = "print(sum(map(int, input().split())))";
const PYTHON_HELPER: &str = "def f(): return sum(map(int, input().split()))";
const JS_HELPER: &str = r#"exports.f = () =>
    require("fs").readFileSync(0, "utf8").split(" ").reduce((a, b) => +a + +b)"#;
const C_MAIN: &str = r#"#include <stdio.h>
    int add(int, int);
    int main() { int a, b; scanf("%d%d", &a, &b); printf("%d", add(a, b)); }"#;
const C_ADD: &str = "int add(int a, int b) { return a + b; }";

fn class(files: &[(&str, &str)]) -> Scratch {
    Scratch::with(&[&SUMS[..], &[SHELL], files].concat())
}

/// The names and the verdicts of the rows, and the names of what was passed over. The exit status
/// must be 2 if a row is not marked, and 0 otherwise.
#[track_caller]
fn marked(scratch: &Scratch, args: &str) -> [String; 3] {
    let ran = scratch.xtask(&format!("mark --data p --time-limit 20 {args} --json report.json"));
    let report: serde_json::Value =
        serde_json::from_str(&scratch.read("report.json")).expect(&ran.stderr);
    let rows = &report["solutions"];
    for row in rows.as_array().unwrap() {
        let is_marked = row["verdict"] != "JE";
        assert_eq!(
            [row["score"].is_number(), row["not_marked"].is_null()],
            [is_marked; 2],
            "{row}"
        );
    }
    ran.exits(if column(rows, "verdict").contains("JE") { 2 } else { 0 });
    [column(rows, "solution"), column(rows, "verdict"), column(&report["passed_over"], "file")]
}

fn java(head: &str, class: &str, adder: &str) -> String {
    format!(
        "{head} public class {class} {{ public static void main(String[] args) {{
            var in = new java.util.Scanner(System.in);
            System.out.println({adder}.add(in.nextInt(), in.nextInt())); }} }}"
    )
}

// Rule 1: each entry is one hand-in, and gets one row.

#[test]
fn each_source_folder_and_archive_gets_a_row_and_a_text() {
    let scratch = class(&[
        ("in/ada.sh", ADD),
        ("in/bo/week 1/final.sh", ADD),
        ("in/cy/essay.pdf", ""),
        ("in/di.kt", "fun main() {}"),
        ("in/ed.rar", "Rar!"),
        ("in/index.html", ""),
        ("in/venv/pyvenv.cfg", ""),
    ]);
    scratch.write("in/fay/upload.zip", zip(&[("sum/sum.sh", ADD)]));
    let rows = "ada.sh bo/week 1/final.sh cy di.kt ed.rar fay/upload.zip/sum/sum.sh";
    let expected = [rows, "AC AC JE JE JE AC", "cy/essay.pdf index.html venv"];
    assert_eq!(marked(&scratch, "in --feedback texts --csv m.csv --html m.html"), expected);
    assert!(scratch.read("texts/di.kt.txt").contains("add its language to languages.toml"));
    assert!(scratch.read("texts/cy.txt").contains("it holds no source file"));
    assert!(scratch.read("m.csv").contains("\r\np,di.kt,JE,,,"));
    assert!(scratch.read("m.html").contains("Not marked: ed.rar cannot be opened"));
}

#[test]
fn a_zip_of_one_folder_counts_as_that_folder_whatever_notes_lie_beside_it() {
    let scratch = class(&[]);
    scratch.write("class.zip", zip(&[("index.html", ""), ("s/a.sh", ADD), ("s/b.sh", "echo 3")]));
    assert_eq!(marked(&scratch, "class.zip"), ["a.sh b.sh", "AC WA", "index.html"]);
    scratch.write("class.zip", zip(&[("c.sh", ADD), ("s/a.sh", ADD)]));
    assert_eq!(marked(&scratch, "class.zip")[0], "c.sh s/a.sh");
}

#[test]
fn a_loose_file_stands_alone() {
    let mean = "import statistics\nprint(int(2 * statistics.mean(map(int, input().split()))))";
    let scratch = class(&[
        ("in/a.py", mean),
        ("in/statistics.py", PYTHON_SUM),
        ("in/b.py", "import fast\nprint(fast.f())"),
        ("in/fast.py", PYTHON_HELPER),
        ("in/c.sh", "read a b; echo $((a + b + $(cat zero)))"),
        ("in/zero", "0"),
        ("in/d.py", "import nowhere"),
    ]);
    let expected = ["a.py b.py c.sh d.py fast.py statistics.py", "AC JE JE RE JE AC"];
    assert_eq!(marked(&scratch, "in")[..2], expected);
    let needs = "it needs a file beside it (fast.py); put the two in one folder";
    scratch.xtask("mark --data p in").says(needs);
    scratch.xtask("judge --data p in/b.py --alone").exits(2).says(needs);
    assert_eq!(scratch.verdicts("--data p in/b.py"), "AC AC");
}

#[test]
fn a_loose_file_is_never_linked_with_a_classmates() {
    let scratch = class(&[
        ("in/ada_main.c", C_MAIN),
        ("in/ada_add.c", C_ADD),
        ("in/bo_add.c", &C_ADD.replace('+', "-")),
        ("in/cy.c", &C_MAIN.replace("add", "nobody_defines")),
        ("in/di.c", "int mian() {}"),
    ]);
    assert_eq!(marked(&scratch, "in --feedback texts")[1], "JE JE JE CE CE");
    assert!(!scratch.read("texts/ada_main.c.txt").contains("bo_add"));
    scratch.xtask("judge --data p in/ada_main.c").exits(2).says("one folder");
}

#[test]
fn an_extension_in_capitals_changes_nothing() {
    let not_cpp =
        C_MAIN.replace("int add(int, int);", "int add(int new, int b) { return new + b; }");
    let scratch = class(&[
        ("in/A.C", &not_cpp),
        ("in/B.JS", &format!("{JS_HELPER}; console.log(exports.f())")),
        ("in/Main.JAVA", &java("", "Main", "Math").replace(".add", ".addExact")),
    ]);
    assert_eq!(marked(&scratch, "in")[1], "AC AC AC");
}

#[test]
fn a_link_brings_no_answer_and_no_classmates_work_into_a_hand_in() {
    let scratch = class(&[("in/a/sol.sh", "cat answer"), ("in/b/sol.sh", ADD), ("in/c/x", "")]);
    symlink("../../p/1.ans", scratch.path("in/a/answer")).unwrap();
    symlink("../b/sol.sh", scratch.path("in/c/sol.sh")).unwrap();
    let rows = &scratch.json("mark --data p in", 2)["solutions"];
    assert_eq!([column(rows, "verdict"), column(rows, "passed")], ["JE AC JE", "0 2 0"]);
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
    assert_eq!(marked(&scratch, "in"), [rows, "AC AC AC", "bo/.old .ann"]);
}

// Rule 2: in a folder, the program that passes a case is the solution.

#[test]
fn the_program_that_passes_a_case_is_the_solution_whatever_its_name() {
    let guarded = format!("{PYTHON_HELPER}\nif __name__ == '__main__': print(f())");
    let scratch = class(&[
        ("in/a/main.py", "print(4, 5)"),
        ("in/a/test.py", &guarded),
        ("in/a/stress.py", "from test import f\nprint('ok')"),
        ("in/b/half.sh", "echo 42"),
        ("in/b/tools/gen.py", "this is no Python"),
        ("in/c/gen.sh", "echo 4 5"),
        ("in/c/sol.c", "int main() { oops; }"),
        ("in/d/helper.py", "def f(): return 'a helper, which is longer than the program'"),
        ("in/d/work.py", "1 / 0"),
    ]);
    let [rows, verdicts, passed_over] = marked(&scratch, "in");
    assert_eq!([rows, verdicts], ["a/test.py b/half.sh c/sol.c d/work.py", "AC WA CE RE"]);
    assert!(passed_over.contains("a/main.py") && passed_over.contains("c/gen.sh"), "{passed_over}");
    assert_eq!(marked(&scratch, "in/b/half.sh")[1], "WA");
    assert_eq!(scratch.verdicts("--data p --source in/b"), "WA AC");
    let stopped = scratch.json("mark --data p in --fail-fast", 0);
    assert_eq!(stopped["solutions"][1]["solution"], "b/half.sh");
}

#[test]
fn two_programs_that_pass_leave_the_hand_in_unmarked_with_both_scores() {
    let scratch = class(&[("in/monday/ada.sh", ADD), ("in/monday/bo.sh", "echo 3")]);
    assert_eq!(marked(&scratch, "in")[..2], ["monday", "JE"]);
    let ran = scratch.xtask("mark --data p in").says("several people's");
    ran.says("monday/ada.sh would score 100, monday/bo.sh would score 50");
    scratch.xtask("judge --data p --source in/monday").exits(2).says("2 programs in it pass");
}

#[test]
fn a_silent_helper_is_no_rival_where_an_answer_is_empty() {
    let scratch = class(&[
        ("p/3.in", "\n"),
        ("p/3.ans", ""),
        ("in/a/sol.py", "import lib\nprint(lib.f() or '')"),
        ("in/a/lib.py", PYTHON_HELPER),
    ]);
    assert_eq!(marked(&scratch, "in"), ["a/sol.py", "AC", ""]);
}

#[test]
fn what_cannot_be_tried_withholds_any_mark_below_full() {
    let scratch = class(&[
        ("in/a/Main.kt", ""),
        ("in/a/gen.sh", "echo 3"),
        ("in/b/Main.kt", ""),
        ("in/b/sol.sh", ADD),
        ("in/c/old.7z", ""),
        ("in/c/sol.sh", "echo 0"),
        ("in/d/sol.sh", "echo 0"),
    ]);
    std::fs::File::create(scratch.path("in/d/table")).unwrap().set_len(65 << 20).unwrap();
    assert_eq!(marked(&scratch, "in")[1], "JE AC JE JE");
    scratch.xtask("mark --data p in").says("its folder is too large").says("64 MiB");
}

#[test]
fn c_and_cpp_projects_are_linked_by_their_symbols() {
    let with_header = C_MAIN.replace("int add(int, int);", "#include \"add.h\"");
    let scratch = class(&[
        ("in/clion/src/main.c", &with_header),
        ("in/clion/src/add.c", "int plus(int, int); int add(int a, int b) { return plus(a, b); }"),
        ("in/clion/lib/plus.c", &C_ADD.replace("add", "plus")),
        ("in/clion/include/add.h", "int add(int, int);"),
        ("in/clion/CMakeLists.txt", ""),
        ("in/clion/cmake-build-debug/CMakeFiles/id.c", "int main() { puts(\"3\"); }"),
        ("in/mixed/main.cpp", &C_MAIN.replace("int add", "extern \"C\" int add")),
        ("in/mixed/add.c", C_ADD),
        ("in/saved/main.c", C_MAIN),
        ("in/saved/add.c", C_ADD),
        ("in/saved/backup/add.c", &C_ADD.replace('+', "-")),
        ("in/typo/main.c", C_MAIN),
        ("in/typo/add.c", "int add(int a, int b) { return a + c; }"),
    ]);
    let rows = "clion/src/main.c mixed/main.cpp saved typo/add.c";
    assert_eq!(marked(&scratch, "in"), [rows, "AC AC JE CE", ""]);
    let ran = scratch.xtask("mark --data p in").says("its sources clash");
    ran.says("clion/src/main.c is one program, made of lib/plus.c, src/add.c, src/main.c");
}

#[test]
fn java_projects_are_built_by_javas_own_rules() {
    let adder = "public class Adder { public static int add(int a, int b) { return a + b; } }";
    let scratch = class(&[
        ("in/eclipse/src/module-info.java", "module sum {}"),
        ("in/eclipse/src/week/Sum.java", &java("package week; import util.*;", "Sum", "Adder")),
        ("in/eclipse/src/util/Adder.java", &format!("package util; {adder}")),
        ("in/eclipse/src/util/Unfinished.java", "package util; class"),
        ("in/eclipse/backup/Adder.java", &format!("package util; {}", adder.replace('+', "-"))),
        ("in/maven/pom.xml", ""),
        ("in/maven/src/main/java/App.java", &java("", "App", "Adder")),
        ("in/maven/src/main/java/Helpers.java", &adder.replacen("public ", "", 1)),
        ("in/maven/src/test/java/AppTest.java", "import org.junit.Test; class AppTest {}"),
        ("in/maven/target/classes/App.class", ""),
    ]);
    let rows = "eclipse/src/week/Sum.java maven/src/main/java/App.java";
    assert_eq!(marked(&scratch, "in"), [rows, "AC AC", ""]);
    let named = "--time-limit 20 --data p in/eclipse/src/week/Sum.java";
    assert_eq!(scratch.verdicts(named), "AC AC");
}

#[test]
fn a_program_whose_cases_are_undecided_leaves_a_doubt_even_beside_another() {
    let scratch =
        class(&[("in/a/main.sh", "echo 3"), ("in/a/b.sh", "read a b; echo ' ' $((a + b))")]);
    assert_eq!(marked(&scratch, "in")[1], "JE");
    assert_eq!(marked(&scratch, "in --compare exact")[..2], ["a/main.sh", "WA"]);
    scratch.write("check", "#!/bin/sh\ngrep -q ' ' $2 && exit 3\ncmp -s $2 $3");
    assert_eq!(marked(&scratch, "in --checker check")[1], "JE");
}

#[test]
fn a_source_is_tried_or_leaves_a_doubt_wherever_its_author_has_saved_it() {
    let test_first = "class Test { public static void main(String[] args) {} }";
    let sum = java(test_first, "Sum", "Adder").replace("public class", "class");
    let scratch = class(&[
        ("in/a/venv/pyvenv.cfg", ""),
        ("in/a/venv/bin/activate_this.py", PYTHON_SUM),
        ("in/a/venv/src/sol.py", PYTHON_SUM),
        ("in/b/CMakeCache.txt", ""),
        ("in/b/sol.sh", ADD),
        ("in/b/add.c", C_ADD),
        ("in/c.java", &(sum + "class Adder { static int add(int a, int b) { return a + b; } }")),
        ("in/d/sol.py.txt", PYTHON_SUM),
        ("in/h/sol.py (1)", PYTHON_SUM),
        ("in/i/.vscode/sol.py", PYTHON_SUM),
        ("in/j/build/libs/app.jar", ""),
        ("in/e/sol", "#!/usr/bin/env python3"),
        ("in/f/.old/sol.py", PYTHON_SUM),
        ("in/g/sol.jar", ""),
    ]);
    for author in ["d", "e", "f", "g", "h", "i", "j"] {
        scratch.write(&format!("in/{author}/main.sh"), "echo hello");
    }
    assert_eq!(marked(&scratch, "in")[1], "AC AC AC JE JE JE JE JE JE WA");
}

#[test]
fn a_project_is_started_as_at_home() {
    let from_resource = r#"class Adder { static int add(int a, int b) {
        return a + b + new java.util.Scanner(Adder.class.getResourceAsStream("/zero")).nextInt(); } }"#;
    let scratch = class(&[
        ("in/a/code/__main__.py", "from .adding import f\nprint(f())"),
        ("in/a/code/adding.py", PYTHON_HELPER),
        ("in/c/app/__init__.py", PYTHON_HELPER),
        ("in/c/app/main.py", "from . import f\nprint(f())"),
        ("in/b/src/main/java/Sum.java", &java(from_resource, "Sum", "Adder")),
        ("in/b/src/main/resources/zero", "0"),
        // Python itself may import a module of this name as it starts.
        ("in/sitecustomize.py", PYTHON_SUM),
    ]);
    assert_eq!(marked(&scratch, "in")[1], "AC AC AC AC");
}

#[test]
fn the_two_files_of_a_run_by_hand_are_taken_away_together() {
    let by_hand = "[ -f input.txt ] && exec < input.txt; [ -f output.txt ] && exec > output.txt
        read a b; echo $((a + b + $(cat zero)))";
    let scratch = class(&[
        ("in/a/sol.sh", by_hand),
        ("in/a/zero", "0"),
        ("in/a/input.txt", "5 5"),
        ("in/a/output.txt", "10"),
    ]);
    assert_eq!(marked(&scratch, "in")[1], "AC");
}

#[test]
fn a_program_that_reads_its_own_sample_in_place_of_the_case_earns_nothing() {
    let scratch =
        class(&[("in/a/sol.sh", &format!("exec < input.txt; {ADD}")), ("in/a/input.txt", "1 2")]);
    assert_eq!(marked(&scratch, "in")[1], "RE");
}

#[test]
fn a_text_is_removed_only_where_the_judge_wrote_it_on_the_same_hand_in() {
    let scratch = class(&[("mon/al.sh", ADD), ("tue/al.sh", ADD)]);
    scratch.xtask("mark --data p mon --feedback texts").exits(0);
    let text = scratch.read("texts/al.sh.txt");
    scratch.write("texts/sent/al.sh.txt", &text);
    scratch.xtask("mark --data p tue --feedback texts").exits(0);
    scratch.write("tue/al.sh", "echo 3");
    scratch.xtask("mark --data p tue --feedback texts").exits(0).lacks("removed");
    assert_eq!(
        [scratch.read("texts/al.sh.txt"), scratch.read("texts/sent/al.sh.txt")],
        [text.clone(), text]
    );
    assert!(scratch.read("texts/al.sh.2.txt").contains("50 of 100"));
}

#[test]
fn a_word_in_a_quoted_line_of_source_asks_for_no_classmates_file() {
    let scratch = class(&[
        (
            "in/Sum.java",
            &java("import java.util.*;", "Sum", "new Scanner(\"\").hasNext() ? 0 : Adder"),
        ),
        ("in/Adder.java", "class Adder { static int add(int a, int b) { return a + b; } }"),
        ("in/Scanner.java", "class Scanner { public static void main(String[] args) {} }"),
    ]);
    assert_eq!(marked(&scratch, "in")[..2], ["Adder.java Scanner.java Sum.java", "JE WA JE"]);
}

#[test]
fn a_class_that_is_wrapped_in_one_folder_gets_the_way_forward() {
    let scratch = class(&[("in/week/ada.sh", ADD), ("in/week/bo.sh", "echo 0")]);
    scratch.xtask("mark --data p in").says("in/week is one hand-in; if it holds several people's");
}

#[test]
fn a_new_text_supersedes_the_old_one_and_a_table_with_comments_stays() {
    let scratch = class(&[("in/ada/first.sh", "echo 3")]);
    let mark = || scratch.xtask("mark --data p in --feedback texts --csv m.csv");
    mark().exits(0);
    std::fs::remove_file(scratch.path("in/ada/first.sh")).unwrap();
    scratch.write("in/ada/second.sh", ADD);
    mark().exits(0);
    assert!(scratch.read("texts/ada/second.sh.txt").contains("100 of 100"));
    assert!(!scratch.path("texts/ada/first.sh.txt").exists());

    let table = scratch.read("m.csv");
    for edited in [table.replace("\r\n", ",comment\r\n"), table.replace("AC\r\n", "AC,late\r\n")] {
        scratch.write("m.csv", &edited);
        mark().exits(2).says("m.csv has columns that `mark` did not write");
        assert_eq!(scratch.read("m.csv"), edited);
    }
}

#[test]
fn a_cargo_project_is_built_by_cargo() {
    let manifest = "[package]\nname = 'sum'\nversion = '0.1.0'\nedition = '2021'\n";
    let library = "pub fn add(s: &str) -> i32 {
        s.split_whitespace().map(|n| n.parse::<i32>().unwrap()).sum() }";
    let main = "fn main() {
        println!(\"{}\", sum::add(&std::io::read_to_string(std::io::stdin()).unwrap())); }";
    let scratch = class(&[
        ("in/a/Cargo.toml", manifest),
        ("in/a/src/lib.rs", library),
        ("in/a/src/main.rs", main),
        ("in/a/src/bin/unfinished.rs", "fn main() { oops }"),
        ("in/b/Cargo.toml", &format!("{manifest}[dependencies]\nno-such-crate-at-all = '1'")),
        ("in/b/src/main.rs", main),
        ("in/c/Cargo.toml", manifest),
        ("in/c/src/main.rs", main),
        ("in/d/Cargo.toml", manifest),
        ("in/d/src/main.rs", "fn main() {}"),
        ("in/d/src/sum.rs", &format!("mod sum {{ {library} }} {main}")),
        // The cache of a workspace lies below the workspace's own settings for cargo.
        (".cargo/config.toml", "build.rustflags = ['--no-such-flag']"),
    ]);
    let expected = ["a/src/main.rs b c/src/main.rs d/src/sum.rs", "AC JE CE AC"];
    assert_eq!(marked(&scratch, "in")[..2], expected);
}

// Rule 3: a program is tried with its code first, and then with its author's other files.

#[test]
fn a_program_gets_the_modules_that_it_imports_and_no_others() {
    let scratch = class(&[
        ("in/a/main.js", "console.log(require('./lib').f())"),
        ("in/a/lib/index.js", JS_HELPER),
        ("in/b/main.py", "from lib.util import f\nprint(f())"),
        ("in/b/lib/util.py", "from deep import f"),
        ("in/b/deep.py", PYTHON_HELPER),
        ("in/c/main.py", &format!("import queue\nqueue.Queue()\n{PYTHON_SUM}")),
        ("in/c/queue.py", "print('another problem')"),
        ("in/d/src/main.py", "from util import f\nprint(f())"),
        ("in/d/util.py", PYTHON_HELPER),
    ]);
    let rows = "a/main.js b/main.py c/main.py d/src/main.py";
    assert_eq!(marked(&scratch, "in"), [rows, "AC AC AC AC", "c/queue.py"]);
}

#[test]
fn a_leftover_file_costs_nothing_and_a_needed_one_works() {
    let prefers_file = "[ -f scratch ] && exec < scratch; read a b";
    let scratch = class(&[
        ("in/a/sol.sh", &format!("{prefers_file}; echo $((a + b))")),
        ("in/a/scratch", "5 5\n"),
        ("in/b/sol.sh", &format!("{prefers_file}; echo $((a + b + $(cat zero)))")),
        ("in/b/scratch", "5 5\n"),
        ("in/b/zero", "0"),
    ]);
    assert_eq!(marked(&scratch, "in"), ["a/sol.sh b/sol.sh", "AC AC", "a/scratch b/scratch"]);
    scratch.xtask("mark --data p in").says("b/sol.sh did better with its author's other files");
    for source in ["in/a", "in/a/sol.sh", "in/b", "in/b/sol.sh"] {
        assert_eq!(scratch.verdicts(&format!("--data p --source {source}")), "AC AC", "{source}");
    }
    scratch.write("in/b/zero", "1");
    assert_eq!(marked(&scratch, "in")[1], "AC WA");
}

#[test]
fn a_program_runs_in_the_folder_from_which_its_paths_lead_to_its_data() {
    let reads = |path| format!("read a b; echo $((a + b + $(cat '{path}')))");
    let scratch = class(&[
        ("in/a/project/src/main.sh", &reads("zero.txt")),
        ("in/a/project/zero.txt", "0"),
        ("in/b/src/main.sh", &reads("src/zero.txt")),
        ("in/b/src/zero.txt", "0"),
        ("in/c/src/main.sh", &reads("../data/zero.txt")),
        ("in/c/data/zero.txt", "0"),
    ]);
    assert_eq!(marked(&scratch, "in")[1], "AC AC AC");
}

#[test]
fn the_printed_line_gives_the_verdict_of_its_row() {
    let scratch = class(&[
        ("in/a/main.sh", "exit 1"),
        ("in/a/work.sh", "echo 42"),
        ("in/b.sh", "exit 1"),
        ("in/c/sol.sh", "cat three"),
        ("in/c/three", "3"),
    ]);
    let ran = scratch.xtask("mark --data p in").exits(0);
    let lines = ran.stdout.lines().filter_map(|line| line.trim().strip_prefix("xtask "));
    let failures = ["WA  p/1", "RE  p/1", "RE  p/1"];
    assert_eq!(lines.clone().count(), failures.len());
    for (line, failure) in lines.zip(failures) {
        scratch.xtask(line).exits(1).says(failure);
    }
}

#[test]
fn a_named_file_gets_what_it_includes_and_its_data_even_in_a_large_folder() {
    let c = "#include <stdio.h>\n#define HEADER \"../my lib/plus.h\"\n#include HEADER
        int main() { int a, b, c; scanf(\"%d%d\", &a, &b);
        fscanf(fopen(\"tables/zero.txt\", \"r\"), \"%d\", &c); printf(\"%d\", a PLUS b + c); }";
    let scratch = class(&[
        ("work/sol.c", c),
        ("my lib/plus.h", "#include \"sign.inc\""),
        ("my lib/sign.inc", "#define PLUS +"),
        ("work/tables/zero.txt", "0"),
        ("work/sol.js", "console.log(require('../my lib/add').f())"),
        ("my lib/add.js", JS_HELPER),
    ]);
    for number in 0..600 {
        scratch.write(&format!("work/old{number}.c"), "int main() {}");
    }
    assert_eq!(scratch.verdicts("--data p work/sol.c"), "AC AC");
    assert_eq!(scratch.verdicts("--data p work/sol.js"), "AC AC");
    scratch.write("work/main.c", C_MAIN);
    scratch.xtask("judge --data p work/main.c").exits(2).says("name that folder");
}

#[test]
fn a_solution_among_the_cases_is_given_no_answer() {
    let cheat = "cat 1.ans p/1.ans 2> /dev/null; true";
    let scratch = class(&[("p/sol.sh", cheat), ("p/note", ""), ("sol.sh", cheat)]);
    assert_eq!(scratch.verdicts("--data p p/sol.sh"), "WA WA");
    assert_eq!(scratch.verdicts("--data p --source ."), "WA WA");
}

#[test]
fn a_mark_depends_on_the_files_beside_the_checker() {
    let scratch = class(&[
        ("in/a.sh", ADD),
        ("tools/check", "#!/bin/sh\n. \"$(dirname \"$0\")/lib/compare.sh\"; same \"$2\" \"$3\""),
        ("tools/lib/compare.sh", "same() { [ $(cat $1) = $(cat $2) ]; }"),
    ]);
    let verdict = || marked(&scratch, "in --checker tools/check")[1].clone();
    assert_eq!(verdict(), "AC");
    scratch.write("tools/lib/compare.sh", "same() { false; }");
    assert_eq!(verdict(), "WA");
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

// Doubt, and separate folders.

#[test]
fn white_space_costs_a_mark_only_where_the_problem_says_so() {
    let spaced = "read a b; echo \"$((a + b)) \"";
    let scratch = class(&[("in/a.sh", spaced), ("p/submissions/wrong_answer/a.sh", spaced)]);
    assert_eq!(marked(&scratch, "in")[1], "JE");
    scratch.xtask("mark --data p in").says("compare = \"lines\"");
    assert_eq!(marked(&scratch, "")[1], "WA");
    assert_eq!(marked(&scratch, "in --compare lines")[1], "AC");
    scratch.write("p/problem.toml", "compare = 'exact'");
    assert_eq!(marked(&scratch, "in")[1], "WA");
}

#[test]
fn hand_ins_cases_and_feedback_lie_in_separate_folders() {
    let scratch = class(&[("in/a.sh", ADD), ("p/monday/a.sh", ADD)]);
    scratch.xtask("mark --data p p/monday").exits(2).says("lie inside the cases");
    scratch.xtask("mark --data p in --feedback p/new/texts").exits(2).says("inside the cases");
    scratch.xtask("mark --data p in --feedback in/texts").exits(2).says("inside the hand-ins");
    assert!(!scratch.path("p/new").exists() && !scratch.path("in/texts").exists());
}

#[test]
fn the_cases_that_do_not_count_are_counted() {
    let scratch = class(&[("in/a.sh", ADD)]);
    for case in ["extra/1", "extra/deep/2", "stress/1"] {
        scratch.write(&format!("p/{case}.in"), "1 1\n");
        scratch.write(&format!("p/{case}.ans"), "7\n");
    }
    let ran = scratch.xtask("mark --data p in").exits(0).says("marked on 2 cases; 1 accepted");
    ran.says("left out 2 cases in extra/ and 1 case in stress/");
}

#[test]
fn feedback_on_one_hand_in_never_replaces_that_on_another() {
    let scratch = class(&[("in/ada/main.sh", ADD), ("in/bo/main.sh", "echo 0")]);
    for author in ["ada", "bo", "ada"] {
        scratch.xtask(&format!("mark --data p in/{author} --feedback texts")).exits(0);
    }
    assert!(scratch.read("texts/main.sh.txt").contains("Score: 100"));
    assert!(scratch.read("texts/main.sh.2.txt").contains("Score: 0"));
    assert!(!scratch.path("texts/main.sh.3.txt").exists());
}

#[test]
fn an_exception_in_a_thread_is_named() {
    let script = "import threading\nthreading.Thread(target=lambda: 1 // 0).start()\n";
    let scratch = class(&[("in/a.py", script)]);
    scratch.xtask("mark --data p in").exits(0).says("a.py:2: ZeroDivisionError");
}

#[test]
fn a_checker_that_does_not_build_is_named_before_any_time_limit() {
    let scratch = Scratch::with(&[
        SHELL,
        ("p/problem.yaml", "validation: custom"),
        ("p/data/secret/1.in", "1 2\n"),
        ("p/data/secret/1.ans", "3\n"),
        ("p/output_validators/check.sh", "if"),
        ("p/submissions/accepted/a.sh", ADD),
    ]);
    scratch
        .xtask("mark --data p")
        .exits(2)
        .says("the checker does not build")
        .lacks("--time-limit");
}
