//! A bundle keeps all that its solution uses of a library, and nothing else.

#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::authoring::empty_workspace;
use crate::common::{root, Ran, Scratch};

/// If pruning breaks a bundle, the whole library is put back. This function shows when that happens.
const CANARY: &str = "\npub fn canary() {}\n";

/// A workspace with the problem `trial`, and with `extra` at the end of gridcore.
fn workspace(extra: &str) -> Scratch {
    let scratch = empty_workspace();
    scratch.xtask("new trial").exits(0);
    let library = "crates/gridcore/src/lib.rs";
    scratch.write(library, scratch.read(library) + extra + CANARY);
    scratch
}

/// Bundles `program`, builds it as `./all`, and returns the bundle.
fn build(scratch: &Scratch, program: &str) -> String {
    scratch.write("crates/trial/src/contest.rs", program);
    scratch.xtask("bundle trial -o all.rs").exits(0);
    let bundle = scratch.read("all.rs");
    assert!(!bundle.contains("canary"), "pruning broke this:\n{program}");
    for flags in [["--edition=2024", "--emit=metadata"], ["--edition=2021", "--emit=link"]] {
        let mut rustc = Command::new("rustc");
        rustc.args(flags).args(["--deny=warnings", "all.rs"]).current_dir(scratch.path(""));
        Ran::from(rustc.output().unwrap()).exits(0);
    }
    bundle
}

fn output(scratch: &Scratch) -> String {
    let ran = Command::new(scratch.path("all")).current_dir(scratch.path("")).output();
    Ran::from(ran.unwrap()).exits(0).stdout
}

fn rust_files(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.path().extension().is_some_and(|it| it == "rs"));
    files.map(|entry| fs::read_to_string(entry.path()).unwrap()).collect()
}

/// The doc examples of `source`, each as a statement that does what rustdoc would.
fn doc_examples(source: &str) -> Vec<String> {
    let docs = source.lines().map(str::trim_start);
    let docs = docs.filter_map(|line| line.strip_prefix("///").or(line.strip_prefix("//!")));
    let docs: String =
        docs.map(|line| line.trim().trim_start_matches("# ").to_owned() + "\n").collect();
    let statement = |block: &str| {
        let (tag, code) = block.split_once('\n')?;
        let call = match code {
            _ if code.contains("fn main") => format!("(|| {{ {code} main(); }})()"),
            _ if code.contains("Ok::<") => format!("(|| {{ {code} }})().unwrap()"),
            _ => format!("(|| {{ {code} }})()"),
        };
        match tag {
            "" => Some(format!("{call};\n")),
            "no_run" | "should_panic" => Some(format!("if false {{ {call}; }}\n")),
            _ => None,
        }
    };
    docs.split("```").skip(1).step_by(2).filter_map(statement).collect()
}

#[test]
fn every_doc_example_of_gridcore_holds_in_a_bundle() {
    // One program for each example would be the sharpest test, but would take minutes.
    const PROGRAMS: usize = 6;
    let sources = rust_files(&root().join("crates/gridcore/src"));
    let examples: Vec<_> = sources.iter().flat_map(|source| doc_examples(source)).collect();
    assert!(examples.len() > 2 * PROGRAMS);
    let scratch = workspace("");
    for first in 0..PROGRAMS {
        let body: String = examples.iter().skip(first).step_by(PROGRAMS).cloned().collect();
        build(&scratch, &format!("#[allow(unused)]\nfn main() {{\n{body} print!(\"done\"); }}"));
        assert!(output(&scratch).ends_with("done"));
    }
    for program in rust_files(&root().join("crates/gridcore/examples")) {
        build(&scratch, &program);
    }
}

/// Most of this is used without being named. All that is unused has `spare` in its name.
const LIBRARY: &str = r#"
pub mod odd {
    use std::fmt::Write as _;

    pub struct Counter(pub u8);
    pub struct SpareType;
    pub type Alias = Counter;
    pub const WIDTH: usize = 3;
    const SPARE_CONSTANT: u8 = 0;
    const LABEL: &str = "dropped";

    impl Counter {
        pub const START: u8 = 1;
        pub fn new() -> Self { Self::with(Self::START) }
        fn with(value: u8) -> Self { Self(value) }
        pub fn by_alias() -> u8 { 2 }
        pub fn by_macro(&self) -> u8 { 3 }
        pub fn by_path(&self) -> u8 { 4 }
        pub fn hides(&self) -> u8 { 5 }
        pub fn spare_method(&self) -> u8 { SPARE_CONSTANT }
        pub fn text(&self) -> String {
            let mut text = String::new();
            write!(text, "{:0WIDTH$}", self.0).unwrap();
            text
        }
    }
    impl SpareType {
        pub fn new() -> Self { Self }
    }
    impl Drop for Counter {
        fn drop(&mut self) { print!(" {LABEL}") }
    }
    impl std::ops::Add<u8> for &Counter {
        type Output = u8;
        fn add(self, other: u8) -> u8 { self.0 + other }
    }
    impl From<SpareType> for Counter {
        fn from(_: SpareType) -> Self { Self(0) }
    }

    pub trait Twice { fn twice(&self) -> u8; }
    pub trait Small { fn small(&self) -> u8; }
    pub trait SpareTrait { fn spare_call(&self) {} }
    impl<T: Small> Twice for T { fn twice(&self) -> u8 { 2 * self.small() } }
    impl Small for bool { fn small(&self) -> u8 { 4 } }
    impl SpareTrait for bool {}

    macro_rules! define { ($name:ident) => { pub fn $name() -> u8 { helper() } }; }
    define!(made);
    fn helper() -> u8 { 9 }
}
"#;

const PROGRAM: &str = r#"
use gridcore::odd::*;

macro_rules! call { ($value:expr, $method:ident) => { $value.$method() }; }

#[allow(dead_code)]
trait Fallback { fn hides(&self) -> u8 { 0 } }
impl Fallback for Counter {}

fn main() {
    let it = Counter::new();
    let by_names = [Alias::by_alias(), call!(it, by_macro), <Counter>::by_path(&it), it.hides()];
    print!("{} {by_names:?} {} {} {}", it.text(), &it + 6, true.twice(), made());
}
"#;

#[test]
fn what_is_used_without_its_name_stays_and_what_is_unused_goes() {
    let scratch = workspace(LIBRARY);
    // With a condition on the platform, names decide alone.
    for condition in ["", "#[cfg(unix)] const _: () = ();"] {
        let bundle = build(&scratch, &format!("{PROGRAM}{condition}"));
        assert_eq!(output(&scratch), "001 [2, 3, 4, 5] 7 8 9 dropped");
        assert!(!bundle.to_lowercase().contains("spare") && !bundle.contains("Grid"), "{bundle}");
    }
}

#[test]
fn a_method_that_only_shares_its_name_goes_unless_another_platform_may_need_it() {
    let library = "pub struct Bag; impl Bag { pub fn len(&self) -> usize { 12345 } }";
    let scratch = workspace(library);
    let program = "pub fn take(_: gridcore::Bag) -> usize { \"ab\".len() }\n\
        fn main() { take(gridcore::Bag); }\n";
    assert!(!build(&scratch, program).contains("12345"));
    let elsewhere = "#[cfg(windows)] fn other() { gridcore::Bag.len(); }";
    assert!(build(&scratch, &format!("{program}{elsewhere}")).contains("12345"));
}

#[test]
fn where_names_mislead_the_whole_library_stays() {
    // Only inference leads from the call to `Hidden`, so its impl seems unused.
    let library = "#[derive(Default)] pub struct Hidden; pub struct Door;\n\
        impl std::ops::Add<Hidden> for Door { type Output = u8; fn add(self, _: Hidden) -> u8 { 7 } }";
    let scratch = workspace(library);
    let program = "fn main() { let _ = gridcore::Door + Default::default(); println!(\"42\") }";
    scratch.write("crates/trial/src/contest.rs", program);
    scratch.xtask("bundle trial --check").exits(0).lacks("warning:").says("canary");
}
