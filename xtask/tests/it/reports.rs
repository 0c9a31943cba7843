//! The files that `judge` and `mark` write, and the files that those must not replace.

#![cfg(unix)]

use crate::common::{column, Ran, Scratch, ADD, SHELL, SUMS};

#[test]
fn names_and_output_stay_text_in_every_report() {
    let scratch = Scratch::with(&[("p/<\x1b\"&.ans", "a")]);
    scratch.write("p/<\x1b\"&.in", b"]]></failure>\x1b[2J\0\xFF\xEF\xBF\xBF");
    let ran = scratch.judge("tee /dev/stderr", "--junit r.xml --json r.json").exits(1);
    assert!(!ran.stdout.contains(['\x1b', '\0']) && ran.rerun().contains(r"$'p/<\033"));
    assert!(scratch.read("r.json").contains(r#""case": "<\u001b\"&""#));

    let coloured = |variable| -> Ran {
        let mut command = scratch.command("judge --data p --cmd cat --junit r.xml");
        command.env("CLICOLOR_FORCE", "1").env(variable, "1").output().unwrap().into()
    };
    assert!(!coloured("NO_COLOR").stdout.contains('\x1b'));
    let stdout = coloured("CLICOLOR").stdout;
    assert!(stdout.contains("\x1b[31m") && !stdout.contains("\x1b[2J") && !stdout.contains('^'));
    let xml = scratch.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.text().unwrap().contains(r"+ 1 | ]]></failure>\u{1b}[2J\0\xff"));
}

#[test]
fn a_fault_in_one_case_leaves_the_others_judged_and_reported() {
    let scratch = Scratch::with(&[
        ("p/1.in", "rm p/2.ans p/3.in"),
        ("p/1.ans", ""),
        ("p/4.in", "mkdir p/4.ans"),
    ]);
    for name in ["2.in", "2.ans", "3.in", "3.ans", "5.in", "5.ans"] {
        scratch.write(&format!("p/{name}"), "");
    }
    std::os::unix::fs::symlink("gone", scratch.path("p/link")).unwrap();
    let report = scratch.json("judge --data p --cmd sh -j 1 --bless --junit r.xml", 2);
    assert_eq!(column(&report["cases"], "case"), "1 5");
    let faults = report["faults"].to_string();
    for fault in
        ["p/link: No such file", "read p/2.ans: No such", "read p/3.in: No such", "write p/4.ans"]
    {
        assert!(faults.contains(fault), "{faults}");
    }
    let xml = scratch.read("r.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let mut timed =
        document.descendants().filter(|node| node.tag_name().name().starts_with("test"));
    assert_eq!(timed.clone().count(), 9);
    assert!(timed.all(|node| node.attribute("time").unwrap().parse::<f64>().is_ok()));
}

#[test]
fn a_report_replaces_no_file_of_the_users_whatever_its_name() {
    let own = [
        ("roster.csv", "name,email\nada,a@x\n", "mark --data p s.sh --csv"),
        ("statement.html", "<h1>Sum</h1>", "mark --data p s.sh --html"),
        ("page.json", r#"{"name":"A","tests":[]}"#, "mark --data p s.sh --json"),
        ("page.json", r#"{"name":"A","tests":[]}"#, "judge --data p s.sh --json"),
        ("pom.xml", "<?xml version=\"1.0\"?>\n<project/>", "judge --data p s.sh --junit"),
    ];
    let scratch = Scratch::with(&[&SUMS[..], &[SHELL, ("s.sh", ADD)]].concat());
    for (name, text, command) in own {
        let command = format!("{command} {name}");
        scratch.write(name, text);
        scratch.xtask(&command).exits(2).says("is not a report");
        assert_eq!(scratch.read(name), text);
        // An empty file may be replaced, and so may the report that then stands there.
        scratch.write(name, "");
        scratch.xtask(&command).exits(0);
        scratch.xtask(&command).exits(0);
        assert_ne!(scratch.read(name), "");
    }
}

#[test]
fn a_run_that_judged_nothing_leaves_the_last_report_alone() {
    let scratch = Scratch::with(&[&SUMS[..], &[SHELL, ("s.sh", ADD)]].concat());
    for verb in ["judge", "mark"] {
        scratch.xtask(&format!("{verb} --data p s.sh --json r.json")).exits(0);
        let report = scratch.read("r.json");
        scratch.xtask(&format!("{verb} --data nowhere s.sh --json r.json")).exits(2);
        assert_eq!(scratch.read("r.json"), report);
    }
}
