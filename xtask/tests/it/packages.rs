//! Kattis and Polygon packages. The expected verdicts and scores follow from their specifications.

#![cfg(target_os = "linux")]

use crate::common::{column, Scratch, SHELL};
use crate::kattis::{package, GROUPS, NEW};

#[test]
fn the_default_validator_takes_its_flags_from_the_package_the_group_and_the_case() {
    let cases =
        ["sample/1", "secret/a/1", "secret/b/1", "secret/b/2"].map(|name| (name, "Yes 100"));
    let scratch = package(NEW, &cases);
    scratch.write("p/data/invalid_input/1.in", "");
    scratch.write("p/data/sample/1.out", "not the answer");
    scratch.write("p/data/secret/test_group.yaml", "output_validator_args: [case_sensitive]");
    scratch.write(
        "p/data/secret/b/test_group.yaml",
        "output_validator_args: [float_absolute_tolerance, 0.5]",
    );
    scratch.write("p/data/secret/b/2.yaml", "output_validator_args: [space_change_sensitive]");
    let verdicts =
        |output: &str| scratch.verdicts(&format!("--data p --cmd \"printf '{output}'\""));
    assert_eq!(verdicts(r"yES 100\n"), "AC WA AC AC");
    assert_eq!(verdicts("Yes 100"), "AC AC AC WA");
    assert_eq!(verdicts(r"Yes 100.4\n"), "WA WA AC WA");
    assert_eq!(verdicts(r"Yes 101\n"), "WA WA WA WA");

    let legacy = package("validator_flags: float_relative_tolerance 0.01", &cases[..2]);
    legacy.write("p/data/secret/testdata.yaml", "output_validator_flags: case_sensitive");
    assert_eq!(legacy.verdicts("--data p --cmd 'echo yes 101'"), "AC WA");
    legacy.write("p/problem.yaml", "validator_flags: sloppy");
    legacy
        .judge("cat", "")
        .exits(2)
        .says("problem.yaml: validator_flags: the default validator has no flag");
}

#[test]
fn limits_come_from_wherever_the_package_states_them() {
    let scratch = package("limits: {memory: 100}", &[("secret/1", "")]);
    scratch.judge("cat", "").exits(0).says("states no time limit").says("of 100 MiB");
    for (file, text, limit) in [
        ("domjudge-problem.ini", "name = x\ntimelimit = '3.5'", "of 3.5 s"),
        (".timelimit", "4\n", "of 4 s"),
        ("problem.yaml", &format!("{NEW}limits:\n  time_limit: 5.0"), "of 5 s"),
        ("problem.toml", "time-limit = 6", "of 6 s"),
    ] {
        scratch.write(&format!("p/{file}"), text);
        scratch.judge("cat", "").exits(0).says(limit).lacks("states no");
    }
    scratch.xtask("judge --data p/data --cmd cat secret").exits(0).says("part of the package");
}

#[test]
fn a_case_may_have_arguments_and_files() {
    let scratch = package(NEW, &[("secret/1", "given")]);
    scratch.write("p/data/secret/1.yaml", "args: [a b.in]");
    scratch.write("p/data/secret/1.files/a b.in", "given");
    assert_eq!(scratch.verdicts("--data p --cmd cat"), "AC");
}

#[test]
fn a_packages_own_validator_is_announced_built_and_given_its_arguments() {
    let accept = "read n; [ $n = $4 ] && exit 42; exit 43";
    let legacy = package("validation: custom\nvalidator_flags: '7'", &[("secret/1", "1")]);
    legacy.write("p/output_validators/v/main.sh", accept);
    legacy
        .judge("echo 7", "--unconfined")
        .exits(0)
        .says("the checker of p, output_validators/v, is built and run as you");
    legacy.judge("cat", "").exits(1);
    legacy.write("p/problem.yaml", "validation: default");
    legacy.judge("cat", "").exits(0).says("output_validators/ is not used");

    let new =
        package(&format!("{NEW}type: interactive\nconstants: {{n: 5}}"), &[("secret/1", "1")]);
    new.write("p/output_validator/build", "#!/bin/sh\ncp talk run");
    new.write("p/output_validator/talk", format!("#!/bin/sh\necho {{{{n}}}}; {accept}"));
    new.write("p/data/secret/test_group.yaml", "output_validator_args: ['{{n.value}}']");
    new.judge("head -1", "").exits(0);
    new.judge("echo 4", "").exits(1).says("< 5");
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    let bomb = (0..9).fold(String::from("a0: &a0 [x]\n"), |yaml, n| {
        format!("{yaml}a{0}: &a{0} [{1}]\n", n + 1, format!("*a{n}, ").repeat(9))
    });
    for (yaml, file, complaint) in [
        ("type: submit-answer", "", "submit-answer"),
        ("validation: {multipass: true}", "", "the package has none"),
        ("problem_format_version: 2031-01", "", "this version is not supported"),
        ("validation: custom", "", "the package has none"),
        ("limits: {memory: lots}", "", "problem.yaml: limits: memory: expected a number of MiB"),
        ("a: [", "", "problem.yaml:"),
        (&bomb, "", "aliases expand too far"),
        ("", "data/secret/2.ans", "2.ans: no input file"),
        ("", "data/secret/2.IN", "2.IN: no input file"),
    ] {
        let scratch = package(yaml, &[("secret/1", "")]);
        scratch.write(&format!("p/{}", if file.is_empty() { "README.md" } else { file }), "");
        scratch.judge("cat", "").exits(2).says(complaint);
    }
}

#[test]
fn a_slip_in_one_file_of_a_package_is_named_and_stops_no_more_than_it_must() {
    let scratch = package("limits: {timelimit: 1}", &[("secret/1", ""), ("secret/2", "")]);
    scratch.write("p/submissions/submissions.yaml", "[");
    scratch.write("p/submissions/accepted/a.sh", "cat");
    scratch.judge("cat", "").exits(0).says("limits: timelimit: the format has no such key");
    scratch.xtask("mark --data p").exits(2).says("submissions.yaml:");
    scratch.write("p/data/secret/2.yaml", "[");
    scratch.judge("cat", "").exits(2).says("2.yaml:").says("1 passed");
}

#[test]
fn every_setting_that_has_no_effect_is_named() {
    let yaml = "name: P\nallow_file_writing: false\nlimits: {code: 1, time_limit: 1}\n\
        grading: {objective: min}";
    let scratch = package(&format!("{NEW}{yaml}"), &[("secret/a/1", ""), ("secret/b/1", "")]);
    scratch.write("p/.timelimit", "3");
    scratch.write("p/domjudge-problem.ini", "color = red\npoints = 2");
    scratch.write("p/problem.toml", "points = 5");
    scratch.write("p/data/secret/a/problem.toml", "points = 40");
    scratch.write("p/data/secret/a/test_group.yaml", "max_score: 40");
    scratch.write("p/data/secret/b/test_group.yaml", "max_score: 60");
    scratch.write("p/data/secret/b/1.yaml", "description: fine\narg: [slip]");
    let mut ran =
        scratch.judge("cat", "").exits(0).lacks("name:").lacks("description").lacks("color");
    for note in [
        "allow_file_writing: this key has no effect",
        "limits: code: this key has no effect",
        "grading: objective: this key has no effect",
        "domjudge-problem.ini:2: points: this key has no effect",
        ".timelimit: its 3 s has no effect",
        "p/problem.toml: points: this key has no effect",
        "p/data/secret/a/problem.toml have no effect",
        "max_score: this key has no effect here (also in 1 other file)",
        "1.yaml: arg: the format has no such key",
    ] {
        ran = ran.says(note);
    }

    let legacy = package("type: scoring", &[("secret/1", "")]);
    legacy.write("p/data/testdata.yaml", "grader_flags: mni");
    legacy.write("p/graders/g.sh", "");
    legacy.judge("cat", "").exits(0).says("has no flag 'mni'").says("graders/ is not used");
}

#[test]
fn a_name_that_version_2025_09_forbids_is_no_case() {
    let cases = ["secret/1", "secret/1 (copy)", "secret/-old/1"].map(|name| (name, "a"));
    let ran = package(NEW, &cases).judge("cat", "").exits(0).says("1 passed");
    ran.says("1 (copy).in is left out").says("-old is left out");
    package("name: P", &cases).judge("cat", "").exits(0).says("3 passed");
}

#[test]
fn version_2025_09_limits_both_output_streams_together() {
    let both = "printf %700000s; printf %700000s >&2";
    for (version, verdict) in [(NEW, "OLE"), ("", "AC")] {
        let scratch = package(&format!("{version}limits: {{output: 1}}"), &[("secret/1", "")]);
        scratch.write("s.sh", both);
        assert_eq!(scratch.verdicts("--data p --source s.sh"), verdict);
    }
}

#[test]
fn a_packages_checker_has_a_minute() {
    let scratch = package("validation: custom", &[("secret/1", "")]);
    // A plain folder's checker would be stopped after 5 s.
    scratch.write("p/output_validators/slow.sh", "sleep 5.5; exit 42");
    assert_eq!(scratch.verdicts("--data p --cmd cat --time-limit 1"), "AC");
}

/// The scores of solutions that fail just the cases whose input fits each pattern.
fn scores(scratch: &Scratch, failing: &[&str]) -> String {
    for (number, pattern) in failing.iter().enumerate() {
        scratch.write(&format!("s/{number}.sh"), format!("sed 's/{pattern}/wrong/'"));
    }
    column(&scratch.json("mark --data p s --time-limit 5", 0)["solutions"], "score")
}

#[test]
fn groups_are_scored_as_version_2025_09_says() {
    let scratch = package(&format!("{NEW}type: scoring"), &GROUPS);
    scratch.write("p/data/secret/a/test_group.yaml", "max_score: 10");
    scratch.write("p/data/secret/b/test_group.yaml", "max_score: 30\nscore_aggregation: sum");
    scratch.write(
        "p/data/secret/c/test_group.yaml",
        "max_score: 60\nrequire_pass: [sample, secret/a]",
    );
    assert_eq!(scores(&scratch, &["none", "s", "a", "b1", "c2"]), "100.0 40.0 30.0 85.0 40.0");

    let partial =
        "read n; case $n in b*) echo 0.5 > $3score_multiplier.txt;; wrong) exit 43;; esac; exit 42";
    scratch.write("p/output_validator/v.sh", partial);
    assert_eq!(scores(&scratch, &[]), "85.0 25.0 15.0 77.5 25.0");
}

#[test]
fn groups_are_scored_as_the_legacy_grader_would() {
    let scratch = package("type: scoring", &GROUPS);
    scratch.write(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
    );
    scratch.write("p/data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted");
    scratch.write("p/data/secret/a/testdata.yaml", "accept_score: 10");
    scratch.write("p/data/secret/b/testdata.yaml", "accept_score: 15\non_reject: break");
    scratch.write("p/data/secret/c/testdata.yaml", "accept_score: 60\ngrader_flags: min");
    assert_eq!(
        scores(&scratch, &["none", "s", "b1", "b2", "c2", ".*"]),
        "100.0 100.0 70.0 85.0 40.0 0.0"
    );
}

#[test]
fn a_package_with_no_time_limit_gets_one_from_its_solutions() {
    let scratch = package(
        &format!("{NEW}limits: {{time_resolution: 0.75}}"),
        &[("secret/1", "a"), ("secret/2", "b")],
    );
    scratch.write("p/submissions/accepted/a.sh", "cat");
    scratch.write("p/submissions/time_limit_exceeded/t.sh", "grep a || while :; do :; done");
    let ran =
        scratch.xtask("mark --data p").exits(0).says("rule it is 0.75 s").says("--time-limit 0.75");
    ran.says("t.sh, takes over 1.5 times the limit").says("only secret/2 catches");

    scratch.write(
        "p/submissions/submissions.yaml",
        "time_limit_exceeded/*.{py,sh}:\n  secret/2: {permitted: [AC]}",
    );
    scratch.xtask("mark --data p --time-limit 0.1").exits(1).says("but secret/2 is TLE");
}

#[test]
fn verify_runs_the_input_validators_that_it_can() {
    let scratch = package(NEW, &[("sample/1", "5"), ("secret/1", "5"), ("secret/2", "50")]);
    scratch.write("p/data/invalid_input/1.in", "");
    scratch.write(
        "p/input_validators/most.sh",
        "read n; [ $n -le ${1:-10} ] && exit 42; echo too big; exit 43",
    );
    scratch.write("p/input_validators/shape.viva", "");
    let ran = scratch
        .xtask("verify --data p")
        .exits(1)
        .says("secret/2.in: most.sh refuses it")
        .says("too big");
    ran.says("shape.viva cannot be run").says("invalid_input is not checked").says("1 fault");
    scratch.write("p/data/secret/test_group.yaml", "input_validator_args: {most: ['50']}");
    scratch.xtask("verify --data p").exits(0).says("3 validated");
}

const POLYGON: &str = r#"<?xml version="1.0" encoding="utf-8"?>
<problem><judging input-file="in.txt" output-file=""><testset name="tests">
  <time-limit>1500</time-limit><memory-limit>134217728</memory-limit><test-count>3</test-count>
  <input-path-pattern>tests/%02d</input-path-pattern>
  <answer-path-pattern>tests/%02d.a</answer-path-pattern>
  <tests><test group="1" points="20"/>
    <test group="2" points="40"/><test group="2" points="40"/></tests>
  <groups><group name="1" points-policy="each-test"/>
    <group name="2" points-policy="complete-group">
      <dependencies><dependency group="1"/></dependencies></group></groups>
</testset></judging><assets>
  <checker type="testlib"><source path="files/check.sh"/></checker>
  <validators><validator><source path="files/valid.sh"/></validator></validators>
  <solutions><solution tag="main"><source path="solutions/a.sh"/></solution>
    <solution tag="wrong-answer"><source path="solutions/b.sh"/></solution>
    <solution tag="rejected"><source path="solutions/c.sh"/></solution></solutions>
</assets></problem>"#;

#[test]
fn a_polygon_package_gives_its_limits_files_checker_groups_and_solutions() {
    let scratch = Scratch::with(&[
        SHELL,
        ("p/problem.xml", POLYGON),
        ("p/files/check.sh", "cmp -s $1 $2"),
        ("p/files/valid.sh", "grep -qx '[12]'"),
        ("p/files/tests/checker-tests/01", ""),
        ("p/solutions/a.sh", "cat in.txt"),
        ("p/solutions/b.sh", "tr 3 4 < in.txt"),
        ("p/solutions/c.sh", "tr 1 4 < in.txt"),
    ]);
    for test in 1..=3 {
        scratch.write(&format!("p/tests/0{test}"), format!("{test}\r\n"));
        scratch.write(&format!("p/tests/0{test}.a"), "anything");
    }
    scratch
        .judge("cat in.txt", "--unconfined")
        .exits(0)
        .says("3 passed")
        .says("of 1.5 s")
        .says("of 128 MiB")
        .says("files/check.sh");
    let marks = &scratch.json("mark --data p", 0)["solutions"];
    assert_eq!(column(marks, "score"), "100.0 20.0 0.0");
    assert_eq!(column(marks, "expected"), "accepted wrong_answer rejected");
    scratch
        .xtask("verify --data p")
        .exits(1)
        .says("tests/03: valid.sh refuses")
        .lacks("tests/02: valid");

    std::fs::remove_file(scratch.path("p/tests/02.a")).unwrap();
    scratch.judge("cat in.txt", "").exits(2).says("lacks tests/02.a").lacks("bless");
    scratch.write("p/problem.xml", POLYGON.replace("<judging", "<judging run-count=\"2\""));
    scratch.judge("cat in.txt", "").exits(2).says("problem.xml:2:10").says("multi-pass");
}

#[test]
fn a_solution_that_closes_its_output_gets_the_verdict_of_what_it_does_next() {
    let scratch =
        package(&format!("{NEW}type: interactive\nlimits: {{time_limit: 1}}"), &[("secret/1", "")]);
    let talk = "echo the secret is 7 > $3/judgemessage.txt; read n; [ \"$n\" = 7 ] && exit 42
                echo \"wrong guess: $n\" >> $3/judgemessage.txt; exit 43";
    scratch.write("p/output_validator/talk.sh", talk);
    for (script, verdict, reason) in [
        ("exec >&-; sleep 0.3; exit 1", "RE", "exit status 1"),
        ("exec >&-; sleep 20", "TLE", "asleep or blocked"),
        ("echo 7; exec >&-; sleep 0.1", "AC", ""),
        ("echo 8", "WA", "the interactor rejects it: wrong guess: 8"),
    ] {
        let case = &scratch.results(&format!("sh -c '{script}'"), "")[0];
        assert_eq!(case["verdict"], verdict, "{script}");
        assert!(case["reason"].as_str().unwrap_or_default().contains(reason), "{case}");
    }
}

#[test]
fn a_score_file_where_version_2025_09_forbids_one_is_a_judge_error() {
    let scratch = package(&format!("{NEW}type: scoring"), &GROUPS[..3]);
    scratch.write("p/data/secret/a/test_group.yaml", "max_score: 10");
    scratch.write("p/data/secret/b/test_group.yaml", "max_score: 90\nscore_aggregation: sum");
    // The cases are a sample, one in a pass-fail group, and one in a group that sums.
    for (files, status, verdicts) in [
        ("score.txt", 42, "AC JE AC"),
        ("score_multiplier.txt", 42, "AC JE AC"),
        ("score.txt score_multiplier.txt", 42, "JE JE JE"),
        ("score.txt", 43, "WA JE JE"),
        ("", 43, "WA WA WA"),
    ] {
        let validator = format!("for f in {files}; do echo 0.25 > $3$f; done; exit {status}");
        scratch.write("p/output_validator/v.sh", validator);
        assert_eq!(scratch.verdicts("--data p --cmd cat"), verdicts, "{files}");
    }
}

/// `POLYGON` with `from` replaced. `a.sh` passes all tests, `b.sh` fails 3, and `c.sh` fails 1.
fn polygon_with(from: &str, to: &str) -> Scratch {
    let scratch = Scratch::with(&[
        SHELL,
        ("p/problem.xml", &POLYGON.replace(from, to)),
        ("p/files/check.sh", "cmp -s $1 $2"),
        ("p/solutions/a.sh", "cat in.txt"),
        ("p/solutions/b.sh", "tr 3 4 < in.txt"),
        ("p/solutions/c.sh", "tr 1 4 < in.txt"),
    ]);
    for test in 1..=3 {
        scratch.write(&format!("p/tests/0{test}"), format!("{test}\n"));
        scratch.write(&format!("p/tests/0{test}.a"), "");
    }
    scratch
}

#[test]
fn polygons_extra_tags_hold_for_their_group_or_test_set() {
    let source = r#"<source path="solutions/b.sh"/>"#;
    for (attributes, status, words) in [
        (r#"group="1" tag="accepted""#, 0, "all as expected"),
        (r#"group="2" tag="accepted""#, 1, "tests/03 is WA"),
        (r#"group="1" tag="wrong-answer""#, 1, "no case is WA"),
        (r#"group="2" tag="do-not-run""#, 1, "no case is WA"),
        (r#"group="9" tag="accepted""#, 0, "is about no test"),
        (r#"testset="tests" tag="accepted""#, 1, "tests/03 is WA"),
        (r#"testset="pretests" tag="accepted""#, 0, "b.sh"),
    ] {
        let tagged = format!("{source}<extra-tags><extra-tag {attributes}/></extra-tags>");
        polygon_with(source, &tagged).xtask("mark --data p").exits(status).says(words);
    }
}

#[test]
fn polygons_scorer_and_points_without_a_full_score_are_refused_by_name() {
    let scratch = polygon_with("<validators>", "<scorer/><validators>");
    scratch.xtask("mark --data p").exits(2).says("a scorer is not supported");

    let scratch = polygon_with(r#"points="20""#, r#"points="0.0""#);
    for points in [0, 10] {
        scratch.write("p/files/check.sh", format!("echo points {points} >&2; exit 7"));
        let ran = scratch.judge("true", "tests/01").exits(2);
        ran.says("JE").says("gave points on a test that is worth none");
    }
}

#[test]
fn a_python_validator_may_be_a_module_with_relative_imports() {
    let main = "import sys\nfrom . import ACCEPTS\nfrom .inner import REJECTS\n\
        sys.exit(ACCEPTS if input() == open(sys.argv[2]).read().strip() else REJECTS)";
    for (head, folder) in [("validation: custom", "output_validators/v"), (NEW, "output_validator")]
    {
        let scratch = package(head, &[("secret/1", "1")]);
        for (name, text) in
            [("__init__", "ACCEPTS = 42"), ("inner", "REJECTS = 43"), ("__main__", main)]
        {
            scratch.write(&format!("p/{folder}/{name}.py"), text);
        }
        scratch.judge("cat", "").exits(0);
        scratch.judge("echo 2", "").exits(1);
    }
}
