//! `mark --contest`, and hand-ins that come as zips.

#![cfg(unix)]

mod common;

use common::{column, zip, Scratch, ADD, SHELL, SUMS};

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
        "'=ed,no solution,no solution,0,'=ed: an empty folder",
        "ada,100,100,200,",
        "bo,50,100,150,",
        "copy of bo,50,100,150,",
        "cy,100,2 solutions,,cy/old/sum.sh: one of 2 solutions to sum | cy/sum.sh: one of 2 solutions to sum",
        "di,no solution,no solution,0,di/sum_final.sh: it is named after no problem | di/sum/product.sh: it is named after two problems",
        "fay,cannot open,cannot open,,fay.zip: cannot be opened: it is no zip archive",
    ];
    assert_eq!(rows(&scratch.read("m.csv")), expected);

    let report: serde_json::Value = serde_json::from_str(&scratch.read("report.json")).unwrap();
    assert_eq!(column(&report["solutions"], "author"), "ada bo copy of bo cy ada bo copy of bo");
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
        ("week/class/ada/sum.sh", ADD),
        ("week/class/ada/product.sh", MULTIPLY),
    ]);
    scratch.xtask("mark --contest week week/class --csv m.csv").exits(2).says("tme-limit");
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
        ran.says("cy.zip: cannot be opened").says("it lies within 4 other zips");
        let csv = scratch.read("m.csv");
        let starts =
            ["p,ada.sh,AC,,100,", "p,bo.zip/main.sh,AC,,100,", "p,cy.zip,JE,,,", "p,di.zip/"];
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
    ran.says("passed over README.txt: it is in no author's folder");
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
