//! The library against the plain solver, on generated and on damaged input.

#![cfg(feature = "full")]

mod plain;

use gridcore::{Error, Rng};

fn generate(seed: u64, side: usize) -> String {
    let mut input = Vec::new();
    crossword_grid::generate(seed, Some(side.to_string().parse().unwrap()), &mut input).unwrap();
    String::from_utf8(input).unwrap()
}

fn run(input: &[u8]) -> Result<String, Error> {
    let mut output = Vec::new();
    crossword_grid::run(input, &mut output, |_| {}).map(|()| String::from_utf8(output).unwrap())
}

#[test]
fn generated_grids_are_legal_and_drawn_as_by_the_plain_solver() {
    for side in [3, 5, 7, 9, 11, 13, 15, 17, 51] {
        for seed in 0..60 {
            let input = generate(seed, side);
            assert_eq!(run(input.as_bytes()).unwrap(), plain::solve(&input), "{input}");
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
