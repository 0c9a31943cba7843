use super::*;

/// An input fails if it is legal and has the word `bug` in it.
struct FindsBug {
    validator: Option<fn(&str) -> bool>,
    smallest: String,
    tries: usize,
}

impl Tester for FindsBug {
    fn still_fails(&mut self, candidate: &[u8]) -> Result<bool> {
        self.tries += 1;
        let text = String::from_utf8(candidate.into())?;
        let fails = text.contains("bug") && self.validator.is_none_or(|is_legal| is_legal(&text));
        if fails {
            self.smallest = text;
        }
        Ok(fails)
    }

    fn is_out_of_time(&self) -> bool {
        false
    }

    fn place_of_failure(&self) -> f64 {
        0.0
    }

    fn has_validator(&self) -> bool {
        self.validator.is_some()
    }
}

fn shrunk(input: &str, validator: Option<fn(&str) -> bool>) -> FindsBug {
    let mut tester = FindsBug { validator, smallest: input.into(), tries: 0 };
    search(input.into(), &mut tester).unwrap();
    tester
}

#[test]
fn common_formats_are_cut_between_their_tests_with_no_validator() {
    for (input, smallest) in [
        ("3\n1 2\n3 bug\n5 6\n", "1\n3 bug\n"),
        ("2\n3\n1 2 3\n4\n7 bug 8 9\n", "1\n1\nbug\n"),
        ("3\n2\na a\nb b\n1\nc c\n3\nd d\ne bug\nf f\n", "1\n1\ne bug\n"),
        ("2\n\na\nb\nc\n\nd\nbug\n", "1\n\nd\nbug\n"),
        ("ab\ncd\nxxx\nbug\nyyy\nef\ngh\n", "xxx\nbug\nyyy\n"),
        ("9 3\n1 2\nbug 3\n4 5\n", "9 1\nbug 3\n"),
        ("one\nbug\nthree\nfour\n", "bug\n"),
        // No cut of these is likely to be legal.
        ("7\nxxbugxx\n", "7\nxxbugxx\n"),
        ("1\nbug\n", "1\nbug\n"),
    ] {
        assert_eq!(shrunk(input, None).smallest, smallest, "{input:?}");
    }
}

#[test]
fn one_wrong_test_among_many_takes_few_tries() {
    let test = |n| if n == 7777 { "x bug\n".into() } else { format!("x {n}\n") };
    let tester = shrunk(&format!("10000\n{}", String::from_iter((0..10_000).map(test))), None);
    assert_eq!(tester.smallest, "1\nx bug\n");
    assert!(tester.tries < 30);
}

#[test]
fn a_validator_finds_the_tests_in_a_format_of_its_own() {
    // Each test ends with the line `end`.
    let is_legal = |text: &str| {
        let count = text.matches("end\n").count();
        text.starts_with(&format!("{count}\n")) && text.ends_with("end\n")
    };
    let input = "3\na\nb\nc\nend\nd\nbug\nend\ne\nf\ng\nend\n";
    assert_eq!(shrunk(input, Some(is_legal)).smallest, "1\nbug\nend\n");
}

#[test]
fn no_short_input_upsets_the_search() {
    let pieces = ["", "\n", "1\n", "2\n", "0 2\n", "bug\n", "bug", "18446744073709551615\n"];
    for n in 0..8_usize.pow(4) {
        let input = String::from_iter([n / 512, n / 64 % 8, n / 8 % 8, n % 8].map(|at| pieces[at]));
        assert!(shrunk(&input, None).smallest.len() <= input.len() + 1);
        let smallest = shrunk(&input, Some(|_| true)).smallest;
        assert_eq!(smallest.contains("bug"), input.contains("bug"));
    }
}
