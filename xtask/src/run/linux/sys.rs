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
/// `stack` bytes, no core dump, and death with its parent.
///
/// It also makes std use `fork`. With `vfork`, all the helper's pages would count as the child's.
pub fn confine(command: &mut Command, stack: u64) {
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
            check(libc::getrlimit(libc::RLIMIT_STACK, &mut limit))?;
            limit.rlim_cur = limit.rlim_max.min(stack as libc::rlim_t);
            check(libc::setrlimit(libc::RLIMIT_STACK, &limit)).map(drop)
        }
    };
    // SAFETY: `set_up` makes only system calls. It does not allocate or lock.
    unsafe { command.pre_exec(set_up) };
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

/// Waits up to `timeout`, or for a signal, and says which of `fds` can be read or are closed.
pub fn readable<const N: usize>(
    fds: [Option<RawFd>; N],
    timeout: Duration,
) -> io::Result<[bool; N]> {
    let mut polls =
        fds.map(|fd| libc::pollfd { fd: fd.unwrap_or(-1), events: libc::POLLIN, revents: 0 });
    // SAFETY: the pointer and the length are those of `polls`.
    match check(unsafe { libc::poll(polls.as_mut_ptr(), N as _, timeout.as_millis() as _) }) {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(polls.map(|poll| poll.revents != 0)),
    }
}

/// The units of `/proc/PID/stat`: bytes in a page, and ticks in a second.
pub fn units() -> (u64, u64) {
    // SAFETY: takes an integer.
    unsafe { (libc::sysconf(libc::_SC_PAGESIZE) as u64, libc::sysconf(libc::_SC_CLK_TCK) as u64) }
}
