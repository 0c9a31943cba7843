//! Decides what is kept of the programs' output.

use std::io;

use super::job::{End, Exchange, Run, Speaker, Usage};
use super::platform::Stream;

/// Takes the programs' output, piece by piece.
pub trait Listener {
    fn hear(&mut self, speaker: Speaker, stream: Stream, bytes: &[u8]) -> io::Result<()>;
}

/// Keeps all of each stream, except that it keeps only the end of what a dialogue says.
#[derive(Default)]
pub struct Record {
    /// Indexed by speaker, and then by stream.
    printed: [[Vec<u8>; 2]; 2],
    /// `None` for a program that runs alone.
    pub exchange: Option<Exchange>,
}

impl Record {
    pub fn of_dialogue() -> Self {
        Self { exchange: Some(Exchange::default()), ..Self::default() }
    }

    pub fn take_run(&mut self, speaker: Speaker, (end, usage): (End, Usage)) -> Run {
        let [stdout, stderr] = std::mem::take(&mut self.printed[speaker as usize]);
        Run { end, usage, stdout, stderr }
    }
}

impl Listener for Record {
    fn hear(&mut self, speaker: Speaker, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match (&mut self.exchange, stream) {
            (Some(exchange), Stream::Output) => exchange.record(speaker, bytes),
            _ => self.printed[speaker as usize][stream as usize].extend_from_slice(bytes),
        }
        Ok(())
    }
}
