//! Slow and obvious solvers on text. They share nothing with the library.

#![allow(dead_code, reason = "the unit tests and the benchmarks each use a part too")]

/// Rows of `0`-`9` and `-`, or of `M`, `.` and `?`.
pub type Text = Vec<Vec<u8>>;
pub type Place = (usize, usize);

pub fn parse(text: &str) -> Text {
    text.lines().map(Vec::from).collect()
}

pub fn show(rows: &[Vec<u8>]) -> String {
    rows.iter().map(|row| String::from_utf8_lossy(row) + "\n").collect()
}

/// Cuts a contest file into its square boards.
pub fn boards(text: &str) -> Vec<Text> {
    let (mut rows, mut boards) = (parse(text), Vec::new());
    while !rows.is_empty() {
        boards.push(rows.drain(..rows[0].len()).collect());
    }
    boards
}

pub fn filled(like: &Text, cell: u8) -> Text {
    vec![vec![cell; like[0].len()]; like.len()]
}

pub fn places(text: &Text) -> Vec<Place> {
    (0..text.len()).flat_map(|r| (0..text[0].len()).map(move |c| (r, c))).collect()
}

pub fn clues(board: &Text) -> Vec<Place> {
    places(board).into_iter().filter(|&(r, c)| board[r][c] != b'-').collect()
}

/// Calls `visit` for each place in the block around a place, with what `cells` has there.
fn each_around(cells: &Text, (r, c): Place, mut visit: impl FnMut(Place, u8)) {
    for y in [r.wrapping_sub(1), r, r + 1] {
        for x in [c.wrapping_sub(1), c, c + 1] {
            if y < cells.len() && x < cells[y].len() {
                visit((y, x), cells[y][x]);
            }
        }
    }
}

/// The cells of `kind` in the block around a place.
pub fn around(cells: &Text, place: Place, kind: u8) -> Vec<Place> {
    let mut found = Vec::new();
    each_around(cells, place, |at, cell| found.extend((cell == kind).then_some(at)));
    found
}

/// How many mines a clue lacks, and how many open cells it has.
fn lacks(board: &Text, cells: &Text, clue: Place) -> (i32, i32) {
    let (mut need, mut open) = (i32::from(board[clue.0][clue.1] - b'0'), 0);
    each_around(cells, clue, |_, cell| {
        need -= i32::from(cell == b'M');
        open += i32::from(cell == b'?');
    });
    (need, open)
}

/// Sweeps the two basic rules over the board until nothing changes. `None` on a contradiction.
pub fn basic(board: &Text) -> Option<Text> {
    let (mut cells, mut waiting) = (filled(board, b'?'), clues(board));
    loop {
        let before = waiting.len();
        waiting.retain(|&clue| {
            let (need, open) = lacks(board, &cells, clue);
            let acts = need == 0 || need == open;
            if acts {
                for (r, c) in around(&cells, clue, b'?') {
                    cells[r][c] = if need == 0 { b'.' } else { b'M' };
                }
            }
            !acts
        });
        if waiting.len() == before {
            return can_hold(board, &cells, &waiting).then_some(cells);
        }
        waiting.reverse();
    }
}

fn can_hold(board: &Text, cells: &Text, clues: &[Place]) -> bool {
    let mut states = clues.iter().map(|&clue| lacks(board, cells, clue));
    states.all(|(need, open)| 0 <= need && need <= open)
}

/// Whether the open `cells` can be filled so that all `clues` hold, by trying every way.
pub fn is_possible(board: &Text, cells: &mut Text, clues: &[Place]) -> bool {
    if !can_hold(board, cells, clues) {
        return false;
    }
    // Any order is right. Taking the clue with the least choice first is quicker.
    let states = clues.iter().map(|&clue| (clue, lacks(board, cells, clue)));
    let live = states.filter(|&(_, (_, open))| open > 0);
    let tightest = live.min_by_key(|&(_, (need, open))| need * (open - need));
    let Some((clue, _)) = tightest else { return true };
    let (r, c) = around(cells, clue, b'?')[0];
    let found = [b'M', b'.'].into_iter().any(|guess| {
        cells[r][c] = guess;
        is_possible(board, cells, clues)
    });
    cells[r][c] = b'?';
    found
}

/// `cells`, with each one filled in that `clues` leave only one value. `None` if they leave none.
pub fn forced(board: &Text, cells: &Text, clues: &[Place]) -> Option<Text> {
    let mut cells = cells.clone();
    is_possible(board, &mut cells, clues).then_some(())?;
    for (r, c) in clues
        .iter()
        .flat_map(|&clue| around(&cells, clue, b'?'))
        .collect::<std::collections::BTreeSet<_>>()
    {
        let [mine, safe] = [b'M', b'.'].map(|guess| {
            cells[r][c] = guess;
            is_possible(board, &mut cells, clues)
        });
        cells[r][c] = if mine && safe {
            b'?'
        } else if mine {
            b'M'
        } else {
            b'.'
        };
    }
    Some(cells)
}

/// What all solutions agree on. `None` if there is none.
pub fn solve(board: &Text) -> Option<Text> {
    forced(board, &basic(board)?, &clues(board))
}

/// What the first set of `size` clues (1 or 2) that forces anything makes of `cells`.
pub fn step(board: &Text, cells: &Text, size: usize) -> Option<Text> {
    let mut live = clues(board);
    live.retain(|&clue| !around(cells, clue, b'?').is_empty());
    let pairs = live.iter().flat_map(|&a| live.iter().map(move |&b| [a, b]));
    let near =
        |[a, b]: &[Place; 2]| a <= b && a.0.abs_diff(b.0).max(a.1.abs_diff(b.1)) <= 2 * (size - 1);
    pairs
        .filter(near)
        .find_map(|pair| forced(board, cells, &pair[..size]).filter(|next| next != cells))
}

pub fn grade(board: &Text) -> &'static str {
    let is_done = |cells: &Text| !cells.concat().contains(&b'?');
    match solve(board) {
        None => "unsolvable",
        Some(cells) if !is_done(&cells) => "ambiguous",
        _ if basic(board).is_some_and(|cells| is_done(&cells)) => "easy",
        _ => {
            let steps = std::iter::successors(basic(board), |cells| {
                step(board, cells, 1).or_else(|| step(board, cells, 2))
            });
            if steps.last().is_some_and(|cells| is_done(&cells)) {
                "medium"
            } else {
                "hard"
            }
        }
    }
}

/// Clues for a random layout, each shown with a chance of `shown` percent.
pub fn random_board(
    rng: &mut gridcore::Rng,
    (rows, cols): Place,
    density: usize,
    shown: usize,
) -> Text {
    let mut row = || (0..cols).map(|_| if rng.percent(density) { b'M' } else { b'.' }).collect();
    let layout: Text = (0..rows).map(|_| row()).collect();
    let mut board = filled(&layout, b'-');
    for (r, c) in places(&layout).into_iter().filter(|_| rng.percent(shown)) {
        board[r][c] = b'0' + around(&layout, (r, c), b'M').len() as u8;
    }
    board
}

/// An easy board whose clues act one after another, snaking down from the top left corner.
/// `is_mine` says what each one settles.
pub fn wave(side: usize, mut is_mine: impl FnMut(usize) -> bool) -> Text {
    let mut cells = vec![vec![b'?'; side]; side];
    let mut board = filled(&cells, b'-');
    let path = places(&board).into_iter().map(|(r, c)| (r, [c, side - 1 - c][r % 2]));
    for (step, clue) in path.enumerate() {
        let open = around(&cells, clue, b'?');
        if !open.is_empty() {
            let value = if is_mine(step) { b'M' } else { b'.' };
            open.into_iter().for_each(|(r, c)| cells[r][c] = value);
            board[clue.0][clue.1] = b'0' + around(&cells, clue, b'M').len() as u8;
        }
    }
    board
}
