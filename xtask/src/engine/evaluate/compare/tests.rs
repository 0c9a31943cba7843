use super::*;

const TOKENS: Rules = Rules { compare: Compare::Tokens, ignore_case: false, tolerance: None };

fn differ(rules: Rules, a: &str, b: &str) -> Option<[usize; 2]> {
    rules.first_difference(&rules.prepare(a.as_bytes()), &rules.prepare(b.as_bytes()))
}

#[test]
fn tokens_ignore_white_space_but_not_where_words_end() {
    assert_eq!(differ(TOKENS, "1 2\n3", " 1\t\t2 \x0B3 "), None);
    assert_eq!(differ(TOKENS, "12 3", "1 23"), Some([1, 1]));
    assert_eq!(differ(TOKENS, "1 234", "1   235"), Some([4, 6]));
    assert_eq!(differ(TOKENS, "1 2", "1"), Some([2, 1]));
    let long = "a".repeat(100);
    assert_eq!(differ(TOKENS, &format!(" {long}\x0Cb"), &format!("{long} b")), None);
    assert_eq!(differ(Rules::default(), "1 2", "1 2 "), Some([3, 3]));
}

#[test]
fn a_tolerance_is_absolute_or_relative_and_only_for_numbers() {
    let rules = Rules { tolerance: Some(Tolerance::either(1e-6)), ..TOKENS };
    let passes = |a, b| differ(rules, a, b).is_none();
    for (a, b) in [("0.5", "0.500001"), ("0", "-1e-6"), ("1000000", "1000001"), ("2", "+2.")] {
        assert!(passes(a, b), "{a} {b}");
    }
    assert!(passes("nan x", "nan x"));
    for (a, b) in [
        ("0.5", "0.5000011"),
        ("1000000", "1000002"),
        ("1", "nan"),
        ("nan", "1"),
        ("inf", "1e999"),
        ("1e999", "1e998"),
        ("1", "0x1"),
        ("x 1", "X 1"),
        ("1", "1 1"),
        ("0", ""),
    ] {
        assert!(!passes(a, b), "{a} {b}");
    }
}

#[test]
fn letter_case_and_white_space_are_forgiven_apart() {
    let rules = Rules { ignore_case: true, ..Rules::default() };
    assert_eq!(differ(rules, "Yes no\r\n", "YES NO"), None);
    assert_eq!(differ(rules, "Yes no", "YES  NO"), Some([4, 4]));
    let strict = Rules { compare: Compare::Bytes, ..rules };
    assert_eq!(differ(strict, "Yes\n", "YES\n"), None);
    assert_eq!(differ(strict, "Yes\n", "YES"), Some([3, 3]));
}

#[test]
fn lines_match_exactly_when_their_lists_of_words_do() {
    fn words_by_line(text: &str) -> Vec<Vec<&str>> {
        let lines = text.split(['\n', '\r']).map(|line| Vec::from_iter(line.split_whitespace()));
        lines.filter(|words| !words.is_empty()).collect()
    }
    let mut texts = vec![String::new()];
    for shorter in 0..156 {
        for letter in ["a", "b", " ", "\n", "\r"] {
            texts.push(texts[shorter].clone() + letter);
        }
    }
    let rules = Rules { compare: Compare::Lines, ..TOKENS };
    for a in texts.iter().step_by(3) {
        for b in &texts {
            let are_alike = words_by_line(a) == words_by_line(b);
            assert_eq!(differ(rules, a, b).is_none(), are_alike, "{a:?} {b:?}");
        }
    }
    assert_eq!(differ(rules, "1 2\n3 4", " 1  2 \n\n3 5"), Some([6, 10]));
}
