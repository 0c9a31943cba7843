//! The patterns by which `submissions.yaml` names solutions and cases. They may hold `*`, which
//! stays within one name, and `{a,b}`.

use std::path::Path;

/// Whether `path`, or a folder above it, fits `pattern`.
pub fn matches(pattern: &str, path: &Path) -> bool {
    path.ancestors().any(|path| matches_whole(pattern, path))
}

/// Whether `path` itself fits `pattern`.
pub fn matches_whole(pattern: &str, path: &Path) -> bool {
    if let Some(patterns) = expand_braces(pattern) {
        return patterns.iter().any(|pattern| matches_whole(pattern, path));
    }
    let mut names = path.iter().map(|name| name.to_string_lossy());
    let mut parts = pattern.split('/').filter(|part| !part.is_empty());
    parts.all(|part| names.next().is_some_and(|name| fits(part, &name))) && names.next().is_none()
}

/// A pattern for each choice in the first `{a,b}` to close, if there is one.
fn expand_braces(pattern: &str) -> Option<Vec<String>> {
    let (head, after) = pattern.split_once('}')?;
    let (before, choices) = head.rsplit_once('{')?;
    Some(choices.split(',').map(|choice| format!("{before}{}{after}", choice.trim())).collect())
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((before, after)) = pattern.split_once('*') else { return pattern == name };
    let Some(rest) = name.strip_prefix(before) else { return false };
    (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|end| fits(after, end)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_fits_a_path_or_a_folder_above_it() {
        let path = Path::new("secret/07-easy/1");
        for pattern in ["secret", "secret/*-easy", "*/{06,07}*/1", "secret/"] {
            assert!(matches(pattern, path), "{pattern}");
        }
        for pattern in ["sec", "*-easy", "secret/*-hard", "secret/07-easy/1/2"] {
            assert!(!matches(pattern, path), "{pattern}");
        }
    }
}
