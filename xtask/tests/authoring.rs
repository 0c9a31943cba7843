//! `new` and `bundle`.

#![cfg(unix)]

mod common;

use std::fs;

use common::{root, Ran, Scratch};

#[test]
fn a_new_problem_passes_every_check_and_nothing_is_overwritten() {
    let scratch = Scratch::with(&[]);
    let manifest = fs::read_to_string(root().join("Cargo.toml")).unwrap();
    // Profiles name packages that this copy lacks, and optimising would only slow the test.
    let manifest = manifest.split("[profile.").next().unwrap().replace(", \"xtask\"", "");
    scratch.write("Cargo.toml", manifest + "[profile.release]\nopt-level = 0\n");
    let gridcore = walkdir::WalkDir::new(root().join("crates/gridcore"))
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    for path in gridcore.filter(|path| path.is_file()).chain([root().join("Cargo.lock")]) {
        scratch
            .write(path.strip_prefix(root()).unwrap().to_str().unwrap(), fs::read(&path).unwrap());
    }
    let xtask =
        |args| Ran::from(scratch.command(args).env("CARGO_NET_OFFLINE", "true").output().unwrap());

    xtask("new two-sum").exits(0).says("cargo xtask judge two-sum");
    // This one shares its name with a module of gridcore.
    xtask("new grid").exits(0);
    xtask("bundle grid --check").exits(0);
    xtask("judge").exits(0).says("2 passed");
    xtask("verify").exits(0);
    xtask("bundle two-sum -o all.rs --check").exits(0).says("1 passed");
    xtask("stress two-sum --cmd target/xtask/bundle/two-sum --seconds 0.2").exits(0);

    scratch.write("crates/two-sum/src/lib.rs", "mine");
    xtask("new two-sum").exits(2).says("already exists");
    assert_eq!(scratch.read("crates/two-sum/src/lib.rs"), "mine");
    for name in ["../up", "Two", "2sum", "a--b", "fn", "std", "clap", "two_sum", "''"] {
        scratch.xtask(&format!("new {name}")).exits(2);
    }
    assert_eq!(fs::read_dir(scratch.path("crates")).unwrap().count(), 3);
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
    let bundle = scratch.xtask("bundle shout --check").exits(0).stdout;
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
    scratch.write("src/main.rs", "fn main() { let unused = 1; }");
    scratch.xtask("bundle shout --check").exits(1).says("does not compile cleanly");
}
