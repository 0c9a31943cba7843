use std::path::{Path, PathBuf};

use crate::data::settings::Overrides;
use crate::shell::{quote, CommandLine};

/// The command that judges the case that `filter` names, with the flags that bear on its verdict.
pub fn rerun(
    filter: &Path,
    data: Option<&PathBuf>,
    cmd: Option<&CommandLine>,
    overrides: &Overrides,
) -> String {
    // A value that starts with a hyphen must not be taken for a flag.
    let has_hyphen = |value: &Path| value.to_string_lossy().starts_with('-');
    let flag = |name: &str, value: &Path| {
        format!(" --{name}{}{}", if has_hyphen(value) { '=' } else { ' ' }, quote(value))
    };
    let data = data.map(|data| flag("data", data)).unwrap_or_default();
    let cmd = cmd.map(|cmd| flag("cmd", cmd.typed.as_ref())).unwrap_or_default();
    let flags = format!("{data}{cmd}{}", overrides.flags());
    if has_hyphen(filter) {
        format!("cargo xtask judge{flags} -- {}", quote(filter))
    } else {
        format!("cargo xtask judge {}{flags}", quote(filter))
    }
}
