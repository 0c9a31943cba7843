//! The grid's text, and the shapes that its doc examples leave out.

use gridcore::{Grid, Pos, Size};

#[test]
fn text_keeps_its_spaces_and_loses_its_line_ends() {
    for text in [" é\n# ", " é\r\n# \r\n", "\n\n é\n# \n\n"] {
        assert_eq!(Grid::from_text(text).unwrap().to_string(), " é\n# \n", "{text:?}");
    }
    assert_eq!(Grid::from_text("\n").unwrap().size(), Size::new(0, 0));
}

#[test]
fn a_ragged_row_is_located() {
    for (text, expected) in [
        ("\nab\nabc", "3:3: expected a row of 2 cells; found 3"),
        ("ab\n\nab", "2:1: expected a row of 2 cells; found 0"),
    ] {
        assert_eq!(Grid::from_text(text).unwrap_err().to_string(), expected);
    }
}

#[test]
fn turns_and_flips_agree_on_every_shape() {
    for Pos { row, col } in Size::square(5).positions() {
        let grid = Grid::from_fn(Size::new(row, col), |pos| pos);
        let turned = grid.rotated_right();
        assert_eq!(turned.size(), Size::new(col, row));
        assert_eq!(turned.rotated_left(), grid);
        assert_eq!(turned, grid.transposed().flipped_left_right());
        assert_eq!(turned.rotated_right(), grid.flipped_up_down().flipped_left_right());
        let columns: Vec<Vec<Pos>> = grid.columns().map(|cells| cells.copied().collect()).collect();
        assert!(grid.transposed().rows().eq(&columns), "{row} x {col}");
    }
}

#[test]
fn a_column_does_not_run_into_the_next_row() {
    let mut grid = Grid::filled(Size::new(2, 3), 0);
    for outside in [Pos::new(0, 3), Pos::new(2, 0), Pos::new(usize::MAX, usize::MAX)] {
        assert_eq!(grid.get(outside), None);
        assert_eq!(grid.get_mut(outside), None);
    }
}
