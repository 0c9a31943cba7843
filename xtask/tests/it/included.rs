//! What a package states about its programs: included code, entry points and languages.

#![cfg(target_os = "linux")]

use crate::common::{column, Scratch, ADD, SHELL};

const HEAD: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 20}\n";
const SAYS_WHO: &str = "import sys\nprint(3 if sys.implementation.name == 'pypy' else 0)";

fn package(more_yaml: &str, files: &[(&str, &str)]) -> Scratch {
    let yaml = format!("{HEAD}{more_yaml}");
    let own = [
        ("p/problem.yaml", &*yaml),
        ("p/data/secret/1.in", "1 2\n"),
        ("p/data/secret/1.ans", "3\n"),
    ];
    Scratch::with(&[&own[..], &[SHELL], files].concat())
}

fn verdicts(scratch: &Scratch) -> String {
    column(&scratch.json("mark --data p", 0)["solutions"], "verdict")
}

#[test]
fn a_driver_is_built_with_each_solution_and_the_program_starts_there() {
    let c = "#include <stdio.h>\n#include \"add.h\"
        int main() { int a, b; scanf(\"%d%d\", &a, &b); printf(\"%d\", add(a, b)); }";
    let java = "public class Main { public static void main(String[] a) {
        var in = new java.util.Scanner(System.in);
        System.out.println(Sum.add(in.nextInt(), in.nextInt())); } }";
    let scratch = package(
        "",
        &[
            ("p/include/c/grader.c", c),
            ("p/include/default/add.h", "int add(int, int);"),
            ("p/include/java/Main.java", java),
            (
                "p/include/python3/main.py",
                "from sol import add\nprint(add(*map(int, input().split())))",
            ),
            (
                "p/submissions/accepted/a.c",
                "#include \"add.h\"\nint add(int a, int b) { return a + b; }",
            ),
            (
                "p/submissions/accepted/b.java",
                "class Sum { static int add(int a, int b) { return a + b; } }",
            ),
            ("p/submissions/accepted/c/sol.py", "def add(a, b): return a + b"),
            ("p/submissions/accepted/c/main.py", "print('my own driver, which is replaced')"),
            ("p/submissions/wrong_answer/d.c", "int add(int a, int b) { return a * b; }"),
        ],
    );
    assert_eq!(verdicts(&scratch), "AC AC AC WA");
    scratch.write("mine/sol.py", "def add(a, b): return b + a");
    assert_eq!(scratch.verdicts("--data p --source mine/sol.py"), "AC");
}

#[test]
fn an_included_file_that_imports_the_solution_is_a_driver_whatever_its_name() {
    let grader = "import sol\nprint(sol.add(*map(int, input().split())))";
    let scratch = package(
        "",
        &[
            ("p/include/python3/grader.py", grader),
            ("p/submissions/accepted/sol.py", "def add(a, b): return a + b"),
            ("p/submissions/accepted/whole.py", "print(sum(map(int, input().split())))"),
        ],
    );
    assert_eq!(verdicts(&scratch), "AC AC");
}

#[test]
fn included_files_are_in_the_working_folder_and_a_languages_own_come_first() {
    let scratch = package(
        "constants: {answer: 3}",
        &[
            ("p/include/default/answer.txt", "0"),
            ("p/include/sh/answer.txt", "{{answer}}"),
            ("in/a.sh", "cat answer.txt"),
        ],
    );
    let verdict = || column(&scratch.json("mark --data p in", 0)["solutions"], "verdict");
    assert_eq!(verdict(), "AC");
    scratch.write("p/include/sh/answer.txt", "4");
    assert_eq!(verdict(), "WA");
}

#[test]
fn a_stated_entry_point_and_language_are_followed() {
    let java = "class A { public static void main(String[] a) { System.out.println(0); } }
        class B { public static void main(String[] a) { System.out.println(3); } }";
    let yaml = "accepted/a: {entrypoint: two.sh}\naccepted/b.java: {entrypoint: B}
accepted/c.py: {language: sh}\naccepted/d.sh: {language: cobol}";
    let scratch = package(
        "",
        &[
            ("p/submissions/submissions.yaml", yaml),
            ("p/submissions/accepted/a/main.sh", "echo 0"),
            ("p/submissions/accepted/a/two.sh", ADD),
            ("p/submissions/accepted/b.java", java),
            ("p/submissions/accepted/c.py", ADD),
            ("p/submissions/accepted/d.sh", ""),
        ],
    );
    assert_eq!(verdicts(&scratch), "AC AC AC");
    scratch.xtask("mark --data p").says("passed over accepted/d.sh: its language is 'cobol'");
    assert_eq!(scratch.verdicts("--data p --source p/submissions/accepted/a"), "AC");
    scratch.write("p/submissions/submissions.yaml", "accepted/a: {entrypoint: three.sh}");
    scratch.xtask("judge --data p --source p/submissions/accepted/a").exits(2).says("three.sh");
}

#[test]
fn a_language_that_the_problem_does_not_allow_does_not_compile() {
    let scratch = package("languages: [cpp, sh]", &[("a.sh", ADD), ("a.c", "int main() {}")]);
    assert_eq!(scratch.verdicts("--data p --source a.sh"), "AC");
    scratch
        .xtask("judge --data p --source a.c")
        .exits(1)
        .says("CE")
        .says("only cpp, sh, and not c");
}

#[test]
fn in_a_package_python_is_pypy_and_the_report_says_so() {
    let scratch = package(
        "",
        &[
            ("p/submissions/accepted/a.py", SAYS_WHO),
            ("p/submissions/wrong_answer/b.py", SAYS_WHO),
            ("p/submissions/submissions.yaml", "wrong_answer/b.py: {language: python3numpy}"),
            ("plain/1.in", ""),
            ("plain/1.ans", "0"),
        ],
    );
    let ran = scratch.xtask("mark --data p").exits(0);
    ran.says("accepted/a.py ran with pypy3").says("wrong_answer/b.py ran with python3");
    let source = "--source p/submissions/accepted/a.py";
    scratch.xtask(&format!("judge --data p {source}")).exits(0).says("runs with pypy3");
    scratch.xtask(&format!("judge --data plain {source}")).exits(0).lacks("pypy");

    scratch.write("languages.toml", "[pypy]\nrun = 'pypy-absent {main}'");
    let ran = scratch.xtask(&format!("judge --data p {source}")).exits(1);
    ran.says("runs with python3, since pypy-absent is not installed");
    scratch.write("p/submissions/submissions.yaml", "accepted/a.py: {language: python.pypy3-64}");
    let ran = scratch.xtask(&format!("judge --data p {source}")).exits(1);
    ran.says("runs with python3, since pypy-absent is not installed");
    scratch.write("p/submissions/submissions.yaml", "");
    scratch.write("languages.toml", "[python]\nrun = 'python3 {main}'");
    assert_eq!(scratch.verdicts(&format!("--data p {source}")), "WA");
}
