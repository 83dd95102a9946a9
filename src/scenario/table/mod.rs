//! Tables of results over two parameters, from CSV or .npy files.

use std::path::Path;

use anyhow::{Context, bail, ensure};

use super::document::{Document, read_bytes};
use crate::math::{Cell, Grid, Shape};

/// A value for each pair of x and y. Columns and rows are in ascending order.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The x of each column and the y of each row, if the file says.
    pub ticks: Option<[Vec<f64>; 2]>,
    /// The values.
    pub values: Grid<f64>,
    /// How the file was read, such as "long rows".
    pub layout: &'static str,
}

impl Table {
    /// Reads the file at `path`.
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let is_npy = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("npy"));
        let table = if is_npy {
            Self::from_npy(&read_bytes(path)?)
        } else {
            Self::from_csv(&Document::read(path)?.text)
        };
        table.with_context(|| path.display().to_string())
    }

    /// A matrix with one row per y.
    pub fn from_rows(rows: &[Vec<f64>]) -> anyhow::Result<Self> {
        let width = rows.first().map_or(0, Vec::len);
        ensure!(
            width > 0 && rows.iter().all(|row| row.len() == width),
            "the rows must be of one length"
        );
        let values = Grid::new(Shape::new(width as u16, rows.len() as u16), rows.concat());
        Ok(Self { ticks: None, values, layout: "matrix" })
    }

    fn from_npy(bytes: &[u8]) -> anyhow::Result<Self> {
        let file = npyz::NpyFile::new(bytes)?;
        let (&[width, height], &[x_stride, y_stride]) = (file.shape(), file.strides()) else {
            bail!("the array needs two dimensions")
        };
        let numbers: Vec<f64> = file.into_vec()?;
        let at = |cell: Cell| {
            numbers[(u64::from(cell.x) * x_stride + u64::from(cell.y) * y_stride) as usize]
        };
        Ok(Self {
            ticks: None,
            values: Grid::from_fn(Shape::new(width as u16, height as u16), at),
            layout: "array [x, y]",
        })
    }

    fn from_csv(text: &str) -> anyhow::Result<Self> {
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        let rows: Vec<Vec<f64>> = reader.deserialize().collect::<Result<_, _>>()?;
        if rows.first().is_none_or(|row| row.len() != 3) {
            return Self::from_rows(&rows);
        }
        let ticks = [0, 1].map(|column| {
            let mut ticks: Vec<f64> = rows.iter().map(|row| row[column]).collect();
            ticks.sort_by(f64::total_cmp);
            ticks.dedup();
            ticks
        });
        let mut values =
            Grid::filled(Shape::new(ticks[0].len() as u16, ticks[1].len() as u16), 0.0);
        ensure!(rows.len() == values.shape().area(), "some points are missing or repeated");
        for row in &rows {
            let [x, y] =
                [0, 1].map(|axis| ticks[axis].partition_point(|&tick| tick < row[axis]) as u16);
            values[Cell::new(x, y)] = row[2];
        }
        Ok(Self { ticks: Some(ticks), values, layout: "long rows" })
    }
}
