//! `add`: cases from files, from the terminal, and from the JSON of Competitive Companion.

#![cfg(unix)]

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{json, Value};

use crate::common::{Ran, Scratch, ADD, SHELL, SUMS};

/// A problem as the extension sends it.
fn page(title: &str) -> Value {
    json!({
        "name": title,
        "group": "Club - Week 1",
        "url": format!("https://example.org/{title}"),
        "interactive": false,
        "memoryLimit": 128,
        "timeLimit": 1500,
        "tests": [{"input": "1 2\n", "output": "3\n"}, {"input": "30 12\n", "output": "42\n"}],
        "testType": "single",
        "input": {"type": "stdin"},
        "output": {"type": "stdout"},
        "languages": {"java": {"mainClass": "Main", "taskClass": "Sum"}},
        "batch": {"id": "one", "size": 1}
    })
}

fn with(mut page: Value, key: &str, value: Value) -> Value {
    page[key] = value;
    page
}

fn add_from(scratch: &Scratch, page: &Value, words: &str) -> Ran {
    scratch.write("page.json", format!("{page:#}"));
    scratch.xtask(&format!("add --from page.json {words}"))
}

fn names_in(scratch: &Scratch, folder: &str) -> String {
    let entries = fs::read_dir(scratch.path(folder)).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.join(" ")
}

/// The arguments of the last command that was suggested.
fn next_command(ran: &Ran) -> &str {
    ran.stdout.lines().last().unwrap().split_once("xtask ").unwrap().1
}

#[test]
fn a_case_gets_the_next_number_and_is_never_stored_twice() {
    let scratch = Scratch::with(&[
        ("w/p/sample/07.in", "1 2\r\n"),
        ("w/p/sample/07.out", "3\r\n"),
        ("in", "5 5\n"),
        ("ans", "10\n"),
    ]);
    let add = |data: &str| scratch.xtask(&format!("add p --input in --answer ans --data {data}"));
    add("w").exits(0).says("wrote w/p/sample/8.in");
    assert_eq!(
        [scratch.read("w/p/sample/8.in"), scratch.read("w/p/sample/8.ans")],
        ["5 5\n", "10\n"]
    );
    add("w/p").exits(0).says("w/p/sample/8.in has this case already");
    scratch.write("in", "1 2\n");
    add("w").exits(2).says("07.in has this input, but not this answer");
    assert_eq!(names_in(&scratch, "w/p/sample"), "07.in 07.out 8.ans 8.in");
}

#[test]
fn a_slip_in_the_command_writes_nothing() {
    let scratch = Scratch::with(&[&SUMS[..], &[("in", "5 5\n"), ("p.zip", "")]].concat());
    for (words, complaint) in [
        ("q --input in --answer absent --data w", "cannot read absent"),
        ("q --answer in --data w", "--input"),
        ("../q --input in --answer in --data w", "is no problem's name"),
        ("q --input in --answer in --data p", "p is one problem's folder"),
        ("p --input in --answer in --data p.zip", "p.zip is a file"),
        ("q --data w", "no terminal"),
        ("q --port 1 --data w", "--port needs --listen"),
    ] {
        scratch.xtask(&format!("add {words}")).exits(2).says(complaint);
    }
    assert!(!scratch.path("w").exists());
    assert_eq!(names_in(&scratch, "p"), "1.ans 1.in 2.ans 2.in");
}

#[test]
fn with_no_name_a_case_goes_to_the_current_folder_and_its_answer_may_come_later() {
    let scratch = Scratch::with(&[SHELL, ("add.sh", ADD), ("q", "5 5\n"), ("a", "10\n")]);
    let ran = scratch.xtask("add --input q").exits(0).says("sample/1.in, with no answer");
    let judge = next_command(&ran).replace("YOUR_SOLUTION", "add.sh");
    scratch.xtask(&judge).exits(2).says("output:\n      10\n");
    scratch.xtask("add --input q --answer a").exits(0).says("wrote the answer to");
    scratch.xtask(&judge).exits(0).says("1 passed");
    assert_eq!(names_in(&scratch, "sample"), "1.ans 1.in");
}

#[test]
fn pages_go_in_folders_below_the_current_one() {
    let scratch = Scratch::with(&[SHELL, ("add.sh", ADD), ("a.out", "\x7FELF")]);
    for title in ["A", "B"] {
        let ran = add_from(&scratch, &page(title), "").exits(0);
        let judge = next_command(&ran).replace("YOUR_SOLUTION", "add.sh");
        assert_eq!(judge, format!("judge {} add.sh", title.to_lowercase()));
        scratch.xtask(&judge).exits(0).says("2 passed").says("of 1.5 s");
        scratch.xtask("add --input add.sh").exits(2).says("name the problem; . has a");
    }
}

#[test]
fn no_problem_is_made_inside_another() {
    for case in ["input/input00.txt", "tests/01", "small/deep/1.in", "in1.txt", "problem.toml"] {
        let scratch = Scratch::with(&[(&format!("sum/{case}"), ""), ("q", "6 2\n")]);
        scratch.xtask("add product --input q --data sum").exits(2).says("one problem's folder");
        add_from(&scratch, &page("Product"), "--data sum").exits(2);
        assert!(!scratch.path("sum/product").exists(), "{case}");
    }
    let scratch = Scratch::with(&[("week/sum/1.in", ""), ("q", "6 2\n")]);
    let add = || scratch.xtask("add product --input q --data week");
    add().exits(2).says("make the folder week/product first");
    fs::create_dir(scratch.path("week/product")).unwrap();
    add().exits(0);
}

#[test]
fn the_problems_of_two_pages_never_share_a_folder() {
    let scratch = Scratch::with(&[]);
    let other = with(page("Sum"), "tests", json!([{"input": "2 3\n", "output": "6\n"}]));
    add_from(&scratch, &page("Sum"), "--data w").exits(0);
    add_from(&scratch, &with(other.clone(), "url", json!("https://example.org/2")), "sum --data w")
        .exits(2)
        .says("choose another name");
    let unknown = with(other, "url", json!(null));
    add_from(&scratch, &unknown, "--data w").exits(0).says("wrote w/sum-2/sample/1.in");
    add_from(&scratch, &unknown, "--data w").exits(0).says("w/sum-2/sample/1.in has this case");
    assert_eq!(names_in(&scratch, "w/sum/sample"), "1.ans 1.in 2.ans 2.in");
}

#[test]
fn a_case_that_is_added_to_a_package_is_judged_with_it() {
    let scratch = Scratch::with(&[
        ("p/problem.yaml", ""),
        ("p/data/secret/1.in", "a\n"),
        ("p/data/secret/1.ans", "a\n"),
        ("in", "b\n"),
        ("ans", "c\n"),
    ]);
    scratch.xtask("add p --input in --answer ans --data p").exits(0);
    assert_eq!(scratch.verdicts("--data p --cmd cat"), "AC WA");
}

#[test]
#[cfg(target_os = "linux")]
fn a_case_is_pasted_into_the_terminal() {
    let scratch = Scratch::with(&[]);
    let paste = |keys: &str| {
        let terminal = nix::pty::openpty(None, None).unwrap();
        let mut keyboard = File::from(terminal.master);
        let mut command = scratch.command("add p --data w");
        command.stdin(terminal.slave).stdout(Stdio::piped()).stderr(Stdio::piped());
        let child = command.spawn().unwrap();
        keyboard.write_all(keys.as_bytes()).unwrap();
        Ran::from(child.wait_with_output().unwrap())
    };
    paste("1\n\x04\x04").exits(2).says("no answer was pasted");
    paste(&format!("{}\n\x04", "1".repeat(5000))).exits(2).says("too long for the terminal");
    assert!(!scratch.path("w").exists());

    paste("2\n\n1 2\n\n\x043\n\x04").exits(0).says("Paste the input").says("Paste the answer");
    assert_eq!(scratch.read("w/p/sample/1.in"), "2\n\n1 2\n");
    assert_eq!(scratch.read("w/p/sample/1.ans"), "3\n");
}

#[test]
fn a_page_becomes_samples_and_limits_that_the_next_command_uses() {
    let scratch = Scratch::with(&[SHELL, ("add.sh", r#"read a b; echo "$((a + b)) ""#)]);
    let ran = add_from(&scratch, &page("A. Two Numbers"), "--data w").exits(0);
    assert_eq!(names_in(&scratch, "w/a-two-numbers"), "problem.toml sample");
    let judge = next_command(&ran).replace("YOUR_SOLUTION", "add.sh");
    scratch.xtask(&judge).exits(0).says("2 passed").says("of 1.5 s").says("of 128 MiB");

    scratch.write("w/a-two-numbers/problem.toml", "time-limit = 9");
    // CPH stores its tests as they were typed, with an id.
    let tests =
        json!([{"id": 1, "input": "1 2", "output": "3"}, {"input": "2\r\n2", "output": "4"}]);
    let ran = add_from(&scratch, &with(page("A. Two Numbers"), "tests", tests), "--data w");
    ran.exits(0).says("1.in has this case already").says("the page has time-limit = 1.5");
    assert_eq!(scratch.read("w/a-two-numbers/problem.toml"), "time-limit = 9");
    assert_eq!(scratch.read("w/a-two-numbers/sample/3.in"), "2\n2\n");
}

#[test]
fn named_files_are_followed_and_what_cannot_be_is_noted() {
    let scratch = Scratch::with(&[SHELL, ("add.sh", &format!("({ADD}) < 'a \"b.in' > sum.out"))]);
    let named = with(page("Sum"), "input", json!({"type": "file", "fileName": "a \"b.in"}));
    let named = with(named, "output", json!({"type": "file", "fileName": "sum.out"}));
    add_from(&scratch, &named, "mine --data w").exits(0);
    assert_eq!(scratch.verdicts("--data w/mine --source add.sh"), "AC AC");

    let odd = with(named, "name", json!("Odd\ntime-limit = 7"));
    let odd = with(odd, "input", json!({"type": "regex", "pattern": ".*"}));
    let ran = add_from(&scratch, &with(odd, "timeLimit", json!(null)), "odd --data w").exits(0);
    ran.says("only by a pattern").says("no usable time limit");
    scratch.xtask("judge --data w/odd --cmd cat").exits(1).says("of 2 s");
    assert!(!scratch.read("w/odd/problem.toml").contains("-file"));

    add_from(&scratch, &with(page("Guess"), "interactive", json!(true)), "--data w")
        .exits(0)
        .says("its samples are no cases");
    assert_eq!(names_in(&scratch, "w/guess"), "problem.toml");
}

#[test]
fn a_name_is_made_from_a_title_in_any_script() {
    let scratch = Scratch::with(&[]);
    for (title, name) in [
        ("Б. Сумма чисел", "б-сумма-чисел"),
        ("P1001 两数之和", "p1001-两数之和"),
        ("संख्या योग", "संख्या-योग"),
        ("../../A+B \u{202E}?", "a-b"),
        // This is another page, whose title gives the same name.
        ("A - B", "a-b-2"),
        (&"x".repeat(500), &"x".repeat(60)),
    ] {
        add_from(&scratch, &page(title), "--data w").exits(0);
        assert_eq!(scratch.read(&format!("w/{name}/sample/2.ans")), "42\n", "{title}");
    }
    add_from(&scratch, &page("A - B"), "--data w").exits(0).says("w/a-b-2/sample/1.in has this");
    add_from(&scratch, &page("???"), "--data w").exits(2).says("name the problem yourself");
}

#[test]
fn bad_json_is_located_and_writes_nothing() {
    let scratch = Scratch::with(&[]);
    for (text, complaint) in [
        ("{\n  \"name\": x", "bad.json:2:11: expected value"),
        (r#"{"name": "A"}"#, "bad.json:1:13: missing field `tests`"),
        (r#"{"name": "A", "tests": [{"input": 1}]}"#, "bad.json:1:35: invalid type"),
        (r#"{"input": {"type": "file", "fileName": "../a"}}"#, "expected a file's name"),
        ("", "bad.json:1:1: "),
        (&" ".repeat(17 << 20), "larger than 16 MiB"),
    ] {
        scratch.write("bad.json", text);
        scratch.xtask("add --from bad.json --data w").exits(2).says(complaint);
    }
    assert!(!scratch.path("w").exists());
}

#[test]
fn judge_passes_over_an_added_problem_but_not_a_misspelt_one() {
    let scratch =
        Scratch::workspace(&[("judge-data/shout/1.in", "a\n"), ("judge-data/shout/1.ans", "A\n")]);
    add_from(&scratch, &page("Sum"), "").exits(0).says("cargo xtask new sum");
    scratch.xtask("judge").exits(0).says("sum is passed over").says("1 passed");
    let ran = scratch.xtask("add shout --input page.json --answer page.json").exits(0);
    assert_eq!(next_command(&ran), "judge shout");
    fs::rename(scratch.path("judge-data/shout"), scratch.path("judge-data/shuot")).unwrap();
    scratch.xtask("judge").exits(2).says("'shuot' names no binary");
}

/// `add --listen` on a port that the system picks.
struct Listener {
    child: Child,
    stdout: BufReader<ChildStdout>,
    address: String,
}

impl Listener {
    fn start(scratch: &Scratch) -> Self {
        let mut command = scratch.command("add --listen --port 0 --data w");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        let mut line = String::new();
        stdout.read_line(&mut line).unwrap();
        let address = line.split([' ', ';']).nth(2).unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{line}");
        Self { child, stdout, address }
    }

    /// Returns the status of the reply.
    fn send(&self, request: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut line = String::new();
        BufReader::new(stream).read_line(&mut line).unwrap();
        line.split(' ').nth(1).unwrap().into()
    }

    fn post(&self, origin: &str, kind: &str, body: impl ToString) -> String {
        let body = body.to_string();
        self.send(&format!(
            "POST / HTTP/1.1\r\nHost: localhost\r\nOrigin: {origin}\r\nContent-Type: {kind}\r\n\
             Content-Length: {}\r\n\r\n{body}",
            body.len()
        ))
    }

    fn finish(mut self, status: i32) -> String {
        let mut rest = String::new();
        self.stdout.read_to_string(&mut rest).unwrap();
        assert_eq!(self.child.wait().unwrap().code(), Some(status));
        rest
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

const EXTENSION: &str = "chrome-extension://abcdef";
const JSON: &str = "application/json";

#[test]
fn listening_stores_a_whole_contest_and_then_ends() {
    let scratch = Scratch::with(&[SHELL, ("add.sh", ADD)]);
    let listener = Listener::start(&scratch);
    let in_contest = |title| with(page(title), "batch", json!({"id": "contest", "size": 2}));
    assert_eq!(listener.post(EXTENSION, JSON, in_contest("A")), "200");
    assert_eq!(listener.post("moz-extension://1234", JSON, page("Alone")), "200");
    assert_eq!(listener.post(EXTENSION, JSON, in_contest("B")), "200");
    assert!(listener.finish(0).contains("judge YOUR_SOLUTION --data w/b"));
    assert_eq!(names_in(&scratch, "w"), "a alone b");
    assert_eq!(scratch.verdicts("b --data w --source add.sh"), "AC AC");
}

#[test]
fn listening_ends_if_a_page_of_the_contest_never_comes() {
    let scratch = Scratch::with(&[]);
    let listener = Listener::start(&scratch);
    let first = with(page("A"), "batch", json!({"id": "contest", "size": 2}));
    assert_eq!(listener.post(EXTENSION, JSON, first), "200");
    listener.finish(2);
    assert_eq!(names_in(&scratch, "w"), "a");
}

#[test]
fn listening_refuses_pages_and_bad_requests_and_goes_on() {
    let scratch = Scratch::with(&[]);
    let listener = Listener::start(&scratch);
    for origin in ["https://example.org", "http://localhost:8000", "null"] {
        assert_eq!(listener.post(origin, JSON, page("A")), "403");
    }
    assert_eq!(listener.post(EXTENSION, "text/plain", page("A")), "415");
    assert_eq!(listener.post(EXTENSION, JSON, "{"), "400");
    assert_eq!(listener.send("GET / HTTP/1.1\r\n\r\n"), "405");
    assert_eq!(listener.send("POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n"), "413");
    assert_eq!(listener.send("POST / HTTP/1.1\r\nContent-Type: application/json\r\n\r\n"), "411");
    assert_eq!(listener.send("\0\r\n\r\n"), "400");
    drop(TcpStream::connect(&listener.address).unwrap());
    assert!(!scratch.path("w").exists());

    assert_eq!(listener.post(EXTENSION, JSON, page("B")), "200");
    listener.finish(0);
    assert_eq!(names_in(&scratch, "w"), "b");
}
