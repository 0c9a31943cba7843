//! Turns a command or a source file into something that can be started. It knows no cases.

mod build;
mod compiler;
mod imports;
mod language;
mod project;
mod runnable;
mod snapshot;
mod source;
mod words;

pub use self::build::{build, build_tool};
pub use self::compiler::{missing_compiler, NoCompiler};
pub use self::language::{Languages, FILE_NAME as LANGUAGES_FILE};
pub use self::project::{by_product, Project};
pub use self::runnable::{Built, Program};
pub use self::snapshot::Constants;
pub use self::source::Source;
