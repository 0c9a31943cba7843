//! Hashes contents. The caches use the hashes as the names of their entries.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};
use xxhash_rust::xxh3::Xxh3Default;

use crate::support::text;

#[derive(Default)]
pub struct Hasher(Xxh3Default);

impl Hasher {
    /// Adds a part, with its length, so that no two lists of parts run together alike.
    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        let part = part.as_ref();
        self.0.update(part);
        self.0.update(&(part.len() as u64).to_le_bytes());
        self
    }

    pub fn add_path(&mut self, path: &Path) -> &mut Self {
        self.add(path.as_os_str().as_encoded_bytes())
    }

    /// Adds what a file holds.
    pub fn add_file(&mut self, path: &Path) -> Result<&mut Self> {
        let mut read = || -> std::io::Result<u64> {
            let (mut file, mut chunk, mut total) = (File::open(path)?, vec![0; 1 << 16], 0);
            while let length @ 1.. = file.read(&mut chunk)? {
                self.0.update(&chunk[..length]);
                total += length as u64;
            }
            Ok(total)
        };
        let total = read().with_context(|| format!("cannot read {}", text::path(path)))?;
        Ok(self.add(total.to_le_bytes()))
    }

    /// Adds a file's length and time, which tell one installed program from its next version.
    pub fn add_stamp(&mut self, path: &Path) -> &mut Self {
        let stamp = path.metadata().ok().map(|file| {
            (file.len(), file.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()))
        });
        self.add(format!("{stamp:?}"))
    }

    /// As 32 hexadecimal digits.
    pub fn finish(&self) -> String {
        format!("{:032x}", self.0.digest128())
    }
}
