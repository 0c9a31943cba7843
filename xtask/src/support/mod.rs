//! Files, text, hashing, scratch folders and parallel jobs. Nothing here knows about judging.

pub mod cache;
pub mod copies;
pub mod files;
pub mod hash;
pub mod parallel;
pub mod scratch;
pub mod shell;
pub mod text;
pub mod toml_file;
