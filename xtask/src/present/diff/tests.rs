use super::*;
use crate::engine::problem::settings::Tolerance;

const EXACT: Rules = Rules { compare: Compare::Exact, ignore_case: false, tolerance: None };
const LINES: Rules = Rules { compare: Compare::Lines, ..EXACT };
const TOKENS: Rules = Rules { compare: Compare::Tokens, ..EXACT };

fn diff(expected: &[u8], actual: &[u8], rules: Rules, console: &Console) -> Option<Vec<String>> {
    let difference =
        Difference { expected, actual, at: rules.first_difference(expected, actual)?, rules };
    assert!(!difference.summary().is_empty());
    Some(difference.diff(console))
}

fn shown(expected: &str, actual: impl AsRef<[u8]>) -> Vec<String> {
    diff(expected.as_bytes(), actual.as_ref(), EXACT, &Console::plain()).unwrap()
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
    let hint = "only white space differs; --compare lines would accept this";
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
        diff(expected.as_bytes(), actual.as_bytes(), TOKENS, &Console::plain()).unwrap()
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
        let (a, b) = (crate::support::text::normalise(a), crate::support::text::normalise(b));
        let report = |rules| diff(&a, &b, rules, &Console::plain());
        assert_eq!(report(EXACT).is_none(), a == b);
        let lenient = Rules { ignore_case: true, tolerance: Some(Tolerance::either(0.1)), ..EXACT };
        for rules in [TOKENS, LINES, lenient, Rules { compare: Compare::Bytes, ..EXACT }] {
            assert!(report(rules).is_none_or(|report| report.len() > 1), "{a:?} {b:?}");
        }
    }
}

#[test]
fn carets_stay_under_their_characters_after_wide_ones() {
    assert_eq!(shown("日本語a", "日本語b")[2..], ["+ 1 | 日本語b", "            ^"]);
    assert_eq!(shown("a日", "a本")[2..], ["+ 1 | a本", "       ^^"]);
}

#[test]
fn a_tolerance_marks_only_the_token_that_failed() {
    let rules = Rules { tolerance: Some(Tolerance::either(1e-3)), ..TOKENS };
    let report = diff(b"1.0 2.0 3.0", b"1.0001 2.5 3.0001", rules, &Console::plain()).unwrap();
    let miss = "off by 0.5, which is 0.25 of the answer; the tolerance is 0.001";
    assert_eq!(report[3..], ["+ 1 | 1.0001 2.5 3.0001", "             ^^^", miss]);
}

#[test]
fn a_near_miss_names_the_least_that_would_accept_it() {
    let hint = |expected, actual| shown(expected, actual).pop().unwrap();
    assert_eq!(hint("YES", "Yes"), "only letter case differs; --ignore-case would accept this");
    assert_eq!(
        hint("0.3333333", "0.33333333"),
        "only last digits differ; --tolerance 1e-6 would accept this"
    );
    assert_eq!(
        hint("a 1", "A  1"),
        "only white space and letter case differ; --compare lines --ignore-case would accept this"
    );
    // Whole numbers that are close are wrong all the same.
    for (expected, actual) in [("1000000007", "1000000008"), ("YES 1", "Yes 2"), ("1.0", "1.5")] {
        assert!(!hint(expected, actual).contains("accept"));
    }
}

#[test]
fn a_hint_names_the_strictest_mode_that_would_pass() {
    let report = |expected: &str, actual: &str, rules| {
        diff(expected.as_bytes(), actual.as_bytes(), rules, &Console::plain()).unwrap().join("\n")
    };
    let bytes = Rules { compare: Compare::Bytes, ..EXACT };
    assert!(report("a\n", "a\r\n", bytes).contains("--compare exact"));
    assert!(report("a\nb", "a \n\nb", EXACT).contains("--compare lines"));
    assert!(report("a \nb", "a b", EXACT).contains("--compare tokens"));
    assert!(report("a\nb", "a b", LINES).contains("--compare tokens"));
    // A missing word is no matter of white space, even where it equals the word before it.
    assert!(!report("1 1", "1", TOKENS).contains("white space"));
}

#[test]
fn blank_lines_are_not_marked_where_they_do_not_count() {
    let report = diff(b"a\nb\nc", b"a\n\nb \n\nd", LINES, &Console::plain()).unwrap();
    let marked: Vec<_> = report.iter().filter(|line| line.starts_with(['-', '+'])).collect();
    assert_eq!(marked, ["- 3 | c", "+ 5 | d"]);
    let report = diff(b"a", b"a\n\nc", LINES, &Console::plain()).unwrap();
    assert_eq!(report[1..], ["  1 | a", "+ 3 | c"]);
}

#[test]
fn a_line_that_ends_early_or_goes_on_is_called_that() {
    let in_brief = |expected: &str, actual: &str, rules: Rules| {
        let (expected, actual) = (expected.as_bytes(), actual.as_bytes());
        let at = rules.first_difference(expected, actual).unwrap();
        Difference { expected, actual, at, rules }.in_brief()
    };
    for rules in [EXACT, LINES] {
        for short in ["a\n1", "a\n1 ", "a\n1\nz"] {
            let (early, long) =
                (in_brief("a\n1 2 3\nz", short, rules), in_brief(short, "a\n1 2", rules));
            assert_eq!(early, "line 2 ends early: expected '2' next", "{short:?}");
            assert_eq!(long, "line 2 goes on too long, with '2'", "{short:?}");
        }
        assert_eq!(in_brief("12", "1", rules), "line 1, column 2: expected '12', found '1'");
        assert_eq!(in_brief("1\n2", "1", rules), "the output ends early, at line 2, column 1");
    }
    assert_eq!(in_brief("1\n2", "1", TOKENS), "the output ends early: expected '2' next");
    assert_eq!(in_brief("1", "1\n2", TOKENS), "the output goes on too long, with '2'");
}
