//! `cargo xtask new`: adds a problem that already works, to be changed into the real one.

use anyhow::{ensure, Context, Result};

use crate::commands::workspace::{cargo, stdout_of, Workspace};
use crate::present::console::Console;
use crate::support::{files, text};

macro_rules! templates {
    ($($file:literal => $path:literal),* $(,)?) => {
        [$(($path, include_str!(concat!("../../templates/", $file)))),*]
    };
}

const SOLUTION: [(&str, &str); 3] = templates![
    "contest.rs" => "crates/NAME/src/contest.rs",
    "sample.in" => "judge-data/NAME/sample/1.in",
    "sample.ans" => "judge-data/NAME/sample/1.ans",
];
const ALONE: [(&str, &str); 1] = templates!["manifest.toml" => "crates/NAME/Cargo.toml"];
const WITH_TOOLS: [(&str, &str); 2] = templates![
    "tools/manifest.toml" => "crates/NAME/Cargo.toml",
    "tools/main.rs" => "crates/NAME/src/main.rs",
];

/// Names that Rust or cargo's target folder already uses.
const RESERVED: &str = "alloc build core deps examples gen incremental proc_macro std test";

#[derive(clap::Args)]
pub struct Args {
    /// The name of the crate, its binary and its folder of cases, such as two-sum
    name: String,
    /// Also write a generator for `stress` and a validator for `verify`
    #[arg(long)]
    tools: bool,
}

pub fn run(Args { name, tools }: &Args, workspace: &Workspace, console: &Console) -> Result<bool> {
    check_name(name, workspace)?;
    let rest: &[_] = if *tools { &WITH_TOOLS } else { &ALONE };
    for (path, template) in SOLUTION.iter().chain(rest) {
        let [path, contents] = [path, template].map(|text| text.replace("NAME", name));
        files::create(&workspace.root.join(path), contents.as_bytes())?;
    }
    stdout_of(cargo("update", &workspace.root).args(["--workspace", "--quiet"]))
        .context("the files are written, but Cargo.lock is not up to date")?;

    let mut steps = vec![
        format!("Write the solution in crates/{name}/src/contest.rs."),
        format!("Replace the sample in judge-data/{name}/sample/."),
        format!("cargo xtask judge {name}"),
    ];
    if *tools {
        steps.push(format!("Write generate and validate in crates/{name}/src/main.rs."));
        steps.push(format!("cargo xtask verify {name}"));
        steps.push(format!("cargo xtask stress {name} --reference YOUR_BRUTE_FORCE.py"));
    }
    steps.push(format!("cargo xtask bundle {name} -o {name}.rs --check"));
    console.say(format_args!(
        "added crates/{name} and judge-data/{name}, with an example problem: sum a list\n\nNext:"
    ))?;
    for (step, number) in steps.iter().zip(1..) {
        console.say(format_args!("  {number}. {step}"))?;
    }
    Ok(true)
}

fn check_name(name: &str, workspace: &Workspace) -> Result<()> {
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
    Ok(())
}
