//! Compilers and interpreters: whose fault a failed build is, and what the cache keeps.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};

use crate::common::{column, eventually, root, Ran, Scratch, ADD, SHELL, SUMS};

fn write_script(scratch: &Scratch, name: &str, text: &str) {
    scratch.write(name, format!("#!/bin/sh\n{text}"));
    fs::set_permissions(scratch.path(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// Runs `xtask` with the scratch folder's `folder` first in PATH.
fn with_path(scratch: &Scratch, folder: &str, args: &str) -> Ran {
    let path = format!("{}:{}", scratch.path(folder).display(), std::env::var("PATH").unwrap());
    scratch.command(args).env("PATH", path).output().unwrap().into()
}

#[test]
fn a_tool_that_can_never_start_is_the_judges_error() {
    let scratch = Scratch::with(&SUMS);
    for (name, broken, sound) in [
        (
            "Check.java",
            "public class Check { void start(String[] a) {} int main(int a) { return 0; } }",
            "public class Check { public static void main(String[] a) {} }",
        ),
        ("check", "#!/usr/bin/env python3\nif", "#!/usr/bin/env python3\r\npass"),
        ("check", "#!/usr/bin/env node\nif", "#!/usr/bin/env node\n0"),
        ("check", "#!/bin/bash -e\nif", "#!/bin/bash -e\ntrue"),
        ("check", "#!/usr/bin/perl -w\nif", "#!/usr/bin/perl -w\n1"),
        ("check", "#!/usr/bin/awk -f\nBEGIN {", "#!/usr/bin/awk -f\nBEGIN { exit ARGC != 4 }"),
        ("folder/run", "#!/bin/sh\nif", "#!/bin/sh\ntrue"),
    ] {
        let flag = format!("--checker {}", name.trim_end_matches("/run"));
        scratch.write(name, broken);
        scratch.judge("true", &flag).exits(2).says("JE  p/1").says("does not build");
        scratch.write(name, sound);
        scratch.judge("true", &flag).exits(0);
    }
}

#[test]
fn a_compiler_that_fails_on_any_program_gives_no_compile_error() {
    let scratch = Scratch::with(&[&SUMS[..], &[("in/a.sh", ADD), ("in/b.sh", "if")]].concat());
    let row = "[sh]\nextensions = ['sh']\nbuild = 'shc {main}'\nrun = 'sh {main}'\ntrivial = ':'";
    scratch.write("languages.toml", row);
    let verdicts = |compiler: &str, status| {
        write_script(&scratch, "bin/shc", compiler);
        with_path(&scratch, "bin", "mark --data p in --json marks.json").exits(status);
        let report: serde_json::Value = serde_json::from_str(&scratch.read("marks.json")).unwrap();
        column(&report["solutions"], "verdict")
    };
    assert_eq!(verdicts("echo cannot start a thread; exit 1", 2), "JE JE");
    assert_eq!(verdicts("[ $1 = Main.sh ] || kill -9 $$", 2), "JE JE");
    let short = "[ $1 = Main.sh ] && exit; echo No space left on device >&2; exit 1";
    assert_eq!(verdicts(short, 2), "JE JE");
    assert_eq!(verdicts("sh -n $1", 0), "AC CE");

    scratch.write("quotes.c", "int main() { oops(\"No space left on device\") }");
    assert_eq!(scratch.verdicts("1 --data p --source quotes.c"), "CE");
}

#[test]
fn the_first_build_command_that_works_here_is_used() {
    let c = "#include <stdio.h>\nint main() { printf(\"%d\", N); }";
    let scratch = Scratch::with(&[&SUMS[..], &[("a.c", c)]].concat());
    let commands = ["-std=c3000 -DN=1", "-DN=3", "-DN=2"];
    let commands = commands.map(|flags| format!("gcc {flags} -o {{program}} {{files}}"));
    scratch.write("languages.toml", format!("[c]\nbuild = {commands:?}"));
    assert_eq!(scratch.verdicts("1 --data p --source a.c"), "AC");
    scratch
        .write("a.cpp", "#include <cstdio>\nint main() { printf(\"%zu\", 3uz); if consteval {} }");
    assert_eq!(scratch.verdicts("1 --data p --source a.cpp"), "AC");
}

#[test]
fn node_has_a_stack_and_a_heap_that_fit_the_memory_limit() {
    let scratch = Scratch::with(&SUMS);
    for (source, verdict) in [
        ("const depth = (n) => (n ? depth(n - 1) + 1 : 0); depth(500000);", "AC"),
        ("let kept; for (let i = 0; i < 600; i++) kept = new Array(300000).fill(i);", "AC"),
        (
            "const kept = []; for (let i = 0; i < 600; i++) kept.push(new Array(300000).fill(i));",
            "MLE",
        ),
    ] {
        scratch.write("a.js", format!("{source}\nconsole.log(3);"));
        assert_eq!(
            scratch.verdicts("1 --data p --source a.js --time-limit 30"),
            verdict,
            "{source}"
        );
    }
}

#[test]
fn java_that_runs_out_of_memory_in_a_thread_is_over_the_limit() {
    let java = "class Main { public static void main(String[] a) {
        new Thread(() -> System.out.println(new long[50_000_000].length)).start(); } }";
    let scratch = Scratch::with(&[&SUMS[..], &[("Main.java", java)]].concat());
    assert_eq!(scratch.verdicts("1 --data p --source Main.java --time-limit 30"), "MLE");
}

#[test]
fn a_shim_is_asked_once_for_the_real_interpreter() {
    let scratch = Scratch::with(&SUMS);
    scratch.write("work/a.py", "print(sum(map(int, input().split())))");
    let log = scratch.path("log");
    let shim = format!("printf x >> {}; PATH=${{PATH#*:}} exec python3 \"$@\"", log.display());
    for (folder, solution, calls) in [
        ("shims", "--source work/a.py", "x"),
        ("shims", "--cmd 'python3 work/a.py'", "x"),
        // Any other script may be there to set something up for each run.
        ("wrappers", "--cmd 'python3 work/a.py'", "xx"),
    ] {
        write_script(&scratch, &format!("{folder}/python3"), &shim);
        scratch.write("log", "");
        with_path(&scratch, folder, &format!("judge --data p --time-limit 20 {solution}")).exits(0);
        assert_eq!(scratch.read("log"), calls, "{folder} {solution}");
    }
}

#[test]
fn the_precompiled_header_is_used_only_where_it_changes_nothing() {
    let scratch = Scratch::with(&SUMS);
    // A small header stands in for the slow one. `-H` marks a precompiled one with `!`.
    let log = scratch.path("log");
    write_script(
        &scratch,
        "bin/g++",
        &format!("PATH=${{PATH#*:}} exec g++ -H \"$@\" 2> {}", log.display()),
    );
    scratch.write("languages.toml", "[cpp]\nprecompile = 'assert.h'");
    let is_used = |start: &str, status| {
        let main = "extern \"C\" int puts(const char *); int main() { assert(N); puts(\"3\"); }";
        scratch.write("work/a.cpp", format!("{start}\n{main}"));
        with_path(&scratch, "bin", "judge 1 --data p --source work/a.cpp --unconfined")
            .exits(status);
        scratch.read("log").starts_with("! ")
    };
    assert!(!is_used("#include <assert.h>\n#define N 1", 0));
    let headers = scratch.path(".cache/xtask/headers");
    eventually(|| {
        fs::read_dir(&headers).unwrap().all(|it| it.unwrap().path().extension().is_none())
    });
    assert!(is_used("// mine\n#include<assert.h>\n#include <assert.h>\n#define N 0", 1));
    assert!(!is_used("#define NDEBUG\n#include <assert.h>\n#define N 0", 0));
}

#[test]
fn the_cache_drops_what_was_used_longest_ago() {
    let scratch = Scratch::with(&[&SUMS[..], &[SHELL]].concat());
    let entries = [("marks/a", 9), ("headers/b", 5), ("build/c", 3), ("build/d", 0)];
    for (name, hours_ago) in entries {
        scratch.write(&format!(".cache/xtask/{name}"), "");
        // The file is sparse, so it takes no room on the disk.
        let file = File::create(scratch.path(&format!(".cache/xtask/{name}"))).unwrap();
        file.set_len(900 << 20).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(hours_ago * 3600)).unwrap();
    }
    scratch.judge("true", "").exits(1);
    let are_kept = entries.map(|(name, _)| scratch.path(&format!(".cache/xtask/{name}")).exists());
    assert_eq!(are_kept, [false, false, true, true]);
}

#[test]
fn a_loose_rust_file_may_use_the_workspaces_library() {
    let rust = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
        let numbers: Vec<usize> = text.split_whitespace().map(|it| it.parse().unwrap()).collect();
        let size = gridcore::Size::new(numbers[0], numbers[1]);
        println!(\"{}\", size.rows + size.cols); }";
    let scratch = Scratch::with(&[&SUMS[..], &[("a.rs", rust)]].concat());
    assert_eq!(scratch.verdicts("--data p --source a.rs"), "CE CE");
    let mut judge = scratch.command("judge --data");
    judge.args(["p", "a.rs"].map(|name| scratch.path(name)));
    judge.current_dir(root()).env("CARGO", env!("CARGO"));
    Ran::from(judge.output().unwrap()).exits(0);
}

#[test]
fn a_compiled_program_hides_no_header() {
    let adds = r#"#include <queue>
        #include <iostream>
        int main() {
            int a, b;
            std::cin >> a >> b;
            std::cout << a + b << std::endl;
        }"#;
    // Only the compiler can tell that this file needs its neighbour.
    let by_macro = format!("#define PART \"part.inc\"\n#include PART\n{adds}");
    let scratch = Scratch::with(&SUMS);
    for (name, text) in [("own/queue.cpp", adds), ("w/a.cpp", &by_macro), ("w/part.inc", "")] {
        scratch.write(name, text);
    }
    for (program, source) in [("own/queue", "own"), ("w/queue", "w/a.cpp")] {
        scratch.write(program, b"\x7FELF\x02\x01");
        scratch.xtask(&format!("judge --data p --source {source}")).exits(0);
    }
}

/// Runs `xtask` with more variables.
fn with_variables(scratch: &Scratch, variables: &[(&str, &str)], args: &str) -> Ran {
    scratch.command(args).envs(variables.iter().copied()).output().unwrap().into()
}

#[test]
fn the_users_variables_and_folders_change_no_verdict() {
    let java = r#"public class Main { public static void main(String[] a) {
        System.out.println(String.format("%.1f", 1.5).equals("1.5") ? "é" : "no"); } }"#;
    let scratch = Scratch::with(&[
        ("p/1.in", ""),
        ("p/1.ans", "é\n"),
        ("package.json", r#"{"type": "module"}"#),
        ("c/Main.java", java),
        ("c/a.js", "require('fs'); console.log(process.env.FORCE_COLOR ? 'no' : 'é')"),
        ("c/a.py", "print('é' if __debug__ else 'no')"),
    ]);
    let variables = [
        ("FORCE_COLOR", "1"),
        ("JAVA_TOOL_OPTIONS", "-Duser.language=de"),
        ("LC_ALL", "C"),
        ("PYTHONIOENCODING", "ascii"),
        ("PYTHONOPTIMIZE", "1"),
    ];
    for flag in ["", "--unconfined"] {
        let mark = format!("mark --data p c --time-limit 30 {flag}");
        with_variables(&scratch, &variables, &mark).exits(0).says("3 accepted");
    }
}

#[test]
fn a_languages_own_variables_and_files_are_in_the_cache_key() {
    let scratch =
        Scratch::with(&[&SUMS[..2], &[("c/a.sh", "echo $((A + $(cat $FILE)))")]].concat());
    for (a, b, verdict) in [(1, "2", "AC"), (2, "2", "WA"), (2, "01", "AC")] {
        let variables = format!("A={a} FILE={}", scratch.path("lib/b").display());
        scratch.write("languages.toml", format!("{}environment = '{variables}'", SHELL.1));
        scratch.write("lib/b", b);
        assert_eq!(scratch.json("mark --data p c", 0)["solutions"][0]["verdict"], verdict);
    }
}

const USES_ADD: &str = r#"#include <stdio.h>
    int plus(int a, int b);
    int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", plus(a, b)); }"#;
const WRAPS_ADD: &str = "#include <add.h>\nint plus(int a, int b) { return add(a, b); }\n";

#[test]
fn a_build_depends_on_the_library_headers_that_it_read() {
    let scratch = Scratch::with(&SUMS);
    scratch.write("c/one.cpp", format!("{WRAPS_ADD}{USES_ADD}"));
    scratch.write("c/two/a.c", WRAPS_ADD);
    scratch.write("c/two/main.c", USES_ADD);
    scratch.write("languages.toml", "[c]\ninclude = ['my lib']");
    let library = scratch.path("my lib");
    let variables = [("CPLUS_INCLUDE_PATH", library.to_str().unwrap())];
    for (sum, verdicts) in [("a + b", "2 accepted"), ("a - b", "2 WA")] {
        scratch.write("my lib/add.h", format!("static int add(int a, int b) {{ return {sum}; }}"));
        with_variables(&scratch, &variables, "mark --data p c").exits(0).says(verdicts);
        with_variables(&scratch, &variables, "mark --data p c").says("4 of 4 results were known");
    }
}

#[test]
fn fresh_builds_again() {
    let scratch = Scratch::with(&[&SUMS[..], &[("c/a.sh", ADD)]].concat());
    let build = format!("sh -c 'printf x >> {}'", scratch.path("log").display());
    let row = format!("[sh]\nextensions = ['sh']\nbuild = \"{build}\"\nrun = 'sh {{main}}'");
    scratch.write("languages.toml", row);
    for (flag, builds) in [("", "x"), ("", "x"), ("--fresh", "xx"), ("", "xx")] {
        scratch.xtask(&format!("mark --data p c --unconfined {flag}")).exits(0).says("1 accepted");
        assert_eq!(scratch.read("log"), builds);
    }
}

#[test]
fn a_programs_own_header_is_found_and_hides_none_of_the_systems() {
    let scratch = Scratch::with(&SUMS);
    for (folder, header, line) in [
        ("a", "time.h", "\"time.h\""),
        ("b", "include/time.h", "\"time.h\""),
        ("c", "include/three.h", "<three.h>"),
    ] {
        let main = "int main() { printf(\"%d\", three()); }";
        let source = format!("#include <cstdio>\n#include <ctime>\n#include {line}\n{main}");
        scratch.write(&format!("{folder}/main.cpp"), source);
        scratch.write(&format!("{folder}/{header}"), "inline int three() { return 3; }");
        scratch.xtask(&format!("judge 1 --data p --source {folder}")).exits(0);
    }
}

#[test]
fn a_precompiled_header_that_is_outdated_or_spoilt_changes_no_verdict() {
    let scratch = Scratch::with(&SUMS);
    scratch.write("languages.toml", "[cpp]\nprecompile = 'all.h'\ninclude = ['lib']");
    let verdict = |comment: &str| {
        let main = "int main() { printf(\"%d\", N); }";
        scratch.write("work/a.cpp", format!("#include <all.h>\n{main} // {comment}"));
        let verdict = scratch.verdicts("1 --data p --source work/a.cpp");
        let headers = || fs::read_dir(scratch.path(".cache/xtask/headers")).unwrap().flatten();
        eventually(|| headers().all(|it| it.path().extension().is_none()));
        (verdict, headers().next().unwrap().path().join("all.h.gch"))
    };
    scratch.write("lib/all.h", "#include <stdio.h>\n#define N 3");
    assert_eq!([verdict("makes it").0, verdict("uses it").0], ["AC", "AC"]);
    scratch.write("lib/all.h", "#include <stdio.h>\n#define N 4");
    let (after_the_edit, precompiled) = verdict("uses it");
    assert_eq!(after_the_edit, "WA");
    let file = File::options().write(true).open(precompiled).unwrap();
    file.set_len(file.metadata().unwrap().len() / 2).unwrap();
    assert_eq!(verdict("finds half of it").0, "WA");
}

#[test]
fn a_new_header_and_an_edited_python_package_leave_no_stale_verdict() {
    let scratch = Scratch::with(&[
        ("p/1.in", ""),
        ("p/1.ans", "3"),
        ("in/a.c", "#include <stdio.h>\n#include <three.h>\nint main() { puts(THREE); }"),
        ("in/b.py", "import three\nprint(three.THREE)"),
        ("in/c.py", "import edited\nprint(edited.THREE)"),
        ("first/other.h", ""),
        ("second/three.h", "#define THREE \"3\""),
        ("project/edited.py", "THREE = 3"),
    ]);
    let ask = ["-c", "import site; print(site.getusersitepackages(), end='')"];
    let base = ("PYTHONUSERBASE", scratch.path("base"));
    let packages = std::process::Command::new("python3").args(ask).envs([base.clone()]).output();
    let packages = String::from_utf8(packages.unwrap().stdout).unwrap();
    scratch.write(&format!("{packages}/three.py"), "THREE = 3");
    scratch.write(&format!("{packages}/edited.pth"), scratch.path("project").to_str().unwrap());
    let mark = || {
        let mut command = scratch.command("mark --data p in --time-limit 20");
        Ran::from(command.envs([base.clone()]).env("CPATH", "first:second").output().unwrap())
    };
    mark().says("3 accepted");
    scratch.write("first/three.h", "#define THREE \"44\"");
    scratch.write(&format!("{packages}/three.py"), "THREE = 44");
    mark().says("1 accepted, 2 WA");
    scratch.write("project/edited.py", "THREE = 44");
    mark().says("0 accepted, 3 WA");
}
