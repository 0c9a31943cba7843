//! The scanner, against `split` and `parse`.

use std::fmt::Debug;
use std::io::{self, Read};
use std::str::FromStr;

use gridcore::{Error, Grid, Rng, Scanner, Size};

/// Hands out at most so many bytes a call, so that words fall across reads.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let length = out.len().min(self.1);
        self.0.read(&mut out[..length])
    }
}

/// Numbers of every length, those at the ends of each type, and near misses.
fn any_word(rng: &mut Rng) -> String {
    let mut word = String::from(["", "", "-", "+"][rng.range(0..=3)]);
    if rng.percent(30) {
        let power = 1_u128 << [0, 7, 8, 31, 32, 63, 64][rng.range(0..=6)];
        word += &(power + 1 - rng.range(0..=2) as u128).to_string();
    } else {
        word.extend((0..rng.range(1..=26)).map(|_| char::from(b'0' + rng.range(0..=9) as u8)));
    }
    if rng.percent(20) {
        let stray = ['/', ':', '-', '.', 'x', 'é', '°', '\0', '\x0B'][rng.range(0..=8)];
        word.insert(rng.range(0..=word.len()), stray);
    }
    if rng.percent(1) {
        word = "-".into();
    }
    word
}

fn reads_as_parse_does<T: FromStr + TryFrom<i64> + PartialEq + Debug>() {
    let rng = &mut Rng::new(3);
    let (mut text, mut words) = (String::new(), Vec::new());
    for _ in 0..4000 {
        let last_line = text.rsplit('\n').next().unwrap();
        let line = words.last().map_or(1, |&(_, next_line, _)| next_line);
        let (word, gap) =
            (any_word(rng), [" ", " ", "\n", "\r\n", "\t ", "\n\n "][rng.range(0..=5)]);
        let place = format!("{line}:{}:", last_line.chars().count() + 1);
        text += &(word.clone() + gap);
        words.push((word, line + gap.matches('\n').count(), place));
    }
    for most in [1, 50, usize::MAX] {
        let mut input = Scanner::new(Trickle(text.as_bytes(), most));
        for (word, _, place) in &words {
            assert_eq!(input.int::<T>().ok(), word.parse().ok(), "{word:?}");
            assert_eq!(input.error("").to_string().trim_end(), place, "{word:?}");
        }
        assert_eq!(input.peek().unwrap(), None);
    }
}

#[test]
fn integers_and_their_places_are_right_wherever_a_read_ends() {
    reads_as_parse_does::<u8>();
    reads_as_parse_does::<i32>();
    reads_as_parse_does::<i64>();
    reads_as_parse_does::<u64>();
    reads_as_parse_does::<i128>();
}

fn fault<T>(text: &[u8], read: impl FnOnce(&mut Scanner) -> Result<T, Error>) -> String {
    read(&mut Scanner::new(text)).err().expect("an error").to_string()
}

#[test]
fn each_fault_is_located() {
    let two = Size::square(2);
    for (found, expected) in [
        (
            fault(b"1 2\n", |s| s.ints::<u8>(usize::MAX)),
            "2:1: expected u8; found the end of the input",
        ),
        (fault(b" \x1B[2J", |s| s.int::<u8>()), "1:2: expected u8; found '\\u{1b}[2J'"),
        (fault(b"\n\xFF", |s| s.word().map(drop)), "2:1: expected text; save the file as UTF-8"),
        (fault(b"\n\xFF", |s| s.int_in(1..=2)), "2:1: expected text; save the file as UTF-8"),
        (fault(b"ab\nabc", |s| s.grid(two)), "2:1: expected a row of 2 cells; found 'abc'"),
        (fault(b"12\n3x", |s| s.grid_with(two, |c| c.to_digit(10))), "2:2: 'x' is not a cell"),
        (
            fault(b"ab\r\nabc", |s| s.grid_to_blank_line()),
            "2:1: expected a row of 2 cells; found 'abc'",
        ),
        (
            fault(b"ab\nab cd\n", |s| s.grid_to_blank_line()),
            "2:4: expected the end of the line, since a row has no spaces; found 'cd'",
        ),
        (
            fault(b"\n\n", |s| s.grid_to_blank_line()),
            "3:1: expected a row of a grid; found the end of the input",
        ),
        (
            fault(b"ab\n\xFF", |s| s.grid_to_blank_line()),
            "2:1: expected text; save the file as UTF-8",
        ),
        (fault(b"\n a\xFF", |s| s.rest().map(drop)), "2:2: expected text; save the file as UTF-8"),
        (
            fault(b" \n", |s| s.grid_of_lines(two)),
            "1:2: expected a row of 2 cells, spaces included; found 1",
        ),
        (
            fault(b"  \r\nab \r\n", |s| s.grid_of_lines(two)),
            "2:3: expected a row of 2 cells, spaces included; found 3",
        ),
        (
            fault(b"  \n", |s| s.grid_of_lines(two)),
            "2:1: expected a row of 2 cells; found the end of the input",
        ),
        (
            fault(b"2 2 ab\ncd\nef", |s| s.size().and_then(|size| s.grid_of_lines(size))),
            "1:5: expected the end of the line; found 'ab'",
        ),
        (
            fault(b" \xFF", |s| s.whole_line().map(drop)),
            "1:1: expected text; save the file as UTF-8",
        ),
        (fault(b"\n  x", |s| s.peek().map(drop).and(Err::<(), _>(s.error("odd")))), "2:3: odd"),
        (fault(b"9999999999 9999999999", |s| s.size()), "1:12: no grid can be this large"),
        (fault(b"1 0", |s| s.pos_from(1, two)), "1:3: expected a number from 1 to 2; found '0'"),
        (fault(b"-1 0", |s| s.pos_from(0, two)), "1:1: expected a number from 0 to 1; found '-1'"),
        (fault(b"\xEF\xBB\xBF x", |s| s.int::<u8>()), "1:2: expected u8; found 'x'"),
    ] {
        assert_eq!(found, expected);
    }
}

#[test]
fn a_byte_order_mark_is_no_part_of_the_first_word() {
    for most in [3, 4, 100] {
        let mut input = Scanner::new(Trickle("\u{FEFF}ab \u{FEFF}".as_bytes(), most));
        assert_eq!(input.peek().unwrap(), Some("ab"), "{most}");
        assert_eq!(input.word().unwrap(), "ab");
        assert_eq!(input.word().unwrap(), "\u{FEFF}");
    }
}

#[test]
fn a_row_may_be_longer_than_any_buffer() {
    let text = format!("2 300000\n{0}\n{0}", "#.é".repeat(100_000));
    let mut input = Scanner::new(text.as_bytes());
    let size = input.size().unwrap();
    assert_eq!(input.grid(size).unwrap().find_all('é').count(), 200_000);
}

#[test]
fn grids_of_unstated_size_end_at_a_blank_line_wherever_a_read_ends() {
    let rng = &mut Rng::new(5);
    for _ in 0..300 {
        let line_end = ["\n", "\r\n", " \n"][rng.range(0..=2)];
        let (mut text, mut grids) = (line_end.repeat(rng.range(0..=2)), Vec::new());
        for _ in 0..rng.range(1..=4) {
            let size = Size::new(rng.range(1..=4), rng.range(1..=4));
            let grid = Grid::from_fn(size, |_| ['#', '.', 'é'][rng.range(0..=2)]);
            text +=
                &(grid.to_string().replace('\n', line_end) + &line_end.repeat(rng.range(1..=3)));
            grids.push(grid);
        }
        let rest = ["", "move 1 to 2\n\n  stop"][rng.range(0..=1)];
        text += rest;
        // The last line of a file may lack its line end.
        let text = if rng.percent(50) { text.trim_end() } else { &text };
        for most in [1, 3, usize::MAX] {
            let mut input = Scanner::new(Trickle(text.as_bytes(), most));
            for grid in &grids {
                assert_eq!(&input.grid_to_blank_line().unwrap(), grid, "{text:?}");
            }
            assert_eq!(input.rest().unwrap(), rest, "{text:?}");
            assert_eq!(input.peek().unwrap(), None, "{text:?}");
        }
    }
}

#[test]
fn grids_keep_their_spaces_wherever_a_read_ends_and_whatever_was_peeked_at() {
    let rng = &mut Rng::new(6);
    for _ in 0..300 {
        let line_end = ["\n", "\r\n"][rng.range(0..=1)];
        let (mut text, mut grids) = (String::new(), Vec::new());
        for _ in 0..rng.range(1..=3) {
            let size = Size::new(rng.range(1..=4), rng.range(1..=4));
            let grid = Grid::from_fn(size, |_| [' ', ' ', '\t', '#', 'é'][rng.range(0..=4)]);
            text += &format!("{} {}{}\n{grid}", size.rows, size.cols, " ".repeat(rng.range(0..=1)));
            grids.push(grid);
        }
        text.truncate(text.len() - rng.range(0..=1));
        let saved = ["", "\u{FEFF}"][rng.range(0..=1)].to_owned() + &text.replace('\n', line_end);
        for most in [3, 4, usize::MAX] {
            let mut input = Scanner::new(Trickle(saved.as_bytes(), most));
            for grid in &grids {
                let size = input.size().unwrap();
                if rng.percent(50) {
                    input.peek().unwrap();
                }
                assert_eq!(&input.grid_of_lines(size).unwrap(), grid, "{saved:?}");
            }
            let mut input = Scanner::new(Trickle(saved.as_bytes(), most));
            for line in text.lines() {
                if rng.percent(50) {
                    input.peek().unwrap();
                }
                assert_eq!(input.whole_line().unwrap(), line, "{saved:?}");
            }
            assert!(input.whole_line().is_err(), "{saved:?}");
        }
    }
}

#[test]
fn the_blank_line_that_ends_a_grid_is_read_with_it() {
    for text in ["#\n\n a\n", "#\r\n\r\n a\r\n"] {
        let mut input = Scanner::new(text.as_bytes());
        input.grid_to_blank_line().unwrap();
        assert_eq!(input.whole_line().unwrap(), " a", "{text:?}");
    }
}

#[test]
fn a_grid_with_no_columns_reads_nothing() {
    let mut input = Scanner::new("next".as_bytes());
    assert_eq!(input.grid(Size::new(3, 0)).unwrap().size(), Size::new(3, 0));
    assert_eq!(input.word().unwrap(), "next");
}

#[test]
fn an_interactive_judge_is_asked_for_no_more_than_the_word_at_hand() {
    struct Waiting;
    impl Read for Waiting {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::WouldBlock.into())
        }
    }
    let mut input = Scanner::new("7 yes\na b\n#.\n\n c \n".as_bytes().chain(Waiting));
    assert_eq!(input.int::<u8>().unwrap(), 7);
    assert_eq!(input.word().unwrap(), "yes");
    assert_eq!(input.line().unwrap(), "a b");
    assert_eq!(input.grid_to_blank_line().unwrap().cells(), ['#', '.']);
    assert_eq!(input.whole_line().unwrap(), " c ");
    assert!(matches!(input.int_in(0..=1), Err(Error::Read(_))));
}
