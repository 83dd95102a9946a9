//! Where the cells of a grid fall on the screen.

use ratatui::layout::{Position, Rect, Size};

use super::{Canvas, Pixel, Rgb};
use crate::math::{Cell, Shape};

/// Zooming stops here, in pixels per cell.
const LARGEST_SCALE: f64 = 16.0;

/// More cells would cost time and change no pixel that anyone could see.
const MOST_BLENDED: usize = 9;

/// A part of a grid, placed on the screen with square cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    /// The characters that it covers.
    pub area: Rect,
    /// The top left cell shown.
    pub origin: Cell,
    /// How many cells are shown.
    pub extent: Shape,
    /// Pixels per cell. Below one, each pixel pools several cells.
    pub scale: f64,
}

impl Viewport {
    /// The largest scale at which all of `shape` fits in `room`, after zooming in `zoom` times.
    pub fn scale_for(shape: Shape, room: Size, zoom: u8) -> f64 {
        let across = f64::from(room.width.max(1)) / f64::from(shape.width);
        let fit = across.min(2.0 * f64::from(room.height.max(1)) / f64::from(shape.height));
        // Cells of uneven size would show, except in a map that is drawn too small to show cells.
        let whole = match fit {
            ..1.0 => (1.0 / fit - 1e-9).ceil().recip(),
            ..1.25 => 1.0,
            ..2.0 => fit,
            _ => fit.floor(),
        };
        let closer = |scale: f64, _| match scale {
            ..1.0 => (0.5 / scale).ceil().recip(),
            _ => 2.0 * scale.floor(),
        };
        (0..zoom).fold(whole, closer).min(LARGEST_SCALE)
    }

    /// As much of `shape` as fits in `room` at `scale`, around `focus`, centred in the room.
    pub fn new(shape: Shape, room: Rect, scale: f64, focus: Cell) -> Self {
        let fitting =
            |pixels: u16, cells: u16| ((f64::from(pixels) / scale + 1e-9) as u16).clamp(1, cells);
        let extent = Shape::new(
            fitting(room.width, shape.width),
            fitting(room.height.saturating_mul(2), shape.height),
        );
        let first =
            |focus: u16, shown: u16, cells: u16| focus.saturating_sub(shown / 2).min(cells - shown);
        let origin = Cell::new(
            first(focus.x, extent.width, shape.width),
            first(focus.y, extent.height, shape.height),
        );

        let pixels = |cells: u16| (f64::from(cells) * scale - 1e-9).ceil() as u16;
        let (width, height) = (
            pixels(extent.width).min(room.width),
            pixels(extent.height).div_ceil(2).min(room.height),
        );
        let area = Rect::new(
            room.x + (room.width - width) / 2,
            room.y + (room.height - height) / 2,
            width,
            height,
        );
        Self { area, origin, extent, scale }
    }

    /// Whether each cell has a character to itself.
    pub fn fits_glyphs(&self) -> bool {
        self.scale >= 2.0
    }

    /// Whether cells are large enough to draw shapes and lines in.
    pub fn fits_shapes(&self) -> bool {
        self.scale >= 4.0
    }

    /// Whether zooming in would change nothing.
    pub fn is_closest(&self) -> bool {
        self.scale >= LARGEST_SCALE
    }

    /// How many cells a pixel pools along each side.
    pub fn pooling(&self) -> u16 {
        self.scale.min(1.0).recip().round() as u16
    }

    /// The focus that gives this very viewport.
    pub fn middle(&self) -> Cell {
        Cell::new(self.origin.x + self.extent.width / 2, self.origin.y + self.extent.height / 2)
    }

    /// The bottom right cell shown.
    pub fn last(&self) -> Cell {
        Cell::new(self.origin.x + self.extent.width - 1, self.origin.y + self.extent.height - 1)
    }

    pub fn shows(&self, cell: Cell) -> bool {
        (self.origin.x..=self.last().x).contains(&cell.x)
            && (self.origin.y..=self.last().y).contains(&cell.y)
    }

    /// Every `stride`th cell shown, in each direction.
    pub fn cells(&self, stride: u16) -> impl Iterator<Item = Cell> + use<> {
        let (origin, last, stride) = (self.origin, self.last(), usize::from(stride));
        (origin.y..=last.y)
            .step_by(stride)
            .flat_map(move |y| (origin.x..=last.x).step_by(stride).map(move |x| Cell::new(x, y)))
    }

    /// The top left and bottom right pixels of `cell`.
    pub fn corners(&self, cell: Cell) -> [Pixel; 2] {
        let span = |at: u16, origin: u16, offset: i32| {
            let edge = |cells: i32| offset + (f64::from(cells) * self.scale + 1e-9).floor() as i32;
            let cells = i32::from(at) - i32::from(origin);
            (edge(cells), edge(cells).max(edge(cells + 1) - 1))
        };
        let (left, right) = span(cell.x, self.origin.x, self.area.x.into());
        let (top, bottom) = span(cell.y, self.origin.y, 2 * i32::from(self.area.y));
        [(left, top), (right, bottom)]
    }

    /// The corners of `cell`, each moved `inset` pixels inward.
    pub fn inner(&self, cell: Cell, inset: i32) -> [Pixel; 2] {
        let [(left, top), (right, bottom)] = self.corners(cell);
        [(left + inset, top + inset), (right - inset, bottom - inset)]
    }

    /// The middle of `cell`. If glyphs fit, the character there lies wholly inside the cell.
    pub fn centre(&self, cell: Cell) -> Pixel {
        let [(left, top), (right, bottom)] = self.corners(cell);
        ((left + right).div_euclid(2), (top + bottom).div_euclid(2))
    }

    /// The cell under the middle of a character.
    pub fn cell_at(&self, at: Position) -> Option<Cell> {
        self.area.contains(at).then(|| {
            let x = (f64::from(at.x - self.area.x) + 0.5) / self.scale;
            let y = (2.0 * f64::from(at.y - self.area.y) + 0.9) / self.scale;
            Cell::new(
                (self.origin.x + x as u16).min(self.last().x),
                (self.origin.y + y as u16).min(self.last().y),
            )
        })
    }

    /// The cells that share a pixel with `corner`, a diagonal at a time, so that even the first few
    /// come from every row and every column.
    pub fn pool(&self, corner: Cell) -> impl Iterator<Item = Cell> {
        let side = self.pooling();
        let diagonal = move |shift| {
            (0..side)
                .map(move |along| Cell::new(corner.x + along, corner.y + (along + shift) % side))
        };
        (0..side).flat_map(diagonal).filter(|&cell| self.shows(cell))
    }

    /// Fills each cell with its colour, or with `blank`. A pooled pixel blends the first few of its
    /// cells that have a colour, so that a lone measurement still shows.
    pub fn paint(&self, canvas: &mut Canvas, colour_of: impl Fn(Cell) -> Option<Rgb>, blank: Rgb) {
        for corner in self.cells(self.pooling()) {
            let colours = self.pool(corner).filter_map(&colour_of).take(MOST_BLENDED);
            let blend = colours.zip(1..).fold(blank, |blend, (colour, count)| {
                blend.toward(colour, f64::from(count).recip())
            });
            canvas.fill(self.corners(corner), blend, 1.0);
        }
    }
}
