//! `cargo xtask verify`: checks the cases themselves.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;

use crate::console::{Console, BAD, GOOD};
use crate::data::{Case, Selection};
use crate::files;
use crate::parallel::Jobs;
use crate::run::{Job, Limits, Runner};
use crate::text::{self, counted};
use crate::verdict::check_end;
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: &Args, workspace: &Workspace, console: &Console) -> Result<bool> {
    let data = args.selection.discover(workspace, None)?;
    let mut offences = data.faults.clone();
    offences.extend(data.cases.iter().filter_map(Case::unanswered));
    let is_note =
        |path: &&std::path::PathBuf| path.extension().is_some_and(|extension| extension == "md");
    let is_solution = |path: &std::path::Path| path.iter().any(|name| name == "submissions");
    let strays = data.others.iter().filter(|path| !is_note(path) && !is_solution(path));
    offences.extend(
        strays.map(|path| format!("{}: orphaned; it is no part of a case", text::path(path))),
    );
    offences.extend(duplicates(&data.cases)?);

    let binaries = workspace.build(data.problems())?;
    let contest: Vec<_> = data.cases.iter().filter(|case| !case.is_extra()).collect();
    let validate = |runner: &mut Runner, index: usize| {
        let case = contest[index];
        let command = vec![binaries[&case.problem].clone().into(), "validate".into()];
        let run =
            runner.run(&Job { command, input: Some(case.input.clone()), limits: Limits::TOOL })?;
        if String::from_utf8_lossy(&run.stderr).contains("has no validate") {
            return Ok(Err(&case.problem));
        }
        Ok(Ok(check_end(&run, Limits::TOOL, None).err().map(|failure| {
            let file = text::path(&case.input);
            let why = failure.lines.join("\n  ").replace("<stdin>", &file);
            format!("{file}: validate refuses it, so mend it or move it to extra/\n  {why}")
        })))
    };
    let mut unchecked = Vec::new();
    let take = |result| {
        match result {
            Ok(offence) => offences.extend(offence),
            Err(problem) => unchecked.push(problem),
        }
        Ok(())
    };
    Jobs::default().run(contest.len(), validate, |_| false, take)?;

    offences
        .iter()
        .flat_map(|offence| offence.lines())
        .try_for_each(|line| console.say(text::visible(line)))?;
    let validated = contest.len() - unchecked.len();
    unchecked.dedup();
    for problem in unchecked {
        console.say(format_args!("{problem} has no validate, so its inputs were not checked"))?;
    }
    let summary = format!(
        "{} checked, {} validated, {}",
        counted(data.cases.len(), "case"),
        validated,
        counted(offences.len(), "fault")
    );
    console.say(console.paint(if offences.is_empty() { GOOD } else { BAD }.bold(), summary))?;
    Ok(offences.is_empty())
}

/// Cases of one problem with the same input, byte for byte, and the same arguments.
fn duplicates(cases: &[Case]) -> Result<Vec<String>> {
    let (mut seen, mut offences) = (HashMap::new(), Vec::new());
    for case in cases {
        let (input, mut hasher) = (files::read(&case.input)?, DefaultHasher::new());
        input.hash(&mut hasher);
        let first =
            *seen.entry((&case.problem, &case.args, hasher.finish())).or_insert(&case.input);
        if *first != case.input && files::read(first)? == input {
            offences.push(format!(
                "{}: a duplicate of {}",
                text::path(&case.input),
                text::path(first)
            ));
        }
    }
    Ok(offences)
}
