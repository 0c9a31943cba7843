//! The flag `--unconfined`, and what the verbs do on a system where programs cannot be confined.

use std::path::PathBuf;
use std::sync::{Once, OnceLock};
use std::{env, fs};

use anyhow::{bail, Result};
use clap::{Arg, ArgAction, ArgMatches};

use crate::commands::home::Home;
use crate::engine::run::{why_not_confinable, Confinement};
use crate::present::console::Console;

const FLAG: &str = "unconfined";

/// Whether the user has given the flag.
static IS_DECLINED: OnceLock<bool> = OnceLock::new();

pub fn flag() -> Arg {
    let help = "Let the programs that the judge builds use your files and your network";
    Arg::new(FLAG).long(FLAG).action(ArgAction::SetTrue).global(true).help(help)
}

/// Turns confinement on, unless the user declines it or the system lacks it.
pub fn set_up(arguments: &ArgMatches, home: &Home) {
    let is_declined = *IS_DECLINED.get_or_init(|| arguments.get_flag(FLAG));
    // Cases, hand-ins and reports stay closed wherever they lie, so every path that the user has
    // typed is private.
    let mut private = vec![home.cache.clone()];
    private.extend(env::home_dir());
    if let Some((_, of_verb)) = arguments.subcommand() {
        let paths_of = |id: &str| of_verb.try_get_many::<PathBuf>(id).ok().flatten();
        private.extend(of_verb.ids().flat_map(|id| paths_of(id.as_str())).flatten().cloned());
        if paths_of("data").or(paths_of("contest")).is_none() {
            private.extend(home.data_folder(None));
        }
    }
    // Only what exists can be closed. If the cache cannot be made, its first use reports that.
    let _ = fs::create_dir_all(&home.cache);
    Confinement::set(!is_declined && why_not_confinable().is_none(), private);
}

pub fn is_declined() -> bool {
    IS_DECLINED.get() == Some(&true)
}

/// Why programs are not confined although the user has not declined that.
fn obstacle() -> Option<&'static str> {
    why_not_confinable().filter(|_| !is_declined())
}

/// `mark` runs other people's programs, and so never runs them unconfined unless it is told to.
pub fn ensure_possible() -> Result<()> {
    let Some(why) = obstacle() else { return Ok(()) };
    bail!(
        "the solutions cannot be confined here: {why}. They could read the answers, change your \
         files and use your network; add --unconfined to run them all the same"
    )
}

/// The other verbs mostly run the user's own programs, and only say so, once.
pub fn note_if_impossible() {
    static NOTED: Once = Once::new();
    NOTED.call_once(|| {
        if let Some(why) = obstacle() {
            Console::note(&format!("programs are built and run as you, unconfined: {why}"));
        }
    });
}
