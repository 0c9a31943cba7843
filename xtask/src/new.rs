//! `cargo xtask new`: adds a problem that already works, to be changed into the real one.

use anyhow::{ensure, Context, Result};

use crate::console::Console;
use crate::workspace::{cargo, stdout_of, Workspace};
use crate::{files, text};

macro_rules! templates {
    ($($file:literal => $path:literal),* $(,)?) => {
        [$(($path, include_str!(concat!("../templates/", $file)))),*]
    };
}

const FILES: [(&str, &str); 8] = templates![
    "manifest.toml" => "crates/NAME/Cargo.toml",
    "lib.rs" => "crates/NAME/src/lib.rs",
    "tools.rs" => "crates/NAME/src/tools.rs",
    "main.rs" => "crates/NAME/src/main.rs",
    "cli.rs" => "crates/NAME/src/cli.rs",
    "problem.toml" => "judge-data/NAME/problem.toml",
    "sample.in" => "judge-data/NAME/sample/1.in",
    "sample.ans" => "judge-data/NAME/sample/1.ans",
];

/// Names that Rust, cargo's target folder or the new crate's own code already uses.
const RESERVED: &str = "alloc build cli core deps examples gen incremental i32 i64 io main \
    proc_macro std test tools usize";

#[derive(clap::Args)]
pub struct Args {
    /// The name of the crate, its binary and its folder of cases, such as two-sum
    name: String,
}

pub fn run(Args { name }: &Args, workspace: &Workspace, console: &Console) -> Result<bool> {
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
    for folder in ["crates", "judge-data"].map(|parent| workspace.root.join(parent).join(name)) {
        ensure!(folder.symlink_metadata().is_err(), "{} already exists", text::path(&folder));
    }
    let lock = files::read_text(&workspace.root.join("Cargo.lock"))?.replace('-', "_");
    let is_taken = syn::parse_str::<syn::Ident>(&in_code).is_err()
        || RESERVED.split(' ').any(|reserved| reserved == in_code)
        || lock.contains(&format!("name = \"{in_code}\"\n"))
        || workspace.package_of(name).is_ok();
    ensure!(!is_taken, "'{name}' is taken, by Rust or by a crate that the workspace uses");

    for (path, template) in FILES {
        let contents = template.replace("CRATE_NAME", &in_code).replace("NAME", name);
        files::create(&workspace.root.join(path.replace("NAME", name)), contents.as_bytes())?;
    }
    stdout_of(cargo("update", &workspace.root).args(["--workspace", "--quiet"]))
        .context("the files are written, but Cargo.lock is not up to date")?;
    // A long name moves line breaks. Without rustfmt, that can wait.
    let _ = cargo("fmt", &workspace.root).args(["--package", name]).output();

    console.say(format_args!(
        "\
added crates/{name} and judge-data/{name}, with an example problem: sum a list

Next:
  1. Write the solution in crates/{name}/src/lib.rs.
  2. Replace the sample in judge-data/{name}/sample/, and set limits and sizes in problem.toml.
  3. cargo xtask judge {name}
  4. Write generate and validate in src/tools.rs, and the help and the sizes in src/cli.rs.
  5. cargo xtask verify {name}
  6. cargo xtask stress {name} --cmd 'ANOTHER SOLUTION'
  7. cargo xtask bundle {name} -o {name}.rs --check"
    ))?;
    Ok(true)
}
