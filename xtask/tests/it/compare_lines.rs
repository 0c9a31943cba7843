//! `compare = "lines"`, and the hint that names it.

use crate::common::{Scratch, SHELL};

fn three_solutions() -> Scratch {
    Scratch::with(&[
        SHELL,
        ("p/1.in", ""),
        ("p/1.ans", "1 2\n3\n"),
        ("class/spaces.sh", r"printf '\n1  2 \n\n3 \n'"),
        ("class/one_line.sh", "echo 1 2 3"),
        ("class/wrong.sh", r"printf '1 2\n4\n'"),
    ])
}

#[test]
fn spaces_and_blank_lines_are_free_but_line_breaks_count() {
    let scratch = three_solutions();
    scratch.write("p/problem.toml", "compare = 'lines'");
    assert_eq!(scratch.verdicts("--data p --source class/spaces.sh"), "AC");
    assert_eq!(scratch.verdicts("--data p --source class/one_line.sh"), "WA");
    assert_eq!(scratch.verdicts("--data p --source class/wrong.sh"), "WA");
}

#[test]
fn mark_names_the_strictest_mode_that_would_pass() {
    let ran = three_solutions().xtask("mark --data p class --compare exact").exits(0);
    let line_of = |name: &str| {
        ran.stdout.lines().find(|line| line.starts_with("WA") && line.contains(name)).unwrap()
    };
    assert!(line_of("spaces.sh").ends_with("--compare lines would accept this"));
    assert!(line_of("one_line.sh").ends_with("--compare tokens would accept this"));
    assert!(!line_of("wrong.sh").contains("would accept"));
}
