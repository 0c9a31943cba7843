//! Runs a contest solution.

use std::io::{self, BufWriter, Read, StdoutLock, Write};
use std::process::ExitCode;

use super::exit::finish;
use crate::{Error, Scanner};

/// Standard output, buffered. An interactive solution calls `flush` before it reads the reply.
///
/// ```no_run
/// # use std::io::Write;
/// gridcore::shell::run(|input, out| {
///     writeln!(out, "? 50")?;
///     out.flush()?;
///     Ok(writeln!(out, "! {}", input.word()?)?)
/// });
/// ```
pub type Output = BufWriter<StdoutLock<'static>>;

/// Runs `solve` as the program `NAME [FILE]`. In a bundle, it always reads standard input.
///
/// What `solve` wrote before an error is still printed.
///
/// ```no_run
/// use std::io::Write;
/// use gridcore::{shell, Error, Scanner};
///
/// fn main() -> std::process::ExitCode {
///     shell::run(solve)
/// }
///
/// fn solve(input: &mut Scanner, out: &mut impl Write) -> Result<(), Error> {
///     let (a, b): (i64, i64) = (input.int()?, input.int()?);
///     writeln!(out, "{}", a + b)?;
///     Ok(())
/// }
/// ```
pub fn run(solve: impl FnOnce(&mut Scanner, &mut Output) -> Result<(), Error>) -> ExitCode {
    // An online judge may pass arguments of its own.
    #[cfg(bundle)]
    return finish("<stdin>", answer(io::stdin(), solve));
    #[cfg(not(bundle))]
    match super::arguments::source_to_solve() {
        Ok(source) => finish(&source, source.open().and_then(|input| answer(input, solve))),
        Err(status) => status,
    }
}

pub(super) fn answer(
    input: impl Read,
    solve: impl FnOnce(&mut Scanner, &mut Output) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    let result = solve(&mut Scanner::new(input), &mut out);
    result.and(out.flush().map_err(Error::Write))
}
