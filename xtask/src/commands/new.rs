//! `cargo xtask new`: adds a problem that already works, to be changed into the real one.

use std::fs;

use anyhow::{Context, Result};

use crate::commands::workspace::{cargo, check_crate_name, stdout_of, Workspace};
use crate::engine::problem::UNSOLVED;
use crate::present::console::Console;
use crate::support::files;

macro_rules! templates {
    ($($file:literal => $path:literal),* $(,)?) => {
        [$(($path, include_str!(concat!("../../templates/", $file)))),*]
    };
}

const SOLUTION: [(&str, &str); 1] = templates!["contest.rs" => "crates/NAME/src/contest.rs"];
const SAMPLE: [(&str, &str); 2] = templates![
    "sample.in" => "judge-data/NAME/sample/1.in",
    "sample.ans" => "judge-data/NAME/sample/1.ans",
];
const ALONE: [(&str, &str); 1] = templates!["manifest.toml" => "crates/NAME/Cargo.toml"];
const WITH_TOOLS: [(&str, &str); 2] = templates![
    "tools/manifest.toml" => "crates/NAME/Cargo.toml",
    "tools/main.rs" => "crates/NAME/src/main.rs",
];

#[derive(clap::Args)]
pub struct Args {
    /// The name of the crate, its binary and its folder of cases, such as two-sum
    name: String,
    /// Also write a generator for `stress` and a validator for `verify`
    #[arg(long)]
    tools: bool,
}

pub fn run(Args { name, tools }: &Args, workspace: &Workspace, console: &Console) -> Result<bool> {
    check_crate_name(name, workspace)?;
    let rest: &[_] = if *tools { &WITH_TOOLS } else { &ALONE };
    // Cases that are there already, as from `add`, must not be mixed with the example's.
    let cases = workspace.data().join(name);
    let has_cases = cases.is_dir();
    let sample: &[_] = if has_cases { &[] } else { &SAMPLE };
    for (path, template) in SOLUTION.iter().chain(rest).chain(sample) {
        let [path, contents] = [path, template].map(|text| text.replace("NAME", name));
        files::create(&workspace.root.join(path), contents.as_bytes())?;
    }
    // `add` may have marked the problem as having no crate yet.
    let _ = fs::remove_file(cases.join(UNSOLVED));
    stdout_of(cargo("update", &workspace.root).args(["--workspace", "--quiet"]))
        .context("the files are written, but Cargo.lock is not up to date")?;

    let mut steps = vec![format!("Write the solution in crates/{name}/src/contest.rs.")];
    if !has_cases {
        steps.push(format!("Replace the sample in judge-data/{name}/sample/."));
    }
    steps.push(format!("cargo xtask judge {name}"));
    if *tools {
        steps.push(format!("Write generate and validate in crates/{name}/src/main.rs."));
        steps.push(format!("cargo xtask verify {name}"));
        steps.push(format!("cargo xtask stress {name} --reference YOUR_BRUTE_FORCE.py"));
    }
    steps.push(format!("cargo xtask bundle {name} -o {name}.rs --check"));
    let added = if has_cases {
        format!("crates/{name}, with an example solution, and kept judge-data/{name}")
    } else {
        format!("crates/{name} and judge-data/{name}, with an example problem: sum a list")
    };
    console.say(format_args!("added {added}\n\nNext:"))?;
    for (step, number) in steps.iter().zip(1..) {
        console.say(format_args!("  {number}. {step}"))?;
    }
    Ok(true)
}
