//! Gaussian-process smoothing of a table of results.
//!
//! On a full grid the kernel matrix is a Kronecker product of one small matrix per axis (Saatçi,
//! *Scalable Inference for Structured Gaussian Process Models*), so two small eigendecompositions
//! replace one huge solve.

use nalgebra::{DMatrix, SymmetricEigen};

use super::Grid;

/// A squared-exponential prior with zero mean, and the noise on each result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Kernel {
    /// The distance over which results stay alike, in the axes' units.
    pub length: f64,
    /// The prior standard deviation σ_f.
    pub signal: f64,
    /// The standard deviation σ_y of a result's error.
    pub noise: f64,
}

impl Kernel {
    fn along(&self, ticks: &[f64]) -> SymmetricEigen<f64, nalgebra::Dyn> {
        let correlation =
            |i: usize, j: usize| (-0.5 * ((ticks[i] - ticks[j]) / self.length).powi(2)).exp();
        DMatrix::from_fn(ticks.len(), ticks.len(), correlation).symmetric_eigen()
    }
}

/// The posterior mean at every cell, given one result per cell at the positions `xs` by `ys`.
pub fn posterior_mean(xs: &[f64], ys: &[f64], results: &Grid<f64>, kernel: Kernel) -> Grid<f64> {
    let (x, y) = (kernel.along(xs), kernel.along(ys));
    // Column-major storage makes this matrix [x, y].
    let results_xy = DMatrix::from_column_slice(xs.len(), ys.len(), results.values());
    let mut spectrum = x.eigenvectors.transpose() * results_xy * &y.eigenvectors;
    for (j, mut column) in spectrum.column_iter_mut().enumerate() {
        for (i, component) in column.iter_mut().enumerate() {
            let variance = (kernel.signal.powi(2) * x.eigenvalues[i] * y.eigenvalues[j]).max(0.0);
            *component *= variance / (variance + kernel.noise.powi(2));
        }
    }
    let mean = x.eigenvectors * spectrum * y.eigenvectors.transpose();
    Grid::new(results.shape(), mean.as_slice().to_vec())
}

#[cfg(test)]
mod tests {
    use nalgebra::DVector;

    use super::*;
    use crate::math::Shape;

    #[test]
    fn equals_the_dense_formula_on_an_uneven_grid() {
        let (xs, ys) = ([0.0, 1.0, 1.5, 4.0, 4.2], [10.0, 8.0, 7.5]);
        let shape = Shape::new(5, 3);
        let results = Grid::from_fn(shape, |cell| f64::from(cell.x * 7 % 5) - f64::from(cell.y));
        let kernel = Kernel { length: 1.3, signal: 2.0, noise: 0.4 };

        let covariance = DMatrix::from_fn(15, 15, |i, j| {
            let squared: f64 =
                f64::powi(xs[i % 5] - xs[j % 5], 2) + f64::powi(ys[i / 5] - ys[j / 5], 2);
            4.0 * (-squared / (2.0 * 1.3 * 1.3)).exp()
        });
        let noisy = (&covariance + DMatrix::identity(15, 15) * 0.16).cholesky().unwrap();
        let expected = covariance * noisy.solve(&DVector::from_column_slice(results.values()));

        let found = posterior_mean(&xs, &ys, &results, kernel);
        assert!(found.values().iter().zip(&expected).all(|(a, b)| (a - b).abs() < 1e-10));
    }
}
