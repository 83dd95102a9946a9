//! Landscapes described as a base level with hills on it.

use crate::math::{Grid, Shape};

/// A tilted Gaussian hill, or a hollow if its height is negative. Distances are in the axes' units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hill {
    /// Its centre.
    pub at: [f64; 2],
    /// What it adds at the centre.
    pub height: f64,
    /// Its standard deviations: along the direction of `tilt`, and across it.
    pub spread: [f64; 2],
    /// Degrees from the x axis toward the y axis.
    pub tilt: f64,
}

/// The height at each of `xs` by `ys`.
pub fn terrain(xs: &[f64], ys: &[f64], base: f64, hills: &[Hill]) -> Grid<f64> {
    let shape = Shape::new(xs.len() as u16, ys.len() as u16);
    let mut heights = Grid::filled(shape, base);
    for hill in hills {
        let (sin, cos) = hill.tilt.to_radians().sin_cos();
        for cell in shape.cells() {
            let (dx, dy) =
                (xs[usize::from(cell.x)] - hill.at[0], ys[usize::from(cell.y)] - hill.at[1]);
            let along = (dx * cos + dy * sin) / hill.spread[0];
            let across = (dy * cos - dx * sin) / hill.spread[1];
            heights[cell] += hill.height * (-0.5 * (along * along + across * across)).exp();
        }
    }
    heights
}
