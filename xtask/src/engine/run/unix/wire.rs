//! What the judge and a helper say to each other: frames of a tag, a length and that many bytes.
//!
//! A request is a solution's job, then perhaps an interactor's, and then the word to go. The reply
//! is pieces of output, and then either how each program ended or an error.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::mem::{replace, take};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{anyhow, Result};

use crate::engine::run::confinement::Access;
use crate::engine::run::job::{CannotStart, End, Job, Limits, Speaker, Usage};
use crate::engine::run::platform::Stream;
use crate::engine::run::policy::{Listener, Request, Summary};

const WORD: u8 = b'w';
const INPUT: u8 = b'i';
const FOLDER: u8 = b'd';
/// A variable's name comes just before its value.
const NAME: u8 = b'n';
const VALUE: u8 = b'v';
/// This frame says that a job is confined. It comes before the paths that the job may reach.
const CONFINED: u8 = b'c';
const READ: u8 = b'r';
const WRITE: u8 = b'x';
/// This frame ends a job.
const LIMITS: u8 = b'l';
const ACCEPTS: u8 = b'a';
const GO: u8 = b'g';

/// A piece of output has one of four tags, which count up from this one by speaker and stream.
const FIRST_STREAM: u8 = b'0';
/// The name of a signal comes just before the ending that it belongs to.
const SIGNAL: u8 = b's';
const ENDED: u8 = b'e';
const DONE: u8 = b'.';
/// Indexed by speaker.
const CANNOT_START: [u8; 2] = *b"fF";
const TROUBLE: u8 = b't';

pub fn send_request(out: &mut impl Write, request: Request) -> io::Result<()> {
    send_job(out, request.solution)?;
    if let Some((job, accepts)) = request.interactor {
        send_job(out, job)?;
        accepts.iter().try_for_each(|&status| send_numbers(out, ACCEPTS, &[status as u64]))?;
    }
    send(out, GO, &[])?;
    out.flush()
}

fn send_job(out: &mut impl Write, job: &Job) -> io::Result<()> {
    let Job { command, input, folder, limits, environment, access } = job;
    command.iter().try_for_each(|word| send(out, WORD, word.as_bytes()))?;
    send_paths(out, INPUT, input.as_slice())?;
    send_paths(out, FOLDER, folder.as_slice())?;
    for (name, value) in &environment.variables {
        send(out, NAME, name.as_bytes())?;
        send(out, VALUE, value.as_bytes())?;
    }
    if let Some(Access { read, write, has_shared_memory, is_build }) = access {
        send(out, CONFINED, &[u8::from(*has_shared_memory), u8::from(*is_build)])?;
        send_paths(out, READ, read)?;
        send_paths(out, WRITE, write)?;
    }
    let Limits { time, patience, memory, stack, output, stderr, streams_share_output } = *limits;
    let stderr = stderr.unwrap_or(output);
    let (time, stack) = (time.as_micros() as u64, stack.unwrap_or(memory));
    let (is_shared, is_inherited) = (streams_share_output.into(), environment.is_inherited.into());
    send_numbers(
        out,
        LIMITS,
        &[time, patience.into(), memory, stack, output, stderr, is_shared, is_inherited],
    )
}

fn send_paths(out: &mut impl Write, tag: u8, paths: &[PathBuf]) -> io::Result<()> {
    paths.iter().try_for_each(|path| send(out, tag, path.as_os_str().as_bytes()))
}

/// The parts of a [`Request`], as a helper has received them.
#[derive(Default)]
pub struct Received {
    jobs: Vec<Job>,
    accepts: Vec<i32>,
}

impl Received {
    pub fn request(&self) -> Request<'_> {
        let interactor = self.jobs.get(1).map(|job| (job, &self.accepts[..]));
        Request { solution: &self.jobs[0], interactor }
    }
}

pub fn receive_request(from: &mut impl Read) -> io::Result<Received> {
    let blank_job = || Job::of_user(Vec::new(), Limits::TOOL);
    let (mut received, mut job, mut name) = (Received::default(), blank_job(), OsString::new());
    loop {
        let (tag, bytes) = receive(from)?;
        match (tag, &mut job.access) {
            (WORD, _) => job.command.push(OsString::from_vec(bytes)),
            (INPUT, _) => job.input = Some(path(bytes)),
            (FOLDER, _) => job.folder = Some(path(bytes)),
            (NAME, _) => name = OsString::from_vec(bytes),
            (VALUE, _) => job.environment.set(take(&mut name), OsString::from_vec(bytes)),
            (CONFINED, access) => {
                let (has_shared_memory, is_build) = (bytes[0] == 1, bytes[1] == 1);
                *access = Some(Access { has_shared_memory, is_build, ..Access::default() });
            }
            (READ, Some(access)) => access.read.push(path(bytes)),
            (WRITE, Some(access)) => access.write.push(path(bytes)),
            (LIMITS, _) => {
                let [time, patience, memory, stack, output, stderr, is_shared, is_inherited] =
                    numbers(&bytes)?;
                job.limits = Limits {
                    time: Duration::from_micros(time),
                    patience: patience as u32,
                    memory,
                    stack: Some(stack),
                    output,
                    stderr: Some(stderr),
                    streams_share_output: is_shared == 1,
                };
                job.environment.is_inherited = is_inherited == 1;
                received.jobs.push(replace(&mut job, blank_job()));
            }
            (ACCEPTS, _) => received.accepts.push(numbers::<1>(&bytes)?[0] as i32),
            _ => return Ok(received),
        }
    }
}

/// The helper's pipe to the judge.
pub struct Replies(pub BufWriter<File>);

impl Listener for Replies {
    fn hear(&mut self, speaker: Speaker, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        send(&mut self.0, FIRST_STREAM + 2 * speaker as u8 + stream as u8, bytes)
    }
}

impl Replies {
    pub fn send_result(&mut self, result: Result<Summary>) -> io::Result<()> {
        let out = &mut self.0;
        match result.map_err(anyhow::Error::downcast) {
            Ok(summary) => {
                summary.endings.iter().try_for_each(|(end, usage)| send_ending(out, end, usage))?;
                send(out, DONE, &[summary.interactor_failed_first.into()])?;
            }
            Err(Ok(CannotStart { speaker, why })) => {
                send(out, CANNOT_START[speaker as usize], why.as_bytes())?;
            }
            Err(Err(trouble)) => send(out, TROUBLE, format!("{trouble:#}").as_bytes())?,
        }
        out.flush()
    }
}

fn send_ending(out: &mut impl Write, end: &End, usage: &Usage) -> io::Result<()> {
    let (kind, status) = match end {
        End::Exit(status) => (0, *status as u64),
        End::Signal(name) => {
            send(out, SIGNAL, name.as_bytes())?;
            (1, 0)
        }
        End::TimeLimit => (2, 0),
        End::WallGuard => (3, 0),
        End::MemoryLimit => (4, 0),
        End::OutputLimit => (5, 0),
        End::ProcessLimit => (6, 0),
    };
    let (cpu, wall) = (usage.cpu.as_micros() as u64, usage.wall.as_micros() as u64);
    send_numbers(out, ENDED, &[kind, status, cpu, wall, usage.peak.unwrap_or(0)])
}

fn decode_ending(bytes: &[u8], signal: String) -> io::Result<(End, Usage)> {
    let [kind, status, cpu, wall, peak] = numbers(bytes)?;
    let end = match kind {
        0 => End::Exit(status as i32),
        1 => End::Signal(signal),
        2 => End::TimeLimit,
        3 => End::WallGuard,
        4 => End::MemoryLimit,
        5 => End::OutputLimit,
        _ => End::ProcessLimit,
    };
    let (cpu, wall) = (Duration::from_micros(cpu), Duration::from_micros(wall));
    Ok((end, Usage { cpu, wall, peak: (peak > 0).then_some(peak) }))
}

/// The outer error means that the helper is lost. The inner one is what it reported.
pub fn receive_reply(
    from: &mut impl Read,
    listener: &mut impl Listener,
) -> io::Result<Result<Summary>> {
    let (mut endings, mut signal) = (Vec::new(), String::new());
    loop {
        let (tag, bytes) = receive(from)?;
        match tag {
            FIRST_STREAM..=b'3' => {
                let index = usize::from(tag - FIRST_STREAM);
                listener.hear(Speaker::BOTH[index / 2], Stream::BOTH[index % 2], &bytes)?;
            }
            SIGNAL => signal = text(&bytes),
            ENDED => endings.push(decode_ending(&bytes, take(&mut signal))?),
            DONE => return Ok(Ok(Summary { endings, interactor_failed_first: bytes == [1] })),
            TROUBLE => return Ok(Err(anyhow!(text(&bytes)))),
            _ => {
                let speaker = Speaker::BOTH[usize::from(tag == CANNOT_START[1])];
                return Ok(Err(CannotStart { speaker, why: text(&bytes) }.into()));
            }
        }
    }
}

fn send(out: &mut impl Write, tag: u8, bytes: &[u8]) -> io::Result<()> {
    let [a, b, c, d] = (bytes.len() as u32).to_le_bytes();
    out.write_all(&[tag, a, b, c, d])?;
    out.write_all(bytes)
}

fn receive(from: &mut impl Read) -> io::Result<(u8, Vec<u8>)> {
    let mut head = [0; 5];
    from.read_exact(&mut head)?;
    let [tag, length @ ..] = head;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    from.read_exact(&mut bytes)?;
    Ok((tag, bytes))
}

fn send_numbers(out: &mut impl Write, tag: u8, numbers: &[u64]) -> io::Result<()> {
    let bytes: Vec<_> = numbers.iter().map(|number| number.to_le_bytes()).collect();
    send(out, tag, bytes.as_flattened())
}

fn numbers<const N: usize>(mut bytes: &[u8]) -> io::Result<[u64; N]> {
    let mut words = [[0; 8]; N];
    words.iter_mut().try_for_each(|word| bytes.read_exact(word))?;
    Ok(words.map(u64::from_le_bytes))
}

fn path(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
