//! The system calls that std does not wrap.
//!
//! `unsafe` is needed to call them at all, and to run code between `fork` and `exec`.

#![allow(unsafe_code)]
#![allow(clippy::unnecessary_cast, reason = "the widths of C's types differ between systems")]

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use signal_hook::low_level::signal_name;

use crate::engine::run::job::End;

fn check(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}

/// Makes orphans below this process its children, instead of init's. Only Linux can.
pub fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    // SAFETY: this option takes one integer.
    check(unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong) })?;
    Ok(())
}

/// Gives this process, and all that it starts, an empty file system of its own at `/dev/shm`. That
/// takes a user namespace, which some systems refuse. The process must have only one thread.
#[cfg(target_os = "linux")]
pub fn own_shared_memory() -> io::Result<()> {
    // A system may refuse only the last step, and there is no way back. So a child tries first.
    let mut trial = Command::new("true");
    // SAFETY: the process has one thread, so the child finds no lock held, and may allocate.
    unsafe { trial.pre_exec(mount_shared_memory) }.status()?;
    mount_shared_memory()
}

#[cfg(target_os = "linux")]
fn mount_shared_memory() -> io::Result<()> {
    // SAFETY: both calls take nothing.
    let (user, group) = unsafe { (libc::geteuid(), libc::getegid()) };
    // SAFETY: takes an integer.
    check(unsafe { libc::unshare(libc::CLONE_NEWUSER | libc::CLONE_NEWNS) })?;
    std::fs::write("/proc/self/setgroups", "deny")?;
    std::fs::write("/proc/self/uid_map", format!("{user} {user} 1"))?;
    std::fs::write("/proc/self/gid_map", format!("{group} {group} 1"))?;
    let (kind, place, options) = (c"tmpfs".as_ptr(), c"/dev/shm".as_ptr(), c"size=256m".as_ptr());
    // SAFETY: each pointer is to a constant string with a NUL at its end.
    check(unsafe { libc::mount(kind, place, kind, 0, options.cast()) }).map(drop)
}

/// Takes all capabilities from the calling thread and installs `filters`. That holds for all that
/// the thread starts. A filter also sets `no_new_privs`, so no program gains capabilities anew.
#[cfg(target_os = "linux")]
pub fn give_up_rights(filters: &[seccompiler::BpfProgram]) -> io::Result<()> {
    const VERSION_3: u32 = 0x2008_0522;
    const THIS_THREAD: u32 = 0;
    let (mut header, empty_sets) = ([VERSION_3, THIS_THREAD], [0_u32; 6]);
    // SAFETY: the arrays are laid out as capset(2) says: a header of two 32-bit numbers, and two
    // records of three.
    let result =
        unsafe { libc::syscall(libc::SYS_capset, header.as_mut_ptr(), empty_sets.as_ptr()) };
    check(result as libc::c_int)?;
    let install =
        |filter| seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error());
    filters.iter().map(Vec::as_slice).try_for_each(install)
}

/// Makes the process of `command` do the same just before it becomes the program.
#[cfg(target_os = "linux")]
pub fn give_up_rights_before_exec(filters: [seccompiler::BpfProgram; 2], command: &mut Command) {
    let give_up = move || give_up_rights(&filters).map_err(|_| failure_of_set_up());
    // SAFETY: `give_up` makes only system calls. It does not allocate or lock.
    unsafe { command.pre_exec(give_up) };
}

/// A new process can pass back only a number. This one does not count as the program's fault.
#[cfg(target_os = "linux")]
fn failure_of_set_up() -> io::Error {
    io::Error::from_raw_os_error(libc::EIO)
}

/// Makes the process of `command` take on Landlock's `rules` just before it becomes the program.
#[cfg(target_os = "linux")]
pub fn enter_before_exec(rules: landlock::RulesetCreated, command: &mut Command) {
    let mut rules = Some(rules);
    let enter = move || {
        // SAFETY: both calls take only integers.
        unsafe {
            libc::umask(0o077);
            // The user's shell may have left a file open, and Landlock checks a file only as it is
            // opened.
            let flags = libc::CLOSE_RANGE_CLOEXEC;
            check(libc::syscall(libc::SYS_close_range, 3, u32::MAX, flags) as libc::c_int)?;
        }
        match rules.take().map(landlock::RulesetCreated::restrict_self) {
            Some(Ok(status)) if status.ruleset != landlock::RulesetStatus::NotEnforced => Ok(()),
            _ => Err(failure_of_set_up()),
        }
    };
    // SAFETY: `enter` makes only system calls. It does not allocate or lock.
    unsafe { command.pre_exec(enter) };
}

/// What a program is held to by the system itself. It also gets a session of its own, away from
/// the terminal, and dumps no core.
pub struct SystemLimits {
    /// The bytes to which its stack may grow.
    pub stack: u64,
    pub file_size: Option<u64>,
    pub cpu_seconds: Option<u64>,
    /// Only Linux can do this.
    pub dies_with_parent: bool,
}

impl SystemLimits {
    /// This also makes std use `fork`. With `vfork`, all the helper's pages would count as the
    /// child's.
    pub fn apply_to(self, command: &mut Command) {
        // glibc gives each thread a stack of this size, and the kernel refuses one that is larger
        // than the machine's memory.
        let stack = self.stack.min(sysconf(libc::_SC_PHYS_PAGES) / 2 * sysconf(libc::_SC_PAGESIZE));
        let set_limit = |resource, most: u64| {
            let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
            // SAFETY: both pointers are to `limit`, which outlives the calls.
            unsafe {
                check(libc::getrlimit(resource, &mut limit))?;
                limit.rlim_cur = limit.rlim_max.min(most as libc::rlim_t);
                check(libc::setrlimit(resource, &limit))
            }
        };
        let set_up = move || {
            // SAFETY: the only pointer is to a local of the right type.
            unsafe {
                check(libc::setsid())?;
                let none = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
                check(libc::setrlimit(libc::RLIMIT_CORE, &none))?;
            }
            if self.dies_with_parent {
                #[cfg(target_os = "linux")]
                // SAFETY: this option takes one integer.
                check(unsafe {
                    libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong)
                })?;
            }
            // macOS refuses some sizes. The program then keeps the usual stack.
            let _ = set_limit(libc::RLIMIT_STACK, stack);
            if let Some(bytes) = self.file_size {
                set_limit(libc::RLIMIT_FSIZE, bytes)?;
            }
            if let Some(seconds) = self.cpu_seconds {
                set_limit(libc::RLIMIT_CPU, seconds)?;
            }
            Ok(())
        };
        // SAFETY: `set_up` makes only system calls. It does not allocate or lock.
        unsafe { command.pre_exec(set_up) };
    }
}

/// The most stack that this process can give to a program, in bytes.
pub fn hard_stack_limit() -> io::Result<u64> {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointer is to a local of the right type.
    check(unsafe { libc::getrlimit(libc::RLIMIT_STACK, &mut limit) })?;
    Ok(limit.rlim_max as u64)
}

/// Whether the disk that holds `folder` has less than 1 MiB left, or no room for another file.
pub fn is_disk_full(folder: &Path) -> bool {
    let Ok(path) = CString::new(folder.as_os_str().as_encoded_bytes()) else { return false };
    // SAFETY: `statvfs` is plain integers, for which zero is valid.
    let mut disk: libc::statvfs = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to locals of the right types.
    let _ = unsafe { libc::statvfs(path.as_ptr(), &mut disk) };
    // The totals stay 0 if the call fails, or if the file system does not count.
    let free_bytes = (disk.f_bavail as u64).saturating_mul(disk.f_frsize as u64);
    (disk.f_blocks > 0 && free_bytes < 1 << 20) || (disk.f_files > 0 && disk.f_ffree == 0)
}

/// Makes writing to a full pipe fail, instead of waiting.
pub fn never_block(pipe: &File) -> io::Result<()> {
    // SAFETY: this command takes one integer.
    check(unsafe { libc::fcntl(pipe.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) }).map(drop)
}

/// Sends a signal to a process or, for a negative id, to a group. Returns whether there is one.
fn signal(id: i32, signal: libc::c_int) -> bool {
    // SAFETY: takes two integers.
    unsafe { libc::kill(id, signal) == 0 }
}

pub fn kill(id: i32) {
    signal(id, libc::SIGKILL);
}

pub fn ask_to_end(id: i32) {
    signal(id, libc::SIGTERM);
}

pub fn exists(id: i32) -> bool {
    signal(id, 0)
}

pub fn session_of(pid: i32) -> Option<i32> {
    // SAFETY: takes an integer.
    check(unsafe { libc::getsid(pid) }).ok()
}

/// A child that has ended, with what it and the children it waited for have used.
pub struct Reaped {
    pub pid: i32,
    pub end: End,
    pub cpu: Duration,
    pub peak: u64,
}

/// Collects a child that has ended, without waiting. Fails when there are no children at all.
pub fn reap() -> io::Result<Option<Reaped>> {
    const UNIT_OF_MAXRSS: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to locals of the right types.
    let pid = check(unsafe { libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage) })?;
    let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    Ok((pid != 0).then(|| Reaped {
        pid,
        end: end_of(status),
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        peak: usage.ru_maxrss as u64 * UNIT_OF_MAXRSS,
    }))
}

fn end_of(status: libc::c_int) -> End {
    if libc::WIFEXITED(status) {
        return End::Exit(libc::WEXITSTATUS(status));
    }
    match libc::WTERMSIG(status) {
        libc::SIGXFSZ => End::OutputLimit,
        other => End::Signal(signal_name(other).map_or(format!("signal {other}"), Into::into)),
    }
}

/// Waits up to `timeout`, or for a signal, and marks the files that are ready or closed.
pub fn poll(files: &mut [libc::pollfd], timeout: Duration) -> io::Result<()> {
    let (count, millis) = (files.len() as _, timeout.as_millis() as _);
    // SAFETY: the pointer and the length are those of `files`.
    match check(unsafe { libc::poll(files.as_mut_ptr(), count, millis) }) {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(()),
    }
}

pub fn sysconf(name: libc::c_int) -> u64 {
    // SAFETY: takes an integer.
    unsafe { libc::sysconf(name) as u64 }
}
