//! Every public item of the first release, used as code written for it would. Do not adapt this file
//! to a change: if it fails, so does that code.

use std::io;

use crossword_grid::{generate, run, run_svg, validate, Side};
use gridcore::{Diagnostic, Error};

#[test]
fn a_seed_names_the_same_input_and_each_verb_takes_it() -> Result<(), Error> {
    let side: Result<Side, String> = "5".parse();
    let (mut input, mut out, mut notes) = (Vec::new(), Vec::new(), Vec::<Diagnostic>::new());
    let written: io::Result<()> = generate(3, side.ok(), &mut input);
    assert!(written.is_ok());
    assert_eq!(input, b"5\nb1 x3\nx1 b1 x1 b1 x1\nx2 b1 x2\n");

    validate(&input[..])?;
    run(&input[..], &mut out, |note| notes.push(note))?;
    run_svg(&input[..], &mut out, |note| notes.push(note))?;
    assert!(out.starts_with(b" -- -- -- -- --\n") && out.ends_with(b"</svg>\n"));
    assert_eq!(notes, []);
    Ok(())
}
