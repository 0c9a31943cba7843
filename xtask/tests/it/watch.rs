//! `judge --watch`.

#![cfg(unix)]

use std::fs::File;
use std::process::Child;

use crate::common::{eventually, Scratch};

/// Ends a watcher even when its test fails.
struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn watch(scratch: &Scratch, args: &str) -> Watcher {
    let log = File::create(scratch.path("log")).unwrap();
    Watcher(scratch.command(args).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
}

#[test]
fn watch_follows_sources_and_cases_and_survives_a_compile_error() {
    let scratch =
        Scratch::workspace(&[("judge-data/shout/1.in", "a"), ("judge-data/shout/1.ans", "A")]);
    let _watcher = watch(&scratch, "judge --watch");
    let shows = |text| eventually(|| scratch.read("log").contains(text));
    shows("1 passed, 0 failed");
    scratch.write("src/main.rs", "fn main() { oops }");
    shows("the build failed");
    scratch.write("src/main.rs", "fn main() {}");
    shows("0 passed, 1 failed");
    scratch.write("judge-data/shout/2.in", "");
    scratch.write("judge-data/shout/2.ans", "");
    shows("1 passed, 1 failed");
}

#[test]
fn watch_follows_the_files_of_a_command() {
    let scratch = Scratch::with(&[("p/1.in", ""), ("p/1.ans", "a"), ("my sol.sh", "echo wrong")]);
    let _watcher = watch(&scratch, "judge --watch --data p --cmd \"sh 'my sol.sh'\"");
    eventually(|| scratch.read("log").contains("0 passed"));
    scratch.write("my sol.sh", "echo a");
    eventually(|| scratch.read("log").contains("1 passed"));
}

#[test]
fn watch_comes_to_rest_when_the_command_rewrites_its_own_file() {
    let scratch = Scratch::with(&[("p/1.in", ""), ("p/1.ans", "")]);
    let _watcher = watch(&scratch, "judge --watch --data p --cmd \"sh -c 'echo run >> built'\"");
    eventually(|| scratch.read("built").lines().count() == 2);
    std::thread::sleep(std::time::Duration::from_millis(1500));
    assert_eq!(scratch.read("built").lines().count(), 2);
}

#[test]
fn watch_misses_no_case_that_is_saved_during_a_run() {
    // Stands in for somebody who saves a case during each of the first two runs.
    let script = "echo >> runs; [ $(wc -l < runs) -ge 3 ] || echo >> p/1.in";
    let scratch = Scratch::with(&[("p/1.in", ""), ("p/1.ans", ""), ("sol.sh", script)]);
    let _watcher = watch(&scratch, "judge --watch --data p --cmd 'sh sol.sh'");
    eventually(|| scratch.read("runs").lines().count() == 3);
}

#[test]
fn watch_rebuilds_a_source_when_what_it_includes_changes() {
    let main = "#include <stdio.h>\n#include \"n.h\"\nint main() { puts(N); }";
    let scratch =
        Scratch::with(&[("p/01", ""), ("p/01.a", "2"), ("a.c", main), ("n.h", "#define N \"1\"")]);
    let _watcher = watch(&scratch, "judge --watch --data p --source a.c");
    eventually(|| scratch.read("log").contains("0 passed"));
    scratch.write("n.h", "#define N \"2\"\n");
    eventually(|| scratch.read("log").contains("1 passed"));
    scratch.write("p/02", "");
    scratch.write("p/02.a", "2");
    eventually(|| scratch.read("log").contains("2 passed"));
}

#[test]
fn watch_follows_a_contest_file_that_is_not_the_binary() {
    let scratch = Scratch::workspace(&[
        ("src/contest.rs", "fn main() { print!(\"A\") }"),
        ("judge-data/shout/1.in", "a"),
        ("judge-data/shout/1.ans", "A"),
    ]);
    let _watcher = watch(&scratch, "judge --watch");
    eventually(|| scratch.read("log").contains("1 passed, 0 failed"));
    scratch.write("src/contest.rs", "fn main() {}");
    eventually(|| scratch.read("log").contains("only contest.rs fails"));
}
