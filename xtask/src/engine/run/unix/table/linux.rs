//! The table of processes on Linux, as `/proc` shows it. A process may vanish while it is read.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;
use std::{fs, io};

use super::sys;
use crate::engine::run::platform::{Process, Sample};

/// A path that starts this program, even after a rebuild has replaced its file.
pub fn own_program() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// Says so if the memory of a program with several processes cannot be measured here.
pub fn memory_caveat() -> Option<String> {
    let caveat = "this system has no /proc/PID/smaps_rollup, so shared pages would count twice; \
                  only the largest of a program's processes is held to the memory limit";
    proportional_share(std::process::id() as i32).is_none().then(|| caveat.into())
}

pub fn sample(pids: &[i32]) -> Sample {
    let (page, ticks_per_second) =
        (sys::sysconf(libc::_SC_PAGESIZE), sys::sysconf(libc::_SC_CLK_TCK));
    let mut sample = Sample::default();
    for &pid in pids {
        let Some(stat) = Stat::read(&folder(pid)) else { continue };
        let time = |[user, system]: [usize; 2]| {
            let ticks = stat.number(user) + stat.number(system);
            Duration::from_millis(ticks * 1000 / ticks_per_second)
        };
        let has_busy_thread =
            || threads(pid).any(|thread| Stat::read(&thread).is_some_and(|it| it.is_running()));
        sample.unreported_cpu += time(Stat::CHILD_TIMES);
        sample.processes.push(Process {
            id: pid as u32,
            cpu: time(Stat::OWN_TIMES),
            resident: stat.number(Stat::RESIDENT_PAGES) * page,
            // The share is slow to find, and a lone process needs none.
            own_share: if pids.len() > 1 { proportional_share(pid) } else { None },
            // The state of a process is only that of its first thread.
            is_busy: stat.is_running() || has_busy_thread(),
        });
    }
    sample
}

/// Whether some thread sleeps, and none waits for a pipe.
pub fn is_napping(sample: &Sample) -> bool {
    let threads = sample.processes.iter().flat_map(|process| threads(process.id as i32));
    let waits: String =
        threads.filter_map(|thread| fs::read_to_string(thread.join("wchan")).ok()).collect();
    waits.contains("nanosleep") && !waits.contains("pipe")
}

pub fn children(parent: i32) -> Vec<i32> {
    static HAS_LISTS: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if *HAS_LISTS {
        let lists =
            threads(parent).filter_map(|thread| fs::read_to_string(thread.join("children")).ok());
        return lists.collect::<String>().split(' ').filter_map(|pid| pid.parse().ok()).collect();
    }
    // A kernel built without those lists leaves only the slow way.
    find_all(|stat| stat.number(Stat::PARENT) == parent as u64)
}

/// The living members of a process group.
pub fn group(leader: i32) -> Vec<i32> {
    find_all(|stat| stat.number(Stat::GROUP) == leader as u64 && !stat.is_dead())
}

fn find_all(is_wanted: impl Fn(Stat) -> bool) -> Vec<i32> {
    let pids =
        entries("/proc".into()).filter_map(|entry| entry.file_name()?.to_str()?.parse().ok());
    pids.filter(|&pid| Stat::read(&folder(pid)).is_some_and(&is_wanted)).collect()
}

/// A process's memory, where a page that N processes share counts as one Nth.
fn proportional_share(pid: i32) -> Option<u64> {
    let rollup = fs::read_to_string(folder(pid).join("smaps_rollup")).ok()?;
    let kib = rollup.lines().find_map(|line| line.strip_prefix("Pss:"))?.trim_end_matches("kB");
    Some(kib.trim().parse::<u64>().ok()? * 1024)
}

fn folder(pid: i32) -> PathBuf {
    format!("/proc/{pid}").into()
}

fn threads(pid: i32) -> impl Iterator<Item = PathBuf> {
    entries(folder(pid).join("task"))
}

fn entries(folder: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// A `stat` file from its third field on, which is the state. Fields are numbered as in proc(5).
struct Stat(String);

impl Stat {
    const PARENT: usize = 4;
    const GROUP: usize = 5;
    const OWN_TIMES: [usize; 2] = [14, 15];
    const CHILD_TIMES: [usize; 2] = [16, 17];
    const RESIDENT_PAGES: usize = 24;

    fn read(folder: &Path) -> Option<Self> {
        // The second field is the program's name, which may hold any bytes.
        let bytes = fs::read(folder.join("stat")).ok()?;
        Some(Self(String::from_utf8_lossy(&bytes).rsplit_once(") ")?.1.into()))
    }

    fn is_running(&self) -> bool {
        self.0.starts_with('R')
    }

    fn is_dead(&self) -> bool {
        self.0.starts_with(['Z', 'X'])
    }

    fn number(&self, field: usize) -> u64 {
        self.0.split(' ').nth(field - 3).and_then(|number| number.parse().ok()).unwrap_or(0)
    }
}
