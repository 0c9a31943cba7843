//! Moves and rectangles, against their definitions.

use gridcore::{Direction, Offset, Pos, Rect, Size};

const SIZE: Size = Size::new(4, 5);

#[test]
fn positions_come_in_reading_order() {
    assert!(SIZE.positions().map(|pos| pos.row * 5 + pos.col).eq(0..20));
    assert_eq!(Size::new(3, 0).positions().count(), 0);
}

#[test]
fn neighbours_are_the_cells_at_the_right_distance() {
    // Some of these centres are outside.
    for centre in Size::new(7, 8).positions() {
        let at = |squares: &'static [usize]| {
            let square = move |p: &Pos| {
                p.row.abs_diff(centre.row).pow(2) + p.col.abs_diff(centre.col).pow(2)
            };
            SIZE.positions().filter(move |pos| squares.contains(&square(pos)))
        };
        assert!(SIZE.neighbours4(centre).eq(at(&[1])), "{centre:?}");
        assert!(SIZE.neighbours8(centre).eq(at(&[1, 2])), "{centre:?}");
        assert!(SIZE.neighbours(centre, &Offset::KNIGHT).eq(at(&[5])), "{centre:?}");
        assert!(SIZE.block(centre).eq(at(&[0, 1, 2])), "{centre:?}");
        assert!(SIZE.around(centre, 2).positions().eq(at(&[0, 1, 2, 4, 5, 8])), "{centre:?}");
        assert_eq!(SIZE.around(centre, usize::MAX).size, SIZE);
    }
}

#[test]
fn a_shift_ends_at_the_edge_or_wraps() {
    let lengths = || (-11..=11).chain([isize::MIN, isize::MAX]);
    for pos in SIZE.positions() {
        for offset in lengths().flat_map(|rows| lengths().map(move |cols| Offset { rows, cols })) {
            let row = pos.row as i128 + offset.rows as i128;
            let col = pos.col as i128 + offset.cols as i128;
            let wrapped = Pos::new(((row % 4 + 4) % 4) as usize, ((col % 5 + 5) % 5) as usize);
            let is_inside = (0..4).contains(&row) && (0..5).contains(&col);
            assert_eq!(SIZE.wrapping_shift(pos, offset), wrapped, "{pos:?} {offset:?}");
            assert_eq!(SIZE.shift(pos, offset), is_inside.then_some(wrapped), "{pos:?} {offset:?}");
            assert_eq!(Offset::between(pos, wrapped) == offset, is_inside, "{pos:?} {offset:?}");
        }
    }
}

#[test]
fn directions_agree_with_their_letters_and_turns() {
    let table =
        [('U', (-1, 0), "LRD"), ('D', (1, 0), "RLU"), ('L', (0, -1), "DUR"), ('R', (0, 1), "UDL")];
    for (index, (letter, (rows, cols), turns)) in table.into_iter().enumerate() {
        let way = Direction::from_letter(letter).unwrap();
        assert_eq!((way as usize, Direction::ALL[index]), (index, way));
        assert_eq!(way.offset(), Offset { rows, cols });
        let turned = [way.turned_left(), way.turned_right(), way.reversed()];
        assert_eq!(String::from_iter(turned.map(Direction::letter)), turns);
        for pos in SIZE.positions() {
            let next = SIZE.step(pos, way);
            assert_eq!(next, SIZE.shift(pos, Offset { rows, cols }));
            assert!(SIZE.directions(&[pos, SIZE.wrapping_step(pos, way)]).eq([way]));
        }
    }
}

#[test]
fn a_path_wraps_only_where_it_must() {
    let round = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)].map(|(row, col)| Pos::new(row, col));
    let letters = Size::square(2).directions(&round).map(Direction::letter);
    assert_eq!(String::from_iter(letters), "DRUL");
}

#[test]
fn a_rectangle_lies_between_any_two_corners() {
    let within = |x, a: usize, b: usize| (a <= x && x <= b) || (b <= x && x <= a);
    for (a, b) in SIZE.positions().flat_map(|a| SIZE.positions().map(move |b| (a, b))) {
        let is_in = |p: &Pos| within(p.row, a.row, b.row) && within(p.col, a.col, b.col);
        assert!(Rect::between(a, b).positions().eq(SIZE.positions().filter(is_in)), "{a:?} {b:?}");
    }
}
