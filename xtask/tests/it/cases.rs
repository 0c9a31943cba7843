//! How the judge finds cases and reads their files, and that it fails when it should.

#![cfg(unix)]

use crate::common::{Ran, Scratch};

const GOOD: [(&str, &str); 2] =
    [("judge-data/shout/sample/1.in", "a\n"), ("judge-data/shout/sample/1.ans", "A\n")];

#[test]
fn a_wrong_answer_fails_the_run_which_goes_on_and_can_be_repeated() {
    let scratch = Scratch::workspace(&GOOD);
    scratch.xtask("judge").exits(0).says("1 passed, 0 failed");
    scratch.write("judge-data/shout/a b/é.in", "abc\n");
    scratch.write("judge-data/shout/a b/é.ans", "AXC\n");
    let ran = scratch.xtask("judge").exits(1).says("line 1, column 2").says("1 passed, 1 failed");
    assert_eq!(scratch.read("target/xtask/output/shout/a b/é.stdout"), "ABC\n");
    scratch.xtask(ran.rerun()).exits(1).says("0 passed, 1 failed");
}

#[test]
fn it_works_from_a_sub_folder_and_with_another_target_folder() {
    let scratch = Scratch::workspace(&GOOD);
    let mut command = scratch.command("judge");
    command.current_dir(scratch.path("src")).env("CARGO_TARGET_DIR", "elsewhere");
    Ran::from(command.output().unwrap()).exits(0);
    assert!(scratch.path("src/elsewhere/release/shout").exists());
}

#[test]
fn what_cannot_be_judged_is_never_a_pass() {
    let scratch = Scratch::workspace(&GOOD);
    for (files, complaint) in [
        (&["shout/x.in"][..], "x.in: no answer file"),
        (&["shout/x.ans"], "x.ans: no input file"),
        (&["shout/x.args"], "x.args: no input file"),
        (&["shout/x.in", "shout/x.ans", "shout/x.out"], "keep one"),
        (&["shout/x.in.txt"], "x.in.txt: no answer file"),
        (&["x.in"], "belongs in a problem's folder"),
        (&["shuot/x.in", "shuot/x.ans"], "'shuot' names no binary"),
    ] {
        files.iter().for_each(|file| scratch.write(&format!("judge-data/{file}"), ""));
        scratch.xtask("judge").exits(2).says(complaint).says("1 passed");
        scratch.xtask("judge shout/sample").exits(0);
        files
            .iter()
            .for_each(|file| std::fs::remove_file(scratch.path("judge-data").join(file)).unwrap());
    }
    scratch.xtask("judge shout shout/sam").exits(2).says("'shout/sam' matches no case");
    scratch.xtask("judge --data nowhere").exits(2).says("nowhere");
    scratch.write("empty/shout/README.md", "");
    scratch.xtask("judge --data empty").exits(2).says("no cases");
    scratch.xtask("judge shout --cmd ./absent").exits(2).says("cannot start './absent'");
    scratch.write("src/main.rs", "fn main() { oops }");
    scratch.xtask("judge shout").exits(2).says("oops").says("the build failed");
}

#[test]
fn cases_come_in_natural_order_and_filters_match_whole_components() {
    let scratch = Scratch::with(&[("p/.hidden.in", ""), ("p/notes.txt", "")]);
    for name in ["10", "2", "1/deep/v1.5", "1", "extra/1"] {
        scratch.write(&format!("p/{name}.IN"), "");
        scratch.write(&format!("p/{name}.Out"), "");
    }
    let names = |filters| -> Vec<_> {
        scratch
            .results("cat", filters)
            .iter()
            .map(|case| case["case"].as_str().unwrap().to_owned())
            .collect()
    };
    assert_eq!(names("-j 4"), ["1", "1/deep/v1.5", "2", "10"]);
    assert_eq!(names("p/1"), ["1", "1/deep/v1.5"]);
    assert_eq!(names("./p/1.IN 2"), ["1", "2"]);
    assert_eq!(names("p/extra/"), ["extra/1"]);
    scratch.judge("cat", "1 notes.txt").exits(2).says("'notes.txt' matches no case");
}

#[test]
fn a_command_needs_exactly_one_problem() {
    let scratch = Scratch::workspace(
        &[
            &GOOD[..],
            &[("src/bin/hush.rs", ""), ("judge-data/hush/1.in", ""), ("judge-data/hush/1.ans", "")],
        ]
        .concat(),
    );
    scratch.xtask("judge --cmd cat").exits(2).says("exactly one problem");
    scratch.xtask("judge shout --cmd 'tr a A'").exits(0);
}

#[test]
fn comparison_forgives_only_line_ends_a_mark_and_closing_newlines() {
    let scratch = Scratch::with(&[("p/1.in", "a b\nc"), ("p/1.ans", "\u{FEFF}a b\r\nc\r\n\r\n")]);
    scratch.judge("cat", "").exits(0);
    for output in ["a b \nc", "a  b\nc", "a b\n\nc", "\na b\nc", "a\tb c"] {
        scratch.write("p/1.in", output);
        let strictest = if output.contains('\n') { "--compare lines" } else { "--compare tokens" };
        scratch.judge("cat", "").exits(1).says(strictest);
        scratch.judge("cat", strictest).exits(0);
        scratch.judge("cat", "--compare tokens").exits(0);
    }
    scratch.write("p/1.in", "ab c");
    scratch.judge("cat", "--compare tokens").exits(1).says("line 1, column 2");
}

#[test]
fn an_err_file_expects_status_1_and_each_of_its_lines() {
    let scratch = Scratch::with(&[("p/1.in", ""), ("p/1.err", "\u{FEFF}bad\r\nworse\r\n")]);
    let verdict = |script: &str| {
        scratch.write("p/1.args", format!("-c '{script}'\r\n"));
        scratch.results("sh", "")[0]["verdict"].clone()
    };
    let complain = "echo out; echo worse than bad >&2";
    assert_eq!(verdict(&format!("{complain}; exit 1")), "AC");
    assert_eq!(verdict(complain), "WA");
    assert_eq!(verdict("echo bad >&2; exit 1"), "WA");
    assert_eq!(verdict(&format!("{complain}; kill -SEGV $$")), "RE");
    assert_eq!(verdict(&format!("{complain}; exit 101")), "RE");
    scratch.write("p/1.ans", "other\n");
    assert_eq!(verdict(&format!("{complain}; exit 1")), "WA");
}

#[test]
fn settings_override_key_by_key_from_the_workspace_down_to_the_flags() {
    let scratch = Scratch::workspace(&[
        ("judge-data/shout/problem.toml", "time-limit = 7\nmemory-limit = 70\ncompare = 'tokens'"),
        ("other/shout/deep/problem.toml", "\u{FEFF}memory-limit = 8_0\r\n"),
        ("other/shout/deep/er/1.in", "a  b"),
        ("other/shout/deep/er/1.ans", "a b"),
    ]);
    let judge = |flags| scratch.xtask(&format!("judge --data other --cmd cat {flags}"));
    judge("").exits(0).says("of 7 s").says("of 80 MiB");
    GOOD.iter().for_each(|(name, contents)| scratch.write(name, contents));
    scratch.xtask("judge --data judge-data/shout/sample --cmd 'tr a A'").exits(0).says("of 7 s");
    let ran = judge("--time-limit 4.5 --memory-limit 90 --compare exact").exits(1);
    scratch.xtask(ran.rerun()).exits(1).says("of 4.5 s").says("of 90 MiB");
    for (text, complaint) in [
        ("\n time_limit = 1", "problem.toml:2:2: time_limit: unknown key"),
        ("time-limit = 0", "1:1: time-limit: expected a number of seconds"),
        ("time-limit = inf", "expected a number of seconds"),
        ("memory-limit = '1'", "expected a number of MiB"),
        ("sizes = [1, -2]", "expected a list"),
        ("compare = ", "problem.toml:1:"),
    ] {
        scratch.write("other/shout/problem.toml", text);
        judge("").exits(2).says(complaint);
    }
}

#[test]
fn verify_names_each_offender() {
    let scratch = Scratch::workspace(&GOOD);
    scratch.write("judge-data/shout/extra/loud.in", "!");
    scratch.write("judge-data/shout/extra/loud.ans", "!");
    scratch.xtask("verify").exits(0);
    for (name, text) in [
        ("twin.in", "a\n"),
        ("twin.ans", ""),
        ("bad.in", "!!"),
        ("bad.ans", ""),
        ("lost.ans", ""),
        ("x.anz", ""),
    ] {
        scratch.write(&format!("judge-data/shout/{name}"), text);
    }
    let ran = scratch.xtask("verify").exits(1).says("4 faults").says("twin.in: a duplicate of");
    ran.says("bad.in:1:1: no shouting").says("lost.ans: no input").says("x.anz: orphaned");
}
