//! `mark`.

#![cfg(target_os = "linux")]

use crate::common::{column, misbehave, Scratch, ADD, SHELL, SUMS};

fn class(hand_ins: &[(&str, &str)]) -> Scratch {
    Scratch::with(&[&SUMS[..], &[SHELL], hand_ins].concat())
}

#[test]
fn no_solution_spoils_another_row_and_the_cores_change_no_verdict() {
    let scratch = class(&[
        ("p/problem.toml", "time-limit = 0.3\nmemory-limit = 64\noutput-limit = 1"),
        ("in/1 spins.sh", "while :; do :; done"),
        ("in/2 floods.sh", "exec yes"),
        ("in/3 eats.sh", &format!("exec {}", misbehave("hog"))),
        ("in/4 broken.sh", "if"),
        ("in/5 crashes.sh", "exit 3"),
        ("in/6 half.sh", "echo 3"),
        ("in/zoé/deep/right.sh", ADD),
        ("in/notes.pdf", ""),
    ]);
    for jobs in [1, 6] {
        let marks = &scratch.json(&format!("mark --data p in --fresh -j {jobs} --unconfined"), 0)
            ["solutions"];
        assert_eq!(column(marks, "verdict"), "TLE OLE MLE CE RE WA AC");
        assert_eq!(column(marks, "score"), "0.0 0.0 0.0 0.0 0.0 50.0 100.0");
        assert_eq!(column(marks, "passed"), "0 0 0 0 0 1 2");
        assert_eq!(marks[6]["solution"], "zoé/deep/right.sh");
        assert_eq!(column(&marks[5]["cases"], "verdict"), "AC WA");
    }
    let ran =
        scratch.xtask("mark --data p in").exits(0).says("passed over notes.pdf").says("  .W\n");
    let line = ran.stdout.lines().find(|line| line.contains("'in/6 half.sh' --alone")).unwrap();
    scratch.xtask(line.trim().strip_prefix("xtask ").unwrap()).exits(1).says("- 1 | 42");
}

#[test]
fn only_what_has_changed_runs_again_and_a_time_out_always_does() {
    let scratch = class(&[]);
    let hand_in = |name: &str, work| {
        let log = scratch.path("log");
        scratch
            .write(&format!("in/{name}.sh"), format!("printf {name} >> {}; {work}", log.display()));
    };
    let runs = |flags: &str| {
        scratch.write("log", "");
        scratch.xtask(&format!("mark --data p in -j 1 --unconfined {flags}")).exits(0);
        scratch.read("log")
    };
    hand_in("a", ADD);
    hand_in("b", "echo 3");
    assert_eq!([runs(""), runs(""), runs("--fresh")], ["aabb", "", "aabb"]);
    hand_in("c", ADD);
    assert_eq!(runs(""), "cc");
    scratch.write("p/2.ans", "3");
    assert_eq!([runs(""), runs("--ignore-case")], ["abc", "aabbcc"]);
    assert_eq!(
        column(&scratch.json("mark --data p in --unconfined", 0)["solutions"], "verdict"),
        "WA AC WA"
    );
    for (checker, runs_again) in [("exit 0", "aabbcc"), ("exit 0", ""), ("exit 1", "aabbcc")] {
        scratch.write("check.sh", checker);
        assert_eq!(runs("--checker check.sh"), runs_again);
    }
    hand_in("c", "while :; do :; done");
    assert_eq!([runs("--time-limit 0.2"), runs("--time-limit 0.2")], ["aabbcc", "cc"]);
}

#[test]
fn groups_are_earned_in_full_and_stress_cases_earn_nothing() {
    let scratch = class(&[
        ("in/a.sh", ADD),
        ("in/b.sh", "echo 3"),
        ("p/stress/1.in", "1 1\n"),
        ("p/stress/1.ans", "0"),
    ]);
    let scores = || column(&scratch.json("mark --data p in", 0)["solutions"], "score");
    assert_eq!(scores(), "100.0 50.0");
    for (name, text) in [
        ("small/problem.toml", "points = 30"),
        ("small/deep/1.in", "2 1\n"),
        ("small/deep/1.ans", "3"),
        ("large/problem.toml", "points = 70"),
        ("large/1.in", "0 3\n"),
        ("large/1.ans", "3"),
        ("large/2.in", "5 5\n"),
        ("large/2.ans", "10"),
    ] {
        scratch.write(&format!("p/{name}"), text);
    }
    assert_eq!(scores(), "100.0 30.0");
    scratch.xtask("judge --data p --source in/a.sh").exits(1).says("WA  p/stress/1");
}

#[test]
fn a_problems_own_solutions_are_held_to_their_folders() {
    let scratch = class(&[("p/problem.toml", "time-limit = 0.2")]);
    let spin = "while :; do :; done";
    for (folder, source, status) in [
        ("accepted", ADD, 0),
        ("accepted", "echo 3", 1),
        ("accepted", "if", 1),
        ("wrong_answer", "echo 3", 0),
        ("wrong_answer", ADD, 1),
        ("wrong_answer", "grep 30", 1),
        ("time_limit_exceeded", spin, 0),
        ("time_limit_exceeded", &format!("grep 30 || {spin}"), 1),
        ("run_time_error", "exit 1", 0),
        ("run_time_error", "echo 3", 1),
        ("partially_accepted", "echo 3", 0),
        ("partially_accepted", "echo 0", 1),
        ("partially_accepted", ADD, 1),
        ("rejected", "grep 30", 0),
        ("rejected", ADD, 1),
        ("brute_force", "exit 1", 0),
        ("brute_force", "grep 30", 1),
    ] {
        scratch.write(&format!("p/submissions/{folder}/s.sh"), source);
        let marks = &scratch.json("mark --data p", status)["solutions"];
        assert_eq!(column(marks, "expected"), folder);
        std::fs::remove_dir_all(scratch.path("p/submissions")).unwrap();
    }
}

#[test]
fn weak_data_margins_and_what_cannot_run_are_pointed_out() {
    let absent = format!("{}[far]\nextensions = ['far']\nrun = 'far-absent {{main}}'", SHELL.1);
    let scratch = class(&[
        ("languages.toml", &absent),
        ("p/submissions/accepted/a.sh", ADD),
        ("p/submissions/accepted/b.far", ""),
        ("p/submissions/wrong_answer/once.sh", "echo 3"),
        ("p/submissions/wrong_answer/twice.sh", "echo 0"),
    ]);
    let ran = scratch
        .xtask("mark --data p")
        .exits(0)
        .says("weak data: only 2 catches wrong_answer/once.sh");
    ran.lacks("catches wrong_answer/twice")
        .says("slowest accepted run")
        .says("b.far: it needs 'far-absent'");
    scratch.write("p/submissions/wrong_answer/never.sh", ADD);
    scratch
        .xtask("mark --data p")
        .exits(1)
        .says("weak data: wrong_answer/never.sh passes every case");
    scratch
        .xtask("mark --data p p/submissions/accepted")
        .exits(2)
        .says("far-absent")
        .says("1 accepted");
    scratch.write("broken.sh", "exit 3");
    let marks = &scratch.json("mark --data p --checker broken.sh", 2)["solutions"];
    assert_eq!(
        [column(marks, "verdict"), column(marks, "score")],
        ["JE JE JE JE", "null null null null"]
    );
}

#[test]
fn names_and_output_stay_text_in_the_files_and_nothing_is_overwritten() {
    let scratch = class(&[
        ("in/=1+1.sh", "echo '<script>'"),
        ("in/a;@b,\"<i>.sh", ADD),
        ("in/c/c.sh", "echo 3"),
    ]);
    scratch.write("p/1.in", "1000000 -999997\n");
    let mark = || scratch.xtask("mark --data p in --csv m.csv --html m.html --feedback out");
    mark().exits(0);
    let csv = scratch.read("m.csv");
    assert!(
        csv.starts_with('\u{FEFF}')
            && csv.contains("\r\np,'=1+1.sh,WA,,0,0,2,")
            && csv.contains(r#"p,"a;'@b,""<i>.sh",AC"#),
        "{csv}"
    );
    let page = scratch.read("m.html");
    assert!(
        page.contains("+ 1 | &lt;script&gt;") && !page.contains("<script") && !page.contains("<i>")
    );
    let text = scratch.read("out/=1+1.sh.txt");
    assert!(
        text.contains("wrong answer")
            && text.contains("input:\n  30 12\n")
            && text.contains("- 1 | 42"),
        "{text}"
    );
    assert!(
        !text.contains("cache")
            && !text.contains("c.sh")
            && scratch.read("out/c/c.sh.txt").contains("Score: 50 of 100")
    );

    let annotated = scratch.read("out/c/c.sh.txt") + "my own words";
    scratch.write("out/c/c.sh.txt", &annotated);
    mark().exits(2).says("c.sh.txt is not as `mark` left it");
    assert_eq!(scratch.read("out/c/c.sh.txt"), annotated);
    let kept = scratch.read("m.csv");
    scratch.xtask("mark --data p inn --csv m.csv").exits(2);
    assert_eq!(scratch.read("m.csv"), kept);
    scratch.xtask("mark --data p in --csv in/c/c.sh").exits(2).says("is not a report");
}

#[test]
fn a_problem_of_the_workspace_needs_no_crate() {
    let scratch = Scratch::workspace(&[
        SHELL,
        ("judge-data/shout/1.in", "a"),
        ("judge-data/shout/1.ans", "A"),
        ("judge-data/sum/1.in", "1 2\n"),
        ("judge-data/sum/1.ans", "3"),
        ("judge-data/sum/submissions/accepted/a.sh", ADD),
        ("in/a.sh", ADD),
    ]);
    scratch.xtask("mark").exits(0).says("sum: 1 solution marked");
    scratch.xtask("mark sum in").exits(0).says("1 accepted");
    scratch.xtask("mark in").exits(2).says("name the problem");
    scratch.xtask("mark summ in").exits(2).says("'summ' matches no case");
    scratch.xtask("judge sum --source in/a.sh").exits(0);
    scratch.xtask("judge").exits(0).says("judge-data/sum is passed over");
    scratch.xtask("verify").exits(0).says("sum has no validator");
}

#[test]
fn a_students_own_tests_are_no_cases_and_a_missing_case_withholds_the_scores() {
    let scratch = class(&[
        ("p/submissions/b/a.sh", ADD),
        ("p/submissions/b/t.in", "1 1\n"),
        ("p/submissions/b/t.out", "3"),
    ]);
    let mark = "mark --data p p/submissions";
    assert_eq!(column(&scratch.json(mark, 0)["solutions"], "score"), "100.0");
    scratch.write("p/3.in", "");
    let rows = &scratch.json(mark, 2)["solutions"];
    assert_eq!([column(rows, "verdict"), column(rows, "score")], ["JE", "null"]);
}

#[test]
fn a_solution_that_is_only_just_too_slow_is_tle_and_its_margin_is_given() {
    let scratch = Scratch::with(&[
        SHELL,
        ("p/problem.yaml", "limits: {time_limit: 0.2, time_safety_margin: 50}"),
        ("p/data/secret/1.in", ""),
        ("p/data/secret/1.ans", "ok"),
        ("p/submissions/time_limit_exceeded/t.sh", &misbehave("work 400")),
    ]);
    let ran =
        scratch.xtask("mark --data p --unconfined").exits(0).says("over the time limit of 0.2 s");
    ran.says("t.sh, takes only").says("aim for 50");
}
