//! What `cargo xtask stress` and `cargo xtask verify` call.

use std::io::{Read, Write};

use gridcore::{strict_lines, Error, Rng};

/// Writes the input that `seed` names, with `size` numbers.
pub fn generate(seed: u64, size: Option<u16>, mut output: impl Write) -> Result<(), Error> {
    let mut rng = Rng::new(seed);
    let size = size.map_or_else(|| rng.range(1..=100), usize::from);
    let number = |_| (rng.range(0..=2000) as i32 - 1000).to_string();
    let numbers: Vec<_> = (0..size).map(number).collect();
    writeln!(output, "{}", numbers.join(" ")).map_err(Error::Write)
}

/// Accepts only what the statement promises, byte for byte.
pub fn validate(input: impl Read) -> Result<(), Error> {
    let lines = strict_lines(input, 1 << 16)?;
    if let Some(extra) = lines.get(1) {
        return Err(extra.whole_error("expected the end of the file"));
    }
    for (word, count) in lines[0].text().split(' ').zip(1..) {
        let number = word.parse::<i32>().ok().filter(|number| number.to_string() == word);
        if count > 100 || !matches!(number, Some(-1000..=1000)) {
            return Err(lines[0].error(word, "expected up to 100 integers from -1000 to 1000"));
        }
    }
    Ok(())
}
