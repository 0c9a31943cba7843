//! A workspace like ours, in which a test can add problems.

use std::fs;
use std::path::Path;

use crate::common::{root, Scratch};

/// Has the real `gridcore` and no problem.
pub fn empty_workspace() -> Scratch {
    let scratch = Scratch::with(&[(".cargo/config.toml", "net.offline = true")]);
    let manifest = fs::read_to_string(root().join("Cargo.toml")).unwrap();
    // Profiles name packages that this copy lacks, and optimising would only slow the test.
    let manifest = manifest.split("[profile.").next().unwrap().replace(", \"xtask\"", "");
    // Building gridcore's decoder of UTF-16 would only slow it too.
    let path = r#"path = "crates/gridcore""#;
    let manifest = manifest.replace(path, &format!("{path}, default-features = false"));
    scratch.write("Cargo.toml", manifest + "[profile.release]\nopt-level = 0\n");
    scratch.write("Cargo.lock", fs::read(root().join("Cargo.lock")).unwrap());
    fs::create_dir(scratch.path("judge-data")).unwrap();
    copy(&root().join("crates/gridcore"), &scratch, "crates/gridcore");
    scratch
}

/// Copies all below `from` into the folder `to` of `scratch`.
pub fn copy(from: &Path, scratch: &Scratch, to: &str) {
    for entry in walkdir::WalkDir::new(from) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let name = Path::new(to).join(path.strip_prefix(from).unwrap());
            scratch.write(name.to_str().unwrap(), fs::read(&path).unwrap());
        }
    }
}
