//! Hand-ins as students really leave them: with their own tests, in projects, and in any archive.

#![cfg(unix)]

use crate::common::{column, Scratch, ADD, SHELL};

const GUARDED: &str = "def add(a, b): return a + b\n\
    if __name__ == '__main__': print(add(*map(int, input().split())))";

fn week(files: &[(&str, &str)]) -> Scratch {
    let sum = [("week/sum/1.in", "1 2\n"), ("week/sum/1.ans", "3\n")];
    Scratch::with(&[&sum[..], &[SHELL], files].concat())
}

#[test]
fn a_script_that_imports_the_solution_does_not_take_its_place() {
    let adds = "from calc import add\nprint(add(*map(int, input().split())))";
    let calc = "def add(a, b): return a + b\nif __name__ == '__main__': print('ok')";
    let scratch = week(&[
        ("in/a/sum/main.py", GUARDED),
        ("in/a/sum/test.py", "from main import add\nprint('ok')"),
        ("in/b/sum/sol.py", GUARDED),
        ("in/b/sum/tests/test_sol.py", "from sol import add"),
        ("in/c/sum/sol.py", GUARDED),
        ("in/c/sum/stress.py", "import sol\nprint('ok')"),
        // A helper may have a test of its own, and a solution may be called `test.py`.
        ("in/d/sum/main.py", adds),
        ("in/d/sum/calc.py", calc),
        ("in/e/sum/test.py", adds),
        ("in/e/sum/calc.py", "def add(a, b): return a + b"),
    ]);
    let rows = &scratch.json("mark --data week/sum in", 0)["solutions"];
    assert_eq!(
        column(rows, "solution"),
        "a/sum/main.py b/sum/sol.py c/sum/stress.py c/sum/sol.py d e"
    );
    assert_eq!(column(rows, "verdict"), "AC AC WA AC AC AC");

    scratch.xtask("mark --contest week in --csv m.csv").exits(0);
    let csv = scratch.read("m.csv");
    for row in ["a,100,100,", "b,100,100,", "c,2 solutions,,", "d,100,100,", "e,100,100,"] {
        assert!(csv.lines().any(|line| line.starts_with(row)), "{row} in {csv}");
    }
}

#[test]
fn a_project_starts_in_the_folder_from_which_its_paths_lead_to_its_data() {
    let reads = |path| format!("cat '{path}'");
    let scratch = week(&[
        ("in/a/project/src/main.sh", &reads("three.txt")),
        ("in/a/project/three.txt", "3"),
        ("in/b/src/main.sh", &reads("src/three.txt")),
        ("in/b/src/three.txt", "3"),
        ("in/c/src/main.sh", &reads("three.txt")),
        ("in/c/src/Thumbs.db", ""),
        ("in/c/three.txt", "3"),
        ("in/d/src/main.sh", &reads("../data/three.txt")),
        ("in/d/data/three.txt", "3"),
        ("in/e/src/main.sh", "cat thr*"),
        ("in/e/src/three.txt", "3"),
    ]);
    let rows = &scratch.json("mark --data week/sum in", 0)["solutions"];
    assert_eq!(column(rows, "verdict"), "AC AC AC AC AC");
}

#[test]
fn an_archive_that_is_no_zip_keeps_its_author_in_the_table() {
    let scratch = week(&[
        ("in/ada/sum.sh", ADD),
        ("in/bo.rar", "Rar!"),
        ("in/cy.tar.gz", ""),
        ("in/di/sum.7z", "7z"),
    ]);
    scratch.xtask("mark --contest week in --csv m.csv").exits(2).says("only zips are opened");
    let csv = scratch.read("m.csv");
    for row in ["ada,100,100,", "bo,cannot open,,", "cy,cannot open,,", "di,cannot open,,"] {
        assert!(csv.lines().any(|line| line.starts_with(row)), "{row} in {csv}");
    }
    let rows = &scratch.json("mark --data week/sum in", 2)["solutions"];
    assert_eq!(column(rows, "solution"), "ada/sum.sh bo.rar cy.tar.gz di/sum.7z");
    assert_eq!(column(rows, "verdict"), "AC JE JE JE");
}

#[test]
fn a_helper_that_can_test_itself_is_still_a_helper() {
    let main = "public class Main { public static void main(String[] a) {
        System.out.println(Three.get()); } }";
    let three =
        "public class Three { static int get() { return 3; } public static void main(String[] a) {} }";
    let scratch = week(&[
        ("in/java/Main.java", main),
        ("in/java/Three.java", three),
        ("in/py/src/sol.py", "import calc\nprint(open('data/three.txt').read())"),
        ("in/py/src/calc.py", "if __name__ == '__main__': print('ok')"),
        ("in/py/data/three.txt", "3"),
    ]);
    let rows = &scratch.json("mark --data week/sum in --time-limit 20", 0)["solutions"];
    assert_eq!(column(rows, "solution"), "java/Main.java py/src/sol.py");
    assert_eq!(column(rows, "verdict"), "AC AC");
}

#[test]
fn a_program_in_src_gets_its_whole_folder_whatever_scripts_lie_beside_it() {
    let scratch = week(&[
        ("in/a/src/sol.py", "print(open('data/k.txt').read())"),
        ("in/a/data/k.txt", "3"),
        ("in/a/tools/gen.py", "this is no Python"),
        (
            "in/b/src/sol.c",
            "#include <stdio.h>\nint k(void);\nint main(void) { printf(\"%d\", k()); }",
        ),
        ("in/b/lib/k.c", "int k(void) { return 3; }"),
        ("in/b/checks/t.c", "int main(void) { return 0; }"),
    ]);
    let rows = &scratch.json("mark --data week/sum in", 0)["solutions"];
    assert_eq!(column(rows, "solution"), "a/src/sol.py a/tools/gen.py b/src/sol.c b/checks/t.c");
    assert_eq!(column(rows, "verdict"), "AC CE AC WA");
}

#[test]
fn a_folder_of_feedback_is_neither_a_problem_nor_an_author() {
    let scratch = week(&[("in/a/sum.sh", ADD)]);
    for folder in ["in/texts", "week/texts", "in/texts"] {
        scratch.xtask(&format!("mark --contest week in --csv m.csv --feedback {folder}")).exits(0);
        assert_eq!(scratch.read("m.csv"), "\u{FEFF}author,sum,total,passed_over\r\na,100,100,\r\n");
    }
}

#[test]
fn a_failure_names_the_students_own_input_file_if_the_code_has_its_name() {
    let prefers_file = format!("[ -f input.txt ] && exec < input.txt; {ADD}");
    let scratch = week(&[
        ("in/a/sol.sh", &prefers_file),
        ("in/a/input.txt", "5 5\n"),
        ("in/b/sol.sh", "echo 4"),
        ("in/b/input.txt", "5 5\n"),
    ]);
    let hint = "its folder holds input.txt, which it may use in place of standard input";
    scratch.xtask("mark --data week/sum in/a").says(&format!("found '10'; {hint}"));
    scratch.xtask("judge --data week/sum --source in/a").exits(1).says(hint);
    scratch.xtask("judge --data week/sum --source in/b").exits(1).lacks(hint);
    scratch.xtask("judge --data week/sum --source in/a --input-file input.txt").exits(0);
}
