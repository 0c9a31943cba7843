//! Turns a command or a source file into something that can be started. It knows no cases.
//!
//! A [`Source`] says which files make up a program, and in which language. [`build()`] compiles a
//! copy of them, and gives a [`Program`]. Each run then takes an [`Instance`] of that, with a
//! private copy of all its files.

mod build;
mod by_products;
mod checks;
mod compile;
mod dependencies;
mod fault;
mod helpers;
mod imports;
mod installed;
mod instance;
mod java_packages;
mod keys;
mod language;
mod languages;
mod library;
mod neighbours;
mod node;
mod places;
mod precompiled;
mod project;
mod runnable;
mod script;
mod snapshot;
mod source;
mod terms;
mod toolchain;
mod words;

pub use self::build::{build, build_tool};
pub use self::by_products::{by_product, starts_itself};
pub use self::checks::{Checks, MEMORY_FACTOR, TIME_FACTOR};
pub use self::compile::build_afresh;
pub use self::fault::{Fault, OwnFiles, SourceLine, Warning};
pub use self::helpers::likely_helpers;
pub use self::installed::{missing_compiler, provides, NoCompiler};
pub use self::instance::Instance;
pub use self::java_packages::files_of_imported_packages;
pub use self::languages::{Languages, FILE_NAME as LANGUAGES_FILE};
pub use self::neighbours::code_files;
pub use self::project::Project;
pub use self::runnable::{Built, Program};
pub use self::source::{Reach, Source};
pub use self::terms::Terms;
