//! Where to head and what to measure, given a forecast.

use super::forecast::Forecast;
use super::reach::Reach;
use crate::math::Cell;
use crate::math::random::first_best;

/// The mean of `max(height, floor)` for a height that is uncertain. The logistic distribution has
/// this in closed form, and its heavy tails allow for a belief that is too sure of itself.
fn mean_above(floor: f64, mean: f64, sd: f64) -> f64 {
    let scale = sd / 1.7;
    (mean - floor).max(0.0) + scale * (-(mean - floor).abs() / scale).exp().ln_1p()
}

/// Plans the rounds that are left.
pub struct Planner {
    pub forecast: Forecast,
    reach: Reach,
    rounds_left: u32,
    /// The best cell believed in each part of the map, best first: where a run could end.
    havens: Vec<usize>,
}

impl Planner {
    pub fn new(forecast: Forecast, reach: Reach, rounds_left: u32) -> Self {
        const PARTS: usize = 12;
        let mut havens: Vec<usize> = (0..forecast.cells.len()).collect();
        havens.sort_by(|&a, &b| forecast.means[b].total_cmp(&forecast.means[a]));
        let mut taken = [[false; PARTS]; PARTS];
        let part = |at: u16, side: u16| usize::from(at) * PARTS / usize::from(side);
        havens.retain(|&haven| {
            let Cell { x, y } = forecast.cells[haven];
            let taken = &mut taken[part(x, reach.shape.width)][part(y, reach.shape.height)];
            !std::mem::replace(taken, true)
        });
        Self { forecast, reach, rounds_left, havens }
    }

    fn positions(&self) -> std::ops::Range<usize> {
        0..self.forecast.cells.len()
    }

    /// The best cell believed among those on which the run can still end, setting out from `from`.
    pub fn best_within_reach(&self, from: Cell) -> usize {
        let Forecast { cells, means, .. } = &self.forecast;
        first_best(self.positions().map(|at| match self.reach.rounds(from, cells[at]) {
            rounds if rounds <= self.rounds_left => means[at],
            _ => f64::NEG_INFINITY,
        }))
    }

    /// The cell that is most worth a trip from `from`, and its worth: how much higher than `par`
    /// the run can expect to end for having looked there, less for a long way.
    pub fn goal(&self, from: Cell, par: f64) -> (usize, f64) {
        let Forecast { cells, means, .. } = &self.forecast;
        let (hope, toll) = (1.3, 0.05);
        let worth = |goal: usize| {
            let trip = self.reach.rounds(from, cells[goal]);
            let Some(spare) = self.rounds_left.checked_sub(trip) else { return f64::NEG_INFINITY };
            // If the goal disappoints, the run ends on the best haven that there is time to reach.
            let is_near = |&&haven: &&usize| self.reach.rounds(cells[goal], cells[haven]) <= spare;
            let gain = match self.havens.iter().find(is_near).filter(|_| spare > 0) {
                Some(&haven) => {
                    let floor = means[haven].min(par);
                    floor - par + mean_above(floor, means[goal], hope * self.forecast.sd(goal))
                }
                None => means[goal] - par,
            };
            gain.min(gain / (1.0 + toll * self.reach.distance(from, cells[goal])))
        };
        let worths: Vec<f64> = self.positions().map(worth).collect();
        let best = first_best(worths.iter().copied());
        (best, worths[best])
    }

    /// The most useful cell to measure among `allowed`.
    pub fn probe(&self, allowed: &[usize], par: f64) -> usize {
        let forecast = &self.forecast;
        let beta = 5.0;
        let hope = 1.0;
        let usefulness = |&at: &usize| match self.reach.length {
            Some(_) => forecast.means[at] + beta * forecast.sd(at),
            None => {
                let v = forecast.sd(at).powi(2);
                mean_above(par, forecast.means[at], hope * v / (v + 1.0 * forecast.noise).sqrt())
            }
        };
        allowed[first_best(allowed.iter().map(usefulness))]
    }
}
