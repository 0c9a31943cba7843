//! One run of a solution on a case, and the check of what it did.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::outcome::{Outcome, Reason, Role};
use super::tools::{cannot_start, Call, Tools};
use crate::engine::problem::settings::{Convention, Tool};
use crate::engine::problem::Case;
use crate::engine::program::Program;
use crate::engine::run::{CannotStart, End, Job, Limits, Run, Runner, Speaker};
use crate::support::copies::PrivateCopy;
use crate::support::scratch::Scratch;
use crate::support::{files, text};

pub fn attempt(
    runner: &mut Runner,
    program: &Program,
    case: &Case,
    tools: &Tools,
) -> Result<Outcome> {
    let (mut job, _folder) = prepare(program, case, tools)?;
    let input = job.input.take().map(|input| PrivateCopy::of(&input, &tools.cache)).transpose()?;
    job.input = input.as_ref().map(|copy| copy.path().into());
    if let Some(interactor) = &case.settings.interactor {
        return converse(runner, program, job, interactor, case, tools);
    }
    let mut run = runner.run(&job)?;
    let mut failure = check_end(&run, program, case.complaints.as_deref());
    if let (Some(name), Some(folder)) = (&case.settings.output_file, &job.folder) {
        let path = folder.join(name);
        if files::length(&path) > job.limits.output {
            failure = Some(Reason::Ended(End::OutputLimit));
        } else if let Some(written) = read_plain_file(&path) {
            run.stdout = written;
        } else if failure.is_none() && case.complaints.is_none() {
            failure = Some(Reason::NoOutputFile(name.clone()));
        }
    }
    let reason = match failure {
        Some(reason) => reason,
        None => check_output(runner, &run.stdout, case, tools)?,
    };
    let stray_file = if run.stdout.is_empty() { stray_file(&job, case) } else { None };
    Ok(Outcome { stray_file, ..outcome(reason, run, job.limits, program) })
}

/// `None` for anything else, since reading a named pipe would wait for ever.
fn read_plain_file(path: &Path) -> Option<Vec<u8>> {
    if !path.is_file() {
        return None;
    }
    fs::read(path).ok()
}

/// The files that the solution reads and writes in place of its standard streams.
fn named_files(case: &Case) -> Vec<&str> {
    let settings = &case.settings;
    settings.input_file.iter().chain(&settings.output_file).map(String::as_str).collect()
}

/// The name of a file in the job's own folder that the judge neither put there nor asked for.
fn stray_file(job: &Job, case: &Case) -> Option<String> {
    if case.files.is_some() {
        return None;
    }
    let known = named_files(case);
    for path in files::children(job.folder.as_ref()?).ok()? {
        let name = path.file_name()?.to_string_lossy();
        if !known.contains(&name.as_ref()) {
            return Some(name.into_owned());
        }
    }
    None
}

/// The job for the solution, and the folder that it runs in if it has its own.
fn prepare(program: &Program, case: &Case, tools: &Tools) -> Result<(Job, Option<Scratch>)> {
    let limits = case.settings.limits;
    let named = named_files(case);
    let needs_folder = program.is_from_source() || !named.is_empty() || case.files.is_some();
    let scratch = if needs_folder { Some(folder_for(case, tools)?) } else { None };

    let mut command = if needs_folder {
        program.command_elsewhere(limits, &named)
    } else {
        program.command(limits)
    };
    command.extend(case.args.iter().cloned());
    let job = Job {
        command,
        input: if case.settings.input_file.is_some() { None } else { Some(case.input.clone()) },
        folder: scratch.as_ref().map(|scratch| scratch.path().into()),
        limits: program.limits(limits),
    };
    Ok((job, scratch))
}

/// A new folder with the files that the solution is to find there. They are copies and not links,
/// so that nothing that it does can reach the originals.
fn folder_for(case: &Case, tools: &Tools) -> Result<Scratch> {
    let scratch = Scratch::new(&tools.cache)?;
    if let Some(name) = &case.settings.input_file {
        files::put(&scratch.path().join(name), &files::read(&case.input)?)?;
    }
    if let Some(given) = &case.files {
        files::copy_all(given, scratch.path())?;
    }
    Ok(scratch)
}

/// Checks all but the output: that the run kept its limits and exited with 0 or, where
/// `complaints` are expected, with 1 and each of their lines on standard error.
fn check_end(run: &Run, program: &Program, complaints: Option<&str>) -> Option<Reason> {
    match (&run.end, complaints) {
        (End::Exit(0), None) => None,
        (End::Exit(1..), _) if program.says_it_is_out_of_memory(&run.stderr) => {
            Some(Reason::OutOfMemory)
        }
        (End::Exit(1), Some(complaints)) => check_complaints(&run.stderr, complaints),
        // Rust panics with 101, and from 126 on a shell reports a crash below it.
        (&End::Exit(status @ (0..=100 | 102..=125)), Some(_)) => Some(Reason::DidNotRefuse(status)),
        (end, _) => Some(Reason::Ended(end.clone())),
    }
}

fn check_complaints(stderr: &[u8], complaints: &str) -> Option<Reason> {
    let stderr = String::from_utf8_lossy(stderr);
    let is_lacking = |line: &&str| !line.trim().is_empty() && !stderr.contains(line);
    let lacking: Vec<_> = complaints.lines().filter(is_lacking).map(String::from).collect();
    if lacking.is_empty() {
        return None;
    }
    Some(Reason::LacksComplaints(lacking))
}

/// With neither an answer nor a checker, any output passes.
fn check_output(runner: &mut Runner, output: &[u8], case: &Case, tools: &Tools) -> Result<Reason> {
    // A refusal has no output to check, unless an answer says so.
    if case.complaints.is_some() && case.answer_file().is_none() {
        return Ok(Reason::Passed(None));
    }
    if let Some(checker) = &case.settings.checker {
        return tools.check(runner, checker, case, output);
    }
    let Some(path) = case.answer_file() else { return Ok(Reason::Passed(None)) };
    let stored = files::read(path)?;
    // A blessed output may itself start with a byte order mark.
    if stored == output {
        return Ok(Reason::Passed(None));
    }
    let answer = text::decode(stored);
    let rules = case.settings.rules();
    let difference = rules.first_difference(&rules.prepare(&answer), &rules.prepare(output));
    match difference {
        Some(at) => Ok(Reason::Differs { answer, rules, at }),
        None => Ok(Reason::Passed(None)),
    }
}

fn converse(
    runner: &mut Runner,
    program: &Program,
    mut job: Job,
    interactor: &Tool,
    case: &Case,
    tools: &Tools,
) -> Result<Outcome> {
    let call = Call::new(tools, Role::Interactor, interactor, case)?;
    // The problem's output limit is for an answer. Questions are the interactor's to count.
    job.limits.output = job.limits.output.max(call.job.limits.output);
    let dialogue = match runner.converse(&job, &call.job, call.accepts()) {
        Ok(dialogue) => dialogue,
        Err(error) if is_from_interactor(&error) => {
            let reason = cannot_start(Role::Interactor, error.downcast()?);
            return Ok(Outcome::without_run(reason, job.limits));
        }
        Err(error) => return Err(error),
    };
    // The end of its input did not wake it, so it was not waiting for the solution.
    let interactor_hangs =
        dialogue.solution.end == End::WallGuard && dialogue.interactor.end == End::WallGuard;
    let interactor_decides = dialogue.interactor_failed_first || interactor_hangs;
    let mut reason = match check_end(&dialogue.solution, program, None) {
        Some(failure) if !interactor_decides => failure,
        _ => call.verdict(dialogue.interactor),
    };
    // A testlib interactor leaves the last word to the checker, and writes a file for it.
    if matches!(reason, Reason::Passed(_)) && call.convention == Convention::Testlib {
        if let Some(checker) = &case.settings.checker {
            let written = fs::read(call.output_file()).unwrap_or_default();
            reason = tools.check(runner, checker, case, &written)?;
        }
    }
    Ok(Outcome {
        exchange: Some(dialogue.exchange),
        ..outcome(reason, dialogue.solution, job.limits, program)
    })
}

fn is_from_interactor(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(CannotStart { speaker: Speaker::Interactor, .. }))
}

fn outcome(reason: Reason, run: Run, limits: Limits, program: &Program) -> Outcome {
    // No report shows more than its end.
    const KEPT: usize = 1 << 16;
    let stderr = program.without_build_folder(&run.stderr[run.stderr.len().saturating_sub(KEPT)..]);
    Outcome {
        reason,
        usage: run.usage,
        limits,
        output: run.stdout,
        stderr,
        stray_file: None,
        exchange: None,
        cleaned: None,
    }
}
