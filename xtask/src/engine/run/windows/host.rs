//! The runner's primitives on Windows.
//!
//! Windows cannot wait on several plain pipes at once. So each pipe has a thread of its own, which
//! wakes the supervising thread when it has done something.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::{Read, Write};
use std::os::windows::io::{AsHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{Receiver, Sender, TryRecvError};
use std::sync::{mpsc, Arc};
use std::time::Duration;
use std::{io, thread};

use windows_sys::Win32::Foundation as error;
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, INFINITE};

use super::sys::JobObject;
use super::table::Table;
use super::{shutdown, sys};
use crate::engine::run::job::{End, Job, Speaker};
use crate::engine::run::platform::{Ended, Event, Platform, Sample, Stream};

/// A crashed program's status is the code of its exception.
const EXCEPTIONS: [(u32, &str); 14] = [
    (0x8000_0003, "a breakpoint"),
    (0xC000_0005, "an access violation"),
    (0xC000_0017, "a lack of memory"),
    (0xC000_001D, "an illegal instruction"),
    (0xC000_008E, "a floating-point division by zero"),
    (0xC000_0094, "an integer division by zero"),
    (0xC000_0095, "an integer overflow"),
    (0xC000_0096, "a privileged instruction"),
    (0xC000_00FD, "a stack overflow"),
    (0xC000_0135, "a missing DLL"),
    (0xC000_0139, "a DLL of the wrong version"),
    (0xC000_0374, "heap corruption"),
    (0xC000_0409, "an abort or a failed stack check"),
    (0xE06D_7363, "an uncaught C++ exception"),
];

/// Serves for one run. Each array is indexed by speaker.
#[derive(Default)]
pub struct Host {
    /// Each program, until its end has been reported.
    programs: [Option<Program>; 2],
    inputs: [Option<Writer>; 2],
    /// The second index is the stream.
    outputs: [[Option<Reader>; 2]; 2],
    table: Table,
}

struct Program {
    job: Arc<JobObject>,
    first: Child,
    /// Every process that was seen in the job, by its id.
    seen: HashMap<u32, Seen>,
}

struct Seen {
    handle: Option<OwnedHandle>,
    cpu: Duration,
}

impl Program {
    fn sample(&mut self, table: &Table) -> Sample {
        let mut sample = Sample::default();
        for id in self.job.members() {
            let Some(mut process) = table.process(id) else { continue };
            let first_sight = || Seen { handle: sys::open_process(id), cpu: Duration::ZERO };
            let seen = self.seen.entry(id).or_insert_with(first_sight);
            // Wine gives no thread's state, but a process whose time has grown was busy too.
            process.is_busy |= process.cpu > seen.cpu;
            seen.cpu = process.cpu;
            sample.processes.push(process);
        }
        let of_living = sample.processes.iter().map(|process| process.cpu).sum();
        sample.unreported_cpu = self.job.cpu().saturating_sub(of_living);
        sample
    }

    /// Kills what is left of it, and reports all its processes as one.
    fn end(mut self) -> Ended {
        self.job.kill_and_wait();
        // A process leaves its job a moment before it lets go of its files.
        sys::wait_for_end(&self.first, 5000);
        let mut peak = sys::peak_memory(&self.first);
        for handle in self.seen.values().filter_map(|seen| seen.handle.as_ref()) {
            sys::wait_for_end(handle, 1000);
            peak = peak.max(sys::peak_memory(handle));
        }
        let status = self.first.try_wait().ok().flatten().and_then(|status| status.code());
        Ended { end: status.map(end_of), cpu: self.job.cpu(), peak }
    }
}

impl Host {
    /// What has happened so far. This never waits for more.
    fn events(&mut self, paused: [bool; 2]) -> io::Result<Vec<Event>> {
        let mut events = Vec::new();
        for speaker in Speaker::BOTH {
            for stream in Stream::BOTH {
                let reader = &mut self.outputs[speaker as usize][stream as usize];
                if stream == Stream::Output && paused[speaker as usize] {
                    continue;
                }
                match reader.as_ref().map(Reader::take) {
                    Some(Ok(bytes)) => events.push(Event::Printed(speaker, stream, bytes)),
                    Some(Err(TryRecvError::Disconnected)) => {
                        *reader = None;
                        events.push(Event::Closed(speaker, stream));
                    }
                    Some(Err(TryRecvError::Empty)) | None => {}
                }
            }
            if let Some(program) = &mut self.programs[speaker as usize] {
                if program.first.try_wait()?.is_some() {
                    events.extend(self.end(speaker));
                }
            }
        }
        Ok(events)
    }

    fn end(&mut self, speaker: Speaker) -> Option<Event> {
        Some(Event::Ended(speaker, self.programs[speaker as usize].take()?.end()))
    }
}

impl Platform for Host {
    const WRITES_CRLF: bool = true;

    fn is_disk_full(folder: &Path) -> bool {
        sys::is_disk_full(folder)
    }

    /// Windows would look for `.\build` in the judge's folder, where Unix looks in the job's.
    fn program(job: &Job) -> OsString {
        let program = Path::new(&job.command[0]);
        match &job.folder {
            Some(folder) if program.components().count() > 1 => folder.join(program).into(),
            _ => program.into(),
        }
    }

    fn is_fault_of_program(cause: &io::Error) -> bool {
        const OF_MACHINE: [u32; 8] = [
            error::ERROR_COMMITMENT_LIMIT,
            error::ERROR_MAX_THRDS_REACHED,
            error::ERROR_NOT_ENOUGH_MEMORY,
            error::ERROR_NOT_ENOUGH_QUOTA,
            error::ERROR_NO_SYSTEM_RESOURCES,
            error::ERROR_OUTOFMEMORY,
            error::ERROR_SHARING_VIOLATION,
            error::ERROR_TOO_MANY_OPEN_FILES,
        ];
        match cause.raw_os_error() {
            Some(code) => !OF_MACHINE.contains(&(code as u32)),
            None => cause.kind() != io::ErrorKind::Other,
        }
    }

    fn start(&mut self, speaker: Speaker, mut command: Command, _job: &Job) -> io::Result<()> {
        // It starts suspended, so that it has no child before it is in the job. In a group of its
        // own it does not get the user's Ctrl-C.
        command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
        let job = Arc::new(JobObject::new().map_err(io::Error::other)?);
        let mut first = shutdown::start_in(&job, || {
            let mut child = command.spawn()?;
            if let Err(cause) = job.adopt_and_resume(&child) {
                let _ = child.kill();
                return Err(io::Error::other(cause));
            }
            Ok(child)
        })?;
        self.inputs[speaker as usize] = first.stdin.take().map(Writer::start).transpose()?;
        self.outputs[speaker as usize] = [
            first.stdout.take().map(Reader::start).transpose()?,
            first.stderr.take().map(Reader::start).transpose()?,
        ];
        let (handle, supervisor) = (first.as_handle().try_clone_to_owned()?, thread::current());
        thread::Builder::new().spawn(move || {
            sys::wait_for_end(&handle, INFINITE);
            supervisor.unpark();
        })?;
        self.programs[speaker as usize] = Some(Program { job, first, seen: HashMap::new() });
        Ok(())
    }

    fn wait(&mut self, paused: [bool; 2], timeout: Duration) -> io::Result<Vec<Event>> {
        let events = self.events(paused)?;
        if !events.is_empty() {
            return Ok(events);
        }
        thread::park_timeout(timeout);
        self.events(paused)
    }

    fn send(&mut self, to: Speaker, bytes: &[u8]) {
        if let Some(input) = &self.inputs[to as usize] {
            input.send(bytes);
        }
    }

    fn has_unsent(&self, to: Speaker) -> bool {
        self.inputs[to as usize].as_ref().is_some_and(Writer::has_unsent)
    }

    fn close_input(&mut self, of: Speaker) {
        self.inputs[of as usize] = None;
    }

    fn sample(&mut self) -> [Sample; 2] {
        self.table.refresh();
        self.programs.each_mut().map(|program| match program {
            Some(program) => program.sample(&self.table),
            None => Sample::default(),
        })
    }

    fn is_napping(&self, sample: &Sample) -> bool {
        sample.processes.iter().any(|process| self.table.is_napping(process.id))
    }

    fn kill(&mut self, speaker: Speaker) {
        if let Some(program) = &self.programs[speaker as usize] {
            program.job.kill();
        }
    }

    fn kill_all(&mut self) -> Vec<Event> {
        Speaker::BOTH.into_iter().filter_map(|speaker| self.end(speaker)).collect()
    }
}

/// Tells a crash from an exit.
fn end_of(status: i32) -> End {
    let code = status as u32;
    match EXCEPTIONS.iter().find(|(known, _)| *known == code) {
        Some((_, name)) => End::Signal(format!("{name} ({code:#X})")),
        // The system's own errors all start like this. `exit(-1)` does not.
        None if code >> 16 == 0xC000 => End::Signal(format!("exception {code:#X}")),
        None => End::Exit(status),
    }
}

pub struct Reader(Receiver<Vec<u8>>);

impl Reader {
    pub fn start(mut pipe: impl Read + Send + 'static) -> io::Result<Self> {
        // With room for only one piece, a program has to wait while its output is not taken.
        let (sender, pieces) = mpsc::sync_channel(1);
        let supervisor = thread::current();
        thread::Builder::new().spawn(move || {
            let mut piece = vec![0; 1 << 16];
            while let Ok(length @ 1..) = pipe.read(&mut piece) {
                if sender.send(piece[..length].to_vec()).is_err() {
                    break;
                }
                supervisor.unpark();
            }
            drop(sender);
            supervisor.unpark();
        })?;
        Ok(Self(pieces))
    }

    /// The next piece. `Disconnected` means that the pipe has closed.
    pub fn take(&self) -> Result<Vec<u8>, TryRecvError> {
        self.0.try_recv()
    }
}

/// Dropping this closes the pipe.
pub struct Writer {
    pieces: Sender<Vec<u8>>,
    unsent_pieces: Arc<AtomicUsize>,
}

impl Writer {
    pub fn start(mut pipe: impl Write + Send + 'static) -> io::Result<Self> {
        let (pieces, receiver) = mpsc::channel::<Vec<u8>>();
        let unsent_pieces = Arc::new(AtomicUsize::new(0));
        let (unsent, supervisor) = (Arc::clone(&unsent_pieces), thread::current());
        thread::Builder::new().spawn(move || {
            for piece in receiver {
                // If nobody reads it any more, that is no fault of the writer's.
                let _ = pipe.write_all(&piece);
                unsent.fetch_sub(1, SeqCst);
                supervisor.unpark();
            }
        })?;
        Ok(Self { pieces, unsent_pieces })
    }

    pub fn send(&self, bytes: &[u8]) {
        self.unsent_pieces.fetch_add(1, SeqCst);
        // The thread takes pieces for as long as this sender exists.
        let _ = self.pieces.send(bytes.to_vec());
    }

    pub fn has_unsent(&self) -> bool {
        self.unsent_pieces.load(SeqCst) > 0
    }
}
