//! Every public item of the first release, used as code written for it would. Do not adapt this file
//! to a change: if it fails, so does that code.

use std::io::{self, Read};

use gridcore::svg::{self, Look, Picture};
use gridcore::{parse_count, strict_lines, visible, Diagnostic, Error, Line, Lines, Source};
use gridcore::{Direction, Grid, Pos, Rect, Rng, Size};

#[test]
fn geometry_and_grids() {
    let (pos, size) = (Pos { row: 0, col: 1 }, Size { rows: 2, cols: 3 });
    let rect = Rect { corner: Pos { row: 0, col: 0 }, size };
    let letter = |way| match way {
        Direction::Up | Direction::Down => 'V',
        Direction::Left | Direction::Right => 'H',
    };
    assert_eq!((letter(Direction::Up), size.step(pos, Direction::Up)), ('V', None));
    assert_eq!((size.opposite(pos), pos.distance(size.opposite(pos))), (Pos { row: 1, col: 1 }, 1));
    assert!(size.contains(pos) && size.around(pos, 1) == rect && Size::square(2).area() == 4);
    assert!(size.block(pos).eq(rect.positions()) && size.positions().max() > Some(pos));

    let mut grid = Grid::from_fn(size, |pos| pos.col);
    grid[pos] += 6;
    assert_eq!(grid.map(|&cell| cell + 1), Grid::from_vec(grid.size(), vec![1, 8, 3, 1, 2, 3]));
    assert_eq!(grid.rows().last(), Some(&grid.cells()[3..]));
}

#[test]
fn lines_and_errors() -> Result<(), Error> {
    let mut lines = Lines::new("Title\n1 2\n3\n".as_bytes(), "the limits")?;
    lines.allow_longer(|start| start.len());
    let title: Line = lines.next_line()?.unwrap();
    let note: Option<Diagnostic> = lines.skip_if_title(title, |c| c.is_ascii_digit());
    assert_eq!(note.unwrap().to_string(), "1:1: note: skipped this title line\n  Title\n  ^");
    let line = lines.next_line()?.unwrap();
    assert!(!line.is_blank() && line.words().map(parse_count).eq([Some(1), Some(2)]));
    assert_eq!(lines.take_raw(|bytes| Some((bytes[0], 2, 1)))?, Some(b'3'));
    assert_eq!(line.error(&line.text()[2..], "bad").in_file("f"), "f:2:3: bad\n  1 2\n    ^");
    assert!(matches!(line.whole_error(String::new()), Error::Input(_)));
    lines.unread(line);
    assert!(!lines.may_wait() && lines.empty_error("a grid").to_string().ends_with("a grid"));

    assert_eq!(strict_lines("a\n".as_bytes(), 9)?[0].text(), "a");
    assert_eq!(visible("\t"), "\\t");
    assert!(Error::Write(io::ErrorKind::BrokenPipe.into()).is_closed_pipe());
    let _: fn() -> Option<Source> = Source::from_plain_args;
    let opened: Result<Box<dyn Read>, Error> = Source::new(Some("no such file".into())).open();
    let _: Box<dyn std::error::Error + Send + Sync> = match opened {
        Err(error @ Error::Read(_)) => Box::new(error),
        _ => panic!("expected a failure to read"),
    };
    assert_eq!(Source::default().to_string(), "<stdin>");
    Ok(())
}

#[test]
fn seeds_and_pictures() {
    struct Dot;
    impl Picture for Dot {
        fn size(&self) -> Size {
            Size::square(1)
        }
        fn look(&self, _: Pos) -> Look {
            let mut look = Look::filled(0x123456);
            (look.ink, look.centre, look.corner, look.ring) = (look.fill, Some(1), None, None);
            look
        }
        fn caption(&self) -> Vec<String> {
            vec!["a dot".into()]
        }
    }
    let mut picture = Vec::new();
    svg::write(&mut picture, [&[Dot][..]]).unwrap();
    let picture = String::from_utf8(picture).unwrap();
    assert!(picture.contains("#123456") && picture.contains("a dot"));

    let _: fn() -> u64 = Rng::fresh_seed;
    let (mut rng, mut cards) = (Rng::new(1), [1, 2, 3, 4, 5]);
    rng.shuffle(&mut cards);
    assert_eq!((cards, rng.range(0..=999), rng.percent(50)), ([2, 1, 4, 5, 3], 444, false));
}
