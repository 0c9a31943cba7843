//! Grids as one SVG document, with no style sheet or script, so that any viewer can print it.

use std::io::{self, Write};

use crate::{visible, Pos, Size};

/// The side of a cell, in pixels.
const CELL: usize = 32;
const MARGIN: usize = 16;
const CAPTION_LINE: usize = 16;
/// The room left for each character of a caption, which is set in 12-pixel monospace.
const CAPTION_CHAR: usize = 8;

/// The room left of a grid for its row numbers, and above it for its column numbers.
const GUTTER: (usize, usize) = (16, 12);

/// How one cell looks. Colours are `0xRRGGBB`.
///
/// ```
/// let mut look = gridcore::svg::Look::filled(0xFFFFFF);
/// look.centre = Some(7);
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Look {
    /// The cell's colour.
    pub fill: u32,
    /// The colour of its number.
    pub ink: u32,
    /// A large number in the centre.
    pub centre: Option<usize>,
    /// A small number in the top left corner.
    pub corner: Option<usize>,
    /// The colour of a ring around the centre.
    pub ring: Option<u32>,
}

impl Look {
    /// A cell with nothing in it. O(1).
    ///
    /// ```
    /// assert_eq!(gridcore::svg::Look::filled(0xFF0000).centre, None);
    /// ```
    pub fn filled(fill: u32) -> Self {
        Self { fill, ink: 0, centre: None, corner: None, ring: None }
    }
}

/// A grid that can be drawn.
///
/// ```
/// # use gridcore::svg::{self, Look, Picture};
/// # use gridcore::{Pos, Size};
/// struct Chessboard;
///
/// impl Picture for Chessboard {
///     fn size(&self) -> Size {
///         Size::square(8)
///     }
///
///     fn look(&self, pos: Pos) -> Look {
///         Look::filled(if (pos.row + pos.col) % 2 == 0 { 0xFFFFFF } else { 0x000000 })
///     }
/// }
///
/// let mut document = Vec::new();
/// svg::write(&mut document, [&[Chessboard][..]])?;
/// assert!(document.starts_with(b"<svg"));
/// # Ok::<(), gridcore::Error>(())
/// ```
pub trait Picture {
    /// The grid's extent.
    fn size(&self) -> Size;

    /// How the cell at `pos` looks.
    fn look(&self, pos: Pos) -> Look;

    /// Lines of text below the grid.
    fn caption(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether the rows and columns are numbered, from 1, along the left and the top.
    fn has_coordinates(&self) -> bool {
        false
    }
}

/// Writes one document with a row of pictures for each of `strips`, from the top. O(cells).
/// [`Picture`] has an example.
pub fn write<'a, P: Picture + 'a>(
    mut out: impl Write,
    strips: impl IntoIterator<Item = &'a [P]>,
) -> io::Result<()> {
    let mut placed = Vec::new();
    let (mut width, mut height) = (MARGIN, MARGIN);
    for strip in strips {
        let (mut x, top) = (MARGIN, height);
        for picture in strip {
            let gutter = if picture.has_coordinates() { GUTTER } else { (0, 0) };
            x += gutter.0;
            let y = top + gutter.1;
            placed.push((x, y, picture));
            let (size, caption) = (picture.size(), picture.caption());
            let longest = caption.iter().map(|line| line.chars().count()).max().unwrap_or(0);
            x += (size.cols * CELL).max(longest * CAPTION_CHAR) + MARGIN;
            height = height.max(y + size.rows * CELL + caption.len() * CAPTION_LINE + MARGIN);
        }
        width = width.max(x);
    }
    write!(out, r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#)?;
    writeln!(out, r#"viewBox="0 0 {width} {height}" font-family="sans-serif">"#)?;
    writeln!(out, r#"<rect width="{width}" height="{height}" fill="white"/>"#)?;
    for (x, y, picture) in placed {
        writeln!(out, r#"<g transform="translate({x} {y})">"#)?;
        write_picture(&mut out, picture)?;
        if picture.has_coordinates() {
            write_coordinates(&mut out, picture.size())?;
        }
        writeln!(out, "</g>")?;
    }
    writeln!(out, "</svg>")
}

fn write_picture(out: &mut impl Write, picture: &impl Picture) -> io::Result<()> {
    for pos in picture.size().positions() {
        let Look { fill, ink, centre, corner, ring } = picture.look(pos);
        let (x, y) = (pos.col * CELL, pos.row * CELL);
        let (cx, cy) = (x + CELL / 2, y + CELL / 2);
        write!(out, r#"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" "#)?;
        write!(out, r##"fill="#{fill:06x}" stroke="#666"/>"##)?;
        if let Some(ring) = ring {
            write!(out, r#"<circle cx="{cx}" cy="{cy}" r="13" fill="none" "#)?;
            write!(out, r##"stroke="#{ring:06x}" stroke-width="3"/>"##)?;
        }
        if let Some(number) = centre {
            write!(out, r#"<text x="{cx}" y="{}" font-size="18" text-anchor="middle" "#, cy + 6)?;
            write!(out, r##"fill="#{ink:06x}">{number}</text>"##)?;
        }
        if let Some(number) = corner {
            let font = if number < 10_000 { 9 } else { 7 };
            write!(out, r#"<text x="{}" y="{}" font-size="{font}" "#, x + 2, y + 10)?;
            write!(out, r##"fill="#{ink:06x}">{number}</text>"##)?;
        }
        writeln!(out)?;
    }
    for (line, index) in picture.caption().iter().zip(1..) {
        let y = picture.size().rows * CELL + index * CAPTION_LINE;
        let text = visible(line).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let indent = match line.len() - line.trim_start_matches(' ').len() {
            0 => String::new(),
            // A viewer drops leading spaces.
            spaces => format!(r#"x="{}" "#, spaces * CAPTION_CHAR),
        };
        write!(out, r#"<text {indent}y="{y}" font-size="12" font-family="monospace">"#)?;
        writeln!(out, "{text}</text>")?;
    }
    Ok(())
}

fn write_coordinates(out: &mut impl Write, size: Size) -> io::Result<()> {
    let mut label = |x: isize, y: isize, anchor: &str, number: usize| {
        write!(out, r#"<text x="{x}" y="{y}" font-size="10" text-anchor="{anchor}" "#)?;
        writeln!(out, r##"fill="#666">{number}</text>"##)
    };
    let middle = |number: usize| (number * CELL - CELL / 2) as isize;
    (1..=size.cols).try_for_each(|col| label(middle(col), -4, "middle", col))?;
    (1..=size.rows).try_for_each(|row| label(-4, middle(row) + 4, "end", row))
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Captioned;

    impl Picture for Captioned {
        fn size(&self) -> Size {
            Size { rows: 1, cols: 5 }
        }

        fn look(&self, _: Pos) -> Look {
            Look::filled(0xFF)
        }

        fn caption(&self) -> Vec<String> {
            vec!["<a>&\0".into()]
        }
    }

    #[test]
    fn pictures_sit_side_by_side_and_captions_stay_text() {
        let mut out = Vec::new();
        write(&mut out, [&[Captioned, Captioned][..], &[Captioned]]).unwrap();
        let document = String::from_utf8(out).unwrap();
        for part in ["0 0 368 144", "translate(192 16)", "translate(16 80)", ">&lt;a&gt;&amp;\\0<"]
        {
            assert!(document.contains(part), "{part} is not in {document}");
        }
    }
}
