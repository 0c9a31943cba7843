//! Judges. It prints nothing, and knows no flag.
//!
//! Each part imports only those below it in this table.
//!
//! | Part | Takes | Gives |
//! |---|---|---|
//! | [`score`] | Results | A mark, or the reason why there is none |
//! | [`trial`] | A hand-in | The one program that counts, with its results |
//! | [`batch`] | Programs and cases | A result for each pair |
//! | [`hand_ins`] | Paths | One hand-in for each entry, from names alone |
//! | [`evaluate`] | A program and a case | A verdict and its reason |
//! | [`problem`] | A folder, a package or an archive | Cases, groups and settings |
//! | [`program`] | A file, a folder or a command | The programs that it holds, ready to start |
//! | [`doubt`] | | The reasons for which a mark is withheld |
//! | [`verdict`] | | The verdicts that a case can get |
//! | [`run`] | A program, an input and limits | Status, time, memory and output |

pub mod batch;
pub mod doubt;
pub mod evaluate;
pub mod hand_ins;
pub mod problem;
pub mod program;
pub mod run;
pub mod score;
pub mod trial;
pub mod verdict;
