//! `--watch`. Polling needs no platform code, and sees editors that save by renaming.

use std::path::PathBuf;
use std::thread::sleep;
use std::time::Duration;

use anyhow::Result;

use super::watched::{Stamps, Watched};
use crate::commands::home::Home;
use crate::commands::judging::Options;
use crate::engine::run;
use crate::present::console::{complain, Console, FAINT};

const POLL: Duration = Duration::from_millis(200);

pub fn forever(
    options: &Options,
    judge: impl Fn(&Home, &mut Vec<PathBuf>) -> Result<bool>,
    console: &Console,
) -> Result<bool> {
    let mut changed_before = Stamps::new();
    loop {
        // Asked anew each time, since a problem may have been added.
        let home = &Home::find();
        let mut watched = Watched::new(options, home);
        // Taken first, so that a change during the run is not missed.
        let mut judged = watched.snapshot();
        let mut needed = Vec::new();
        if let Err(error) = judge(home, &mut needed) {
            run::yield_to_shutdown();
            complain(&error);
        }

        for (path, stamp) in watched.add(needed) {
            judged.entry(path).or_insert(stamp);
        }

        // A command may rebuild its own `a.out`. Stop watching a file that changes in two runs in a row.
        let mut changed = watched.snapshot_of_command();
        changed.retain(|path, stamp| judged.get(path) != Some(stamp));
        for (path, stamp) in &changed {
            if changed_before.contains_key(path) {
                judged.insert(path.clone(), *stamp);
            }
        }
        changed_before = changed;

        console.say(console.paint(FAINT, "watching for changes; Ctrl-C ends\n"))?;
        wait_for_change(&watched, &judged);
    }
}

/// A save may take several writes, so this waits until two looks agree.
fn wait_for_change(watched: &Watched, judged: &Stamps) {
    let mut last = judged.clone();
    loop {
        sleep(POLL);
        let now = watched.snapshot();
        if now != *judged && now == last {
            return;
        }
        last = now;
    }
}
