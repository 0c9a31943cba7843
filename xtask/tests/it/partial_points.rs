//! Partial points from a testlib checker or interactor, in a plain folder and in a Polygon package.

#![cfg(target_os = "linux")]

use crate::common::{column, Scratch, SHELL};

/// The solution copies its input. The checker reads an exit status from that, and says the rest.
const OBEY: &str = "read status words < $2; echo \"$words\" >&2; exit $status";

fn plain(replies: &[&str]) -> Scratch {
    let settings = ("p/problem.toml", "checker = 'obey.sh'");
    let scratch = Scratch::with(&[SHELL, settings, ("p/obey.sh", OBEY), ("cat.sh", "cat")]);
    for (reply, number) in replies.iter().zip(1..) {
        scratch.write(&format!("p/{number}.in"), format!("{reply}\n"));
        scratch.write(&format!("p/{number}.ans"), "");
    }
    scratch
}

#[test]
fn each_of_testlibs_replies_has_its_verdict() {
    let (replies, verdicts): (Vec<_>, Vec<_>) = [
        ("7 points 1.0 fine", "AC"),
        ("7 points 0.25", "PA"),
        ("7 points 0.0", "WA"),
        ("7 points 1.5", "JE"),
        ("7 points points_info=x", "JE"),
        ("0 partially correct (0) no", "WA"),
        ("1 partially correct (1) little", "PA"),
        ("7 partially correct (7) little", "PA"),
        ("200 partially correct (200)", "AC"),
        ("201 partially correct (201)", "JE"),
        ("0 ok points 0.5", "AC"),
        ("8 unexpected eof", "WA"),
        ("8 partially correct (8)", "PA"),
    ]
    .into_iter()
    .unzip();
    assert_eq!(plain(&replies).verdicts("--data p --cmd cat"), verdicts.join(" "));
}

#[test]
fn a_partly_right_case_fails_but_earns_its_share_in_every_report() {
    let scratch = plain(&["0 ok", "7 points 0.25 not the shortest"]);
    let ran = scratch.xtask("judge --data p --cmd cat --json j.json --junit j.xml").exits(1);
    ran.says("the checker gives it 25%").says("not the shortest").says("1/2 passed (1 PA)");
    assert!(scratch.read("j.json").contains("\"share\": 0.25"));
    assert!(scratch.read("j.xml").contains("<failure type=\"PA\""));

    let report = scratch.json("mark --data p cat.sh --csv m.csv --html m.html", 0);
    assert_eq!(column(&report["solutions"], "score"), "62.5");
    assert_eq!(column(&report["solutions"][0]["cases"], "share"), "null 0.25");
    assert!(scratch.read("m.csv").contains(",AC,PA"));
    assert!(scratch.read("m.html").contains("partly right"));
    // The share comes back from the cache too.
    scratch.xtask("mark --data p cat.sh").says("62.5").says("PA  cat.sh on 2");
}

#[test]
fn a_group_earns_the_least_share_among_its_cases() {
    let scratch = plain(&[]);
    for (name, text) in [
        ("p/big/problem.toml", "points = 40"),
        ("p/big/1.in", "7 points 0.75\n"),
        ("p/big/2.in", "7 points 0.5\n"),
    ] {
        scratch.write(name, text);
    }
    assert_eq!(column(&scratch.json("mark --data p cat.sh", 0)["solutions"], "score"), "20.0");
}

#[test]
fn an_interactor_gives_points_only_to_a_solution_that_ends_well() {
    let talk = "echo 1; read reply; echo points $reply >&2; exit 7";
    let scratch = Scratch::with(&[
        SHELL,
        ("p/1.in", ""),
        ("p/problem.toml", "interactor = 'talk.sh'"),
        ("p/talk.sh", talk),
        ("half.sh", "read a; echo 0.5"),
        ("whole.sh", "read a; echo 1"),
        ("crashes.sh", "read a; echo 1; cat; exit 3"),
    ]);
    for (solution, verdict) in [("half", "PA"), ("whole", "AC"), ("crashes", "RE")] {
        assert_eq!(scratch.verdicts(&format!("--data p --source {solution}.sh")), verdict);
    }
}

/// Tests 1 and 2 are the group `a`, of 30 points. Test 3 is worth 70, and needs that group.
fn polygon_score(attribute: &str, policy: &str, replies: [&str; 3]) -> String {
    let xml = format!(
        r#"<problem><judging {attribute}><testset name="tests">
        <time-limit>2000</time-limit><memory-limit>268435456</memory-limit><test-count>3</test-count>
        <input-path-pattern>tests/%d</input-path-pattern>
        <answer-path-pattern>tests/%d.a</answer-path-pattern>
        <tests><test group="a" points="10"/><test group="a" points="20"/>
        <test group="b" points="70"/></tests>
        <groups><group name="a" points-policy="{policy}"/><group name="b" points-policy="each-test">
        <dependencies><dependency group="a"/></dependencies></group></groups>
        </testset></judging><assets><checker><source path="obey.sh"/></checker></assets></problem>"#
    );
    let files = [SHELL, ("p/problem.xml", &xml), ("p/obey.sh", OBEY), ("cat.sh", "cat")];
    let scratch = Scratch::with(&files);
    for (reply, number) in replies.iter().zip(1..) {
        scratch.write(&format!("p/tests/{number}"), format!("{reply}\n"));
        scratch.write(&format!("p/tests/{number}.a"), "");
    }
    column(&scratch.json("mark --data p cat.sh", 0)["solutions"], "score")
}

#[test]
fn polygon_counts_points_or_percent() {
    assert_eq!(polygon_score("", "each-test", ["7 points 10", "0 ok", "7 points 35"]), "65.0");
    let percent = r#"treat-points-from-checker-as-percent="true""#;
    let replies = ["7 points 100", "7 points 50", "7 points 80"];
    // Test 3 is held to the 50 percent of the group that it needs.
    assert_eq!(polygon_score(percent, "each-test", replies), "55.0");
    assert_eq!(polygon_score(percent, "complete-group", replies), "50.0");
}
