//! A rectangular part of a grid, with cells of its own that count from its corner.

use super::{Cell, Shape};

#[derive(Clone, Copy)]
pub struct Window {
    corner: Cell,
    pub shape: Shape,
}

impl Window {
    /// From the top left cell `first` to the bottom right cell `last`.
    pub fn spanning(first: Cell, last: Cell) -> Self {
        Self { corner: first, shape: Shape::new(last.x - first.x + 1, last.y - first.y + 1) }
    }

    /// The square of `radius` around `centre`, as far as it lies on a grid of `shape`.
    pub fn around(shape: Shape, centre: Cell, radius: i16) -> Self {
        Self::spanning(
            shape.shifted(centre, -radius, -radius),
            shape.shifted(centre, radius, radius),
        )
    }

    /// Where a cell of the whole grid lies in the window, if it does.
    pub fn inner(self, cell: Cell) -> Option<Cell> {
        let cell =
            Cell::new(cell.x.checked_sub(self.corner.x)?, cell.y.checked_sub(self.corner.y)?);
        self.shape.contains(cell).then_some(cell)
    }

    /// Where a cell of the window lies in the whole grid.
    pub fn outer(self, cell: Cell) -> Cell {
        Cell::new(self.corner.x + cell.x, self.corner.y + cell.y)
    }
}
