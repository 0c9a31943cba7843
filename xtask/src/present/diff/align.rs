//! Decides which expected line goes with which line of output.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use similar::algorithms::{myers, Capture, Compact, Replace};
use similar::{DiffOp, DiffTag};

use crate::engine::problem::rules::{Compare, Rules};

/// A line, a token or a character, in the form in which it is compared.
pub type Key<'a> = Cow<'a, [u8]>;

/// A row of a diff, by the indices of its lines: in the expected text, the output, or both.
#[derive(Clone, Copy)]
pub enum Row {
    /// The line is in both. This is its index in the output.
    Same(usize),
    Changed(usize, usize),
    Missing(usize),
    Extra(usize),
}

pub fn align(old: &[&[u8]], new: &[&[u8]], rules: Rules) -> Vec<Row> {
    let (old_indices, old_keys) = keys(old, rules);
    let (new_indices, new_keys) = keys(new, rules);
    let mut rows = Vec::new();
    for (tag, old, new) in edits(&old_keys, &new_keys).iter().map(DiffOp::as_tag_tuple) {
        let (old, new) = (&old_indices[old], &new_indices[new]);
        if tag == DiffTag::Equal {
            rows.extend(new.iter().map(|&at| Row::Same(at)));
        } else {
            let paired = old.len().min(new.len());
            rows.extend(old.iter().zip(new).map(|(&a, &b)| Row::Changed(a, b)));
            rows.extend(old[paired..].iter().map(|&at| Row::Missing(at)));
            rows.extend(new[paired..].iter().map(|&at| Row::Extra(at)));
        }
    }
    rows
}

/// Returns the index and the key of each line that counts. A blank line may not count.
fn keys<'a>(lines: &[&'a [u8]], rules: Rules) -> (Vec<usize>, Vec<Key<'a>>) {
    let all = lines.iter().map(|line| rules.key(line)).enumerate();
    all.filter(|(_, key)| rules.compare != Compare::Lines || !key.is_empty()).unzip()
}

/// The edits from `old` to `new`.
///
/// In a grid, a wrong cell often makes a row look like its neighbour, and the shortest script then
/// moves things about. So items stay in their places unless that takes clearly more changes.
pub fn edits(old: &[Key], new: &[Key]) -> Vec<DiffOp> {
    let shortest = shortest_edits(old, new);
    let changes = shortest.iter().filter(|op| op.tag() != DiffTag::Equal);
    let cost: usize = changes.map(|op| op.old_range().len() + op.new_range().len()).sum();
    let moved = old.len().abs_diff(new.len());
    let misfits = old.iter().zip(new).filter(|(a, b)| a != b).count();
    let most_in_place = if moved == 0 { 2 * cost } else { cost };
    if misfits + moved > most_in_place {
        return shortest;
    }
    in_place(old, new)
}

/// This is `similar::capture_diff_slices_deadline` for one algorithm. That function would have
/// every other algorithm compiled too, as part of the first `cargo xtask judge`.
fn shortest_edits(old: &[Key], new: &[Key]) -> Vec<DiffOp> {
    let deadline = Some(Instant::now() + Duration::from_millis(200));
    let mut hook = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline(&mut hook, old, 0..old.len(), new, 0..new.len(), deadline);
    hook.into_inner().into_inner().into_ops()
}

/// The edits that compare each item with the one at its own index.
pub fn in_place(old: &[Key], new: &[Key]) -> Vec<DiffOp> {
    let mut edits = Vec::new();
    for at in 0..old.len().max(new.len()) {
        let (old_index, new_index) = (at.min(old.len()), at.min(new.len()));
        if old.get(at) == new.get(at) {
            edits.push(DiffOp::Equal { old_index, new_index, len: 1 });
        } else {
            let (old_len, new_len) = (usize::from(at < old.len()), usize::from(at < new.len()));
            edits.push(DiffOp::Replace { old_index, old_len, new_index, new_len });
        }
    }
    edits
}
