//! The table of processes on macOS, from `libproc`. A process may vanish while it is read.
//!
//! `unsafe` is needed to call that library.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::path::PathBuf;
use std::time::Duration;
use std::{env, io, mem, ptr};

use crate::engine::run::platform::{Process, Sample};

pub fn own_program() -> io::Result<PathBuf> {
    env::current_exe()
}

pub fn memory_caveat() -> Option<String> {
    None
}

pub fn sample(pids: &[i32]) -> Sample {
    let ticks_per_second = ticks_per_second();
    let time = |ticks: u64| Duration::from_secs_f64(ticks as f64 / ticks_per_second as f64);
    let mut sample = Sample::default();
    for &pid in pids {
        let (Some(usage), Some(task)) = (usage_of(pid), task_of(pid)) else { continue };
        sample.unreported_cpu += time(usage.ri_child_user_time + usage.ri_child_system_time);
        sample.processes.push(Process {
            id: pid as u32,
            cpu: time(usage.ri_user_time + usage.ri_system_time),
            // The footprint leaves out shared libraries, and includes pages that were compressed.
            resident: usage.ri_resident_size.max(usage.ri_phys_footprint),
            own_share: Some(usage.ri_phys_footprint),
            is_busy: task.pti_numrunning > 0,
        });
    }
    sample
}

/// macOS does not tell what a thread waits for.
pub fn is_napping(_sample: &Sample) -> bool {
    false
}

pub fn children(parent: i32) -> Vec<i32> {
    list(libc::proc_listchildpids, parent)
}

/// The living members of a process group.
pub fn group(leader: i32) -> Vec<i32> {
    let mut members = list(libc::proc_listpgrppids, leader);
    members.retain(|&pid| task_of(pid).is_some());
    members
}

fn list(call: unsafe extern "C" fn(i32, *mut c_void, c_int) -> c_int, id: i32) -> Vec<i32> {
    let mut pids = vec![0; 4096];
    // SAFETY: the pointer and the size in bytes are those of `pids`. The call returns a count.
    let count = unsafe { call(id, pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as c_int) };
    pids.truncate(count.max(0) as usize);
    // To `kill`, 0 would mean the judge's own group.
    pids.retain(|&pid| pid > 0);
    pids
}

fn usage_of(pid: i32) -> Option<libc::rusage_info_v2> {
    // SAFETY: the struct is plain integers, and is the one that this version of the call fills.
    unsafe {
        let mut usage: libc::rusage_info_v2 = mem::zeroed();
        let result = libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut usage).cast());
        (result == 0).then_some(usage)
    }
}

/// `None` for a process that has died.
fn task_of(pid: i32) -> Option<libc::proc_taskinfo> {
    let size = size_of::<libc::proc_taskinfo>() as c_int;
    // SAFETY: the struct is plain integers, and the pointer and the size are its own.
    unsafe {
        let mut task: libc::proc_taskinfo = mem::zeroed();
        let filled =
            libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
        (filled == size).then_some(task)
    }
}

/// `libproc` counts time in the hardware's ticks, which are nanoseconds only on Intel's chips.
fn ticks_per_second() -> u64 {
    let (mut rate, mut size) = (0_u64, size_of::<u64>());
    let name = c"hw.tbfrequency".as_ptr();
    // SAFETY: the name ends in a zero byte, and the pointer and the size are those of `rate`.
    unsafe { libc::sysctlbyname(name, (&raw mut rate).cast(), &mut size, ptr::null_mut(), 0) };
    if rate == 0 {
        1_000_000_000
    } else {
        rate
    }
}
