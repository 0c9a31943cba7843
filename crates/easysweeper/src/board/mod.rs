//! The types that all the other layers share: a board, the options, and what we tell the user.
//!
//! This is the lowest layer. It reads no input and solves nothing.

mod clues;
mod doubt;
mod edit;
mod level;
mod marks;
mod notice;
mod options;
mod repairs;

pub use self::clues::Board;
pub(crate) use self::clues::{Cell, CONTEST_SIDES, MAX_SIDE, NO_CLUE};
pub use self::doubt::Doubt;
pub(crate) use self::doubt::MAX_REGION;
pub(crate) use self::edit::Edit;
pub use self::level::Level;
pub(crate) use self::marks::Mistake;
pub use self::marks::{BadMarks, Marks};
pub use self::notice::Notice;
pub use self::options::Options;
pub use self::repairs::Repairs;
pub(crate) use self::repairs::MAX_SHOWN;
