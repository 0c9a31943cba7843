//! Turns a file, a folder or a command into programs that can be started. It knows no cases.
//!
//! A [`Place`] says where to look, and which files belong to the same author. A [`Builder`] finds
//! each [`Source`] there, compiles a copy of its files, and gives a [`Program`]. Each run then takes
//! an [`Instance`] of that, with a private copy of all its files.
//!
//! Nothing here reads a source's text to learn what it is or what it needs. The compiler says which
//! files it lacks, and the linker's symbols say which file has a `main`. Only a `#!` line and Java's
//! class names are read, since those are the languages' own rules.

mod build;
mod cargo;
mod compile;
mod dependencies;
mod diagnosis;
mod find;
mod installed;
mod java;
mod language;
mod languages;
mod layout;
mod link;
mod place;
mod precompiled;
mod python;
mod runnable;
mod script;
mod snapshot;
mod source;
mod terms;
mod toolchain;

pub use self::build::Builder;
pub use self::compile::build_afresh;
pub use self::diagnosis::{Diagnosis, OwnFiles, SourceLine, Warning};
pub use self::language::{Checks, MEMORY_FACTOR, TIME_FACTOR};
pub use self::languages::{Languages, FILE_NAME as LANGUAGES_FILE};
pub use self::place::{is_made_by_a_tool, Listing, Place, Reach, MOST_BYTES, MOST_FILES};
pub use self::runnable::{Built, Instance, Program};
pub use self::script::shebang;
pub use self::source::Source;
pub use self::terms::Terms;
