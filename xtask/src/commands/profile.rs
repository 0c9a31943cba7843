//! The two ways in which cargo builds a solution of the workspace.

#[derive(Clone, Copy)]
pub enum Profile {
    Release,
    /// It is as `Release`, but it has Rust's checks on, and line numbers for a backtrace.
    Checked,
}

impl Profile {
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
            Self::Release => vec!["--release".into()],
            Self::Checked => {
                let settings = CHECKED.map(|it| format!("--config=profile.judge-debug.{it}"));
                [&["--profile=judge-debug".into()], &settings[..]].concat()
            }
        }
    }
}
