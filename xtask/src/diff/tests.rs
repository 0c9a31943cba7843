use super::*;

fn shown(expected: &str, actual: impl AsRef<[u8]>) -> Vec<String> {
    diff(expected.as_bytes(), actual.as_ref(), Compare::Exact, &Console::plain()).unwrap()
}

#[test]
fn a_wrong_cell_is_marked_even_where_it_makes_two_rows_alike() {
    let expected = [
        "first difference at line 4, column 2 (- expected, + output)",
        "  2 | b",
        "  3 | c",
        "- 4 | M.M",
        "+ 4 | MMM",
        "       ^",
        "  5 | MMM",
        "  6 | MMM",
    ];
    assert_eq!(shown("a\nb\nc\nM.M\nMMM\nMMM\nd", "a\nb\nc\nMMM\nMMM\nMMM\nd"), expected);
}

#[test]
fn a_missing_line_is_located_where_it_should_be() {
    assert_eq!(
        shown("a\nb", "a"),
        ["first difference at line 2, column 1 (- expected, + output)", "  1 | a", "- 2 | b"]
    );
    assert_eq!(shown("a", "")[1..], ["- 1 | a", "the output is empty"]);
    assert!(shown("", "a")[0].contains("line 1, column 1"));
}

#[test]
fn columns_count_characters() {
    assert!(shown("éé", "éè")[0].contains("line 1, column 2"));
}

#[test]
fn invisible_differences_are_made_visible() {
    let hint = "only white space differs; --compare tokens would accept this";
    assert_eq!(shown("a b", "a b  ")[2..], ["+ 1 | a b··", "         ^^", hint]);
    assert_eq!(shown("a", b"a\t\0\x1b\xff")[2], r"+ 1 | a\t\0\u{1b}\xff");
}

#[test]
fn a_huge_diff_is_cut_both_ways_and_says_so() {
    let report = shown(&"a\n".repeat(5000), "b\n".repeat(5000));
    assert!(report.len() < 32);
    assert_eq!(
        report[report.len() - 2..],
        [
            "... 1992 more differing lines hidden",
            "... further lines hidden: 3001 expected, 3001 of output"
        ]
    );

    for filler in ["a", "\x1b", "é"] {
        let [expected, actual] =
            ["x", "y"].map(|middle| format!("{0}{middle}{0}", filler.repeat(50_000)));
        let report = shown(&expected, actual);
        assert!(report[0].contains("column 50001") && report[2].ends_with("more bytes)"));
        assert_eq!(report[2].chars().position(|c| c == 'y'), report[3].find('^'));
        assert!(report.iter().all(|line| line.chars().count() < 140));
    }
}

#[test]
fn grid_cells_are_compared_in_place() {
    let report = shown("MMM\nM.M\nMMM\nMMM\n...\n.M.", "MMM\nMMM\nMMM\nMMM\n...");
    assert_eq!(report[2..5], ["- 2 | M.M", "+ 2 | MMM", "       ^"]);
    assert_eq!(report.last().unwrap(), "- 6 | .M.");
    assert_eq!(shown("M.M.M.M.", ".M.M.M.M")[3], "      ^^^^^^^^");
}

#[test]
fn tokens_are_marked_whole_wherever_the_lines_break() {
    let shown = |expected: &str, actual: &str| {
        diff(expected.as_bytes(), actual.as_bytes(), Compare::Tokens, &Console::plain()).unwrap()
    };
    assert_eq!(shown("1 2 34", "1   2 35")[3..], ["+ 1 | 1   2 35", "            ^^"]);
    let report = shown("1\n2\n30\n4", "1 2 31 4");
    assert_eq!(report[1..], ["- 3 | 30", "      ^^", "+ 1 | 1 2 31 4", "          ^^"]);
}

#[test]
fn any_two_texts_have_a_diff_or_match() {
    let pieces: [&[u8]; 6] = [b"", b"a", b" ", b"\n", "é".as_bytes(), b"\xC3"];
    let texts: Vec<_> =
        (0..216).map(|n| [pieces[n / 36], pieces[n / 6 % 6], pieces[n % 6]].concat()).collect();
    for (a, b) in texts.iter().flat_map(|a| texts.iter().step_by(5).map(move |b| (a, b))) {
        let (a, b) = (crate::text::normalise(a), crate::text::normalise(b));
        let report = |compare| diff(&a, &b, compare, &Console::plain());
        assert_eq!(report(Compare::Exact).is_none(), a == b);
        assert!(report(Compare::Tokens).is_none_or(|report| report.len() > 1), "{a:?} {b:?}");
    }
}
