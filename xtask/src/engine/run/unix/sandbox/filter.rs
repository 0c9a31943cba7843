//! The system calls by which a program could reach past Landlock. A seccomp filter stops them.
//!
//! A filter sees the numbers that a call is given, but not the path that one of them points to.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::c_long;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

// These calls are newer than the `libc` crate's lists. Their numbers are the same on every machine.
const FCHMODAT2: c_long = 452;
const SETXATTRAT: c_long = 463;
const REMOVEXATTRAT: c_long = 466;
const FILE_SETATTR: c_long = 469;

/// These are always refused.
const REFUSED: &[c_long] = &[
    // A ring opens sockets and sets attributes without the calls that this filter sees.
    libc::SYS_io_uring_setup,
    // Keyrings hold the user's credentials.
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_request_key,
    // These objects are shared by the whole machine, have no path, and outlive a run.
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semget,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_open,
    libc::SYS_mq_unlink,
    // These show what goes on outside the run.
    libc::SYS_inotify_add_watch,
    libc::SYS_fanotify_init,
    libc::SYS_perf_event_open,
    libc::SYS_bpf,
    libc::SYS_syslog,
    // This could slow down another process's use of the disk.
    libc::SYS_ioprio_set,
];

/// These change the limits or the priority of the process that their first argument names. They
/// are refused unless that is 0, which means the caller.
const ONLY_ON_ITSELF: [c_long; 5] = [
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

/// These change a file's owner, dates or attributes, which Landlock allows on any file. They do
/// nothing and report success, so that `touch`, `cp -p` and the like still work.
const IGNORED: &[c_long] = &[
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    SETXATTRAT,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    REMOVEXATTRAT,
    FILE_SETATTR,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

/// These change a file's mode, and are ignored too. Each has the index of the argument that is the
/// mode.
const SET_MODE: &[(c_long, u8)] = &[
    (libc::SYS_fchmod, 1),
    (libc::SYS_fchmodat, 2),
    (FCHMODAT2, 2),
    #[cfg(target_arch = "x86_64")]
    (libc::SYS_chmod, 1),
];

/// The one mode that a build can set. GNU's linker writes a plain file and then makes it
/// executable, and a build script may run that program at once. A confined program's umask is 077,
/// so this is the mode that the linker asks for. It opens no file to anybody but its owner.
const MODE_OF_A_PROGRAM: u64 = 0o700;

/// The filter of the calls that are refused, and that of the calls that are ignored.
///
/// A socket in the file system may lead to the user's desktop or to Docker. If Landlock does not
/// hold those sockets, a program gets only the pairs that are connected to each other.
pub fn compile(is_for_builds: bool, local_sockets_are_held: bool) -> Result<[BpfProgram; 2]> {
    let mut refused = Calls::all_of(REFUSED);
    if local_sockets_are_held {
        refused.add_if(libc::SYS_socket, 0, Ne, libc::AF_UNIX as u64)?;
    } else {
        refused.add(libc::SYS_socket);
        // Either end of such a pair can still send to any address. `SOCK_RAW` makes one as well.
        for kind in [libc::SOCK_DGRAM, libc::SOCK_RAW] {
            refused.add_if(libc::SYS_socketpair, 1, MaskedEq(0xF), kind as u64)?;
        }
    }
    refused.add_if(libc::SYS_socketpair, 0, Ne, libc::AF_UNIX as u64)?;
    for call in ONLY_ON_ITSELF {
        refused.add_if(call, 0, Ne, 0)?;
    }
    refused.add_if(libc::SYS_setpriority, 0, Ne, libc::PRIO_PROCESS as u64)?;
    refused.add_if(libc::SYS_setpriority, 1, Ne, 0)?;
    // These are the requests with which `chattr` changes a file that it has only opened to read.
    const SET_FLAGS: [u64; 2] = [0x4008_6602, 0x401C_5820];
    for request in SET_FLAGS {
        refused.add_if(libc::SYS_ioctl, 1, Eq, request)?;
    }

    let mut ignored = Calls::all_of(IGNORED);
    for &(call, mode) in SET_MODE {
        if is_for_builds {
            ignored.add_if(call, mode, Ne, MODE_OF_A_PROGRAM)?;
        } else {
            ignored.add(call);
        }
    }
    Ok([refused.answered_with(libc::EACCES)?, ignored.answered_with(0)?])
}

/// The calls that a filter stops. A call with no rule is always stopped, and any other if one of
/// its rules fits.
#[derive(Default)]
struct Calls(BTreeMap<c_long, Vec<SeccompRule>>);

impl Calls {
    fn all_of(calls: &[c_long]) -> Self {
        Self(calls.iter().map(|&call| (call, Vec::new())).collect())
    }

    fn add(&mut self, call: c_long) {
        self.0.insert(call, Vec::new());
    }

    fn add_if(&mut self, call: c_long, argument: u8, is: SeccompCmpOp, value: u64) -> Result<()> {
        let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, is, value)?;
        self.0.entry(call).or_default().push(SeccompRule::new(vec![condition])?);
        Ok(())
    }

    /// A filter under which these calls do nothing but return `error`. 0 is success.
    fn answered_with(mut self, error: i32) -> Result<BpfProgram> {
        // Some x86-64 kernels take each call under a second number too, which has this bit set.
        const X32: c_long = 1 << 30;
        for (call, rules) in self.0.clone() {
            self.0.insert(call | X32, rules);
        }
        let answer = SeccompAction::Errno(error as u32);
        let machine = std::env::consts::ARCH.try_into()?;
        let filter = SeccompFilter::new(self.0, SeccompAction::Allow, answer, machine)?;
        Ok(filter.try_into()?)
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::net::{UnixDatagram, UnixListener, UnixStream};

    /// The judge's own tests can show only what the kernel that runs them calls for.
    #[test]
    fn where_landlock_does_not_hold_local_sockets_only_connected_pairs_are_left() {
        let folder = tempfile::tempdir().unwrap();
        let address = folder.path().join("socket");
        let _server = UnixListener::bind(&address).unwrap();
        let attempts = move || {
            let connects = UnixStream::connect(&address).is_ok();
            [connects, UnixDatagram::pair().is_ok(), UnixStream::pair().is_ok()]
        };
        assert_eq!(attempts(), [true, true, true]);
        let filtered = std::thread::spawn(move || {
            for filter in super::compile(false, false).unwrap() {
                seccompiler::apply_filter(&filter).unwrap();
            }
            attempts()
        });
        assert_eq!(filtered.join().unwrap(), [false, false, true]);
    }
}
