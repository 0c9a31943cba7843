//! The two ways in which cargo builds a solution of the workspace.

#[derive(Clone, Copy)]
pub enum Profile {
    Release,
    /// It is as `Release`, but it has Rust's checks on, and line numbers for a backtrace.
    Checked,
}

impl Profile {
    pub fn name(self) -> &'static str {
        match self {
            Self::Release => "release",
            Self::Checked => "checked",
        }
    }

    /// The flags with which rustc builds one file against the libraries of this profile.
    pub fn rustc_flags(self) -> Vec<&'static str> {
        let own: &[_] = match self {
            Self::Release => &["-Cpanic=abort", "-Cstrip=debuginfo"],
            Self::Checked => {
                &["-Coverflow-checks", "-Cdebug-assertions", "-Cdebuginfo=line-tables-only"]
            }
        };
        [&["-Copt-level=3", "-Ccodegen-units=1"], own].concat()
    }

    /// The checked profile is given here in full, so that no workspace has to define it.
    pub fn flags(self) -> Vec<String> {
        const CHECKED: [&str; 7] = [
            "inherits='release'",
            "overflow-checks=true",
            "debug-assertions=true",
            "debug='line-tables-only'",
            "strip=false",
            "lto=false",
            // Older versions of Rust print no backtrace if a panic aborts.
            "panic='unwind'",
        ];
        match self {
            // With LTO, a library would hold no machine code for `contest.rs` to link with.
            Self::Release => vec!["--release".into(), "--config=profile.release.lto=false".into()],
            Self::Checked => {
                let settings = CHECKED.map(|it| format!("--config=profile.judge-debug.{it}"));
                [&["--profile=judge-debug".into()], &settings[..]].concat()
            }
        }
    }
}
