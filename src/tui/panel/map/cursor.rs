//! The cursor, at any scale.

use crate::math::Cell;
use crate::tui::paint::colour::{BLACK, WHITE};
use crate::tui::paint::{Canvas, Glyph, Viewport};

/// Marks `cursor`, and lightens the `footprint` of the tool under it.
pub fn draw(cursor: Option<Cell>, footprint: &[Cell], viewport: &Viewport, canvas: &mut Canvas) {
    for &cell in footprint.iter().filter(|&&cell| viewport.shows(cell)) {
        canvas.fill(viewport.corners(cell), WHITE, 0.4);
    }
    let Some(cursor) = cursor.filter(|&cell| viewport.shows(cell)) else { return };
    let [(left, _), (right, _)] = viewport.corners(cursor);
    let (x, y) = viewport.centre(cursor);
    if viewport.fits_shapes() {
        canvas.outline(viewport.corners(cursor), WHITE, 1.0);
    }
    if viewport.fits_glyphs() {
        // Brackets go beside a cell that is too narrow to hold them and its own glyph.
        let outside = i32::from(viewport.scale < 3.0);
        canvas.write((left - outside, y), Glyph::chip('[', WHITE));
        canvas.write((right + outside, y), Glyph::chip(']', WHITE));
    } else {
        canvas.write((x, y), Glyph::chip('+', if footprint.is_empty() { WHITE } else { BLACK }));
    }
}
