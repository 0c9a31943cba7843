//! Knows which file names Windows forbids.

/// Windows takes these for devices, in any letter case and with any extension.
const DEVICES: [&str; 4] = ["con", "prn", "aux", "nul"];
/// These are devices when one digit follows.
const PORTS: [&str; 2] = ["com", "lpt"];

/// Whether Windows would refuse a file of this `name`, or would take the name for something else.
pub fn is_forbidden_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ').to_ascii_lowercase();
    let port = stem.strip_suffix(|c: char| matches!(c, '1'..='9'));
    DEVICES.contains(&stem.as_str())
        || port.is_some_and(|port| PORTS.contains(&port))
        || name.contains(|c: char| c < ' ' || r#"<>:"|?*"#.contains(c))
        || (name.ends_with(['.', ' ']) && name != "." && name != "..")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn devices_and_special_characters_are_forbidden() {
        for name in ["aux.in", "NUL", "com1.tar.gz", "what?.txt", "C:x", "1.", "a ", "a\tb"] {
            assert!(is_forbidden_on_windows(name), "{name}");
        }
        for name in ["auxiliary.in", "com10", "1.aux", "José 2.py", ".", "..", ".git", ""] {
            assert!(!is_forbidden_on_windows(name), "{name}");
        }
    }
}
