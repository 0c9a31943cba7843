//! Confines a program on Linux, with no privilege and no set-up.
//!
//! Landlock holds what the program may open, and which processes it may signal or inspect. A
//! [`filter`] of system calls holds what Landlock cannot. The program also loses all capabilities,
//! which are what makes root special.
//!
//! The kernel compiles a filter as it is installed, and that takes as long as a small program runs.
//! But filters and capabilities belong to a thread, and pass to the processes that it starts. So a
//! [`Launcher`] thread takes them on once, and starts every confined program. The helper's main
//! thread stays free to start the user's own commands.

mod filter;

use std::fs::File;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, thread};

use anyhow::Result;
use landlock::{
    make_bitflags, Access as _, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset,
    RulesetAttr, RulesetCreated, RulesetCreatedAttr, Scope, ABI,
};

use super::sys;
use crate::engine::run::confinement::Access;

/// The newest version of Landlock whose rights are used. An older kernel holds those that it knows.
const LANDLOCK: ABI = ABI::V9;

const READ: BitFlags<AccessFs> = make_bitflags!(AccessFs::{Execute | ReadFile | ReadDir});
const USE_DEVICE: BitFlags<AccessFs> = make_bitflags!(AccessFs::{ReadFile | WriteFile});
/// This is what `sem_open` needs. It does not let a program list what others keep there.
const USE_SHARED_MEMORY: BitFlags<AccessFs> =
    make_bitflags!(AccessFs::{ReadFile | WriteFile | Truncate | MakeReg | RemoveFile});

/// What the kernel itself offers to every program. Runtimes and sanitizers need `/proc/self`, which
/// is another folder for each process. Landlock closes the private files of other processes there,
/// such as `environ` and `mem`.
const KERNEL_FILES: [(&str, BitFlags<AccessFs>); 6] = [
    ("/proc", READ),
    ("/sys/devices/system/cpu", READ),
    ("/dev/null", USE_DEVICE),
    ("/dev/zero", USE_DEVICE),
    ("/dev/random", READ),
    ("/dev/urandom", READ),
];

/// Why programs cannot be confined on this machine, if they cannot.
pub fn obstacle() -> Option<&'static str> {
    // Before it knew this right, Landlock let a program empty any file of the user's.
    let why = "this kernel lacks Landlock 3, which came with Linux 6.2, or has it turned off";
    (!kernel_holds(AccessFs::Truncate)).then_some(why)
}

fn kernel_holds(right: AccessFs) -> bool {
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    ruleset.handle_access(right).and_then(Ruleset::create).is_ok()
}

pub struct Sandbox {
    /// What every program may reach, with the rights that it has there.
    shared: Vec<(File, BitFlags<AccessFs>)>,
    /// One for runs and one for builds. Each is started when it is first needed.
    launchers: [Option<Launcher>; 2],
}

impl Sandbox {
    pub fn new(system_files: Vec<PathBuf>) -> Self {
        let system = system_files.iter().map(|path| (path.as_path(), READ));
        let all = system.chain(KERNEL_FILES.map(|(path, rights)| (Path::new(path), rights)));
        let shared = all.filter_map(|(path, rights)| Some((locate(path).ok()?, rights))).collect();
        Self { shared, launchers: [None, None] }
    }

    /// Starts `command` so that it reaches no more than `access` allows.
    pub fn spawn(&mut self, mut command: Command, access: &Access) -> io::Result<Child> {
        let cannot_confine = |why| io::Error::other(format!("cannot confine it: {why:#}"));
        let rules = self.rules_for(access).map_err(cannot_confine)?;
        sys::enter_before_exec(rules, &mut command);
        let launcher = match &mut self.launchers[usize::from(access.is_build)] {
            Some(launcher) => launcher,
            none => none.insert(Launcher::start(access.is_build).map_err(cannot_confine)?),
        };
        launcher.spawn(command)
    }

    fn rules_for(&self, access: &Access) -> Result<RulesetCreated> {
        let mut write = AccessFs::from_all(LANDLOCK) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        if !access.is_build {
            // The judge reads what a run has written, and would follow a link to the answer.
            write.remove(AccessFs::MakeSym);
        }
        let mut rules = Ruleset::default()
            .handle_access(AccessFs::from_all(LANDLOCK))?
            .scope(Scope::from_all(LANDLOCK))?
            .create()?;
        let mut allow =
            |place: &File, rights| (&mut rules).add_rule(PathBeneath::new(place, rights)).map(drop);
        for (place, rights) in &self.shared {
            allow(place, *rights)?;
        }
        for path in &access.write {
            allow(&locate(path)?, write)?;
        }
        let shared_memory = access.has_shared_memory.then_some(Path::new("/dev/shm"));
        let readable = access.read.iter().map(|path| (path.as_path(), READ));
        for (path, rights) in readable.chain(shared_memory.map(|path| (path, USE_SHARED_MEMORY))) {
            match locate(path) {
                Ok(place) => allow(&place, rights)?,
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(rules)
    }
}

/// Opens a file or a folder only so as to name it to the kernel.
fn locate(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_PATH).open(path)
}

/// A thread that has no capabilities and has the filter, and that starts programs on request.
struct Launcher {
    commands: Sender<Command>,
    children: Receiver<io::Result<Child>>,
}

impl Launcher {
    fn start(is_for_builds: bool) -> Result<Self> {
        let (commands, requests) = mpsc::channel::<Command>();
        let (replies, children) = mpsc::channel();
        let (tell_readiness, readiness) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let restricted = restrict_this_thread(is_for_builds);
            let is_ready = restricted.is_ok();
            if tell_readiness.send(restricted).is_ok() && is_ready {
                for mut command in requests {
                    let _ = replies.send(command.spawn());
                }
            }
        })?;
        readiness.recv()??;
        Ok(Self { commands, children })
    }

    fn spawn(&self, command: Command) -> io::Result<Child> {
        // If the thread is gone, then receiving fails too.
        let _ = self.commands.send(command);
        self.children.recv().map_err(io::Error::other)?
    }
}

fn restrict_this_thread(is_for_builds: bool) -> Result<()> {
    sys::drop_capabilities()?;
    let local_sockets_are_held = kernel_holds(AccessFs::ResolveUnix);
    // This also sets `no_new_privs`, so that no program gains capabilities as it starts.
    filter::install(is_for_builds, local_sockets_are_held)
}
