//! Means with 95% confidence intervals, gathered one value at a time.

/// The 97.5th percentile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moments {
    count: u32,
    mean: f64,
    squared_deviations: f64,
}

/// A mean, and the range in which the true mean lies with 95% confidence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The mean of the values.
    pub mean: f64,
    /// The lower end; −∞ when there was only one value.
    pub low: f64,
    /// The upper end; ∞ when there was only one value.
    pub high: f64,
}

impl Interval {
    /// `mean`, give or take `margin`.
    pub fn around(mean: f64, margin: f64) -> Self {
        Self { mean, low: mean - margin, high: mean + margin }
    }

    /// Half its width.
    pub fn margin(self) -> f64 {
        (self.high - self.low) / 2.0
    }

    /// Whether it lies wholly on one side of zero.
    pub fn excludes_zero(self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}

impl Moments {
    /// Takes in one more value.
    pub fn push(&mut self, value: f64) {
        self.count += 1;
        let deviation = value - self.mean;
        self.mean += deviation / f64::from(self.count);
        self.squared_deviations += deviation * (value - self.mean);
    }

    /// The number of values.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// Their mean.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// Their sample standard deviation; zero for a single value.
    pub fn sd(&self) -> f64 {
        (self.squared_deviations / f64::from(self.count.max(2) - 1)).sqrt()
    }

    /// Student's interval.
    pub fn interval(&self) -> Interval {
        let margin = match self.count {
            0 | 1 => f64::INFINITY,
            count => student(count - 1) * self.sd() / f64::from(count).sqrt(),
        };
        Interval::around(self.mean, margin)
    }

    /// Wilson's interval, for values that are all 0 or 1. Unlike Student's, it does not claim
    /// certainty after a few successes in a row.
    pub fn rate_interval(&self) -> Interval {
        let (rate, count) = (self.mean, f64::from(self.count.max(1)));
        let pull = Z * Z / count;
        let centre = (rate + pull / 2.0) / (1.0 + pull);
        let margin = (pull * rate * (1.0 - rate) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let (low, high) = (centre - margin, centre + margin);
        Interval { mean: rate, low: low.max(0.0).min(rate), high: high.min(1.0).max(rate) }
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments.push(value));
        moments
    }
}

/// The lowest and the highest of `values`; ∞ and −∞ if there are none.
pub(crate) fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
    values.into_iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen)
}

/// The 97.5th percentile of Student's t, to three decimals: Fisher's series in 1 / `freedom`,
/// and a table where that converges too slowly.
fn student(freedom: u32) -> f64 {
    if let Some(&tabled) = [12.7062, 4.3027, 3.1824, 2.7764].get(freedom as usize - 1) {
        return tabled;
    }
    let odd_powers = |coefficients: &[f64]| {
        Z * coefficients.iter().fold(0.0, |sum, coefficient| sum * Z * Z + coefficient)
    };
    let terms = [
        odd_powers(&[79.0, 776.0, 1482.0, -1920.0, -945.0]) / 92160.0,
        odd_powers(&[3.0, 19.0, 17.0, -15.0]) / 384.0,
        odd_powers(&[5.0, 16.0, 3.0]) / 96.0,
        odd_powers(&[1.0, 1.0]) / 4.0,
    ];
    Z + terms.iter().fold(0.0, |sum, term| (sum + term) / f64::from(freedom))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand_distr::StandardNormal;

    use super::*;
    use crate::math::random::Stream;

    #[test]
    fn percentiles_match_the_printed_tables() {
        for (freedom, tabled) in [(4, 2.776), (5, 2.571), (10, 2.228), (19, 2.093), (120, 1.980)] {
            assert!((student(freedom) - tabled).abs() < 1e-3, "{freedom}: {}", student(freedom));
        }
    }

    #[test]
    fn intervals_cover_the_true_mean_19_times_in_20() {
        let mut random = Stream::World.of(1, 0);
        for size in [2, 6, 20] {
            let misses = (0..4000).filter(|_| {
                let sample: Moments = (0..size).map(|_| random.sample(StandardNormal)).collect();
                sample.interval().excludes_zero()
            });
            assert!((160..240).contains(&misses.count()), "samples of {size}");
        }
    }

    #[test]
    fn ten_successes_in_ten_leave_room_for_doubt() {
        let interval = [1.0; 10].into_iter().collect::<Moments>().rate_interval();
        assert!((interval.low - 0.7225).abs() < 1e-4 && interval.high == 1.0, "{interval:?}");
    }
}
