//! DMOJ's `init.yml`. The expected verdicts and scores follow from DMOJ's manual and its judge.

#![cfg(target_os = "linux")]

use std::io::Write;

use crate::common::{column, Scratch, SHELL};

/// The solution copies its input. So it passes `{in: a, out: a}`, and fails `{in: a, out: b}`.
fn problem(init: &str) -> Scratch {
    let init = init.replace("PASS", "in: a, out: a").replace("FAIL", "in: a, out: b");
    Scratch::with(&[
        SHELL,
        ("p/init.yml", &init),
        ("p/a", "1\n"),
        ("p/b", "2\n"),
        ("cat.sh", "cat"),
    ])
}

/// The verdicts of the cases, and then the score.
fn marked(scratch: &Scratch, solution: &str) -> String {
    let report = scratch.json(&format!("mark --data p {solution}"), 0);
    let row = &report["solutions"][0];
    format!("{} = {}", column(&row["cases"], "verdict"), row["score"])
}

fn write_zip(scratch: &Scratch, files: &[(&str, &str)]) {
    let mut bytes = Vec::new();
    let mut zip = rawzip::ZipArchiveWriter::new(&mut bytes);
    for (name, contents) in files {
        let (mut entry, config) = zip.new_file(name).start().unwrap();
        let mut writer = config.wrap(&mut entry);
        writer.write_all(contents.as_bytes()).unwrap();
        let (_, descriptor) = writer.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    zip.finish().unwrap();
    scratch.write("p/data.zip", bytes);
}

#[test]
fn a_case_that_dmoj_would_skip_earns_nothing() {
    for (cases, expected) in [
        ("[{PASS, points: 5}, {FAIL, points: 20}, {PASS}]", "AC WA AC = 6.0"),
        (
            "[{points: 7, batched: [{PASS}, {FAIL}]}, {points: 3, batched: [{PASS}]}]",
            "AC WA AC = 3.0",
        ),
        ("[{PASS, points: 100}, {FAIL, points: 0}, {PASS, points: 5}]", "AC WA AC = 100.0"),
        ("[{points: 0, batched: [{FAIL}]}, {PASS}]", "WA AC = 0.0"),
        // The lone case has no batch number. The third batch needs the second, which is skipped.
        (
            "[{PASS}, {batched: [{FAIL}]}, {batched: [{PASS}], dependencies: [1]},
              {batched: [{PASS}], dependencies: [2]}, {batched: [{PASS}], points: 10}]",
            "AC WA AC AC AC = 11.0",
        ),
        ("[{PASS}]\npretest_test_cases: [{FAIL, points: 9}]", "WA AC = 0.0"),
    ] {
        let scratch = problem(&format!("test_cases: {cases}"));
        assert_eq!(marked(&scratch, "cat.sh"), expected, "{cases}");
    }
}

#[test]
fn cases_are_found_in_the_archive_by_their_names() {
    let scratch = problem("archive: data.zip\ntest_cases: {case_points: [1, 20, 300]}");
    let names = ["p4.10", "p4.2-2", "p4.1", "p4.2-1"];
    let names = names.map(|name| [format!("{name}.in"), format!("{name}.out")]).concat();
    let contents = |name: &str| if name == "p4.1.out" { "wrong" } else { "right" };
    write_zip(&scratch, &Vec::from_iter(names.iter().map(|it| (it.as_str(), contents(it)))));
    assert_eq!(marked(&scratch, "cat.sh"), "WA AC AC AC = 320.0");
    let report = scratch.json("judge --data p --cmd cat", 1);
    assert_eq!(column(&report["cases"], "case"), "1 2/1 2/2 3");
    assert_eq!(scratch.verdicts("2 --data p --cmd cat"), "AC AC");

    let formats = r"{input_format: 'q(?P<case>\d)', output_format: 'a(?P<case>\d)'}";
    scratch.write("p/init.yml", format!("archive: data.zip\npoints: 4\ntest_cases: {formats}"));
    write_zip(&scratch, &[("Q1", "x"), ("a1", "x"), ("q2", "x"), ("a2", "y")]);
    assert_eq!(marked(&scratch, "cat.sh"), "AC WA = 4.0");
    scratch.xtask("judge --data p --cmd cat --bless=all").exits(2).says("cannot be rewritten");
}

#[test]
fn built_in_checkers_keep_to_dmojs_rules() {
    let floats = "{name: floats, args: {precision: 2}}";
    let weighted = "{name: linematches, args: {point_distribution: [1, 4]}}";
    let rows = [
        ("standard", "1 2\n3\n", "1  2 \n\n3", "AC"),
        ("standard", "1 2\n3\n", "1 2 3", "WA"),
        ("easy", "Ab c\n", "CBA", "AC"),
        ("easy", "ab\n", "abb", "WA"),
        (floats, "x 1000 0\n", "x 1009 0.009", "AC"),
        (floats, "1\n", "1.02", "WA"),
        (floats, "nan\n", "nan", "WA"),
        (floats, "1 2\n", "1\n2", "WA"),
        ("floatsabs", "1000\n", "1000.0001", "WA"),
        ("floatsrel", "1000\n", "1000.0001", "AC"),
        ("floatsrel", "0\n", "0.0000001", "WA"),
        ("identical", "a\r\nb", "a\nb\n", "AC"),
        ("identical", "a\n", "a\n\n", "WA"),
        ("rstripped", "a\nb\n", "a \nb\t\n", "AC"),
        ("rstripped", "a\nb\n", "a\n\nb\n", "WA"),
        ("{name: rstripped, args: {filter_new_line: yes}}", "a\nb\n", "a\n\nb\n", "AC"),
        ("sorted", "a b\nc\n", "c\na  b", "AC"),
        ("sorted", "a b\nc\n", "c\nb a", "WA"),
        ("unordered", "a b\nc\n", "c b a", "AC"),
        ("linecount", "a\nb\n", " a\nc", "PA"),
        ("linecount", "a\nb\n", "a\nb\nc", "WA"),
        (weighted, "a\nb\n", "x\nb", "PA"),
        (weighted, "a\nb\n", "a", "WA"),
    ];
    let scratch = problem("");
    let mut init = String::from("points: 10\ntest_cases:\n");
    for (n, (checker, answer, output, _)) in rows.iter().enumerate() {
        init += &format!("- {{in: {n}.i, out: {n}.o, checker: {checker}}}\n");
        scratch.write(&format!("p/{n}.i"), output);
        scratch.write(&format!("p/{n}.o"), answer);
    }
    scratch.write("p/init.yml", init);
    // Nine cases pass, and the partly right ones earn 5 and 8.
    assert_eq!(marked(&scratch, "cat.sh"), rows.map(|row| row.3).join(" ") + " = 103.0");
}

#[test]
fn linecount_pays_for_the_lines_before_a_crash() {
    let scratch = problem("checker: linecount\ntest_cases: [{in: a, out: four, points: 8}]");
    scratch.write("p/four", "1\n2\n3\n4\n");
    scratch.write("crash.sh", "echo 1; echo 2; echo 3; exit 1");
    assert_eq!(marked(&scratch, "crash.sh"), "RE = 6.0");
}

#[test]
fn each_type_of_bridge_has_its_own_way_to_give_points() {
    for (kind, checker, expected) in [
        ("default", "cmp $1 $2 && ! cmp $2 $3", "AC = 10.0"),
        ("default", "exit 1", "WA = 0.0"),
        ("testlib", "echo points 4 >&2; exit 7", "PA = 4.0"),
        ("testlib", "echo points 10 >&2; exit 7", "AC = 10.0"),
        ("coci", "echo partial 1/3 >&2; exit 7", "PA = 3.3"),
        ("peg", "cat $3 $1; exit 1", "PA = 5.0"),
        (
            "default, args_format_string: '\"a b\" -f={answer_file}'",
            "[ \"$1\" = 'a b' ] && grep 2 ${2#-f=}",
            "AC = 10.0",
        ),
    ] {
        let scratch = problem(&format!(
            "checker: {{name: bridged, args: {{files: c.sh, type: {kind}}}}}\n\
             test_cases: [{{FAIL, points: 10}}]"
        ));
        scratch.write("p/c.sh", checker);
        assert_eq!(marked(&scratch, "cat.sh"), expected, "{checker}");
        // None of these means anything to DMOJ.
        scratch.write("p/c.sh", "echo points 0.5 >&2; exit 7");
        assert_eq!(scratch.verdicts("--data p --cmd cat"), "JE");
    }
}

#[test]
fn an_interactor_gets_the_input_and_the_answer_and_need_not_flush() {
    let scratch =
        problem("unbuffered: true\ninteractive: {files: i.sh}\ntest_cases: [{FAIL}, {PASS}]");
    scratch.write("p/i.sh", "cat $1; read reply; [ $reply = $(cat $2) ]");
    // Into a pipe, sed holds its output back until its input ends.
    assert_eq!(scratch.verdicts("--data p --cmd 'sed s/1/2/'"), "AC WA");
    // On DMOJ a crash counts even after a wrong answer.
    scratch.write("late.sh", "echo 9; cat; exit 3");
    assert_eq!(scratch.verdicts("--data p --source late.sh"), "RE RE");
}

#[test]
fn what_we_do_not_follow_is_refused_by_name() {
    for (line, complaint) in [
        ("generator: g.cpp", "generator: generators are not supported"),
        ("signature_grader: {entry: a}", "signature graders"),
        ("custom_judge: j.py", "Python API"),
        ("checker: c.py", "c.py is written against DMOJ's Python API"),
        ("checker: {name: floats, args: {digits: 3}}", "args: digits: this key is not supported"),
        ("checker: {name: bridged, args: {files: a, flags: [-DX]}}", "flags for the compiler"),
        ("checker: {name: bridged, args: {files: a, lang: PY2}}", "lang: PY2 is not supported"),
        ("interactive: {files: ../cat.sh}", "has no file ../cat.sh"),
        ("points+: 1 + 1", "worked out by Python code"),
        ("hints: [nobigmath]", "nobigmath is not supported"),
        ("file_io: {input: x}", "file_io: this key"),
        ("archive: gone.zip", "has no file gone.zip"),
        ("pretest_test_cases: [{batched: [{}], dependencies: [1]}]", "an earlier batch"),
        ("pretest_test_cases: [{points: many}]", "item 1: points: expected a number"),
    ] {
        let scratch = problem(&format!("{line}\ntest_cases: [{{PASS}}]"));
        scratch.judge("cat", "").exits(2).says("init.yml").says(complaint);
    }
    problem("test_cases: [{in: lost}]").judge("cat", "").exits(2).says("has no file lost");
}

#[test]
fn standard_error_may_hold_1_mib_whatever_the_output_limit_is() {
    let scratch = problem("output_limit_length: 10\ntest_cases: [{PASS}]");
    let noisy = |bytes: u32| format!("sh -c 'head -c {bytes} /dev/zero >&2; cat'");
    scratch.judge(&noisy(1 << 20), "").exits(0);
    scratch.write("p/init.yml", "test_cases: [{in: a, out: a}]");
    let ran = scratch.judge(&noisy((1 << 20) + 1), "").exits(1);
    ran.says("OLE").says("1 MiB on standard error");
}

#[test]
fn python_is_not_pypy() {
    let scratch = problem("test_cases: [{PASS}]");
    scratch.write("who.py", "import sys\nprint(int(sys.implementation.name == 'cpython'))");
    scratch.xtask("judge --data p --source who.py").exits(0).lacks("pypy");
}

#[test]
fn clangs_languages_are_cpp() {
    let checker = "checker: {name: bridged, args: {files: c.cpp, lang: CLPP17}}";
    let scratch = problem(&format!("{checker}\ntest_cases: [{{FAIL}}]"));
    scratch.write("p/c.cpp", "namespace any {}\nint main() {}");
    assert_eq!(marked(&scratch, "cat.sh"), "AC = 1.0");
}

#[test]
fn a_bridged_programs_status_counts_even_after_a_traceback() {
    for key in ["checker: {name: bridged, args: {files: t.py}}", "interactive: {files: t.py}"] {
        let scratch = problem(&format!("{key}\ntest_cases: [{{PASS}}, {{FAIL}}]"));
        scratch.write("p/t.py", "import sys\nassert open(sys.argv[-1]).read() == '1\\n'");
        assert_eq!(marked(&scratch, "cat.sh"), "AC WA = 1.0", "{key}");
        scratch.xtask("mark --data p cat.sh").says("rejects it: AssertionError");
    }
}

#[test]
fn yaml_is_read_as_pyyaml_reads_it() {
    for (init, expected) in [
        ("test_cases:\n- {\n  PASS, points: 15\n}\n- batched: [\n  {PASS}\n  ]", "AC AC = 16.0"),
        ("test_cases: [\n{PASS}\n]", "AC = 1.0"),
        ("test_cases:\n- &c {PASS, points: 15}\n- {points: 5, <<: *c}", "AC AC = 20.0"),
        ("test_cases:\n- &c {PASS}\n- &d {FAIL, points: 7}\n- <<: [*c, *d]", "AC WA AC = 8.0"),
        ("output_limit_length: 50_000_000\ntest_cases: [{PASS, points: 1_0}]", "AC = 10.0"),
        ("points: 2\ntest_cases: [{PASS}]\npoints: 3", "AC = 3.0"),
        ("test_cases: [{PASS}]\nhints: |\n  unicode", "AC = 1.0"),
    ] {
        assert_eq!(marked(&problem(init), "cat.sh"), expected, "{init}");
    }
    for (init, complaint) in [
        ("test_cases:\n- {<<: 5}", "init.yml:2:4: expected keys and values to merge"),
        ("hints: [!a, b]", "init.yml:1:9: found character that cannot start"),
        ("test_cases:\n- *lost", "init.yml:2:3: found undefined alias"),
        ("test_cases: &all [*all]", "init.yml:1:13: it nests too deep"),
        ("test_cases:\n\t- {PASS}", "init.yml:2:1: found character that cannot start"),
    ] {
        problem(init).judge("cat", "").exits(2).says(complaint);
    }
}
