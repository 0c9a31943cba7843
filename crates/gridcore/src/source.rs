use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use crate::{visible, Error};

/// A `FILE` argument: a path, or standard input by default and for `-`. It prints as its name.
///
/// ```
/// assert_eq!(gridcore::Source::default().to_string(), "<stdin>");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Source(Option<PathBuf>);

impl Source {
    /// The source that a command line names. O(1).
    ///
    /// ```
    /// assert_eq!(gridcore::Source::new(Some("a.in".into())).to_string(), "a.in");
    /// assert_eq!(gridcore::Source::new(Some("-".into())).to_string(), "<stdin>");
    /// ```
    pub fn new(file: Option<PathBuf>) -> Self {
        Self(file.filter(|path| path.as_os_str() != "-"))
    }

    /// Opens it for reading. It reads nothing yet, and adds no buffer.
    ///
    /// ```
    /// let absent = gridcore::Source::new(Some("absent.in".into()));
    /// assert!(matches!(absent.open(), Err(gridcore::Error::Read(_))));
    /// ```
    pub fn open(&self) -> Result<Box<dyn Read>, Error> {
        Ok(match &self.0 {
            Some(path) => Box::new(File::open(path).map_err(Error::Read)?),
            None => Box::new(io::stdin()),
        })
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Some(path) => f.write_str(&visible(&path.to_string_lossy())),
            None => f.write_str("<stdin>"),
        }
    }
}
