//! Pictures are well-formed, and show what the text says.

mod common;
mod plain;

use common::capture;
use easysweeper::{Doubt, Level, Options};

/// For each frame, its cells as letters (new ones are `N` and `n`), and its number of rings.
fn frames(svg: &str) -> Vec<(String, usize)> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let letter = |fill| match fill {
        "#22252b" => 'M',
        "#8a3b00" => 'N',
        "#ffffff" => '.',
        "#ffe9a0" => 'n',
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
