//! The processes below this one, as `/proc` shows them. Any of them may vanish while being read.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::sys::{self, Ended};

/// What the living processes use at one moment.
#[derive(Default)]
pub struct Sample {
    /// With that of the children they have waited for.
    pub cpu: Duration,
    /// Each one's own CPU time.
    pub own_cpu: Vec<(i32, Duration)>,
    pub resident: u64,
    /// Whether a thread is running, or only waiting for a core.
    pub is_busy: bool,
}

impl Sample {
    /// Whether the processes have chosen to sleep, as opposed to waiting for a pipe. Where the
    /// kernel does not say what they wait for, they have not.
    pub fn is_napping(&self) -> bool {
        let threads = self.own_cpu.iter().flat_map(|&(pid, _)| threads(pid));
        let waits: String =
            threads.filter_map(|thread| fs::read_to_string(thread.join("wchan")).ok()).collect();
        waits.contains("nanosleep") && !waits.contains("pipe")
    }
}

/// Samples the processes whose session `is_wanted`.
pub fn sample(is_wanted: impl Fn(i32) -> bool) -> Sample {
    let (page, ticks_per_second) = sys::units();
    let processes = members(is_wanted);
    let mut sample = Sample::default();
    let mut shares = 0;
    for (pid, stat) in &processes {
        let [own, children] = [Stat::OWN_TIMES, Stat::CHILD_TIMES].map(|[user, system]| {
            Duration::from_millis(
                (stat.number(user) + stat.number(system)) * 1000 / ticks_per_second,
            )
        });
        sample.cpu += own + children;
        sample.own_cpu.push((*pid, own));
        // Forked processes share pages, which a plain sum would count again for each. Where their
        // shares are not known, only the largest process counts.
        if processes.len() > 1 {
            shares += proportional_share(*pid).unwrap_or(0);
        }
        sample.resident = sample.resident.max(stat.number(Stat::RESIDENT_PAGES) * page).max(shares);
        sample.is_busy |= threads(*pid)
            .filter_map(|thread| Stat::read(&thread))
            .any(|stat| stat.0.starts_with('R'));
    }
    sample
}

/// Whether the memory of several processes can be added up.
pub fn knows_shares() -> bool {
    proportional_share(std::process::id() as i32).is_some()
}

/// Kills the processes whose session `is_wanted`.
pub fn kill_sessions(is_wanted: impl Fn(i32) -> bool) {
    members(is_wanted).into_iter().for_each(|(pid, _)| sys::kill(pid));
}

fn members(is_wanted: impl Fn(i32) -> bool) -> Vec<(i32, Stat)> {
    let all = descendants().into_iter().filter_map(|pid| Some((pid, Stat::read(&folder(pid))?)));
    all.filter(|(_, stat)| is_wanted(stat.number(Stat::SESSION) as i32)).collect()
}

/// Kills and collects every process below this one, which must have adopted its orphans.
pub fn kill_all() -> Vec<Ended> {
    let mut ended = Vec::new();
    while let Ok(child) = sys::reap() {
        if child.is_none() {
            descendants().into_iter().for_each(sys::kill);
            std::thread::sleep(Duration::from_micros(200));
        }
        ended.extend(child);
    }
    ended
}

fn descendants() -> Vec<i32> {
    let mut found = children(std::process::id() as i32);
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        found.extend(children(pid));
        next += 1;
    }
    found
}

fn children(parent: i32) -> Vec<i32> {
    if Path::new("/proc/thread-self/children").exists() {
        let lists =
            threads(parent).filter_map(|thread| fs::read_to_string(thread.join("children")).ok());
        return lists.collect::<String>().split(' ').filter_map(|pid| pid.parse().ok()).collect();
    }
    // A kernel built without those lists leaves only the slow way.
    let pids =
        entries("/proc".into()).filter_map(|entry| entry.file_name()?.to_str()?.parse().ok());
    pids.filter(|&pid| {
        Stat::read(&folder(pid)).is_some_and(|stat| stat.number(Stat::PARENT) == parent as u64)
    })
    .collect()
}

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
    const SESSION: usize = 6;
    const OWN_TIMES: [usize; 2] = [14, 15];
    const CHILD_TIMES: [usize; 2] = [16, 17];
    const RESIDENT_PAGES: usize = 24;

    fn read(folder: &Path) -> Option<Self> {
        // The second field is the program's name, which may hold any bytes.
        let bytes = fs::read(folder.join("stat")).ok()?;
        Some(Self(String::from_utf8_lossy(&bytes).rsplit_once(") ")?.1.into()))
    }

    fn number(&self, field: usize) -> u64 {
        self.0.split(' ').nth(field - 3).and_then(|number| number.parse().ok()).unwrap_or(0)
    }
}
