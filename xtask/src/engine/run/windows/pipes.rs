//! Pipes that never block the supervising thread.
//!
//! Windows cannot wait on several plain pipes at once. So each pipe has a thread of its own, which
//! wakes the supervising thread when it has done something.

use std::io::{self, Read, Write};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::Arc;
use std::thread;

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
