//! The Windows build, run under Wine. `.ci/other-systems` builds it, and then runs these tests.

#![cfg(target_os = "linux")]

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::common::{column, eventually, root, Ran, Scratch, SUMS};

fn built(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("WINDOWS_BUILD").unwrap()).join(format!("{name}.exe"))
}

/// A folder in which Windows programs run.
struct Windows(Scratch);

impl Windows {
    fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Scratch::with(files);
        fs::copy(built("examples/misbehave"), scratch.path("misbehave.exe")).unwrap();
        Self(scratch)
    }

    fn one_case() -> Self {
        Self::with(&[("p/1.in", ""), ("p/1.ans", "ok\n")])
    }

    /// Builds `name.exe` from C. Such a program ends its lines with CRLF.
    fn compile(&self, name: &str, body: &str) {
        self.compile_with(&[], name, body);
    }

    fn compile_with(&self, flags: &[&str], name: &str, body: &str) {
        let headers = ["fcntl.h", "io.h", "stdio.h", "stdlib.h", "string.h", "windows.h"];
        let includes = headers.map(|header| format!("#include <{header}>\n")).concat();
        self.0.write("source.c", format!("{includes}int main(int argc, char **argv) {{ {body} }}"));
        let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
        gcc.args(["source.c", "-o", &format!("{name}.exe")]).current_dir(self.0.path(""));
        Ran::from(gcc.args(flags).output().unwrap()).exits(0);
    }

    fn command(&self, args: &str) -> Command {
        let mut wine = Command::new("wine");
        wine.arg(built("xtask")).args(shlex::split(args).unwrap()).current_dir(self.0.path(""));
        // With no manifest, it works as an installed judge does.
        wine.env_remove("CARGO_MANIFEST_DIR").env_remove("CARGO").env("LC_ALL", "C.UTF-8");
        wine.env("XDG_CACHE_HOME", format!("Z:{}", self.0.path(".cache").display()));
        wine.stdin(Stdio::null());
        wine
    }

    fn xtask(&self, args: &str) -> Ran {
        self.command(args).output().unwrap().into()
    }

    fn judge(&self, command: &str, flags: &str) -> Ran {
        self.xtask(&format!("judge --data p --cmd '{command}' --json report.json {flags}"))
    }

    fn misbehave(&self, how: &str, flags: &str) -> Ran {
        self.judge(&format!(r".\misbehave.exe {how}"), flags)
    }

    fn report(&self) -> Value {
        serde_json::from_str(&self.0.read("report.json")).unwrap()
    }

    /// How many copies of `misbehave` run in this folder. Linux sees each as a process.
    fn survivors(&self) -> usize {
        let is_survivor = |process: &PathBuf| {
            let command = fs::read(process.join("cmdline")).unwrap_or_default();
            let command = String::from_utf8_lossy(&command).replace('\0', " ");
            let is_here = fs::read_link(process.join("cwd")).is_ok_and(|it| it == self.0.path(""));
            is_here && command.contains("misbehave.exe") && !command.contains("xtask.exe")
        };
        fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .map(|entry| entry.path())
            .filter(is_survivor)
            .count()
    }
}

/// Wine is slow to start a program, above all on a busy machine.
const AMPLE: &str = "--time-limit 30";

const ADD: &str = r#"int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b);"#;

#[test]
#[ignore = "needs Wine"]
fn our_binaries_pass_our_cases_with_the_same_bytes() {
    let windows = Windows::with(&[]);
    for problem in fs::read_dir(root().join("judge-data")).unwrap() {
        let problem = problem.unwrap().path();
        let binary = built(problem.file_name().unwrap().to_str().unwrap());
        let (data, program) = (problem.display(), binary.display());
        windows.xtask(&format!("judge --data 'Z:{data}' --cmd '\"Z:{program}\"' {AMPLE}")).exits(0);

        // The judge forgives CRLF, so the bytes are compared without it.
        let samples = fs::read_dir(problem.join("sample")).unwrap().map(|it| it.unwrap().path());
        for input in samples.filter(|path| path.extension() == Some("in".as_ref())) {
            let mut wine = Command::new("wine");
            let output = wine.arg(&binary).stdin(fs::File::open(&input).unwrap()).output().unwrap();
            assert_eq!(output.stdout, fs::read(input.with_extension("ans")).unwrap());
        }
    }
}

#[test]
#[ignore = "needs Wine"]
fn a_crash_is_named() {
    let windows = Windows::one_case();
    windows.misbehave("exit 3", AMPLE).exits(1).says("RE  p/1").says("exit status 3");
    for (body, name) in [
        ("return *(volatile int *)0;", "an access violation"),
        ("return 7 * argc / (argc - 1);", "an integer division by zero"),
        // At a real overflow, Wine ends the thread with no exception. So the program raises one.
        ("RaiseException(EXCEPTION_STACK_OVERFLOW, 0, 0, 0);", "a stack overflow"),
        ("return -1;", "exit status -1"),
    ] {
        windows.compile("crash", body);
        windows.judge(r".\crash.exe", AMPLE).exits(1).says("RE  p/1").says(name);
    }
    windows.judge(r".\absent.exe", "").exits(2).says(r"cannot start '.\absent.exe'");
}

#[test]
#[ignore = "needs Wine"]
fn time_is_cpu_time_with_a_guard_on_sleep() {
    let windows = Windows::one_case();
    for how in ["spin", "wait-for spin"] {
        windows.misbehave(how, "--time-limit 2").says("TLE p/1").says("over the time limit");
    }
    windows.misbehave("nap", "--time-limit 1").says("TLE p/1").says("asleep or blocked");
}

#[test]
#[ignore = "needs Wine"]
fn memory_is_measured_and_limited() {
    let windows = Windows::one_case();
    windows.misbehave("touch 600", AMPLE).exits(1).says("MLE p/1").lacks("largest 0.0");
    // These never end by themselves.
    for how in ["hog", "wait-for hog"] {
        windows.misbehave(how, "--memory-limit 64 --time-limit 100").says("MLE p/1");
        assert!(windows.report()["cases"][0]["peak_kib"].as_u64().unwrap() > 64 * 1024);
    }
    windows.misbehave("reserve", AMPLE).exits(0);
    // Windows gives a stack of 2 MiB unless the linker is told otherwise.
    windows.misbehave("recurse 40", AMPLE).exits(0);
}

#[test]
#[ignore = "needs Wine"]
fn the_built_in_link_flags_let_c_recurse_deeply() {
    let windows = Windows::one_case();
    let table = include_str!("../../src/engine/program/languages.toml");
    let (_, after) = table.split_once("[c.windows]\nlink-flags = \"").unwrap();
    let flags: Vec<_> = after.split_once('"').unwrap().0.split(' ').collect();
    let body = r#"volatile char frame[1000] = {0};
                  return argc == 100000 ? puts("ok") < 0 : main(argc + 1, argv) + frame[0];"#;
    windows.compile("usual", body);
    windows.judge(r".\usual.exe", AMPLE).exits(1);
    windows.compile_with(&flags, "deep", body);
    windows.judge(r".\deep.exe", AMPLE).exits(0);
}

#[test]
#[ignore = "needs Wine"]
fn a_flood_is_stopped_on_either_stream() {
    let windows = Windows::one_case();
    windows.0.write("p/problem.toml", "output-limit = 1");
    windows.misbehave("flood", AMPLE).says("OLE p/1").says("on standard output");
    windows.misbehave("flood-stderr", AMPLE).says("OLE p/1").says("on standard error");
}

#[test]
#[ignore = "needs Wine"]
fn cases_are_named_with_slashes_and_a_rerun_line_can_be_pasted() {
    let windows = Windows::with(&[
        ("p/input/input01.txt", "1 2\n"),
        ("p/output/output01.txt", "3\n"),
        ("p/input/input02.txt", "2 2\n"),
        ("p/output/output02.txt", "5\n"),
    ]);
    fs::create_dir(windows.0.path("my work")).unwrap();
    windows.compile("my work/add", ADD);
    let ran = windows.judge(r#"".\my work\add.exe""#, AMPLE).exits(1).says("WA  p/input/input02");
    assert_eq!(column(&windows.report()["cases"], "case"), "input/input01 input/input02");
    assert!(ran.rerun().starts_with("judge p/input/input02 "), "{}", ran.rerun());

    windows.0.write("rerun.bat", format!("@\"Z:{}\" {}", built("xtask").display(), ran.rerun()));
    let mut cmd = Command::new("wine");
    cmd.args(["cmd", "/c", "rerun.bat"]).current_dir(windows.0.path(""));
    let ran = Ran::from(cmd.env_remove("CARGO_MANIFEST_DIR").env_remove("CARGO").output().unwrap());
    ran.says("WA  p/input/input02").says("0/1 passed");
}

#[test]
#[ignore = "needs Wine"]
fn crlf_fails_no_checker() {
    let windows = Windows::with(&SUMS);
    windows.compile("add", ADD);
    windows.compile("to_file", &format!(r#"freopen("out.txt", "w", stdout); {ADD}"#));
    windows.compile(
        "same_bytes",
        r#"char output[99] = {0}, answer[99] = {0};
           fread(output, 1, 98, fopen(argv[2], "rb"));
           fread(answer, 1, 98, fopen(argv[3], "rb"));
           return strcmp(output, answer) != 0;"#,
    );
    let flags = format!("--checker same_bytes.exe {AMPLE}");
    windows.judge(r".\add", &flags).exits(0);
    windows.judge(r".\to_file.exe", &format!("--output-file out.txt {flags}")).exits(0);
    windows.misbehave("touch 1", &flags).exits(1).says("the checker rejects it");
    windows.judge(r".\add", &format!("--checker misbehave.exe {AMPLE}")).exits(2).says("JE  p/1");
}

#[test]
#[ignore = "needs Wine"]
fn an_exchange_is_carried_and_the_first_failure_counts() {
    let windows = Windows::with(&[("p/1.in", "")]);
    windows.compile(
        "asks",
        r#"_setmode(0, _O_BINARY);
           for (int i = 0; i < 100; i++) {
               char reply[99] = {0}, right[99];
               printf("%d 1\n", i); fflush(stdout);
               sprintf(right, "%d\n", i + 1);
               if (!fgets(reply, 99, stdin) || strcmp(reply, right)) return 1;
           }"#,
    );
    let verdict = |body: &str| {
        windows.compile("answers", body);
        windows.judge(r".\answers.exe", &format!("--interactor asks.exe {AMPLE}"));
        column(&windows.report()["cases"], "verdict")
    };
    let answers = r#"int a, b; while (scanf("%d %d", &a, &b) == 2) {
                         printf("%d\n", a + b); fflush(stdout);
                     }"#;
    assert_eq!(verdict(answers), "AC");
    assert_eq!(verdict(&answers.replace("a + b", "a - b")), "WA");
    assert_eq!(verdict("return 3;"), "RE");
}

#[test]
#[ignore = "needs Wine"]
fn no_process_outlives_its_case_or_an_interrupted_judge() {
    let windows = Windows::one_case();
    windows.misbehave("leave nap", AMPLE).exits(0);
    eventually(|| windows.survivors() == 0);

    // Wine turns SIGINT into Ctrl-C.
    for signal in ["-INT", "-KILL"] {
        let args = r"judge --data p --time-limit 600 --cmd '.\misbehave.exe wait-for nap'";
        let mut judge = windows.command(args).spawn().unwrap();
        eventually(|| windows.survivors() == 2);
        Command::new("kill").args([signal, &judge.id().to_string()]).status().unwrap();
        assert!(!judge.wait().unwrap().success());
        eventually(|| windows.survivors() == 0);
        if signal == "-INT" {
            assert_eq!(fs::read_dir(windows.0.path(".cache/xtask/scratch")).unwrap().count(), 0);
        }
    }
}

#[test]
#[ignore = "needs Wine"]
fn a_zip_with_names_that_windows_cannot_hold_is_refused() {
    let windows = Windows::with(&[]);
    for (names, complaint) in [
        (["aux.in", "aux.ans"], "a name that Windows forbids"),
        (["a.in", "A.in"], "differs only in letter case"),
        (["a.in", "p/C:b.in"], "leaves the folder"),
    ] {
        let mut zip = Command::new("python3");
        let script = "import sys, zipfile
with zipfile.ZipFile('p.zip', 'w') as zip: [zip.writestr(name, '') for name in sys.argv[1:]]";
        zip.args(["-c", script]).args(names).current_dir(windows.0.path(""));
        Ran::from(zip.output().unwrap()).exits(0);
        windows.xtask("judge --data p.zip --cmd misbehave.exe").exits(2).says(complaint);
    }
}

#[test]
#[ignore = "needs Wine"]
fn a_folder_of_hand_ins_is_marked() {
    // Wine has no compiler, so the hand-ins are batch files. Only `[bat.windows]` makes them run.
    let language = r"[bat]
        extensions = ['bat']
        run = 'absent {main}'
        [bat.windows]
        build = 'cmd /c {main} check'
        run = 'C:\windows\system32\cmd.exe /c {main}'";
    let files = [
        ("languages.toml", language),
        (
            "class/ann/sum.bat",
            "@if .%1==.check exit 0\r\n@set /p line=\r\n@set /a sum=%line: =+%\r\n@echo %sum%\r\n",
        ),
        ("class/bob.bat", "@echo 3\r\n"),
        ("class/cy.bat", "@exit 1\r\n"),
    ];
    let windows = Windows::with(&[&SUMS[..], &files].concat());
    windows.xtask(&format!("mark --data p class --unconfined --json report.json {AMPLE}")).exits(0);
    windows.xtask("mark --data p class").exits(2).says("add --unconfined");
    let solutions = &windows.report()["solutions"];
    assert_eq!(column(solutions, "verdict"), "AC WA CE", "{solutions}");
    assert!(!windows.0.read("report.json").contains(r"\\"), "{solutions}");
}
