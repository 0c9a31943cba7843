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
