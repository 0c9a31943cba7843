//! What the judge and a helper say to each other: frames of a length and that many bytes.
//!
//! A request is a solution's job and perhaps an interactor's. The reply is pieces of output, and then
//! either how each program ended or an error. Numbers and flags travel as JSON. Words, paths and
//! output need not be UTF-8, so they follow in frames of their own.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use anyhow::{anyhow, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::engine::run::confinement::Access;
use crate::engine::run::job::{CannotStart, Environment, Job, Speaker};
use crate::engine::run::platform::Stream;
use crate::engine::run::policy::{Listener, Request, Summary};

pub fn send_request(out: &mut impl Write, request: Request) -> io::Result<()> {
    send_job(out, request.solution)?;
    send_json(out, &request.interactor.map(|(_, accepts)| accepts))?;
    if let Some((job, _)) = request.interactor {
        send_job(out, job)?;
    }
    out.flush()
}

/// The parts of a [`Request`], as a helper has received them.
pub struct Received {
    solution: Job,
    interactor: Option<(Job, Vec<i32>)>,
}

impl Received {
    pub fn request(&self) -> Request<'_> {
        let interactor = self.interactor.as_ref().map(|(job, accepts)| (job, &accepts[..]));
        Request { solution: &self.solution, interactor }
    }
}

pub fn receive_request(from: &mut impl Read) -> io::Result<Received> {
    let solution = receive_job(from)?;
    let interactor = match receive_json(from)? {
        Some(accepts) => Some((receive_job(from)?, accepts)),
        None => None,
    };
    Ok(Received { solution, interactor })
}

fn send_job(out: &mut impl Write, job: &Job) -> io::Result<()> {
    let Job { command, input, folder, limits, environment, access } = job;
    let rights = access.as_ref().map(|access| (access.has_shared_memory, access.is_build));
    send_json(out, &(limits, environment.is_inherited, rights))?;
    send_words(out, command)?;
    send_words(out, input)?;
    send_words(out, folder)?;
    send_words(out, environment.variables.iter().map(|(name, _)| name))?;
    send_words(out, environment.variables.iter().map(|(_, value)| value))?;
    if let Some(Access { read, write, .. }) = access {
        send_words(out, read)?;
        send_words(out, write)?;
    }
    Ok(())
}

fn receive_job(from: &mut impl Read) -> io::Result<Job> {
    let (limits, is_inherited, rights) = receive_json(from)?;
    let command = receive_words(from)?;
    let (input, folder) = (receive_words(from)?.pop(), receive_words(from)?.pop());
    let variables = receive_words(from)?.into_iter().zip(receive_words(from)?).collect();
    let mut access = None;
    if let Some((has_shared_memory, is_build)) = rights {
        let (read, write) = (receive_words(from)?, receive_words(from)?);
        access = Some(Access { read, write, has_shared_memory, is_build });
    }
    let environment = Environment { is_inherited, variables };
    Ok(Job { command, input, folder, limits, environment, access })
}

#[derive(Serialize, Deserialize)]
enum Reply {
    /// The next frame is a piece of this output.
    Printed(Speaker, Stream),
    Done(Summary),
    CannotStart(CannotStart),
    Trouble(String),
}

/// The helper's pipe to the judge.
pub struct Replies(pub BufWriter<File>);

impl Listener for Replies {
    fn hear(&mut self, speaker: Speaker, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        send_json(&mut self.0, &Reply::Printed(speaker, stream))?;
        send(&mut self.0, bytes)
    }
}

impl Replies {
    pub fn send_result(&mut self, result: Result<Summary>) -> io::Result<()> {
        let reply = match result.map_err(anyhow::Error::downcast) {
            Ok(summary) => Reply::Done(summary),
            Err(Ok(cannot_start)) => Reply::CannotStart(cannot_start),
            Err(Err(trouble)) => Reply::Trouble(format!("{trouble:#}")),
        };
        send_json(&mut self.0, &reply)?;
        self.0.flush()
    }
}

/// The outer error means that the helper is lost. The inner one is what it reported.
pub fn receive_reply(
    from: &mut impl Read,
    listener: &mut impl Listener,
) -> io::Result<Result<Summary>> {
    loop {
        match receive_json(from)? {
            Reply::Printed(speaker, stream) => listener.hear(speaker, stream, &receive(from)?)?,
            Reply::Done(summary) => return Ok(Ok(summary)),
            Reply::CannotStart(error) => return Ok(Err(error.into())),
            Reply::Trouble(why) => return Ok(Err(anyhow!(why))),
        }
    }
}

fn send_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    send(out, &serde_json::to_vec(value)?)
}

fn receive_json<T: DeserializeOwned>(from: &mut impl Read) -> io::Result<T> {
    Ok(serde_json::from_slice(&receive(from)?)?)
}

/// A list is one frame, which holds a frame for each word.
fn send_words(
    out: &mut impl Write,
    words: impl IntoIterator<Item = impl AsRef<OsStr>>,
) -> io::Result<()> {
    let mut list = Vec::new();
    words.into_iter().try_for_each(|word| send(&mut list, word.as_ref().as_bytes()))?;
    send(out, &list)
}

fn receive_words<T: From<OsString>>(from: &mut impl Read) -> io::Result<Vec<T>> {
    let list = receive(from)?;
    let (mut list, mut words) = (&list[..], Vec::new());
    while !list.is_empty() {
        words.push(OsString::from_vec(receive(&mut list)?).into());
    }
    Ok(words)
}

fn send(out: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    out.write_all(&(bytes.len() as u32).to_le_bytes())?;
    out.write_all(bytes)
}

fn receive(from: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    from.read_exact(&mut length)?;
    let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
    from.read_exact(&mut bytes)?;
    Ok(bytes)
}
