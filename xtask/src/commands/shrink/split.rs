//! Ways to see an input as a row of parts, such as its tests, of which some can be dropped.
//!
//! Nobody tells us the input's format, so these are only proposals. The validator and the reference
//! decide whether what is left is an input.

use std::ops::Range;

use crate::support::text;

/// The input is `head`, and then the `parts` with a `separator` between them, and a newline.
#[derive(Clone)]
pub struct Split<'a> {
    head: &'a [u8],
    /// Where in `head` the number of parts stands, if it does.
    count: Option<Range<usize>>,
    pub parts: Vec<&'a [u8]>,
    separator: &'static [u8],
}

impl Split<'_> {
    /// The input without the parts in `dropped`, and with its count lowered to match.
    pub fn without(&self, dropped: Range<usize>) -> Vec<u8> {
        self.announcing(self.parts.len() - dropped.len(), dropped)
    }

    /// The input with only one of its parts.
    pub fn only(&self, part: usize) -> Vec<u8> {
        Self { parts: vec![self.parts[part]], count: self.count.clone(), ..*self }.without(0..0)
    }

    /// As `without`, but the count becomes `count`.
    pub fn announcing(&self, count: usize, dropped: Range<usize>) -> Vec<u8> {
        let head = match &self.count {
            Some(at) => {
                [&self.head[..at.start], count.to_string().as_bytes(), &self.head[at.end..]]
                    .concat()
            }
            None => self.head.to_vec(),
        };
        let kept = [&self.parts[..dropped.start], &self.parts[dropped.end..]].concat();
        [&head[..], &kept.join(self.separator), b"\n"].concat()
    }

    /// The count that `head` states, if it has one.
    pub fn count(&self) -> Option<usize> {
        whole_number(&self.head[self.count.clone()?])
    }
}

/// An input, without the newlines at its end, and its lines.
pub struct Lines<'a> {
    text: &'a [u8],
    lines: Vec<&'a [u8]>,
    /// The offset at which each line starts.
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(input: &'a [u8]) -> Self {
        let text = &input[..input.iter().rposition(|&byte| byte != b'\n').map_or(0, |at| at + 1)];
        let lines: Vec<_> = text::lines(text).collect();
        let starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', text).map(|at| at + 1));
        Self { text, lines, starts: starts.collect() }
    }

    /// The splits whose number of parts is announced in the first or the second line.
    pub fn counted(&self) -> Vec<Split<'a>> {
        let mut splits = Vec::new();
        for line in 0..self.lines.len().saturating_sub(1).min(2) {
            for (at, count) in self.counts_in(line) {
                let mut found = self.tests_below(line, count);
                found.extend(self.words_below(line));
                found.retain(|split| split.parts.len() == count);
                splits.extend(found.into_iter().map(|it| Split { count: Some(at.clone()), ..it }));
            }
            // The second line is a count only for the one test that the first announces.
            if self.lines[0].trim_ascii() != b"1" {
                break;
            }
        }
        splits
    }

    /// The splits into tests that follow each other until the input ends.
    pub fn uncounted(&self) -> Vec<Split<'a>> {
        let mut splits = self.self_describing(0);
        splits.extend(self.paragraphs(0).filter(|split| split.parts.len() > 1));
        splits
    }

    /// Each line is a part.
    pub fn singly(&self) -> Split<'a> {
        Split { head: b"", count: None, parts: self.lines.clone(), separator: b"\n" }
    }

    /// Each line but the first is a part, if the first is one number. That number may count tests of
    /// several lines each.
    pub fn singly_below_count(&self) -> Option<Split<'a>> {
        let (at, _) = self.counts_in(0).pop().filter(|_| self.lines.len() > 1)?;
        let split = Split { count: Some(at), ..self.in_runs(1, |_| Some(1))? };
        (words(self.lines[0]).count() == 1).then_some(split)
    }

    /// Whether all lines have as many words, and numbers in the same places.
    pub fn are_alike(&self) -> bool {
        self.lines.windows(2).all(|pair| shape(pair[0]) == shape(pair[1]))
    }

    /// The first few words of a line that could be counts, each with its place in the text.
    fn counts_in(&self, line: usize) -> Vec<(Range<usize>, usize)> {
        let mut counts = Vec::new();
        let Some(text) = self.lines.get(line) else { return counts };
        let mut start = self.starts[line];
        for word in text.split(u8::is_ascii_whitespace).take(4) {
            counts.extend(
                whole_number(word).filter(|&it| it > 0).map(|it| (start..start + word.len(), it)),
            );
            start += word.len() + 1;
        }
        counts
    }

    /// The ways in which the lines below `line` might be `count` tests, the likeliest first.
    fn tests_below(&self, line: usize, count: usize) -> Vec<Split<'a>> {
        let (first, total) = (line + 1, self.lines.len());
        if count > total - first {
            return Vec::new();
        }
        let mut splits = Vec::from_iter(self.paragraphs(first));
        splits.extend(self.self_describing(first));
        // Each test has as many lines as the others.
        splits.extend(self.in_runs(first, |_| Some((total - first) / count)));
        // Each test starts with a line that looks like the first test's first line.
        let opening = shape(self.lines[first]);
        let to_next_opening = |start: usize| {
            let rest = &self.lines[start + 1..];
            Some(1 + rest.iter().position(|line| shape(line) == opening).unwrap_or(rest.len()))
        };
        splits.extend(self.in_runs(first, to_next_opening));
        // The last lines are counted, as the edges of a graph are, and another line comes first.
        if total - first == count + 1 && words(self.lines[line]).count() > 1 {
            splits.extend(self.in_runs(first + 1, |_| Some(1)));
        }
        splits
    }

    /// The splits into tests whose first line tells their length.
    fn self_describing(&self, first: usize) -> Vec<Split<'a>> {
        let mut splits = Vec::new();
        // One of the first two numbers says how many lines follow, give or take one.
        for (word, extra) in [(0, 1), (1, 1), (0, 0), (0, 2), (1, 2)] {
            let length = |start: usize| {
                whole_number(words(self.lines[start]).nth(word)?)?.checked_add(extra)
            };
            splits.extend(self.in_runs(first, length));
        }
        // A square board has as many lines as its first line has characters.
        let side = |start: usize| {
            let side = self.lines[start].len();
            self.lines.get(start..start + side)?.iter().all(|row| row.len() == side).then_some(side)
        };
        splits.extend(self.in_runs(first, side));
        splits
    }

    /// Cuts the lines from `first` on into runs. `length` says how long the run is that starts at a
    /// given line. The last run must end exactly where the input does.
    fn in_runs(&self, first: usize, length: impl Fn(usize) -> Option<usize>) -> Option<Split<'a>> {
        let (mut parts, mut start) = (Vec::new(), first);
        while start < self.lines.len() {
            let last = start.checked_add(length(start)?.checked_sub(1)?)?;
            let end = self.lines.get(last)?.len() + self.starts[last];
            parts.push(&self.text[self.starts[start]..end]);
            start = last + 1;
        }
        Some(Split { head: &self.text[..self.starts[first]], count: None, parts, separator: b"\n" })
    }

    /// The tests have a blank line between them, and perhaps one before the first.
    fn paragraphs(&self, first: usize) -> Option<Split<'a>> {
        let first = first + self.lines.get(first..)?.iter().position(|line| !line.is_empty())?;
        let (head, body) = self.text.split_at(self.starts[first]);
        let (mut parts, mut start) = (Vec::new(), 0);
        for end in memchr::memmem::find_iter(body, b"\n\n").chain([body.len()]) {
            parts.push(&body[start..end]);
            start = end + 2;
        }
        Some(Split { head, count: None, parts, separator: b"\n\n" })
    }

    /// The words of the last line are the parts, if it comes right below `line`.
    fn words_below(&self, line: usize) -> Option<Split<'a>> {
        let [last] = self.lines[line + 1..] else { return None };
        let head = &self.text[..self.starts[line + 1]];
        Some(Split { head, count: None, parts: words(last).collect(), separator: b" " })
    }
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

/// Says for each of a line's first few words whether it starts as a number does.
fn shape(line: &[u8]) -> Vec<bool> {
    words(line)
        .take(8)
        .map(|word| matches!(word, [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..]))
        .collect()
}

fn whole_number(word: &[u8]) -> Option<usize> {
    std::str::from_utf8(word).ok()?.parse().ok()
}
