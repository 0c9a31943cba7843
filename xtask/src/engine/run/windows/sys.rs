//! The system calls that std does not wrap. `unsafe` is needed to call them at all.

#![allow(unsafe_code)]

use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::process::Child;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;
use windows_sys::Win32::System::Console::SetConsoleCtrlHandler;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SetErrorMode, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject, JOBOBJECTINFOCLASS,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    OpenProcess, WaitForSingleObject, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE,
};

// std keeps the handle of a child's first thread to itself, so `ResumeThread` cannot be used.
#[link(name = "ntdll")]
extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}

/// Windows counts time in units of 100 ns.
pub fn duration(units: i64) -> Duration {
    Duration::from_nanos(units as u64 * 100)
}

/// A set of processes. A child of a member is a member too, and cannot leave.
pub struct JobObject(OwnedHandle);

impl JobObject {
    /// The job has no memory limit of its own. That would count pages which are never touched, and
    /// would make an allocation fail, so that MLE looked like a crash.
    pub fn new() -> io::Result<Self> {
        // SAFETY: both pointers may be null.
        let handle = unsafe { CreateJobObjectW(null(), null()) };
        check((!handle.is_null()).into())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the new handle has no other owner. The pointer and the size are those of
        // `limits`, which has the type that the class asks for.
        unsafe {
            let job = Self(OwnedHandle::from_raw_handle(handle));
            check(SetInformationJobObject(handle, class, (&raw const limits).cast(), size))?;
            Ok(job)
        }
    }

    /// Takes in a process that was started suspended, and lets it run.
    pub fn adopt_and_resume(&self, child: &Child) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), child.as_raw_handle()) })?;
        // SAFETY: the handle is open.
        match unsafe { NtResumeProcess(child.as_raw_handle()) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("it cannot be resumed ({status:#X})"))),
        }
    }

    /// What cannot be had stays zero.
    ///
    /// # Safety
    /// `T` must be the plain integers that `class` asks for.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS) -> T {
        let (mut answer, size) = (mem::zeroed::<T>(), size_of::<T>() as u32);
        let job = self.0.as_raw_handle();
        QueryInformationJobObject(job, class, (&raw mut answer).cast(), size, null_mut());
        answer
    }

    fn accounts(&self) -> JOBOBJECT_BASIC_ACCOUNTING_INFORMATION {
        // SAFETY: the return type is this class's.
        unsafe { self.query(JobObjectBasicAccountingInformation) }
    }

    /// The CPU time of all its processes, living and dead.
    pub fn cpu(&self) -> Duration {
        let accounts = self.accounts();
        duration(accounts.TotalUserTime + accounts.TotalKernelTime)
    }

    /// The ids of its living processes.
    pub fn members(&self) -> Vec<u32> {
        /// This is `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one id.
        #[repr(C)]
        struct List {
            assigned: u32,
            listed: u32,
            ids: [usize; 1024],
        }
        // SAFETY: `List` has the layout that this class asks for.
        let list: List = unsafe { self.query(JobObjectBasicProcessIdList) };
        list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect()
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    /// Gives up after a few seconds, since a driver can keep a process from dying.
    pub fn kill_and_wait(&self) {
        self.kill();
        let started = Instant::now();
        while self.accounts().ActiveProcesses > 0 && started.elapsed() < Duration::from_secs(5) {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// A handle through which a process can still be measured when it has ended.
pub fn open_process(id: u32) -> Option<OwnedHandle> {
    // SAFETY: the call takes integers, and a handle that it returns has no other owner.
    unsafe {
        let handle = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_SYNCHRONIZE, 0, id);
        (!handle.is_null()).then(|| OwnedHandle::from_raw_handle(handle))
    }
}

pub fn wait_for_end(process: &impl AsRawHandle, millis: u32) {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), millis) };
}

/// The most bytes that a process has had in memory, or 0 if that cannot be had.
pub fn peak_memory(process: &impl AsRawHandle) -> u64 {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and the pointer and the size are those of `counters`.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    counters.PeakWorkingSetSize as u64
}

/// Keeps a crash or a missing DLL from opening a dialog. Child processes inherit this.
pub fn open_no_dialogs() {
    // SAFETY: takes an integer.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
}

pub fn on_console_event(handler: extern "system" fn(u32) -> i32) -> io::Result<()> {
    // SAFETY: the handler has the signature that Windows calls, and lives for ever.
    check(unsafe { SetConsoleCtrlHandler(Some(handler), 1) })
}

/// Whether the disk that holds `folder` has less than 64 MiB left.
///
/// On Windows a write that does not fit writes nothing, so a failed one can leave much room.
pub fn is_disk_full(folder: &Path) -> bool {
    let path: Vec<u16> = folder.join("").as_os_str().encode_wide().chain([0]).collect();
    let mut free = 0;
    // SAFETY: the path ends in a zero, and the other pointers are to a local or may be null.
    let result = unsafe { GetDiskFreeSpaceExW(path.as_ptr(), &mut free, null_mut(), null_mut()) };
    result != 0 && free < 64 << 20
}
