//! Says whether a name is free for a new problem's crate.

use anyhow::{ensure, Result};

use crate::commands::workspace::Workspace;
use crate::support::{files, text};

/// Names that Rust or cargo's target folder already uses.
const RESERVED: &str = "alloc build core deps examples gen incremental proc_macro std test";

pub fn check_crate_name(name: &str, workspace: &Workspace) -> Result<()> {
    let in_code = name.replace('-', "_");
    let is_word = |word: &str| {
        !word.is_empty()
            && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    };
    let is_well_formed =
        in_code.split('_').all(is_word) && name.starts_with(|c: char| c.is_ascii_lowercase());
    ensure!(
        is_well_formed,
        "'{name}' cannot name a problem; expected lower-case \
         words joined by hyphens, such as two-sum"
    );
    let folder = workspace.root.join("crates").join(name);
    ensure!(folder.symlink_metadata().is_err(), "{} already exists", text::path(&folder));
    let cases = workspace.data().join(name);
    let is_in_the_way = cases.symlink_metadata().is_ok() && !cases.is_dir();
    ensure!(!is_in_the_way, "{} already exists, and is no folder", text::path(&cases));
    // A workspace that has never been built has no lock file.
    let lock =
        files::read_text(&workspace.root.join("Cargo.lock")).unwrap_or_default().replace('-', "_");
    let is_taken = syn::parse_str::<syn::Ident>(&in_code).is_err()
        || RESERVED.split(' ').any(|reserved| reserved == in_code)
        || lock.contains(&format!("name = \"{in_code}\"\n"))
        || workspace.package_of(name).is_ok();
    ensure!(!is_taken, "'{name}' is taken, by Rust or by a crate that the workspace uses");
    Ok(())
}
