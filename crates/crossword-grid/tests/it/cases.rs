//! The stored answers are the plain solver's, so the judge does not hold the binary to itself.

use std::fs;

use crate::plain;

#[test]
fn contest_answers_come_from_the_plain_solver() {
    let data = concat!(env!("CARGO_MANIFEST_DIR"), "/../../judge-data/crossword-grid");
    let files =
        ["sample", "secret"].map(|folder| fs::read_dir(format!("{data}/{folder}")).unwrap());
    let mut checked = 0;
    for path in files.into_iter().flatten().map(|entry| entry.unwrap().path()) {
        let [input, answer] =
            ["in", "ans"].map(|kind| fs::read_to_string(path.with_extension(kind)));
        if let (true, Ok(input), Ok(answer)) =
            (path.extension() == Some("in".as_ref()), input, answer)
        {
            assert!(
                plain::solve(&input)
                    .lines()
                    .eq(answer.trim_start_matches('\u{FEFF}').trim_end().lines()),
                "{}",
                path.display()
            );
            checked += 1;
        }
    }
    assert!(checked > 25);
}
