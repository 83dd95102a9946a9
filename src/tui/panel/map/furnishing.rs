//! How the things on a floor plan look.

use crate::interface::{Plan, Tile};
use crate::math::{Cell, Heading};
use crate::tui::paint::colour::{BLACK, WHITE};
use crate::tui::paint::{Canvas, Glyph, Rgb, Theme, Viewport};

pub const UNNOTICED: Rgb = Rgb(226, 52, 62);
pub const NOTICED: Rgb = Rgb(142, 84, 200);
pub const ROBOT: Rgb = Rgb(22, 96, 214);
pub const OBJECT: Rgb = Rgb(255, 200, 40);
pub const DESTINATION: Rgb = Rgb(30, 150, 80);
pub const SUBSPACE: Rgb = Rgb(150, 205, 250);
pub const FRONTIER: Rgb = Rgb(70, 200, 190);
pub const TRAIL: Rgb = Rgb(235, 110, 20);
const RUG: Rgb = Rgb(250, 244, 228);

/// The colours that change when there are none: then lightness is ink, and a floor must be blank.
#[derive(Clone, Copy)]
pub struct Palette {
    floors: [Rgb; 2],
    pub wall: Rgb,
    pub furniture: Rgb,
}

impl Palette {
    /// `dark` is for a floor that carries a colour scale.
    pub fn new(theme: &Theme, dark: bool) -> Self {
        match (theme.has_colour(), dark) {
            (false, _) => Self { floors: [BLACK; 2], wall: WHITE, furniture: Rgb(150, 150, 150) },
            (true, true) => Self {
                floors: [Rgb(34, 36, 44), Rgb(39, 41, 50)],
                wall: Rgb(128, 132, 146),
                furniture: Rgb(150, 98, 66),
            },
            (true, false) => Self {
                floors: [Rgb(228, 208, 172), Rgb(221, 199, 161)],
                wall: Rgb(66, 70, 86),
                furniture: Rgb(146, 88, 52),
            },
        }
    }

    pub fn floor(&self, cell: Cell) -> Rgb {
        self.floors[usize::from((cell.x + cell.y) % 2)]
    }

    /// The colour of a cell that holds `tile`, unless that is floor.
    pub fn of(&self, tile: Tile) -> Option<Rgb> {
        match tile {
            Tile::Floor | Tile::Start => None,
            Tile::Wall => Some(self.wall),
            Tile::Furniture => Some(self.furniture),
            Tile::Landmark(_) => Some(RUG),
            Tile::Goal => Some(DESTINATION),
            Tile::Hole => Some(BLACK),
        }
    }
}

/// The glyph that names `tile`, if it needs one.
pub fn glyph(tile: Tile) -> Option<Glyph> {
    match tile {
        Tile::Landmark(_) | Tile::Start => Some(Glyph::plain(tile.letter())),
        Tile::Goal => Some(Glyph::chip('⚑', DESTINATION)),
        Tile::Hole => Some(Glyph::inked('○', WHITE)),
        Tile::Floor | Tile::Wall | Tile::Furniture => None,
    }
}

/// Upholsters one cell of a piece: a dark frame around the whole piece, and a cushion in each cell.
pub fn draw_furniture(
    plan: &Plan,
    cell: Cell,
    colour: Rgb,
    viewport: &Viewport,
    canvas: &mut Canvas,
) {
    canvas.fill(viewport.corners(cell), colour, 1.0);
    if !viewport.fits_shapes() {
        return;
    }
    let joins = |heading: Heading| {
        plan.shape().neighbour(cell, heading.ahead()).is_some_and(|next| plan[next] == plan[cell])
    };
    let [north, east, south, west] = Heading::ALL.map(|heading| i32::from(!joins(heading)));
    let [(left, top), (right, bottom)] = viewport.corners(cell);
    canvas.fill([(left + west, top + north), (right - east, bottom - south)], WHITE, 0.14);
    canvas.fill(viewport.inner(cell, 1), WHITE, 0.14);
}

/// A round body with a lamp on the side that it faces, and its load beside its arrow.
pub fn draw_robot(
    cell: Cell,
    heading: Option<Heading>,
    carrying: bool,
    viewport: &Viewport,
    canvas: &mut Canvas,
) {
    let [(left, top), (right, bottom)] = viewport.corners(cell);
    let (x, y) = viewport.centre(cell);
    let cut = if viewport.fits_shapes() { (viewport.scale / 4.0) as i32 } else { 0 };
    for inset in 0..=cut {
        canvas.fill(
            [(left + inset, top + cut - inset), (right - inset, bottom - cut + inset)],
            ROBOT,
            1.0,
        );
    }
    if let Some(heading) = heading.filter(|_| viewport.fits_shapes()) {
        let (middle_right, middle_bottom) = (left + right - x, top + bottom - y);
        let lamp = match heading {
            Heading::North => [(x, top), (middle_right, top)],
            Heading::East => [(right, y), (right, middle_bottom)],
            Heading::South => [(x, bottom), (middle_right, bottom)],
            Heading::West => [(left, y), (left, middle_bottom)],
        };
        canvas.fill(lamp, WHITE, 1.0);
    }
    canvas.write((x, y), Glyph::chip(robot_symbol(heading), ROBOT));
    if carrying && viewport.fits_glyphs() {
        canvas.write((x + 1, y), Glyph::on('■', OBJECT, ROBOT));
    }
}

pub fn robot_symbol(heading: Option<Heading>) -> char {
    heading.map_or('●', |heading| ['▲', '▶', '▼', '◀'][heading as usize])
}
