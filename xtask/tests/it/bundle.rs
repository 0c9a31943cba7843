//! `bundle`: which files it reads, what it makes of their names, and `--check`.

#![cfg(unix)]

use std::fs;
use std::process::{Command, Stdio};

use crate::common::{root, Ran, Scratch};

#[test]
fn our_bundles_are_short_and_start_with_the_solution() {
    for problem in ["crossword-grid", "easysweeper"] {
        let mut xtask = Command::new(env!("CARGO_BIN_EXE_xtask"));
        let output = xtask.args(["bundle", problem, "--check"]).current_dir(root()).output();
        let Ran { stdout: bundle, stderr, .. } = Ran::from(output.unwrap()).exits(0);
        assert!(!stderr.contains("warning"), "{stderr}");
        let file = root().join("crates").join(problem).join("src/contest.rs");
        let solution = fs::read_to_string(file).unwrap();
        assert!(bundle.starts_with(solution.split("#[cfg").next().unwrap()), "{bundle}");
        let length = bundle.replace('\n', "\r\n").chars().count();
        assert!(length <= 12_000, "{problem} has {length} characters:\n{bundle}");
    }
}

const LIBRARY: &str = r#"
#[cfg(feature = "gone")]
mod gone;
mod inline {
    pub mod deep;
}
#[path = "odd name.rs"]
mod odd;

#[cfg_attr(feature = "gone", derive(Gone))]
pub struct Words {
    #[cfg(any(test, feature = "gone"))]
    pub gone: Gone,
    pub text: String,
}

pub fn words() -> Words {
    #[cfg(feature = "gone")]
    gone::call();
    // A comment stays.
    #[cfg(not(feature = "gone"))]
    let text = format!("é{}{}", crate::inline::deep::TEXT, odd::TEXT);
    Words { #[cfg(test)] gone: Gone, text }
}

#[cfg(test)]
mod tests {
    fn gone() {}
}
"#;

#[test]
fn a_bundle_follows_modules_and_conditions_and_leaves_strings_alone() {
    let scratch = Scratch::workspace(&[
        ("src/main.rs", "fn main() {\n    print!(\"{}\", shout::words().text);\n}\n"),
        ("src/lib.rs", LIBRARY),
        ("src/inline/deep/mod.rs", "pub const TEXT: &str = \"crate::a\n\n\n    b\";"),
        ("src/odd name.rs", "pub const TEXT: &str = \"!\";"),
        ("judge-data/shout/1.in", ""),
        ("judge-data/shout/1.ans", "écrate::a\n\n\n    b!"),
    ]);
    let bundle = scratch.xtask("bundle shout --check").exits(0).lacks("warning:").stdout;
    assert!(
        bundle.contains("// A comment stays.") && !bundle.to_lowercase().contains("gone"),
        "{bundle}"
    );

    scratch.xtask("bundle shout -o src/lib.rs").exits(2).says("is not a bundle");
    assert_eq!(scratch.read("src/lib.rs"), LIBRARY);
    scratch.xtask("bundle shout -o all.rs").exits(0);
    assert_eq!(scratch.read("all.rs"), bundle);

    scratch.write("src/odd name.rs", "pub const TEXT: &str = \"?\";");
    scratch.xtask("bundle shout -o all.rs --check").exits(1).says("WA");
}

const ONE_CASE: [(&str, &str); 2] =
    [("judge-data/shout/1.in", ""), ("judge-data/shout/1.ans", "1")];

#[test]
fn contest_rs_is_the_solution_if_it_is_a_program() {
    let scratch = Scratch::workspace(&ONE_CASE);
    scratch.write("src/main.rs", "mod contest;\nfn main() { print!(\"{}\", contest::ONE) }");
    scratch.write("src/contest.rs", "// It has no fn main().\npub const ONE: u8 = 1;");
    scratch.xtask("bundle shout --check").exits(0).lacks("warning:").says("mod contest");
    scratch.write("src/contest.rs", "fn main() {\n    let = 1;\n}");
    scratch.xtask("bundle shout").exits(2).says("src/contest.rs:2:9: expected");

    let solution = "//! The idea.\n\n/// The start.\nfn main() {\n    print!(\"1\"); // Why.\n}\n";
    scratch.write("src/contest.rs", solution);
    assert!(scratch
        .xtask("bundle shout --check")
        .exits(0)
        .lacks("warning:")
        .stdout
        .starts_with(solution));
}

#[test]
fn bundle_holds_in_every_kind_of_condition() {
    let scratch = Scratch::workspace(&ONE_CASE);
    let main = r#"
        #[cfg_attr(bundle, derive(Debug))]
        struct Unit;
        #[cfg(all(bundle, unix))]
        fn main() {
            let _ = format!("{Unit:?}");
            print!("{}", u8::from(cfg!(bundle) && !cfg!(feature = "full")));
        }
        #[cfg(not(bundle))]
        fn main() {}"#;
    scratch.write("src/main.rs", main);
    scratch.xtask("bundle shout --check").exits(0).lacks("warning:");
}

#[test]
fn a_check_counts_newlines_twice_and_builds_both_editions() {
    let scratch = Scratch::workspace(&ONE_CASE);
    scratch.write("src/main.rs", "//\n".repeat(20_000) + "fn main() { print!(\"1\") }");
    scratch.xtask("bundle shout -o all.rs --check").exits(1).says("has 800").says("1 passed");

    scratch.write("src/main.rs", "fn main() { let unused = 1; print!(\"1\") }");
    scratch.xtask("bundle shout --check").exits(0).says("warning: unused").says("1 passed");
    scratch.write("src/main.rs", "fn main() { let gen = 1; print!(\"{gen}\") }");
    scratch.xtask("bundle shout --check").exits(1).says("as edition 2024");
    scratch.write("src/main.rs", "fn main() { if let 1 = 1 && true { print!(\"1\") } }");
    scratch.xtask("bundle shout --check").exits(1).says("as edition 2021");
}

#[test]
fn checks_can_run_at_the_same_time() {
    let scratch = Scratch::workspace(&ONE_CASE);
    scratch.write("src/main.rs", "fn main() { print!(\"1\") }");
    let start = |_| {
        let mut command = scratch.command("bundle shout --check");
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for check in [(); 4].map(start) {
        Ran::from(check.wait_with_output().unwrap()).exits(0);
    }
    let mut left: Vec<_> = fs::read_dir(scratch.path("target/xtask/bundle"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name())
        .collect();
    left.sort();
    assert_eq!(left, ["shout", "shout.rs"]);
}

/// A workspace in which `shout` has `dependencies`, and can choose among three libraries.
fn with_libraries(dependencies: &str) -> Scratch {
    let manifest = |name| format!("[package]\nname = \"{name}\"\nedition = \"2021\"\n");
    let scratch = Scratch::workspace(&ONE_CASE);
    scratch.write("Cargo.toml", format!("[workspace]\n{}{dependencies}", manifest("shout")));
    let upper = "[lib]\nname = \"upper\"\ncrate-type = [\"cdylib\", \"rlib\"]\n\
        [dependencies]\nbase = { package = \"low-er\", path = \"../lower\" }";
    scratch.write("upper/Cargo.toml", manifest("upper-package") + upper);
    scratch.write("upper/src/lib.rs", UPPER);
    scratch.write("lower/Cargo.toml", manifest("low-er"));
    scratch.write("lower/src/lib.rs", "pub const ONE: u8 = 1;");
    scratch.write("windows/Cargo.toml", manifest("windows"));
    scratch.write("windows/src/lib.rs", "pub use std::os::windows::io::RawHandle;");
    scratch
}

const UPPER: &str = r#"
mod macros {
    #[macro_export]
    macro_rules! one {
        () => { $crate::deep::one() };
    }
    #[macro_export]
    macro_rules! spare { () => {} }
}
pub mod deep {
    pub fn one() -> u8 { base::ONE }
    pub fn by_macro() -> u8 { one!() }
}
pub mod prelude {
    pub use crate::deep::*;
    pub use crate::one;
}
pub struct Thing;
impl Thing {
    pub(crate) fn value(&self) -> u8 { 2 }
}
"#;

#[test]
fn a_library_can_be_named_in_any_way() {
    let scratch = with_libraries("[dependencies]\nupper-package.path = \"upper\"");
    for (imports, one) in [
        ("", "upper::deep::one()"),
        ("", "::upper::deep::one()"),
        ("use upper as u;", "u::deep::by_macro()"),
        ("use upper;", "upper::one!()"),
        ("use upper::{self, deep::one};", "one() * upper::deep::one()"),
        ("use {std::cmp::max, upper::{deep::{self as d}}};", "max(0, d::one())"),
        ("use upper::*;", "one!() * deep::one()"),
        ("use upper::prelude::*;", "one!() * by_macro()"),
        ("use upper::one;", "one!()"),
        ("mod m { use upper as u; pub fn f() -> u8 { u::one!() * upper::one!() } }", "m::f()"),
        ("#[macro_use] extern crate upper as u; mod m { pub fn f() -> u8 { one!() } }", "m::f()"),
        ("fn upper<T>() -> u8 { upper::one!() }", "upper::<u8>()"),
        (
            "trait Own { fn value(&self) -> u8 { 1 } } impl Own for upper::Thing {}",
            "upper::Thing.value()",
        ),
    ] {
        let main = format!("{imports}\nfn main() {{ print!(\"{{}}\", {one}) }}");
        scratch.write("src/main.rs", &main);
        let ran = scratch.xtask("bundle shout --check");
        assert!(
            ran.status == Some(0)
                && !ran.stdout.contains("spare")
                && !ran.stderr.contains("warning:"),
            "{}{}",
            ran.stdout,
            ran.stderr
        );
    }
}

#[test]
fn dependencies_may_be_renamed_or_for_another_platform_but_not_from_outside() {
    let scratch = with_libraries(
        "[dependencies]\n\
         my-name = { package = \"upper-package\", path = \"upper\" }\n\
         outside = \"1\"\n\
         [target.'cfg(windows)'.dependencies]\n\
         windows.path = \"windows\"\n\
         winapi = \"1\"",
    );
    let main = "#[cfg(windows)] use {winapi::um, windows::RawHandle};\n\
        fn main() { print!(\"{}\", my_name::one!()) }";
    scratch.write("src/main.rs", main);
    scratch.xtask("bundle shout -o all.rs").exits(0);
    let mut rustc = std::process::Command::new("rustc");
    rustc.args(["--edition=2021", "-Dwarnings", "all.rs"]).current_dir(scratch.path(""));
    Ran::from(rustc.output().unwrap()).exits(0);
    assert!(scratch.read("all.rs").contains("mod windows"));

    scratch.write("src/main.rs", "fn main() { outside::call() }");
    scratch.xtask("bundle shout").exits(2).says("src/main.rs uses outside");
}
