//! The system calls that std does not wrap.
//!
//! `unsafe` is needed to call them at all, and to run code between `fork` and `exec`.

#![allow(unsafe_code)]

use std::io;
use std::os::fd::RawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

fn check(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}

/// Makes orphans below this process its children, instead of init's.
pub fn adopt_orphans() -> io::Result<()> {
    // SAFETY: this option takes one integer.
    check(unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong) }).map(drop)
}

/// Gives the program a session of its own, away from the terminal, a stack that may grow to
/// `stack` bytes, files of at most `file_size` bytes, no core dump, and death with its parent.
///
/// It also makes std use `fork`. With `vfork`, all the helper's pages would count as the child's.
pub fn confine(command: &mut Command, stack: u64, file_size: Option<u64>) {
    // glibc gives each thread a stack of this size, and the kernel refuses one larger than memory.
    // SAFETY: takes an integer.
    let stack = stack.min(unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) } as u64 / 2 * units().0);
    let set_up = move || {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: the calls take integers, or a pointer to `limit`, which outlives them.
        unsafe {
            check(libc::setsid())?;
            check(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong))?;
            check(libc::setrlimit(libc::RLIMIT_CORE, &limit))?;
            for (resource, most) in
                [(libc::RLIMIT_STACK, Some(stack)), (libc::RLIMIT_FSIZE, file_size)]
            {
                let Some(most) = most else { continue };
                check(libc::getrlimit(resource, &mut limit))?;
                limit.rlim_cur = limit.rlim_max.min(most as libc::rlim_t);
                check(libc::setrlimit(resource, &limit))?;
            }
        }
        Ok(())
    };
    // SAFETY: `set_up` makes only system calls. It does not allocate or lock.
    unsafe { command.pre_exec(set_up) };
}

/// The most stack that this process can give to a program, in bytes.
#[allow(clippy::unnecessary_cast, reason = "the type is narrower on some machines")]
pub fn hard_stack_limit() -> io::Result<u64> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointer is to a local of the right type.
    check(unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut limit) })?;
    Ok(limit.rlim_max as u64)
}

/// Makes writing to a full pipe fail, instead of waiting.
pub fn never_block(pipe: RawFd) -> io::Result<()> {
    // SAFETY: this command takes one integer.
    check(unsafe { libc::fcntl(pipe, libc::F_SETFL, libc::O_NONBLOCK) }).map(drop)
}

/// Kills a process or, for a negative id, a process group.
pub fn kill(id: i32) {
    // SAFETY: takes two integers. A failure means that the process is already gone.
    unsafe { libc::kill(id, libc::SIGKILL) };
}

/// A child that has ended, with what it and the children it waited for have used.
pub struct Ended {
    pub pid: i32,
    pub status: i32,
    pub cpu: Duration,
    pub peak: u64,
}

/// Collects a child that has ended, without waiting. Fails when there are no children at all.
pub fn reap() -> io::Result<Option<Ended>> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to locals of the right types.
    let pid = check(unsafe { libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage) })?;
    let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    let (cpu, peak) = (time(usage.ru_utime) + time(usage.ru_stime), usage.ru_maxrss as u64 * 1024);
    Ok((pid != 0).then_some(Ended { pid, status, cpu, peak }))
}

/// Waits up to `timeout`, or for a signal, and says which files have their event or are closed.
pub fn poll(wanted: &[(Option<RawFd>, i16)], timeout: Duration) -> io::Result<Vec<bool>> {
    let entry = |&(fd, events): &(Option<RawFd>, i16)| libc::pollfd {
        fd: fd.unwrap_or(-1),
        events,
        revents: 0,
    };
    let mut polls: Vec<_> = wanted.iter().map(entry).collect();
    let (count, millis) = (polls.len() as _, timeout.as_millis() as _);
    // SAFETY: the pointer and the length are those of `polls`.
    match check(unsafe { libc::poll(polls.as_mut_ptr(), count, millis) }) {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(polls.iter().map(|poll| poll.revents != 0).collect()),
    }
}

/// The units of `/proc/PID/stat`: bytes in a page, and ticks in a second.
pub fn units() -> (u64, u64) {
    // SAFETY: takes an integer.
    unsafe { (libc::sysconf(libc::_SC_PAGESIZE) as u64, libc::sysconf(libc::_SC_CLK_TCK) as u64) }
}

/// The room that is left on the disk of `folder`.
pub fn free_bytes(folder: &std::path::Path) -> Option<u64> {
    let path = std::ffi::CString::new(folder.as_os_str().as_encoded_bytes()).ok()?;
    // SAFETY: `statvfs` is plain integers, for which zero is valid.
    let mut disk: libc::statvfs = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to locals of the right types.
    check(unsafe { libc::statvfs(path.as_ptr(), &mut disk) }).ok()?;
    (disk.f_blocks > 0).then_some(disk.f_bavail * disk.f_frsize)
}
