//! The statement, followed to the letter, for one clean grid. It shares nothing with the library.

pub fn solve(input: &str) -> String {
    let mut lines = input.lines();
    let n: usize = lines.next().unwrap().parse().unwrap();
    let mut rows: Vec<String> = Vec::new();
    for line in lines {
        let run = |word: &str| word[..1].repeat(word[1..].parse().unwrap());
        rows.push(format!("{:b<n$}", line.split(' ').map(run).collect::<String>()));
    }
    for above in (0..n / 2).rev() {
        rows.push(rows[above].chars().rev().collect());
    }

    let is_x = |r: usize, c: usize| rows[r].as_bytes()[c] == b'x';
    let is_numbered = |r, c| !is_x(r, c) && (r == 0 || c == 0 || is_x(r - 1, c) || is_x(r, c - 1));
    let last = (0..n * n).filter(|at| is_numbered(at / n, at % n)).count();
    let width = format!("{last:2}").len();
    let border = format!(" {:-<width$}", "").repeat(n) + "\n";
    let (mut output, mut next) = (border.clone(), 1..);
    for r in 0..n {
        for c in 0..n {
            output += &match (is_x(r, c), is_numbered(r, c)) {
                (true, _) => format!("|{:X<width$}", ""),
                (_, true) => format!("|{:width$}", next.next().unwrap()),
                _ => format!("|{:width$}", ""),
            };
        }
        output = output + "|\n" + &border;
    }
    output
}
