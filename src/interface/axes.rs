//! The real-world meaning of a grid's columns and rows.

use std::sync::Arc;

use super::text::exact;
use crate::math::{Cell, Shape};

/// The quantity that varies along one side of a grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// What it is, such as "spacing".
    pub name: String,
    /// Its unit, or nothing.
    pub unit: String,
    /// Its value at each column from the left, or at each row from the top.
    pub ticks: Arc<[f64]>,
}

impl Axis {
    /// An axis that counts from zero.
    pub fn counting(name: &str, count: u16) -> Self {
        Self {
            name: name.to_owned(),
            unit: String::new(),
            ticks: (0..count).map(f64::from).collect(),
        }
    }

    /// The name, with the unit if there is one.
    pub fn label(&self) -> String {
        if self.unit.is_empty() {
            self.name.clone()
        } else {
            format!("{} ({})", self.name, self.unit)
        }
    }

    /// Whether the values grow with the column or row.
    pub fn ascends(&self) -> bool {
        self.ticks.first() <= self.ticks.last()
    }

    /// Its ticks, lowest first.
    pub(crate) fn ascending(&self) -> Vec<f64> {
        let mut ticks = self.ticks.to_vec();
        ticks.sort_by(f64::total_cmp);
        ticks
    }

    /// The column or row at `value`, or what is allowed instead.
    pub fn position(&self, value: f64) -> Result<u16, String> {
        let (first, last) = (self.ticks[0], self.ticks[self.ticks.len() - 1]);
        let distance = |position: &usize| (self.ticks[*position] - value).abs();
        let nearest = (0..self.ticks.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        let nearest = nearest.unwrap_or(0);
        // Wide enough for a tick as it is printed, far too narrow to reach the next one.
        let slack = 1e-3 * (last - first).abs() / self.ticks.len() as f64;
        let (name, low, high) = (&self.name, first.min(last), first.max(last));
        if distance(&nearest) <= slack {
            Ok(nearest as u16)
        } else if (low..=high).contains(&value) {
            let (value, nearest) = (exact(value), exact(self.ticks[nearest]));
            Err(format!("{name} {value} is between grid lines; the nearest is {nearest}"))
        } else {
            let (value, low, high) = (exact(value), exact(low), exact(high));
            Err(format!("{name} {value} is off the map, which runs from {low} to {high}"))
        }
    }
}

/// Both axes of a grid.
#[derive(Clone, Debug, PartialEq)]
pub struct Axes {
    /// Along the columns.
    pub x: Axis,
    /// Down the rows. Its ticks descend where the quantity grows upward, as on a chart.
    pub y: Axis,
}

impl Axes {
    /// Columns and rows counted from the top left, as on a floor plan.
    pub fn counting(shape: Shape) -> Self {
        Self { x: Axis::counting("x", shape.width), y: Axis::counting("y", shape.height) }
    }

    /// The size of the grid that they span.
    pub fn shape(&self) -> Shape {
        Shape::new(self.x.ticks.len() as u16, self.y.ticks.len() as u16)
    }

    /// Where `cell` is, in the axes' units.
    pub fn point(&self, cell: Cell) -> [f64; 2] {
        [self.x.ticks[usize::from(cell.x)], self.y.ticks[usize::from(cell.y)]]
    }

    /// The cell at a point in the axes' units, or what is allowed instead.
    pub fn cell(&self, [x, y]: [f64; 2]) -> Result<Cell, String> {
        Ok(Cell::new(self.x.position(x)?, self.y.position(y)?))
    }

    /// The cell at a point typed as `X,Y`.
    pub fn parse_cell(&self, text: &str) -> Result<Cell, String> {
        let parts = text.trim().trim_matches(['(', ')']).split(',');
        match parts.map(|part| part.trim().parse()).collect::<Vec<_>>()[..] {
            [Ok(x), Ok(y)] => self.cell([x, y]),
            _ => {
                let [x, y] = self.point(Cell::default()).map(exact);
                Err(format!(
                    "`{text}` is not a place; write {},{} as in {x},{y}",
                    self.x.name, self.y.name
                ))
            }
        }
    }

    /// `cell` as people read it, such as "(735, 545)".
    pub fn name(&self, cell: Cell) -> String {
        let [x, y] = self.point(cell).map(exact);
        format!("({x}, {y})")
    }
}
