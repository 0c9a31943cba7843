//! The fast path: takes a square board that is spelled as in the contest straight from the read
//! buffer.

use gridcore::{Grid, Size};

use crate::board::{Board, NO_CLUE};

/// Copying this many bytes is one instruction, where a short row of any length would take a call.
const CHUNK: usize = 32;

/// The board at the start of `bytes`, and how many bytes and lines it takes. Returns `None` if the
/// board is not all there or is spelled in any other way; the general reader then takes it.
pub(super) fn square(bytes: &[u8]) -> Option<(Board, usize, usize)> {
    let side = bytes.iter().position(|&byte| !is_cell(byte)).filter(|&side| side > 0)?;
    // A board of one cell cannot have a clue above 1. So a line such as `7` is the size of the next
    // board.
    if side == 1 && bytes[0] > b'1' {
        return None;
    }
    let crlf = bytes[side] == b'\r';
    let stride = side + 1 + usize::from(crlf);
    let text = bytes.get(..side.checked_mul(stride)?)?;
    let mut cells = Vec::with_capacity(side * side + CHUNK);
    for (row, line) in text.chunks_exact(stride).enumerate() {
        if line[stride - 1] != b'\n' || line[side] != bytes[side] {
            return None;
        }
        match bytes[row * stride..].first_chunk::<CHUNK>() {
            Some(chunk) if side <= CHUNK => cells.extend_from_slice(chunk),
            _ => cells.extend_from_slice(&line[..side]),
        }
        cells.truncate((row + 1) * side);
    }
    is_clean(&cells).then(|| (Board(Grid::from_vec(Size::square(side), cells)), text.len(), side))
}

/// Whether all of `cells` are spelled as in the contest. The loop has no early exit, so that the
/// compiler can test many bytes at once.
pub(super) fn is_clean(cells: &[u8]) -> bool {
    cells.iter().fold(true, |clean, &byte| clean & is_cell(byte))
}

fn is_cell(byte: u8) -> bool {
    byte.is_ascii_digit() | (byte == NO_CLUE)
}
