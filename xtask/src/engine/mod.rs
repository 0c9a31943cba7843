//! The judge's core. It prints nothing, and knows no flag and no cargo.
//!
//! [`evaluate`] gives a program's verdict on a case. It builds on [`problem`], which reads the
//! cases, and on [`program`], which builds the programs. Below them all, [`run`] starts processes.

pub mod evaluate;
pub mod problem;
pub mod program;
pub mod run;
