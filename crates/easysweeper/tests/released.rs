//! Every public item of the first release, used as code written for it would. Do not adapt this file
//! to a change: if it fails, so does that code.

use std::cell::RefCell;
use std::io;
use std::time::Duration;

use easysweeper::{explain, explain_svg, generate, grade, run, run_svg, validate};
use easysweeper::{Doubt, Level, Notice, Options, Side};
use gridcore::{Error, Pos};

#[test]
fn a_seed_names_the_same_board_and_each_verb_takes_it() -> Result<(), Error> {
    let side: Result<Side, String> = "5".parse();
    let (mut board, mut out) = (Vec::new(), Vec::new());
    let written: io::Result<()> = generate(3, side.ok(), 1, Level::Hard, &mut board);
    assert!(written.is_ok() && Level::Easy < Level::Medium && Level::Hard.to_string() == "hard");
    assert_eq!(board, b"---3-\n-8---\n--75-\n-76--\n4--5-\n");

    let (board, mut options) = (&board[..], Options::default());
    (options.rect, options.any, options.timeout) = (true, false, Duration::from_secs(600));
    assert!(run(board, &mut out, &options, drop)? && grade(board, &mut out, &options, drop)?);
    assert_eq!(out, b"MMM..\nMMMM.\nMM...\nMMMMM\nMM.MM\nboard 1: 5x5 hard\n");
    assert!(run_svg(board, io::sink(), &options, drop)?);
    assert!(explain(board, io::sink(), None, &options, drop)?);
    assert!(explain_svg(board, io::sink(), Some(1), &options, drop)?);
    assert!(matches!(validate(board), Err(Error::Input(_))));
    Ok(())
}

#[test]
fn notices_and_doubts_keep_their_shape() {
    fn can_cross_threads<T: Send + Sync + std::panic::UnwindSafe + 'static>() {}
    can_cross_threads::<(Options, Notice, Doubt, Level, Side)>();

    let heard = RefCell::new(Vec::new());
    let notify = |notice| match notice {
        Notice::Title(note) => heard.borrow_mut().push(note.to_string()[..3].to_owned()),
        Notice::Unsolved(number, doubt) => heard.borrow_mut().push(match doubt {
            Doubt::Unsolvable { clues, near, .. } => {
                let (clues, _): (Vec<(Pos, u8)>, Option<Pos>) = (clues, near);
                format!("{number} breaks a {}", clues[0].1)
            }
            Doubt::Ambiguous => format!("{number} is ambiguous"),
            Doubt::Unfinished | Doubt::GaveUp | Doubt::TooLarge => format!("{number} {doubt}"),
            _ => unreachable!(),
        }),
        Notice::Searching(_, Duration { .. }) | Notice::SearchStopped => {}
        _ => {}
    };
    let input = "Title\n9-\n--\n1-\n--\n".as_bytes();
    assert!(!run(input, io::sink(), &Options::default(), notify).unwrap());
    assert_eq!(heard.into_inner(), ["1:1", "1 breaks a 9", "2 is ambiguous"]);
}
