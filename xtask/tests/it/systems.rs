//! What `languages.toml` can say for one system, and the help for a compiler that is not GCC.

#![cfg(target_os = "linux")]

use crate::common::{Scratch, ADD, SUMS};

fn with_languages(table: &str, source: (&str, &str)) -> Scratch {
    Scratch::with(&[&SUMS[..], &[("languages.toml", table), source]].concat())
}

#[test]
fn only_this_systems_keys_hold_but_all_are_checked() {
    let table = "[sh]\nextensions = ['sh']\nrun = 'false'\n\
                 [sh.linux]\nrun = 'sh {main}'\n[sh.windows]\nrun = 'absent'\n";
    let scratch = with_languages(table, ("a.sh", ADD));
    assert_eq!(scratch.verdicts("--data p --source a.sh"), "AC AC");
    let judge = |more: &str| {
        scratch.write("languages.toml", format!("{table}{more}"));
        scratch.xtask("judge --data p --source a.sh").exits(2)
    };
    judge("[sh.macos]\nrunn = 'x'").says("languages.toml:9:1: runn: unknown key");
    judge("[sh.mac]\nrun = 'x'").says("languages.toml:8:5: mac: unknown system");
}

#[test]
fn the_first_installed_interpreter_is_used() {
    let table = "[sh]\nextensions = ['sh']\nbuild = 'absent -n {main}'\nrun = 'absent {main}'\n\
                 interpreters = ['also-absent', 'env ONE=1 sh', 'false']";
    let scratch = with_languages(table, ("a.sh", "read a b; echo $((a + b * ONE))"));
    assert_eq!(scratch.verdicts("--data p --source a.sh"), "AC AC");
}

#[test]
fn link_flags_reach_the_built_in_command() {
    let source = r#"#include <stdio.h>
        int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a PLUS b); }"#;
    let scratch = with_languages("[c.linux]\nlink-flags = '-DPLUS=+'", ("a.c", source));
    assert_eq!(scratch.verdicts("--data p --source a.c"), "AC AC");
}

#[test]
fn a_missing_header_of_gcc_is_not_the_solutions_fault() {
    // This compiler only prints what clang does.
    let table = r#"[cpp]
        build = '''sh -c "echo \"a.cpp:1:10: fatal error: 'bits/stdc++.h' file not found\"; false"'''"#;
    let scratch = with_languages(table, ("a.cpp", "#include <bits/stdc++.h>\nint main() {}"));
    scratch.xtask("judge --data p --source a.cpp").exits(2).says("or install GCC").lacks("CE ");
}
