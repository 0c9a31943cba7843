//! Boards inside files that hold more: spreadsheets, programs and Markdown.

use std::cell::RefCell;
use std::time::Duration;

use easysweeper::{Level, Notice, Options};

use crate::common;

/// Boards of each level, as their rows.
fn boards() -> impl Iterator<Item = Vec<String>> {
    let levels = [Level::Easy, Level::Medium, Level::Hard].into_iter().cycle();
    (0..9).zip(levels).map(|(seed, level)| {
        let side = if seed == 0 { 28 } else { 5 + seed as usize };
        common::generate(seed, side, 1, level).lines().map(String::from).collect()
    })
}

/// The boards of `text`, as in a contest file.
fn read(text: &str, options: &Options) -> Result<String, String> {
    let boards = easysweeper::parse(text.as_bytes(), options).map_err(|it| it.to_string())?;
    Ok(boards.iter().map(ToString::to_string).collect())
}

fn assert_all_hold(rows: &[String], texts: &[String]) {
    for text in texts {
        assert_eq!(read(text, &Options::default()), Ok(rows.join("\n") + "\n"), "{text}");
    }
}

/// A line for each row, which `frame` makes from its index and its cells with commas between.
fn lines(rows: &[String], blank: &str, frame: impl Fn(usize, String) -> String) -> String {
    let cells = |row: &String| Vec::from_iter(row.chars().map(String::from)).join(",");
    let line = |(index, row)| frame(index, cells(row).replace('-', blank)) + "\n";
    rows.iter().enumerate().map(line).collect()
}

#[test]
fn a_sheet_may_have_labels_notes_and_margins() {
    let letters = Vec::from_iter(('A'..='Z').map(String::from).chain(["AA".into(), "AB".into()]));
    for rows in boards() {
        let (side, table) = (rows.len(), lines(&rows, "", |_, row| row));
        let head = |word| (1..=side).map(|col| format!(",{word}{col}")).collect::<String>() + "\n";
        let commas = ",".repeat(side - 1);
        let note = |at| move |index, row| row + if index == at { ",,by Ann" } else { ",," };
        let texts = [
            head("V") + &lines(&rows, "NA", |index, row| format!("\"{}\",{row}", index + 1)),
            head("") + &lines(&rows, "", |index, row| format!("{},{row}", letters[index])),
            head("Col ") + &lines(&rows, "", |index, row| format!("Row {},{row}", index + 1)),
            head("c")[1..].to_owned() + &table,
            format!("{side}x{side}{commas}\n{table}"),
            lines(&rows, "#N/A", |_, row| row),
            lines(&rows, "", note(0)),
            lines(&rows, "", note(2)),
            // With its margin, this is a square too.
            format!(",{commas}\n") + &lines(&rows, "", |_, row| format!(",{row}")),
        ];
        assert_all_hold(&rows, &texts);
    }
}

#[test]
fn rows_may_all_be_trimmed_of_their_last_separators() {
    let options = Options::default();
    assert_eq!(read(",0,,1\n,,2\n3\n,,,4\n", &options).as_deref(), Ok("-0-1\n--2-\n3---\n---4\n"));
    for lost_a_cell in [",0,,1\n,,2\n3,,,3\n,,,4\n", ",0,,1\n,,2\n3,\n,,,4\n"] {
        assert!(read(lost_a_cell, &options).unwrap_err().starts_with("2:4: this row has 3"));
    }
}

#[test]
fn a_link_may_stand_in_a_sentence() {
    let text = "Play [it](https://example.org/mosaic.html#2x2:4c) now.\n";
    assert_all_hold(&["4-".into(), "--".into()], &[text.into()]);
}

#[test]
fn an_edge_that_is_spelled_out_is_no_margin() {
    // Without its last column this board has one solution, and with it many.
    let rows = vec!["0000--".to_owned(); 6];
    let texts = ["-", "-1", "NA"].map(|blank| lines(&rows, blank, |_, row| row));
    assert_all_hold(&rows, &texts);
}

#[test]
fn any_number_of_empty_rows_may_follow_a_board() {
    let rows: Vec<_> = boards().nth(1).unwrap();
    assert_all_hold(&rows, &[lines(&rows, "", |_, row| row) + &",,,,,\n".repeat(20_000)]);
}

/// The size of each board of `text`, such as `6x7`, and the sizes that the notes give.
fn sizes_and_notes(text: &str, options: &Options) -> (String, String) {
    let boards = easysweeper::parse(text.as_bytes(), options);
    let boards = boards.unwrap_or_else(|error| panic!("{text}{error}"));
    let sizes = boards.iter().map(|it| format!("{}x{}", it.size().rows, it.size().cols));
    let noted = RefCell::new(Vec::new());
    let notify = |notice| {
        if let Notice::Size(note) = notice {
            let size = note.message().trim_start_matches("note: read this board as ");
            noted.borrow_mut().push(size.split(';').next().unwrap().to_owned());
        }
    };
    easysweeper::grade(text.as_bytes(), std::io::sink(), options, notify).unwrap();
    (Vec::from_iter(sizes).join(" "), noted.into_inner().join(" "))
}

#[test]
fn the_timeout_never_changes_how_a_sheet_is_read() {
    let mut options = Options::default();
    options.timeout = Duration::ZERO;
    for rows in boards() {
        let sheet = ",".repeat(rows.len()) + "\n" + &lines(&rows, "", |_, row| format!(",{row}"));
        assert_eq!(read(&sheet, &options), Ok(rows.join("\n") + "\n"), "{sheet}");
    }
}

#[test]
fn labels_fix_the_size() {
    let options = Options::default();
    // Without its empty edges, this would be a square with one solution.
    let board =
        ["-------", "-00000-", "-00000-", "-00000-", "-00000-", "-00000-"].map(String::from);
    let numbered = lines(&board, "", |index, row| format!("{index},{row}"));
    for text in [
        format!(",0,1,2,3,4,5,6\n{numbered}"),
        format!("row,A,B,C,D,E,F,G\n{numbered}"),
        format!("V1,V2,V3,V4,V5,V6,V7\n{numbered}"),
        format!(",0,1,2,3,4,5,6\n{numbered},,,,,,,\n,,,,,,,\n"),
        format!(",0,1,2,3,4,5,6,\n{}", numbered.replace('\n', ",\n")),
    ] {
        assert_eq!(read(&text, &options), Ok(board.join("\n") + "\n"), "{text}");
        assert_eq!(sizes_and_notes(&text, &options).1, "", "{text}");
    }
    let few_rows = ",0,1,2,3,4\n0,,0,,,0\n1,,,,,\n";
    assert_eq!(read(few_rows, &options).as_deref(), Ok("-0--0\n-----\n"));

    // Labels on one side fix that side, and the other is inferred.
    let (sizes, noted) = sizes_and_notes(&numbered, &options);
    assert!(sizes.starts_with("6x") && noted == sizes, "{sizes} {noted}");
    let lettered = format!("A,B,C,D,E,F,G\n{}", lines(&board, "", |_, row| row));
    let (sizes, noted) = sizes_and_notes(&lettered, &options);
    assert!(sizes.ends_with("x7") && noted == sizes, "{sizes} {noted}");
}

#[test]
fn a_size_gets_a_note_if_and_only_if_it_was_inferred() {
    let zeros = |rows, cols: usize| format!("0{}\n", ",0".repeat(cols - 1)).repeat(rows);
    for (text, blank, sizes, noted) in [
        (zeros(6, 6), None, "6x6", ""),
        (format!(",,,,,\n{}", zeros(5, 6)), None, "6x6", "6x6"),
        (format!("{}\n{}", zeros(5, 6), zeros(4, 6)), None, "5x6 4x6", "5x6 4x6"),
        ("0  0\n 0  \n0 00\n".into(), None, "3x4", "3x4"),
        (" 32\n\n4 1\n  3\n 85\n 86\n 8\n3 4\n\n".into(), Some(' '), "8x3", "8x3"),
        ("0 0\n0\n0 0\n".into(), Some(' '), "3x3", "3x3"),
        ("0 0\n0  \n0 0\n".into(), Some(' '), "3x3", ""),
    ] {
        let mut options = Options::default();
        options.blank = blank;
        assert_eq!(sizes_and_notes(&text, &options), (sizes.into(), noted.into()), "{text}");
    }
}

#[test]
fn a_title_may_be_underlined_with_dashes() {
    let options = Options::default();
    for mut rows in boards() {
        let side = rows.len();
        for _ in 0..2 {
            let board = rows.join("\n") + "\n";
            let mut texts = vec![format!("Puzzle\n{board}")];
            for dashes in [3, side, side + 1].map(|length| "-".repeat(length)) {
                texts.push(format!("Puzzle\n{dashes}\n{board}"));
                texts.push(format!("Puzzle\n{dashes}\n\n{board}"));
                texts.push(format!("Puzzle\n{dashes}\n{side} {side}\n{board}"));
                texts.push(format!("Puzzle\n{dashes}\n{}", lines(&rows, "-", |_, row| row)));
            }
            assert_all_hold(&rows, &texts);
            for text in texts {
                assert_eq!(read(&text.repeat(2), &options), Ok(board.repeat(2)), "{text}");
            }
            // The second time, the board's own first row looks like an underline.
            rows[0] = "-".repeat(side);
        }
    }
    let mut rect = Options::default();
    rect.rect = true;
    assert_eq!(sizes_and_notes("Mine\n----\n000\n000\n", &rect), ("2x3".into(), "".into()));
    assert_eq!(sizes_and_notes("Mine\n----\n0000\n", &rect), ("2x4".into(), "2x4".into()));
}

#[test]
fn a_list_may_stand_in_a_program() {
    for rows in boards() {
        let list = |blank| format!("[{}]", lines(&rows, blank, |_, row| format!("[{row}],")));
        let points = lines(&rows, "-1", |_, row| format!("[{}.]", row.replace(',', ". ")));
        let read_lines = Vec::from_iter(rows.iter().map(|row| format!("{row}\n")));
        let texts = [
            format!("n = 5\nX = -1\nboard = {}\n# From the paper\nprint(board)\n", list("X")),
            format!("board: list[list[int | None]] = {}\n", list("None")),
            format!("export const board: number[][] = {};\n", list("null")),
            format!("import numpy as np\nboard = np.array({})\n", list("-1")),
            format!("array({}, dtype=object)\n", list("None")),
            format!("[{points}]\n"),
            format!("{read_lines:?}\n"),
            format!("{{'dates': ['2024-01-02', '2024-02-03'], 'grid': {}}}\n", list("null")),
        ];
        assert_all_hold(&rows, &texts);
    }
}

#[test]
fn markdown_may_surround_a_fence_and_a_size_may_head_a_board() {
    for rows in boards() {
        let (side, board) = (rows.len(), rows.join("\n") + "\n");
        let fence = format!("```\n{board}```\n");
        let texts = [
            format!("Puzzle\n------\n\n{fence}\n---\n\nBye\n"),
            format!("---\ntitle: Puzzle\n---\n## 12\n\n2024-01-02\n\n- size: 5\n1. Go\n{fence}"),
            format!("{fence}Its answer:\n```\n...\nM.M\n```\n"),
            format!("{side}\n{board}"),
            format!("{side}x{side}\n{board}"),
        ];
        assert_all_hold(&rows, &texts);
    }
}

#[test]
fn a_board_is_never_passed_over_as_text() {
    let options = Options::default();
    assert_eq!(read("00\n-0\n```\n1\n```\n0\n", &options).as_deref(), Ok("00\n-0\n1\n0\n"));
    for (text, place) in [
        ("[[0]]\n*4*\n*6*\n*4*\n", "2:1"),
        ("```\n0\n```\n0z0\n000\n000\n", "4:2"),
        ("0,0,0,0,0,,see,1\n0,0,0,0,0,,,\n", "1:12"),
    ] {
        let error = read(text, &options).unwrap_err();
        assert!(error.starts_with(place), "{text}{error}");
    }
}
