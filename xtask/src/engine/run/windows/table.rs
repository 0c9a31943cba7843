//! The table of processes on Windows. Only this table tells whether a thread waits for a core.
//!
//! `unsafe` is needed to ask for the table, and to read its records of varying length.

#![allow(unsafe_code)]

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

use super::sys;
use crate::engine::run::platform::Process;

/// The places of three 64-bit fields within `Reserved1`, which Microsoft's header leaves unnamed.
const PRIVATE_WORKING_SET: usize = 0;
const USER_TIME: usize = 32;
const KERNEL_TIME: usize = 40;

/// A thread in one of these states is ready, running, on standby, in transition or deferred.
const BUSY_STATES: [u32; 5] = [1, 2, 3, 6, 7];
/// The reason for which a thread waits in `Sleep`.
const DELAY_EXECUTION: u32 = 4;

/// The table at one moment. It holds words and not bytes, so that its records are aligned.
#[derive(Default)]
pub struct Table(Vec<u64>);

impl Table {
    /// If the table cannot be had, it is left empty.
    pub fn refresh(&mut self) {
        loop {
            let (size, mut needed) = (size_of_val(&self.0[..]) as u32, 0);
            let buffer = self.0.as_mut_ptr().cast();
            // SAFETY: the pointer and the size are those of the vector.
            let status = unsafe {
                NtQuerySystemInformation(SystemProcessInformation, buffer, size, &mut needed)
            };
            match status {
                0.. => return,
                // The table may grow before the next try, so there is room to spare.
                STATUS_INFO_LENGTH_MISMATCH => {
                    self.0 = vec![0; needed.max(size) as usize / 4 + 1024]
                }
                _ => return self.0.clear(),
            }
        }
    }

    pub fn process(&self, id: u32) -> Option<Process> {
        let (process, threads) = self.find(id)?;
        let field =
            |at: usize| i64::from_le_bytes(std::array::from_fn(|i| process.Reserved1[at + i]));
        Some(Process {
            id,
            cpu: sys::duration(field(USER_TIME) + field(KERNEL_TIME)),
            resident: process.PeakWorkingSetSize as u64,
            own_share: Some(field(PRIVATE_WORKING_SET) as u64),
            is_busy: threads.iter().any(|thread| BUSY_STATES.contains(&thread.ThreadState)),
        })
    }

    /// Whether the first thread of a process is in `Sleep`.
    pub fn is_napping(&self, id: u32) -> bool {
        let first = self.find(id).and_then(|(_, threads)| threads.first());
        first.is_some_and(|thread| thread.WaitReason == DELAY_EXECUTION)
    }

    fn find(&self, id: u32) -> Option<(&SYSTEM_PROCESS_INFORMATION, &[SYSTEM_THREAD_INFORMATION])> {
        if self.0.is_empty() {
            return None;
        }
        let mut record = self.0.as_ptr().cast::<SYSTEM_PROCESS_INFORMATION>();
        // SAFETY: the system filled the vector with aligned records. Each is followed by its
        // threads, and gives the distance to the next record, or 0 if it is the last.
        unsafe {
            while (*record).UniqueProcessId as usize != id as usize {
                match (*record).NextEntryOffset {
                    0 => return None,
                    distance => record = record.byte_add(distance as usize),
                }
            }
            let count = (*record).NumberOfThreads as usize;
            Some((&*record, std::slice::from_raw_parts(record.add(1).cast(), count)))
        }
    }
}
