//! `mark --contest`, and hand-ins that come as zips.

#![cfg(unix)]

use crate::common::{column, zip, Scratch, ADD, SHELL, SUMS};

const MULTIPLY: &str = "read a b; echo $((a * b))";

/// A plain folder `sum`, and a zipped package `Product`. Adding passes one case of two of that.
fn week(files: &[(&str, &str)]) -> Scratch {
    let sum = [("week/sum/1.in", "1 2\n"), ("week/sum/1.ans", "3\n")];
    let scratch = Scratch::with(&[&sum[..], &[SHELL], files].concat());
    let package = zip(&[
        ("problem.yaml", "limits: {time_limit: 2}"),
        ("data/secret/1.in", "2 2\n"),
        ("data/secret/1.ans", "4\n"),
        ("data/secret/2.in", "2 3\n"),
        ("data/secret/2.ans", "6\n"),
        ("submissions/accepted/times.sh", MULTIPLY),
    ]);
    scratch.write("week/Product.zip", package);
    scratch
}

fn rows(csv: &str) -> Vec<&str> {
    csv.trim_start_matches('\u{FEFF}').lines().collect()
}

#[test]
fn every_author_has_a_row_and_nothing_is_guessed() {
    let scratch = week(&[]);
    let zipped = zip(&[("work/SUM.sh", ADD), ("work/product/main.sh", ADD)]);
    let class = zip(&[
        ("class/ada/sum.sh", ADD.as_bytes()),
        ("class/ada/week 1/product.sh", MULTIPLY.as_bytes()),
        ("class/bo.zip", &zipped),
        ("class/copy of bo.zip", &zipped),
        ("class/cy/sum.sh", ADD.as_bytes()),
        ("class/cy/old/sum.sh", b"echo 0"),
        ("class/cy/product.sh", MULTIPLY.as_bytes()),
        ("class/di/sum_final.sh", ADD.as_bytes()),
        ("class/di/sum/product.sh", MULTIPLY.as_bytes()),
        ("class/=ed/", b""),
        ("class/fay.zip", b"no zip"),
        ("class/sum.sh", ADD.as_bytes()),
    ]);
    scratch.write("class.zip", class);
    let flags = "--csv m.csv --html m.html --feedback texts --json report.json";
    let ran = scratch.xtask(&format!("mark --contest week class.zip {flags}")).exits(2);
    let ran = ran.says("passed over sum.sh: it is in no author's folder");
    let expected = [
        "author,Product,sum,total,passed_over",
        "'=ed,no solution,no solution,0,",
        "ada,100,100,200,",
        "bo,50,100,150,",
        "copy of bo,50,100,150,",
        "cy,100,100,200,cy/old/sum.sh: it passes no case",
        "di,not marked,not marked,,di/sum_final.sh: it is named after no problem",
        "fay,cannot open,cannot open,,",
    ];
    assert_eq!(rows(&scratch.read("m.csv")), expected);

    let report: serde_json::Value = serde_json::from_str(&scratch.read("report.json")).unwrap();
    assert_eq!(
        column(&report["solutions"], "author"),
        ["ada bo copy of bo cy di fay"; 2].join(" ")
    );
    let feedback = scratch.read("texts/bo.txt");
    assert!(feedback.contains("Product: WA 50\nsum: 100\nTotal: 150"), "{feedback}");
    assert!(feedback.contains("- 1 | 6") && !feedback.contains("ada"), "{feedback}");
    assert!(scratch.read("texts/di.txt").contains("di/sum_final.sh"));
    let page = scratch.read("m.html");
    assert!(
        page.contains(r##"href="#s0-1">WA 50<"##) && page.contains(r#"id="s0-1">bo.zip/work/"#)
    );

    let rerun = ran.stdout.lines().find_map(|line| line.trim().strip_prefix("xtask ")).unwrap();
    scratch.xtask(rerun).exits(1).says("WA  Product/secret/2");
}

#[test]
fn a_problem_that_cannot_be_judged_spoils_no_other() {
    let scratch = week(&[
        ("week/sum/problem.toml", "tme-limit = 1"),
        ("class/ada/sum.sh", ADD),
        ("class/ada/product.sh", MULTIPLY),
    ]);
    scratch.xtask("mark --contest week class --csv m.csv").exits(2).says("tme-limit");
    assert_eq!(rows(&scratch.read("m.csv"))[1], "ada,100,not marked,,");
}

#[test]
fn with_no_hand_ins_each_problem_has_its_own_solutions_marked() {
    let scratch = week(&[("week/sum/submissions/wrong_answer/a.sh", MULTIPLY)]);
    let report = scratch.json("mark --contest week", 0);
    assert_eq!(column(&report["solutions"], "solution"), "accepted/times.sh wrong_answer/a.sh");
    assert_eq!(column(&report["solutions"], "as_expected"), "true true");
    scratch.xtask("mark --contest week/sum").exits(2).says("is one problem");
}

#[test]
fn zips_are_opened_without_a_contest_too() {
    let scratch = Scratch::with(&[&SUMS[..], &[SHELL]].concat());
    let own_folder = zip(&[("main.sh", ". ./lib/add.txt"), ("lib/add.txt", ADD)]);
    let mut nested = zip(&[("deep.sh", ADD)]);
    for _ in 0..4 {
        nested = zip(&[("in.zip", &nested)]);
    }
    let entries = [
        ("ada.sh", ADD.as_bytes()),
        ("bo.zip", &own_folder),
        ("cy.zip", b"no zip"),
        ("di.zip", &nested),
    ];
    scratch.write("class.zip", zip(&entries));
    entries.iter().for_each(|(name, contents)| scratch.write(&format!("class/{name}"), contents));
    for hand_ins in ["class", "class.zip"] {
        let ran = scratch.xtask(&format!("mark --data p {hand_ins} --csv m.csv")).exits(2);
        ran.says("cy.zip cannot be opened").says("it lies within 4 other zips");
        let csv = scratch.read("m.csv");
        let starts =
            ["p,ada.sh,AC,,100,", "p,bo.zip/main.sh,AC,,100,", "p,cy.zip,JE,,,", "p,di.zip,JE"];
        assert!(
            rows(&csv)[1..].iter().zip(starts).all(|(row, start)| row.starts_with(start)),
            "{csv}"
        );
        assert_eq!(rows(&csv).len(), 5);
    }
}

#[test]
fn a_note_beside_the_class_folder_does_not_make_that_an_author() {
    let scratch = week(&[]);
    let entries = [("README.txt", "Week 1"), ("class/ada/sum.sh", ADD), ("class/bo/sum.sh", ADD)];
    scratch.write("class.zip", zip(&entries));
    let ran = scratch.xtask("mark --contest week class.zip --csv m.csv").exits(0);
    ran.says("passed over README.txt: no source code");
    let expected = ["ada,no solution,100,100,", "bo,no solution,100,100,"];
    assert_eq!(rows(&scratch.read("m.csv"))[1..], expected);
}

#[test]
fn a_solution_to_one_problem_hides_no_library_from_another() {
    let adds = "print(sum(map(int, input().split())))";
    let scratch = week(&[
        ("week/fractions/1.in", "1 2\n"),
        ("week/fractions/1.ans", "3\n"),
        ("class/ada/fractions.py", adds),
        // This module imports `fractions`.
        ("class/ada/sum.py", &format!("import statistics\n{adds}")),
    ]);
    scratch.xtask("mark --contest week class --csv m.csv").exits(0);
    assert_eq!(rows(&scratch.read("m.csv"))[1], "ada,no solution,100,100,200,");
}

#[test]
fn a_hand_in_that_may_hold_a_solution_never_counts_as_0_unseen() {
    let scratch = week(&[
        ("class/ada/sum/code.rar", "packed"),
        ("class/cy/.sum.sh", ADD),
        ("class/di/sum/sum.sh", ADD),
        ("class/di/sum/product.sh", MULTIPLY),
    ]);
    scratch.write("class/bo/sum.zip", zip(&[("code.7z", "packed")]));
    // The writer refuses the name `/`, so that is put in place of `~`, in both headers of its entry.
    let mut with_top = zip(&[("~", ""), ("sum.sh", ADD)]);
    let central_header = with_top.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    for name in [30, central_header + 46] {
        assert_eq!(std::mem::replace(&mut with_top[name], b'/'), b'~');
    }
    scratch.write("class/ed.zip", with_top);
    scratch.write("class/fay.zip", zip(&[("sum.sh", ADD), ("sum.sh", MULTIPLY)]));
    scratch.write("class/.gus.zip", zip(&[("sum.sh", ADD)]));
    let ran = scratch.xtask("mark --contest week class --csv m.csv").exits(2);
    ran.says("passed over .gus.zip: its name starts with a dot");
    let starts = [
        "ada,no solution,cannot open,,",
        "bo,no solution,cannot open,,",
        "cy,not marked,not marked,,cy/.sum.sh: its name starts with a dot",
        "di,not marked,100,,",
        "ed,no solution,100,100,",
        "fay,cannot open,cannot open,,",
    ];
    let csv = scratch.read("m.csv");
    for start in starts {
        assert!(rows(&csv).iter().any(|row| row.starts_with(start)), "{start} in {csv}");
    }
    scratch.xtask("mark --data week/sum class").exits(2).says("ada/sum/code.rar cannot be opened");
}

#[test]
fn a_hand_in_in_an_unknown_language_is_no_firm_zero() {
    let scratch = week(&[
        ("class/ada/sum.kt", "fun main() {}"),
        ("class/bo/sum/main.go", "package main"),
        ("class/cy/sum/.gitkeep", ""),
        ("class/di/sum.pdf", "%PDF"),
        ("class/di/sum.sh", ADD),
    ]);
    scratch.write("class/ed/sum.pdf", "%PDF");
    scratch.write("class/fay/final.go", "package main");
    scratch.xtask("mark --contest week class --csv m.csv").exits(2).says("add its language");
    let expected = [
        "ada,no solution,not marked,,",
        "bo,no solution,not marked,,",
        "cy,no solution,no solution,0,",
        "di,no solution,100,100,di/sum.pdf: no source code",
        "ed,no solution,no source,,ed/sum.pdf: no source code",
        "fay,not marked,not marked,,fay/final.go: it is named after no problem",
    ];
    assert_eq!(rows(&scratch.read("m.csv"))[1..], expected);
}

#[test]
fn a_helper_is_neither_marked_as_the_solution_nor_listed_beside_it() {
    let main_in_c =
        "#include <stdio.h>\n#include \"sum.h\"\nint main() { printf(\"%d\", add(1, 2)); }";
    let (header, body) = ("int add(int a, int b);", "int add(int a, int b) { return a + b; }");
    let scratch = week(&[
        ("class/ada/main.c", main_in_c),
        ("class/ada/sum.c", body),
        ("class/ada/sum.h", header),
        ("class/bo/main.py", "from sum import add\nprint(add(1, 2))"),
        ("class/bo/sum.py", "def add(a, b): return a + b\nif __name__ == '__main__': add(0, 0)"),
        ("class/cy/sum.c", main_in_c),
        ("class/cy/add.c", body),
        ("class/cy/sum.h", header),
        // A solution that passes a case is a solution, whatever imports it.
        ("class/di/sum.py", "print(3)"),
        ("class/di/stress.py", "import sum"),
    ]);
    let ran = scratch.xtask("mark --contest week class --csv m.csv").exits(2);
    ran.says("ada/main.c would do better, with 100; rename it");
    let csv = scratch.read("m.csv");
    let [_, ada, bo, cy, di] = rows(&csv)[..] else { panic!("{csv}") };
    assert!(ada.starts_with("ada,no solution,not marked,,"), "{ada}");
    assert!(bo.starts_with("bo,no solution,not marked,,"), "{bo}");
    assert_eq!(cy, "cy,no solution,100,100,");
    assert_eq!(di, "di,no solution,100,100,di/stress.py: it is named after no problem");
}

#[test]
fn a_java_solution_gets_the_packages_that_it_imports_from() {
    let solution = |package, class| {
        format!(
            "package {package}; import util.*; public class {class} {{
                 public static void main(String[] args) {{ System.out.println(Adder.add(1, 2)); }} }}"
        )
    };
    let adder = "package util; import static util.deep.Core.plus;
        public class Adder { public static int add(int a, int b) { return plus(a, b); } }";
    let core = "package util.deep;
        public class Core { public static int plus(int a, int b) { return a + b; } }";
    let scratch = week(&[
        ("class/ada/src/week1/Sum.java", &solution("week1", "Sum")),
        ("class/bo/src/sum/Main.java", &solution("sum", "Main")),
        ("class/bo/src/util/Unfinished.java", "class"),
    ]);
    for author in ["ada", "bo"] {
        scratch.write(&format!("class/{author}/src/util/Adder.java"), adder);
        scratch.write(&format!("class/{author}/src/util/deep/Core.java"), core);
    }
    scratch.xtask("mark --contest week class --csv m.csv").exits(0);
    let expected = ["ada,no solution,100,100,", "bo,no solution,100,100,"];
    assert_eq!(rows(&scratch.read("m.csv"))[1..], expected);
}

#[test]
fn an_accent_may_be_stored_apart_from_its_letter() {
    let scratch = week(&[
        ("week/gr\u{F6}\u{DF}e/1.in", "1 2\n"),
        ("week/gr\u{F6}\u{DF}e/1.ans", "3\n"),
        ("class/Zo\u{EB}/sum.sh", ADD),
    ]);
    scratch.write("class/Zoe\u{308}.zip", zip(&[("gro\u{308}\u{DF}e.sh", ADD)]));
    scratch.xtask("mark --contest week class --csv m.csv").exits(0);
    assert_eq!(rows(&scratch.read("m.csv"))[1..], ["Zo\u{EB},no solution,100,100,200,"]);
}

#[test]
fn no_cell_says_ac_while_a_case_cannot_be_judged() {
    let scratch = week(&[("week/sum/2.in", "2 2\n"), ("class/ada/sum.sh", ADD)]);
    scratch.xtask("mark --contest week class --csv m.csv").exits(2);
    assert_eq!(rows(&scratch.read("m.csv"))[1], "ada,no solution,not marked,,");
}

#[test]
fn fail_fast_takes_no_partly_right_solution_for_a_helper() {
    let scratch = week(&[
        ("week/sum/2.in", "2 2\n"),
        ("week/sum/2.ans", "4\n"),
        ("class/ada/sum.py", "print(4)"),
        ("class/ada/product.sh", MULTIPLY),
        ("class/ada/stress.py", "import sum"),
    ]);
    let report = scratch.json("mark --contest week class --fail-fast -j1", 0);
    assert_eq!(column(&report["solutions"], "verdict"), "AC WA");
}

#[test]
fn an_author_gets_no_file_from_a_classmates_folder() {
    let scratch = week(&[
        ("class/ada/sum.c", "#include \"../bo/sum.c\""),
        ("class/bo/sum.c", "#include <stdio.h>\nint main() { puts(\"3\"); }"),
    ]);
    scratch.xtask("mark --contest week class --csv m.csv").exits(0);
    assert_eq!(
        rows(&scratch.read("m.csv"))[1..],
        ["ada,no solution,0,0,", "bo,no solution,100,100,"]
    );
}

#[test]
fn names_match_by_their_letters_and_digits_and_a_better_stray_withholds_the_mark() {
    let scratch = Scratch::with(&[
        SHELL,
        ("week/add-two/1.in", "1 2\n"),
        ("week/add-two/1.ans", "3\n"),
        ("class/ada/add_two.sh", ADD),
        ("class/bo/AddTwo/work.sh", ADD),
        ("class/cy/add-two.sh", "echo 0"),
        ("class/cy/add-two (1).sh", ADD),
        ("class/di/add-two.sh", "echo 0"),
        ("class/di/gen.sh", "echo 4 5"),
        ("class/ed/add-two.sh", ADD),
        ("class/ed/old/add-two.sh", ADD),
    ]);
    let ran = scratch.xtask("mark --contest week class --csv m.csv").exits(2);
    ran.says("cy/add-two (1).sh would do better, with 100; rename it");
    let csv = scratch.read("m.csv");
    let starts = ["ada,100,100,", "bo,100,100,", "cy,not marked,,", "di,0,0,", "ed,2 solutions,,"];
    assert!(rows(&csv)[1..].iter().zip(starts).all(|(row, it)| row.starts_with(it)), "{csv}");
}

#[test]
fn folders_of_problems_in_place_of_authors_are_refused() {
    let scratch = week(&[("class/sum/ada.sh", ADD), ("class/product/ada.sh", MULTIPLY)]);
    scratch.xtask("mark --contest week class").exits(2).says("has folders for problems");
}

#[test]
fn fail_fast_hides_no_misnamed_solution() {
    let scratch = week(&[("class/ada/final.sh", "echo 6")]);
    for flags in ["", "--fail-fast"] {
        scratch
            .xtask(&format!("mark --contest week class {flags}"))
            .exits(2)
            .says("would do better");
    }
}
