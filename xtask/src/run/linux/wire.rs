//! What the judge and a helper say to each other: frames of a tag, a length and that many bytes.
//!
//! A job is its words, its input and then its limits. The reply is pieces of output, and then
//! either how the run ended or why it could not start.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::time::Duration;

use signal_hook::low_level::signal_name;

use crate::run::{End, Job, Limits, Run, Usage};

const WORD: u8 = b'w';
const INPUT: u8 = b'i';
const LIMITS: u8 = b'l';
/// Standard output and standard error.
const STREAMS: [u8; 2] = *b"12";
const ENDED: u8 = b'e';
const FAILED: u8 = b'f';

/// How a run ended, as the helper knows it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Itself,
    TimeLimit,
    WallGuard,
    MemoryLimit,
    OutputLimit,
}

pub fn send_job(out: &mut impl Write, job: &Job) -> io::Result<()> {
    job.command.iter().try_for_each(|word| send(out, WORD, word.as_bytes()))?;
    job.input.iter().try_for_each(|path| send(out, INPUT, path.as_os_str().as_bytes()))?;
    let Limits { time, memory, output } = job.limits;
    send_numbers(out, LIMITS, &[time.as_micros() as u64, memory, output])
}

pub fn receive_job(from: &mut impl Read) -> io::Result<Job> {
    let (mut command, mut input) = (Vec::new(), None);
    loop {
        match receive(from)? {
            (WORD, word) => command.push(OsString::from_vec(word)),
            (INPUT, path) => input = Some(OsString::from_vec(path).into()),
            (_, limits) => {
                let [time, memory, output] = numbers(&limits)?;
                let limits = Limits { time: Duration::from_micros(time), memory, output };
                return Ok(Job { command, input, limits });
            }
        }
    }
}

pub fn send_output(out: &mut impl Write, stream: usize, bytes: &[u8]) -> io::Result<()> {
    send(out, STREAMS[stream], bytes)
}

/// `status` is as `wait` gives it.
pub fn send_end(out: &mut impl Write, stop: Stop, status: i32, usage: Usage) -> io::Result<()> {
    let [cpu, wall] = [usage.cpu, usage.wall].map(|time| time.as_micros() as u64);
    send_numbers(out, ENDED, &[stop as u64, status as u64, cpu, wall, usage.peak])
}

pub fn send_failure(out: &mut impl Write, why: &str) -> io::Result<()> {
    send(out, FAILED, why.as_bytes())?;
    out.flush()
}

pub fn receive_run(from: &mut impl Read) -> io::Result<Result<Run, String>> {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    loop {
        match receive(from)? {
            (FAILED, why) => return Ok(Err(String::from_utf8_lossy(&why).into())),
            (ENDED, end) => {
                let [stop, status, cpu, wall, peak] = numbers(&end)?;
                let [cpu, wall] = [cpu, wall].map(Duration::from_micros);
                let (end, usage) = (decode_end(stop, status as i32), Usage { cpu, wall, peak });
                return Ok(Ok(Run { end, usage, stdout, stderr }));
            }
            (tag, bytes) if tag == STREAMS[0] => stdout.extend_from_slice(&bytes),
            (_, bytes) => stderr.extend_from_slice(&bytes),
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
        _ => {
            let signal = libc::WTERMSIG(status);
            End::Signal(signal_name(signal).map_or(format!("signal {signal}"), Into::into))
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

/// Numbers end a message, so this also flushes.
fn send_numbers(out: &mut impl Write, tag: u8, numbers: &[u64]) -> io::Result<()> {
    let bytes: Vec<_> = numbers.iter().flat_map(|number| number.to_le_bytes()).collect();
    send(out, tag, &bytes)?;
    out.flush()
}

fn numbers<const N: usize>(mut bytes: &[u8]) -> io::Result<[u64; N]> {
    let mut words = [[0; 8]; N];
    words.iter_mut().try_for_each(|word| bytes.read_exact(word))?;
    Ok(words.map(u64::from_le_bytes))
}
