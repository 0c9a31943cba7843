use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use crate::{visible, Error};

/// A `FILE` argument: a path, or standard input by default and for `-`. It prints as its name.
#[derive(Clone, Debug, Default)]
pub struct Source(Option<PathBuf>);

impl Source {
    /// The source that a command line names.
    pub fn new(file: Option<PathBuf>) -> Self {
        Self(file.filter(|path| path.as_os_str() != "-"))
    }

    /// Opens it for reading.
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
