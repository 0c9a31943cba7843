//! Pictures are well-formed, and show what the text says.

use easysweeper::{Doubt, Level, Options};

use crate::common::{self, capture};

/// For each frame, its cells as letters (new ones are `N` and `n`, shared ones `s`), and its number of rings.
fn frames(svg: &str) -> Vec<(String, usize)> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let letter = |fill| match fill {
        "#22252b" => 'M',
        "#8a3b00" => 'N',
        "#ffffff" => '.',
        "#ffe9a0" => 'n',
        "#9ed9a6" => 's',
        _ => '?',
    };
    let frames = document.descendants().filter(|node| node.has_tag_name("g")).map(|frame| {
        let named = |name| frame.children().filter(move |node| node.has_tag_name(name));
        (
            named("rect").filter_map(|cell| cell.attribute("fill")).map(letter).collect(),
            named("circle").count(),
        )
    });
    frames.collect()
}

fn strip(input: &str) -> (String, Option<Doubt>) {
    capture(|out, notify| {
        easysweeper::explain_svg(input.as_bytes(), out, None, &Options::default(), notify)
    })
}

#[test]
fn all_boards_are_in_one_document() {
    let input = &b"1 4\n0--2\n1 4\n0---\n"[..];
    let (svg, doubt) =
        capture(|out, notify| easysweeper::run_svg(input, out, &Options::default(), notify));
    assert_eq!(frames(&svg), [("..MM".into(), 0), ("..??".into(), 0)]);
    assert_eq!(doubt, Some(Doubt::Ambiguous));
}

#[test]
fn a_strip_marks_each_step() {
    assert_eq!(
        frames(&strip("1 4\n0--2\n").0),
        [("????".into(), 0), ("nn??".into(), 1), ("..NN".into(), 1)]
    );
}

#[test]
fn a_long_strip_is_cut_and_says_so() {
    let (svg, doubt) = strip(&common::generate(1, 20, 1, Level::Easy));
    assert_eq!((frames(&svg).len(), doubt), (25, None));
    assert!(svg.contains("cut after 24 steps"));
}

#[test]
fn a_pair_shows_its_shared_cells() {
    let (svg, _) = strip("2 3\n13-\n---\n");
    assert_eq!(frames(&svg)[1], ("ssNssN".into(), 2));
}

#[test]
fn the_clues_that_clash_are_ringed() {
    let input = &b"2 5\n0---1\n-5---\n"[..];
    let (svg, _) =
        capture(|out, notify| easysweeper::run_svg(input, out, &Options::default(), notify));
    assert_eq!(frames(&svg), [("?".repeat(10), 2)]);
    assert!(svg.contains(r#"cx="16" cy="16""#) && svg.contains(r#"cx="48" cy="48""#), "{svg}");
}

#[test]
fn blank_puzzles_show_their_clues_and_nothing_of_the_answer() {
    let text = common::generate(1, 6, 5, Level::Easy);
    let boards = easysweeper::parse(text.as_bytes(), &Options::default()).unwrap();
    let mut svg = Vec::new();
    easysweeper::puzzles_svg(&boards, &mut svg).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    assert_eq!(frames(&svg), vec![(".".repeat(36), 0); 5]);
    let document = roxmltree::Document::parse(&svg).unwrap();
    let clues = document.descendants().filter(|node| node.attribute("font-size") == Some("18"));
    let clues: String = clues.filter_map(|node| node.text()).collect();
    assert_eq!(clues, text.replace(['-', '\n'], ""));
}
