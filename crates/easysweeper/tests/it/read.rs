//! The reader, on every spelling of a board and on arbitrary bytes.

use std::cell::Cell;
use std::io::{self, Read};

use easysweeper::{Level, Options};
use gridcore::{Error, Rng};

use crate::common;
use crate::plain;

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

/// The output and the notices, or else the error.
fn read(text: &str, blank: Option<char>) -> Result<(String, usize), String> {
    let (mut output, mut options, notices) = (Vec::new(), Options::default(), Cell::new(0));
    options.blank = blank;
    easysweeper::run(text.as_bytes(), &mut output, &options, |_| notices.set(notices.get() + 1))
        .map_err(|error| error.to_string())?;
    Ok((String::from_utf8(output).unwrap(), notices.get()))
}

/// Easy boards, each with its answer.
fn puzzles() -> impl Iterator<Item = (plain::Text, String)> {
    (0..60).map(|seed| {
        let board = plain::parse(&common::generate(seed, 5 + seed as usize % 9, 1, Level::Easy));
        let answer = plain::show(&plain::basic(&board).unwrap());
        (board, answer)
    })
}

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(index, line)| change(index, line) + "\n").collect()
}

#[test]
fn collections_keep_the_same_board_in_many_forms() {
    for (board, answer) in puzzles() {
        let side = board.len();
        let strings = |blank| each_line(&spell(&board, blank, ""), |_, row| format!("'{row}',"));
        let lists = |blank| each_line(&spell(&board, blank, ", "), |_, row| format!("[{row}],"));
        let id = game_id(&board);
        let cells = id.split_once(':').unwrap().1;
        for form in [
            spell(&board, " ", ""),
            format!("{side} {side}\n{}", spell(&board, " ", "")),
            format!("Puzzle 1\n{}", spell(&board, " ", "")),
            spell(&board, "x", ""),
            spell(&board, "-1", " "),
            spell(&board, "-1", "\t"),
            spell(&board, "NA", ","),
            format!("[{}]\n", strings(".")),
            format!("board = (\n{});\n", strings(" ")),
            format!("[{}]\n", lists("null").replace('\n', "")),
            format!(
                "{{'tags': ['a'], 'puzzle': {{'clues': [{}]}},\n'solution': [[1]]}}\n",
                lists("-1")
            ),
            format!("# Puzzle 1\n\nA hard one.\n\n```text\n{}```\n", spell(&board, "-", "")),
            format!("{side}:{cells}"),
            format!("{side}x{side}h0:{cells}"),
            format!("https://example.org/mosaic.html#{side}x{side}%3A{cells}"),
        ] {
            assert_eq!(read(&form, None).map(|it| it.0), Ok(answer.clone()), "{form}");
            let twice = read(&form.repeat(2), None).map(|it| it.0);
            assert_eq!(twice, Ok(format!("{answer}\n{answer}")), "{form}");
        }
        assert_eq!(read(&spell(&board, "*", ""), Some('*')), Ok((answer, 0)));
    }
}

#[test]
fn a_sheet_may_have_titles_labels_and_margins() {
    for (board, answer) in puzzles() {
        let side = board.len();
        for (separator, left, right, above, below) in margins() {
            let empty_row = separator.repeat(left + side + right - 1) + "\n";
            let rows = each_line(&spell(&board, "", separator), |_, row| {
                separator.repeat(left) + row + &separator.repeat(right)
            });
            let (above, below) = (empty_row.repeat(above), empty_row.repeat(below));
            let sheet = format!("Fill-a-Pix{empty_row}3/3/2024{empty_row}{above}{rows}{below}");
            let found = read(&sheet, None).unwrap_or_else(|error| panic!("{sheet}{error}")).0;
            // Where the board's own edge is empty or safe, a margin could as well belong to it.
            let mines = |answer: &str| answer.matches('M').count();
            let is_as_good = !found.contains('?') && mines(&found) == mines(&answer);
            assert!(found == answer || (is_as_good && left + right > 0), "{sheet}{found}");
        }
        let labels: String = (0..side).map(|col| format!(",{col}")).collect();
        let decimals = spell(&board, "", ",").replace('4', "4.0");
        let frame = labels + "\n" + &each_line(&decimals, |index, row| format!("{index},{row}"));
        assert_eq!(read(&frame, None).map(|it| it.0), Ok(answer), "{frame}");
    }
}

/// A separator, and the empty columns and rows to the left, right, top and bottom.
fn margins() -> [(&'static str, usize, usize, usize, usize); 7] {
    [
        (",", 0, 0, 0, 0),
        (",", 0, 0, 1, 3),
        (";", 0, 1, 0, 0),
        (",", 0, 1, 0, 1),
        ("\t", 0, 1, 0, 2),
        (",", 0, 1, 1, 0),
        (";", 2, 0, 2, 0),
    ]
}

#[test]
fn the_row_that_lost_a_cell_is_blamed() {
    for (board, _) in puzzles().take(9) {
        for short in 0..board.len() {
            let mut board = board.clone();
            board[short].pop();
            let strings = each_line(&spell(&board, "-", ""), |_, row| format!("'{row}',"));
            let forms = [("-", ""), (".", " "), ("-", ",")].map(|it| spell(&board, it.0, it.1));
            for form in forms.into_iter().chain([format!("[{strings}]")]) {
                let error = read(&form, None).unwrap_err();
                let blames = format!("has {} cells; expected {}", board.len() - 1, board.len());
                assert!(error.starts_with(&format!("{}:", short + 1)), "{form}{error}");
                assert!(error.contains(&blames), "{form}{error}");
            }
        }
    }
}

#[test]
fn blank_settles_what_a_space_means() {
    let (full, trimmed) = ("     \n 0 0 \n     \n 0 0 \n     \n", "\n 0 0\n\n 0 0\n\n");
    assert!(read(full, None).unwrap_err().contains("two ways"));
    assert_eq!(read(full, Some('-')), Ok(("..\n..\n".into(), 0)));
    assert_eq!(read(full, Some(' ')), Ok((".....\n".repeat(5), 0)));
    assert_eq!(read(trimmed, Some(' ')), Ok((".....\n".repeat(5), 1)));
    assert_eq!(read("3 6\n\n 9  9\n", Some(' ')), Ok(("MMMMMM\n".repeat(3), 0)));
}

#[test]
fn other_input_is_told_what_it_looks_like() {
    let deep = "[".repeat(100_000);
    for (input, said) in [
        ("<?xml version='1.0'?>\n<puzzle>\n</puzzle>\n", "1:1: this looks like XML"),
        ("PK\x03\x04\x14\0\0\0", "a workbook"),
        ("Dear all,\nhere it is.\n", "looks like text; expected rows of clues"),
        ("| 4 | - |\n|---|---|\n| - | 4 |\n", "a table drawn with lines"),
        ("MMM..M\n.M...M\n", "an answer"),
        ("*4*1**\n****5*\n", "pass --blank '*'"),
        ("https://example.org/mosaic.html\n", "a link with no game ID"),
        ("10x10#123\n", "Copy the game ID"),
        ("https://example.org/mosaic.html#10x10%23123\n", "Copy the game ID"),
        ("{\"title\": \"x\"}", "holds no list of rows"),
        ("{\"a\": [[0]], \"b\": [[1]]}", "1:14: both 'a' and 'b'"),
        ("[[0, 0],\n [0, 10]]", "2:6: this cell has more"),
        ("[[0,, 0]]", "1:5: found ','"),
        ("[\"00\",\n \"00]", "2:2: this string does not end"),
        ("[[0, 0]", "1:1: this '[' has no ']'"),
        (&deep, "1:17: lists and objects are nested over 16 deep"),
        ("0,4.5,\n,,\n,,\n", "1:3: this cell has more"),
        (",nil,1\n,,\n,,0\n", "1:2: 'n' is not a cell"),
        ("---\n-x-\n--0\n", "2:2: 'x' is not how"),
        (" 4 1  \n    5 \n5 64  \n 9  l \n", "4:5: 'l' is not a cell"),
        ("0 0 0\n0 0 0\n", "1:1: too few rows"),
    ] {
        let error = read(input, None).unwrap_err();
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn a_byte_that_does_not_decode_is_no_clue_or_a_letter_of_a_title() {
    let clean = "---\n-4-\n--4\n";
    let answer = plain::show(&plain::basic(&plain::parse(clean)).unwrap());
    // In Windows-1252, 0x96 is a dash.
    let dashes: &[u8] = b"\x96\x96\x96\n\x964\x96\n\x96\x964\n";
    let table: &[u8] = b"\x96,\x96,\x96\n\x96,4,\x96\n\x96,\x96,4\n";
    // These are in Windows-1252, Windows-1251 and GBK.
    let titles: [&[u8]; 6] = [
        b"",
        b"R\xE4tsel 12\n",
        b"\xC7\xE0\xE4\xE0\xF7\xE0 1\n",
        b"\xC7\xE0\xE4\xE0\xF7\xE0\n",
        b"\xB5\xDA1\xCC\xE2\n",
        b"\xA0\n",
    ];
    for title in titles {
        for board in [clean.as_bytes(), dashes, table] {
            let once = [title, board].concat();
            let shown = once.escape_ascii();
            assert_eq!(run(&once[..], false).0, answer, "{shown}");
            let twice = [&once, &b"\n"[..], &once].concat();
            assert_eq!(run(&twice[..], false).0, format!("{answer}\n{answer}"), "{shown}");
        }
    }
    // This title is as wide as the board, so only the number of rows below it tells what it is.
    assert_eq!(run(b"\xCF\xEE\xEB\n".chain(dashes), false).0, answer);
}

#[test]
fn what_else_an_old_encoding_spoils_is_an_error_that_says_so() {
    // In Windows-1252, 0xA0 is a non-breaking space, and 0x93 and 0x94 are quotation marks.
    for input in [
        &b"4--\xA0\n-4-\xA0\n---\xA0\n"[..],
        b"4--\xA0\n-4-\n---\n",
        b"4--\n-4-\n\xA0---\n",
        b"4\xA0-\xA0-\n-\xA04\xA0-\n-\xA0-\xA0-\n",
        b"4\x96-\n-4-\n---\n",
        b"[\x934--\x94, \x93-4-\x94, \x93---\x94]\n",
        b"4 \x961 \x961\n\x961 4 \x961\n\x961 \x961 \x961\n",
    ] {
        for rect in [false, true] {
            let (output, result) = run(input, rect);
            let said = result.map_or_else(|error| error.to_string(), |_| output);
            assert!(said.contains("save the file as UTF-8"), "{}: {said}", input.escape_ascii());
        }
    }
}

#[test]
fn a_contest_board_is_answered_before_more_is_read() {
    /// Fails, where a terminal would wait.
    struct Waits;
    impl Read for Waits {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::WouldBlock.into())
        }
    }
    for middle in ["-0-\n", "000\n"] {
        let typed = b"000\n".chain(middle.as_bytes()).chain(&b"000\n"[..]).chain(Waits);
        let (output, result) = run(typed, false);
        assert_eq!(output, "...\n".repeat(3));
        assert!(matches!(result, Err(Error::Read(_))));
    }
}

#[test]
fn boards_and_line_numbers_survive_the_ends_of_the_read_buffer() {
    let board = common::generate(1, 7, 1, Level::Easy);
    let answer = plain::show(&plain::basic(&plain::parse(&board)).unwrap());
    for end in ["\n", "\r\n", "\r"] {
        let (output, result) =
            run((board.repeat(4000) + "-z-\n").replace('\n', end).as_bytes(), false);
        assert!(output == vec![&answer[..]; 4000].join("\n"), "{end:?}");
        assert!(result.unwrap_err().to_string().starts_with("28001:2: 'z'"), "{end:?}");
    }
}

#[test]
fn an_id_or_a_list_may_be_long_but_nothing_may_be_endless() {
    let (output, result) = run(format!("300x300:{}", "0".repeat(90_000)).as_bytes(), false);
    assert!(result.unwrap() && output.matches('.').count() == 90_000);
    let (output, result) = run(format!("{:?}", vec!["0".repeat(400); 400]).as_bytes(), false);
    assert!(result.unwrap() && output.matches('.').count() == 160_000);
    assert_eq!(run(("\t\t\n".repeat(10_000) + "0\n").as_bytes(), false).0, ".\n");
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
        "\u{2013}", "\u{FEFF}", "\x1A", "2 2\n", "[", "[\"", "]", "{", ":", "'", "x", "-1", "4.0",
        "```", "#", "Title",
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
        let padded = read(&String::from_utf8_lossy(&input), Some(' '));
        assert!(padded.map_or_else(|it| it.contains(':'), |it| !it.0.is_empty()), "{input:?}");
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
