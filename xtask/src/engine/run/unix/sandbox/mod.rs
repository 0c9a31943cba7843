//! Confines a program on Linux, with no privilege and no set-up.
//!
//! Landlock holds what the program may open, and which processes it may signal or inspect. A
//! [`filter`] of system calls holds what Landlock cannot. The program also loses all capabilities,
//! which are what makes root special.
//!
//! The kernel compiles a filter as it is installed, and that takes as long as a small program runs.
//! But a process passes its filters on to all that it starts. So a helper that starts only confined
//! programs takes the filter on itself, once, and gives up its own capabilities too.

mod filter;

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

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
const SHARED_MEMORY: &str = "/dev/shm";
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
    /// Whether the helper will never start a program that needs more rights than the first one.
    is_dedicated: bool,
    is_helper_restricted: bool,
    /// Whether [`SHARED_MEMORY`] is the helper's own, so that all in it is left from its runs.
    owns_shared_memory: bool,
    /// The rules of the last program. The next run of a solution mostly has the same.
    last: Option<(Access, RulesetCreated)>,
}

impl Sandbox {
    pub fn new(system_files: Vec<PathBuf>, is_dedicated: bool) -> Self {
        let system = system_files.iter().map(|path| (path.as_path(), READ));
        let all = system.chain(KERNEL_FILES.map(|(path, rights)| (Path::new(path), rights)));
        let shared = all.filter_map(|(path, rights)| Some((locate(path).ok()?, rights))).collect();
        Self {
            shared,
            is_dedicated,
            is_helper_restricted: false,
            owns_shared_memory: false,
            last: None,
        }
    }

    /// Makes the program of `command` reach no more than `access` allows.
    pub fn confine(&mut self, command: &mut Command, access: &Access) -> Result<()> {
        if !self.is_helper_restricted {
            let filters = filter::compile(access.is_build, kernel_holds(AccessFs::ResolveUnix))?;
            if self.is_dedicated {
                // A cache that lies there must stay in sight.
                let holds_the_cache = access.write.iter().any(|it| it.starts_with(SHARED_MEMORY));
                self.owns_shared_memory = !holds_the_cache && sys::own_shared_memory().is_ok();
                sys::give_up_rights(&filters)?;
                self.is_helper_restricted = true;
            } else {
                sys::give_up_rights_before_exec(filters, command);
            }
        }
        let rules = match self.last.take() {
            Some((last, rules)) if last == *access => rules,
            _ => self.rules_for(access)?,
        };
        sys::enter_before_exec(rules.try_clone()?, command);
        self.last = Some((access.clone(), rules));
        Ok(())
    }

    /// Removes what a run has left in shared memory, so that the next cannot find it.
    pub fn clean_up(&self) {
        if self.owns_shared_memory {
            for entry in fs::read_dir(SHARED_MEMORY).into_iter().flatten().flatten() {
                let _ = fs::remove_file(entry.path());
            }
        }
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
        let shared_memory =
            (access.has_shared_memory && self.is_dedicated).then_some(Path::new(SHARED_MEMORY));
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
