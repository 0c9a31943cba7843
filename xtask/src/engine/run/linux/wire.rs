//! What the judge and a helper say to each other: frames of a tag, a length and that many bytes.
//!
//! A request is a solution's job, then perhaps an interactor's, and then the word to go. The reply
//! is pieces of output, and then either how each run ended or why one could not start.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::mem::take;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::time::Duration;

use signal_hook::low_level::signal_name;

use crate::engine::run::job::{CannotStart, End, Exchange, Job, Limits, Run, Speaker, Usage};

const WORD: u8 = b'w';
const INPUT: u8 = b'i';
const FOLDER: u8 = b'd';
/// Ends a job.
const LIMITS: u8 = b'l';
const GO: u8 = b'g';

/// Standard output and standard error, of each [`Speaker`].
const STREAMS: [[u8; 2]; 2] = [*b"12", *b"34"];
const ENDED: u8 = b'e';
const DONE: u8 = b'.';
/// A program could not start, for each [`Speaker`].
const FAILED: [u8; 2] = *b"fF";

pub struct Request {
    pub solution: Job,
    /// With the exit status by which it accepts.
    pub interactor: Option<(Job, i32)>,
}

pub struct Reply {
    /// The solution's, and then the interactor's if there is one.
    pub runs: Vec<Run>,
    pub interactor_failed_first: bool,
    pub exchange: Exchange,
}

/// How a run ended, as the helper knows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Itself,
    TimeLimit,
    WallGuard,
    MemoryLimit,
    OutputLimit,
}

pub fn send_request(
    out: &mut impl Write,
    solution: &Job,
    interactor: Option<(&Job, i32)>,
) -> io::Result<()> {
    send_job(out, solution)?;
    if let Some((job, _)) = interactor {
        send_job(out, job)?;
    }
    send_numbers(out, GO, &[interactor.map_or(0, |(_, accepts)| accepts as u64)])?;
    out.flush()
}

fn send_job(out: &mut impl Write, job: &Job) -> io::Result<()> {
    job.command.iter().try_for_each(|word| send(out, WORD, word.as_bytes()))?;
    job.input.iter().try_for_each(|path| send(out, INPUT, path.as_os_str().as_bytes()))?;
    job.folder.iter().try_for_each(|path| send(out, FOLDER, path.as_os_str().as_bytes()))?;
    let Limits { time, patience, memory, output, streams_share_output } = job.limits;
    send_numbers(
        out,
        LIMITS,
        &[time.as_micros() as u64, patience.into(), memory, output, streams_share_output.into()],
    )
}

pub fn receive_request(from: &mut impl Read) -> io::Result<Request> {
    let (mut command, mut input, mut folder) = (Vec::new(), None, None);
    let mut jobs = Vec::new();
    loop {
        match receive(from)? {
            (WORD, word) => command.push(OsString::from_vec(word)),
            (INPUT, path) => input = Some(OsString::from_vec(path).into()),
            (FOLDER, path) => folder = Some(OsString::from_vec(path).into()),
            (LIMITS, limits) => {
                let [time, patience, memory, output, shared] = numbers(&limits)?;
                let time = Duration::from_micros(time);
                let limits = Limits {
                    time,
                    patience: patience as u32,
                    memory,
                    output,
                    streams_share_output: shared == 1,
                };
                let (command, input, folder) = (take(&mut command), input.take(), folder.take());
                jobs.push(Job { command, input, folder, limits });
            }
            (_, go) => {
                let [accepts] = numbers(&go)?;
                let mut jobs = jobs.into_iter();
                let solution = jobs.next().ok_or(io::ErrorKind::InvalidData)?;
                let interactor = jobs.next().map(|job| (job, accepts as i32));
                return Ok(Request { solution, interactor });
            }
        }
    }
}

pub fn send_output(
    out: &mut impl Write,
    speaker: Speaker,
    stream: usize,
    bytes: &[u8],
) -> io::Result<()> {
    send(out, STREAMS[speaker as usize][stream], bytes)
}

/// `status` is as `wait` gives it.
pub fn send_end(out: &mut impl Write, stop: Stop, status: i32, usage: Usage) -> io::Result<()> {
    let [cpu, wall] = [usage.cpu, usage.wall].map(|time| time.as_micros() as u64);
    send_numbers(out, ENDED, &[stop as u64, status as u64, cpu, wall, usage.peak.unwrap_or(0)])
}

pub fn send_done(out: &mut impl Write, interactor_failed_first: bool) -> io::Result<()> {
    send(out, DONE, &[interactor_failed_first.into()])?;
    out.flush()
}

pub fn send_failure(out: &mut impl Write, failure: &CannotStart) -> io::Result<()> {
    send(out, FAILED[failure.speaker as usize], failure.why.as_bytes())?;
    out.flush()
}

pub fn receive_reply(
    from: &mut impl Read,
    is_dialogue: bool,
) -> io::Result<Result<Reply, CannotStart>> {
    let mut printed: [[Vec<u8>; 2]; 2] = Default::default();
    let (mut runs, mut exchange) = (Vec::new(), Exchange::default());
    loop {
        let (tag, bytes) = receive(from)?;
        let is_interactor = tag == FAILED[1] || STREAMS[1].contains(&tag);
        let speaker = if is_interactor { Speaker::Interactor } else { Speaker::Solution };
        match tag {
            DONE => return Ok(Ok(Reply { runs, interactor_failed_first: bytes == [1], exchange })),
            ENDED => {
                let [stop, status, cpu, wall, peak] = numbers(&bytes)?;
                let [cpu, wall] = [cpu, wall].map(Duration::from_micros);
                let (end, usage) =
                    (decode_end(stop, status as i32), Usage { cpu, wall, peak: Some(peak) });
                let [stdout, stderr] = take(&mut printed[runs.len()]);
                runs.push(Run { end, usage, stdout, stderr });
            }
            _ if FAILED.contains(&tag) => {
                let why = String::from_utf8_lossy(&bytes).into();
                return Ok(Err(CannotStart { speaker, why }));
            }
            _ => match usize::from(tag == STREAMS[speaker as usize][1]) {
                0 if is_dialogue => exchange.record(speaker, &bytes),
                stream => printed[speaker as usize][stream].extend_from_slice(&bytes),
            },
        }
    }
}

fn decode_end(stop: u64, status: i32) -> End {
    match stop {
        _ if stop == Stop::TimeLimit as u64 => End::TimeLimit,
        _ if stop == Stop::WallGuard as u64 => End::WallGuard,
        _ if stop == Stop::MemoryLimit as u64 => End::MemoryLimit,
        _ if stop == Stop::OutputLimit as u64 => End::OutputLimit,
        _ if libc::WIFEXITED(status) => End::Exit(libc::WEXITSTATUS(status)),
        _ => match libc::WTERMSIG(status) {
            libc::SIGXFSZ => End::OutputLimit,
            other => End::Signal(signal_name(other).map_or(format!("signal {other}"), Into::into)),
        },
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
