//! Tables of results over two parameters, from CSV or .npy files.

mod dialect;
mod header;
mod layout;
mod long;
mod matrix;
mod npy;
mod number;
mod records;
mod survey;

use std::path::Path;

pub(super) use self::dialect::with_unix_line_ends;
pub use self::header::name_and_unit;
pub(super) use self::layout::{Hints, Layout};
pub(super) use self::npy::is_npy;
pub(crate) use self::number::with_decimal_comma;
pub use self::records::{Records, Row};
pub(super) use self::survey::{Survey, Ticks, are_same, check_size, checked_shape};
use crate::interface::Axis;
use crate::math::Grid;
use crate::world::Landscape;

/// A value for each pair of x and y. Columns and rows are in ascending order.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The x of each column and the y of each row, if the file says.
    pub ticks: Option<[Vec<f64>; 2]>,
    /// What the header calls x, y and the value, each with its unit: see [`name_and_unit`].
    pub names: Option<[String; 3]>,
    /// The values.
    pub values: Grid<f64>,
    /// How the file was read, such as "long rows".
    pub layout: &'static str,
}

impl Table {
    /// Reads the file at `path`, which must have one value for every point.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        Survey::read(path, &Hints::default())?.complete(&path.display().to_string())
    }

    /// The rewards of `landscape`.
    pub(crate) fn of(landscape: &Landscape) -> Self {
        let (axes, rewards) = (landscape.axes(), landscape.rewards());
        Self {
            ticks: Some([&axes.x, &axes.y].map(Axis::ascending)),
            names: Some([axes.x.label(), axes.y.label(), String::new()]),
            values: if axes.y.ascends() { rewards.clone() } else { rewards.upside_down() },
            layout: "the source of a scenario",
        }
    }

    /// Reads the text of a CSV file. Errors blame the file `name`.
    pub fn parse(name: &str, text: &str) -> anyhow::Result<Self> {
        layout::read(&Records::parse(name, text)?, &Hints::default())?.complete(name)
    }
}
