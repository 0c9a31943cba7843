//! The reader, on every spelling of a board and on arbitrary bytes.

mod common;
mod plain;

use std::io::{self, Read};

use easysweeper::{Level, Options};
use gridcore::{Error, Rng};

fn run(input: impl Read, rect: bool) -> (String, Result<bool, Error>) {
    let (mut output, mut options) = (Vec::new(), Options::default());
    options.rect = rect;
    let result = easysweeper::run(input, &mut output, &options, |_| {});
    (String::from_utf8(output).unwrap(), result)
}

fn spell(board: &plain::Text, blank: &str, separator: &str) -> String {
    let cell = |&clue: &u8| char::from(clue).to_string().replace('-', blank);
    board
        .iter()
        .map(|row| row.iter().map(cell).collect::<Vec<_>>().join(separator) + "\n")
        .collect()
}

fn game_id(board: &plain::Text) -> String {
    let mut id = format!("{}x{}:", board[0].len(), board.len());
    for run in board.concat().chunk_by(|a, b| [*a, *b] == *b"--").flat_map(|run| run.chunks(26)) {
        id.push(char::from(if run[0] == b'-' { b'a' + run.len() as u8 - 1 } else { run[0] }));
    }
    id + "\n"
}

#[test]
fn every_spelling_is_the_same_board() {
    let spellings =
        [("-", ""), ("\u{2014}", ""), (".", " "), ("", ","), (" ", "; "), ("", "\t"), ("_", "\t")];
    let boards = common::small_boards(6, 300)
        .filter(|board| board[0].len() > 2 && !plain::clues(board).is_empty());
    for board in boards {
        let answer =
            plain::show(&plain::solve(&board).unwrap_or_else(|| plain::filled(&board, b'?')));
        let expected = format!("{answer}\n{answer}");
        assert_eq!(run(game_id(&board).repeat(2).as_bytes(), false).0, expected);
        for (blank, separator) in spellings {
            let rows = spell(&board, blank, separator);
            let mut forms = vec![
                (format!("{} {}\n{rows}", board.len(), board[0].len()), false),
                (format!("{rows}\n"), true),
            ];
            forms.extend((board.len() == board[0].len()).then_some((rows, false)));
            for (form, rect) in forms {
                match run(form.repeat(2).as_bytes(), rect) {
                    // Such as `1,3,`, which is also a size line as a spreadsheet pads it.
                    (_, Err(error))
                        if form.split('\n').next().unwrap().matches(char::is_numeric).count()
                            == 2
                            && blank.trim().is_empty() =>
                    {
                        assert!(error.to_string().contains("two ways"), "{form:?}");
                    }
                    (output, _) => assert_eq!(output, expected, "{form:?}"),
                }
            }
        }
    }
}

#[test]
fn boards_and_line_numbers_survive_the_ends_of_the_read_buffer() {
    let board = common::generate(1, 7, 1, Level::Easy);
    let answer = plain::show(&plain::basic(&plain::parse(&board)).unwrap());
    for end in ["\n", "\r\n", "\r"] {
        let (output, result) =
            run((board.repeat(4000) + "-x-\n").replace('\n', end).as_bytes(), false);
        assert!(output == vec![&answer[..]; 4000].join("\n"), "{end:?}");
        assert!(result.unwrap_err().to_string().starts_with("28001:2: 'x'"), "{end:?}");
    }
}

#[test]
fn a_game_id_may_be_long_but_nothing_may_be_endless() {
    let (output, result) = run(format!("300x300:{}", "0".repeat(90_000)).as_bytes(), false);
    assert!(result.unwrap() && output.matches('.').count() == 90_000);
    for (start, byte) in [("", b'-'), ("", b','), ("9x9:", b'a'), ("", b' ')] {
        let error = run(start.as_bytes().chain(io::repeat(byte)), false).1.unwrap_err();
        assert!(error.to_string().contains("4096"), "{error}");
    }
    let error = run("---\n".repeat(5000).as_bytes(), true).1.unwrap_err().to_string();
    assert!(error.starts_with("4097:1:") && error.contains("4096"), "{error}");
}

#[test]
fn arbitrary_bytes_get_answers_or_a_located_error() {
    let rng = &mut Rng::new(8);
    let pieces = [
        "-", "0", "1", "2", "4", " ", "\t", ",", ";", "\"", "\n", "\n", "\r", "2x2:", "a", "é",
        "\u{2013}", "\u{FEFF}", "\x1A", "2 2\n",
    ];
    for _ in 0..30_000 {
        let mut input = if rng.percent(5) { vec![0xFF, 0xFE] } else { Vec::new() };
        for _ in 0..rng.range(0..=12) {
            match pieces.get(rng.range(0..=pieces.len())) {
                Some(piece) => input.extend(piece.bytes()),
                None => input.push(rng.range(0..=255) as u8),
            }
        }
        assert!(easysweeper::validate(&input[..]).is_err(), "{input:?}");
        match run(&input[..], rng.percent(30)) {
            (output, Ok(solved)) => {
                assert!(!output.is_empty() && solved != output.contains('?'), "{input:?}")
            }
            (_, Err(error)) => {
                assert!(matches!(error, Error::Input(_)), "{input:?}");
                assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
            }
        }
    }
}
