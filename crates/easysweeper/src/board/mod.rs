//! The types that all the other layers share: a board, the options, and what we tell the user.
//!
//! This is the lowest layer. It reads no input and solves nothing.

mod clues;
mod marks;
mod notice;
mod options;
mod outcome;
mod repairs;

pub use self::clues::Board;
pub(crate) use self::clues::{Cell, CONTEST_SIDES, MAX_SIDE, NO_CLUE};
pub(crate) use self::marks::Mistake;
pub use self::marks::{BadMarks, Marks};
pub use self::notice::Notice;
pub use self::options::Options;
pub(crate) use self::outcome::MAX_REGION;
pub use self::outcome::{Doubt, Level};
pub use self::repairs::Repairs;
pub(crate) use self::repairs::{Edit, MAX_SHOWN};
