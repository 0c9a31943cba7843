//! Reading and writing files, with errors that name them.

mod list;
mod paths;
mod read;
mod write;

pub use self::list::{below, children, is_hidden, natural, sub_folders, walk, walk_fault};
pub use self::paths::{destination, is_same, located, named, path_below, path_within, resolved};
pub use self::read::{is_compiled, length, read, read_plain, read_text};
pub use self::write::{
    check_apart, check_replaceable, check_report, create, create_parent, put, replace,
};
