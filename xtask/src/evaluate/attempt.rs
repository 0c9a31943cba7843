//! One run of a solution on a case, and the check of what it did.

use std::fs;

use anyhow::Result;

use super::outcome::{Outcome, Reason, Role};
use super::tools::{cannot_start, Call, Tools};
use crate::problem::settings::{Convention, Tool};
use crate::problem::Case;
use crate::program::Program;
use crate::run::{CannotStart, End, Job, Limits, Run, Runner, Speaker};
use crate::scratch::Scratch;
use crate::{files, text};

pub fn attempt(
    runner: &mut Runner,
    program: &Program,
    case: &Case,
    tools: &Tools,
) -> Result<Outcome> {
    let (job, _folder) = prepare(program, case, tools)?;
    if let Some(interactor) = &case.settings.interactor {
        return converse(runner, program, job, interactor, case, tools);
    }
    let mut run = runner.run(&job)?;
    let mut failure = check_end(&run, program, case.complaints.as_deref());
    if let Some((name, folder)) = case.settings.output_file.as_ref().zip(job.folder.as_ref()) {
        let path = folder.join(name);
        if files::length(&path) > job.limits.output {
            failure = Some(Reason::Ended(End::OutputLimit));
        } else if let Some(Ok(written)) = path.is_file().then(|| fs::read(&path)) {
            run.stdout = written;
        } else if case.complaints.is_none() {
            failure = failure.or(Some(Reason::NoOutputFile(name.clone())));
        }
    }
    let reason = failure.map_or_else(|| check_output(runner, &run.stdout, case, tools), Ok)?;
    let stray_file = if run.stdout.is_empty() { stray_file(&job, case) } else { None };
    Ok(Outcome { stray_file, ..outcome(reason, run, job.limits, program) })
}

/// The name of a file in the job's own folder that the judge neither put there nor asked for.
fn stray_file(job: &Job, case: &Case) -> Option<String> {
    let paths = files::children(job.folder.as_ref().filter(|_| case.files.is_none())?).ok()?;
    let mut names =
        paths.iter().filter_map(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
    let known = [&case.settings.input_file, &case.settings.output_file];
    names.find(|name| !known.contains(&&Some(name.clone())))
}

/// The job for the solution, and the folder that it runs in if it has its own.
fn prepare(program: &Program, case: &Case, tools: &Tools) -> Result<(Job, Option<Scratch>)> {
    let settings = &case.settings;
    let named: Vec<_> =
        settings.input_file.iter().chain(&settings.output_file).map(String::as_str).collect();
    let needs_folder = program.is_from_source() || !named.is_empty() || case.files.is_some();
    let scratch = needs_folder.then(|| Scratch::new(&tools.cache)).transpose()?;
    let mut command = program.command(settings.limits);
    if let Some(folder) = scratch.as_ref().map(Scratch::path) {
        command = program.command_elsewhere(settings.limits, &named);
        // Copies and not links, so that nothing that the solution does can reach the originals.
        if let Some(name) = &settings.input_file {
            files::put(&folder.join(name), &files::read(&case.input)?)?;
        }
        if let Some(given) = &case.files {
            files::copy_all(given, folder)?;
        }
    }
    command.extend(case.args.iter().cloned());
    let input = Some(case.input.clone()).filter(|_| settings.input_file.is_none());
    let folder = scratch.as_ref().map(|scratch| scratch.path().into());
    Ok((Job { command, input, folder, limits: program.limits(settings.limits) }, scratch))
}

/// Checks all but the output: that the run kept its limits and exited with 0 or, where
/// `complaints` are expected, with 1 and each of their lines on standard error.
fn check_end(run: &Run, program: &Program, complaints: Option<&str>) -> Option<Reason> {
    match (&run.end, complaints) {
        (End::Exit(0), None) => None,
        (End::Exit(1..), _) if program.says_it_is_out_of_memory(&run.stderr) => {
            Some(Reason::OutOfMemory)
        }
        (End::Exit(1), Some(complaints)) => {
            let stderr = String::from_utf8_lossy(&run.stderr);
            let lacking =
                complaints.lines().filter(|line| !line.trim().is_empty() && !stderr.contains(line));
            let lacking: Vec<_> = lacking.map(String::from).collect();
            (!lacking.is_empty()).then_some(Reason::LacksComplaints(lacking))
        }
        // Rust panics with 101, and from 126 on a shell reports a crash below it.
        (&End::Exit(status @ (0..=100 | 102..=125)), Some(_)) => Some(Reason::DidNotRefuse(status)),
        (end, _) => Some(Reason::Ended(end.clone())),
    }
}

/// With neither an answer nor a checker, any output passes.
fn check_output(runner: &mut Runner, output: &[u8], case: &Case, tools: &Tools) -> Result<Reason> {
    // A refusal has no output to check, unless an answer says so.
    let is_expected = case.complaints.is_none() || case.answer_file().is_some();
    if let Some(checker) = case.settings.checker.as_ref().filter(|_| is_expected) {
        return tools.check(runner, checker, case, output);
    }
    let Some(path) = case.answer_file() else { return Ok(Reason::Passed(None)) };
    let stored = files::read(path)?;
    // A blessed output may itself start with a byte order mark.
    if stored == output {
        return Ok(Reason::Passed(None));
    }
    let (answer, rules) = (text::decode(stored), case.settings.rules());
    let difference = rules.first_difference(&rules.prepare(&answer), &rules.prepare(output));
    Ok(difference.map_or(Reason::Passed(None), |at| Reason::Differs { answer, rules, at }))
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
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|it: &CannotStart| it.speaker == Speaker::Interactor) =>
        {
            let reason = cannot_start(Role::Interactor, error.downcast()?);
            return Ok(Outcome::without_run(reason, job.limits));
        }
        Err(error) => return Err(error),
    };
    // The end of its input did not wake it, so it was not waiting for the solution.
    let hangs =
        dialogue.solution.end == End::WallGuard && dialogue.interactor.end == End::WallGuard;
    let own_failure = check_end(&dialogue.solution, program, None);
    let mut reason = match own_failure.filter(|_| !dialogue.interactor_failed_first && !hangs) {
        Some(failure) => failure,
        None => call.verdict(dialogue.interactor),
    };
    if let (Reason::Passed(_), Some(checker), Convention::Testlib) =
        (&reason, &case.settings.checker, call.convention)
    {
        reason = tools.check(
            runner,
            checker,
            case,
            &fs::read(call.output_file()).unwrap_or_default(),
        )?;
    }
    Ok(Outcome {
        exchange: Some(dialogue.exchange),
        ..outcome(reason, dialogue.solution, job.limits, program)
    })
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
