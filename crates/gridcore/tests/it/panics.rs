//! A bad index names the caller's line, the position and the size.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use gridcore::{Direction, Grid, Pos, Rect, Rng, Size};

thread_local! {
    /// It is `Some` while this thread expects a panic.
    static REPORT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// All tests share the panic hook, so this one passes on the panics that are not expected.
fn record_expected_panics() {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        REPORT.with(|report| match &mut *report.borrow_mut() {
            Some(report) => *report = info.to_string(),
            None => usual_hook(info),
        })
    }));
}

/// Checks that `mistake` panics on the line of this call, with `expected` in its message.
#[track_caller]
fn blames_caller<T>(expected: &str, mistake: impl FnOnce() -> T) {
    static HOOK: Once = Once::new();
    HOOK.call_once(record_expected_panics);
    REPORT.with(|report| report.replace(Some(String::new())));
    let result = panic::catch_unwind(AssertUnwindSafe(mistake));
    let report = REPORT.with(RefCell::take).unwrap();
    assert!(result.is_err(), "no panic");
    let place = format!("{}:{}:", file!(), panic::Location::caller().line());
    assert!(report.contains(&place) && report.contains(expected), "{report}");
}

#[test]
fn a_bad_index_is_the_callers_fault() {
    let (size, good, bad) = (Size::new(2, 3), Pos::new(0, 0), Pos::new(0, 3));
    let mut grid = Grid::filled(size, 1);
    let outside = "row 0, column 3 is outside the 2 x 3 grid";
    blames_caller(outside, || grid[bad]);
    blames_caller(outside, || grid[bad] = 0);
    blames_caller(outside, || grid.swap(good, bad));
    blames_caller(outside, || size.opposite(bad));
    blames_caller(outside, || size.wrapping_step(bad, Direction::Up));
    blames_caller("row 2 is outside the 2 x 3 grid", || grid.row(2).len());
    blames_caller("row 2 is outside the 2 x 3 grid", || grid.row_mut(2).len());
    blames_caller("column 3 is outside the 2 x 3 grid", || grid.column(3).count());
    blames_caller("must fill Size { rows: 2, cols: 3 }", || Grid::from_vec(size, vec![0]));
    blames_caller("1..=0 is empty", || Rng::new(0).range(1..=good.row));
    blames_caller("share no side", || size.directions(&[good, Pos::new(1, 1)]).count());
    blames_caller(outside, || size.directions(&[good, bad]).count());

    blames_caller(outside, || grid.distances([bad], |_| true));
    blames_caller(outside, || grid.distances_by([bad], |_| [], |_, _| true));
    blames_caller(outside, || grid.distances_by([good], |_| [bad], |_, _| true));
    blames_caller(outside, || grid.distances([good], |_| true).to(bad));
    blames_caller(outside, || grid.distances([good], |_| true).path_to(bad));
    blames_caller(outside, || grid.cheapest_paths([bad], |_| None));
    blames_caller(outside, || grid.cheapest_paths_by([good], |_| [bad], |_, _| None));
    blames_caller(outside, || grid.cheapest_paths([good], |_| None).cost_to(bad));
    blames_caller(outside, || grid.cheapest_paths([good], |_| None).path_to(bad));
    blames_caller(outside, || grid.regions_by(|_| true, |_| [bad], |_, _| true));
    blames_caller(outside, || grid.regions(|_| true).of(bad));
    blames_caller("no region 1; the count is 1", || grid.regions(|_| true).cells(1).len());
    blames_caller(outside, || grid.prefix_sums(|&cell| cell).sum(Rect::between(good, bad)));
}
