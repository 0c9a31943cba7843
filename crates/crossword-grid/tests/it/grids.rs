//! The library against the plain solver, on generated and on damaged input.

#[allow(dead_code)] // It has a `main`.
#[path = "../../src/contest.rs"]
mod contest;

use crossword_grid::Square;
use gridcore::{Error, Grid, Rng, Scanner};

use crate::plain;

fn generate(seed: u64, side: usize) -> String {
    let mut input = Vec::new();
    crossword_grid::generate(seed, Some(side.to_string().parse().unwrap()), &mut input).unwrap();
    String::from_utf8(input).unwrap()
}

fn run(input: &[u8]) -> Result<String, Error> {
    let mut output = Vec::new();
    crossword_grid::run(input, &mut output, |_| {}).map(|()| String::from_utf8(output).unwrap())
}

fn run_contest(input: &[u8]) -> Result<String, Error> {
    let mut output = Vec::new();
    contest::solve(&mut Scanner::new(input), &mut output)?;
    Ok(String::from_utf8(output).unwrap())
}

#[test]
fn generated_grids_are_legal_and_drawn_as_by_the_plain_solver() {
    for side in [3, 5, 7, 9, 11, 13, 15, 17, 51] {
        for seed in 0..60 {
            let input = generate(seed, side);
            assert_eq!(run(input.as_bytes()).unwrap(), plain::solve(&input), "{input}");
            assert_eq!(run_contest(input.as_bytes()).unwrap(), plain::solve(&input), "{input}");
            assert_eq!(crossword_grid::validate(input.as_bytes()).is_ok(), side <= 15, "{input}");
        }
    }
}

#[test]
fn the_generator_reaches_the_corners() {
    let drawings: Vec<_> = (0..400).map(|seed| plain::solve(&generate(seed, 15))).collect();
    assert!(drawings.iter().any(|drawing| !drawing.contains('X')));
    assert!(drawings.iter().any(|drawing| !drawing.contains('1')));
    assert!(drawings.iter().any(|drawing| drawing.contains("99")));
}

#[test]
fn a_seed_keeps_its_meaning() {
    assert_eq!(generate(3, 5), "5\nb1 x3\nx1 b1 x1 b1 x1\nx2 b1 x2\n");
    assert_eq!(generate(1, 7), "7\nx7\nx3 b1 x3\nx1 b2 x1 b1 x1 b1\nx2 b1 x1 b1 x2\n");
}

#[test]
fn damaged_input_gets_an_answer_or_a_located_error() {
    let rng = &mut Rng::new(7);
    let alphabet = b"bxBX0123456789 ,\t\r\n\n-\x1A\x1B\0\xFF\xFE\xC3\xA9";
    for seed in 0..5000 {
        let mut input = generate(seed, 5).into_bytes();
        for _ in 0..rng.range(1..=6) {
            let (at, any) = (rng.range(0..=input.len() - 1), rng.range(0..=255) as u8);
            input[at] = *alphabet.get(rng.range(0..=alphabet.len() + 5)).unwrap_or(&any);
        }
        let is_legal = crossword_grid::validate(&input[..]).is_ok();
        let by_contest = run_contest(&input);
        assert!(by_contest.is_ok() || !is_legal, "{input:?}");
        match run(&input) {
            Ok(output) if is_legal => {
                assert_eq!(output, plain::solve(std::str::from_utf8(&input).unwrap()))
            }
            Ok(output) => assert!(output.starts_with(" --"), "{input:?}"),
            Err(error) => {
                assert!(matches!(error, Error::Input(_)) && !is_legal, "{input:?}");
                assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
            }
        }
    }
}

#[test]
fn the_contest_solution_locates_what_it_cannot_draw() {
    for (input, expected) in [
        ("4\n", "1:1: expected an odd N"),
        ("1001\n", "1:1: expected an odd N"),
        ("3\nb2 x2\nb3\n", "2:1: expected runs"),
        ("3\nb3\ny3\n", "3:1: expected runs"),
        ("3\nb3\n", "3:1: expected a line; found the end"),
        ("3\nb3\nx1\n", "3:1: the centre row"),
    ] {
        let error = run_contest(input.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{input:?}: {error}");
    }
}

#[test]
fn parse_gives_every_pattern_or_an_input_error() {
    let patterns = crossword_grid::parse("My grids\n3\nx1\nb3\n\n3\nB3\nb1,x1\n".as_bytes());
    let pattern = |text| Grid::from_text(text).unwrap().map(|&square| square == '#');
    assert_eq!(patterns.unwrap(), [pattern("#..\n...\n..#"), pattern("...\n.#.\n...")]);
    for input in ["", "Only a title\n", "3\nx1\nb3\n4\n"] {
        assert!(matches!(crossword_grid::parse(input.as_bytes()), Err(Error::Input(_))), "{input}");
    }
}

#[test]
fn an_old_encoding_may_be_in_the_title_but_not_in_the_grid() {
    assert_eq!(run(b"R\xE4tsel 1994\n3\nx1\nb3\n").unwrap(), plain::solve("3\nx1\nb3\n"));
    let error = run(b"3\nb1\xA0x1\nb3\n").unwrap_err().to_string();
    assert!(error.starts_with("2:1:") && error.contains("save the file as UTF-8"), "{error}");
}

#[test]
fn a_pattern_of_any_shape_can_be_numbered() {
    use Square::{Black, Blank, Numbered};
    let pattern = Grid::from_text("..#\n...").unwrap().map(|&square| square == '#');
    let expected = [Numbered(1), Numbered(2), Black, Numbered(3), Blank, Numbered(4)];
    assert_eq!(crossword_grid::number(&pattern).cells(), expected);
}

#[test]
fn validate_refuses_what_the_reader_forgives() {
    let checkerboard =
        ["b1 x1 ".repeat(7) + "b1\n", "x1 b1 ".repeat(7) + "x1\n"].concat().repeat(4);
    for (input, expected) in [
        ("3\nB3\nb3\n", "2:1: found a capital"),
        ("3\nb1  x1\nb3\n", "2:4: found a stray space"),
        ("3\nb3 \nb3\n", "2:3: found a stray space"),
        (" 3\nb3\nb3\n", "1:1: found a stray space"),
        ("3\nb1,x1\nb3\n", "2:3: found a separator"),
        ("3\nb03\nb3\n", "2:2: found a leading zero"),
        ("3\nb3\nb3\nb3\n", "4:1: expected the end"),
        ("3\nb3\n", "1:1: too few rows"),
        ("3\nb3\nx1\n", "3:1: the centre row"),
        ("17\n", "1:1: expected N of at most 15"),
        (&format!("15\n{checkerboard}"), "1:1: this grid's numbers reach 113"),
    ] {
        let error = crossword_grid::validate(input.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{input:?}: {error}");
    }
}

#[test]
fn one_picture_holds_all_grids_before_an_error() {
    let mut output = Vec::new();
    let result = crossword_grid::run_svg(&b"3\nx1\nb3\n3\nx3\nx3\n4\n"[..], &mut output, |_| {});
    assert!(result.is_err());
    let text = String::from_utf8(output).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let named = |name| document.descendants().filter(move |node| node.has_tag_name(name));
    assert_eq!(named("text").filter_map(|node| node.text()).collect::<String>(), "1234");
    assert_eq!(
        named("rect").filter(|node| node.attribute("fill") == Some("#000000")).count(),
        2 + 9
    );
}
