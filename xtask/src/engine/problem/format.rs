//! The table of package formats. To add a format, write a module that reads it, and add a row.

use std::path::Path;

use anyhow::Result;

use super::data::Data;
use super::filter::Filters;
use super::{dmoj, kattis, plain, polygon, problem_toml};

/// A folder belongs to the first format that claims it.
const FORMATS: &[Format] = &[
    Format {
        manifest: "problem.yaml",
        other_extensions: &["yaml", "ini"],
        is_package: kattis::is_package,
        read: |data, name, folder, filters, _cache| kattis::read(data, name, folder, filters),
    },
    Format {
        manifest: "problem.xml",
        other_extensions: &[],
        is_package: polygon::is_package,
        read: |data, name, folder, filters, _cache| polygon::read(data, name, folder, filters),
    },
    Format {
        manifest: dmoj::MANIFEST,
        other_extensions: &["zip", "txt"],
        is_package: dmoj::is_package,
        read: dmoj::read,
    },
];

pub struct Format {
    /// The name of the file that describes a package.
    manifest: &'static str,
    /// The extensions of the other files that the reader opens, apart from cases and programs.
    other_extensions: &'static [&'static str],
    is_package: fn(folder: &Path) -> bool,
    pub read: Reader,
}

/// Adds the package in `folder` to `data`, as one problem with the cases that `filters` select.
/// It may unpack archives below `cache`.
type Reader = fn(
    data: &mut Data,
    name: &str,
    folder: &Path,
    filters: &mut Filters,
    cache: &Path,
) -> Result<()>;

/// The format of the package in `folder`, or `None` if it is a plain folder.
pub fn format_of(folder: &Path) -> Option<&'static Format> {
    FORMATS.iter().find(|format| (format.is_package)(folder))
}

pub fn is_package(folder: &Path) -> bool {
    format_of(folder).is_some()
}

/// Whether `file` has the name of the file that describes a package, in any format.
pub fn is_manifest(file: &Path) -> bool {
    FORMATS.iter().any(|format| file.ends_with(format.manifest))
}

/// Whether a change to `file` may change a problem's cases or settings, to judge by its name.
pub fn is_case_or_setting(file: &Path) -> bool {
    let extension = file.extension().and_then(|extension| extension.to_str()).unwrap_or_default();
    plain::is_named_as_a_case(file)
        || file.ends_with(problem_toml::FILE_NAME)
        || is_manifest(file)
        || FORMATS.iter().any(|format| format.other_extensions.contains(&extension))
}
