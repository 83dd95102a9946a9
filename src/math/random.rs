//! Seeded randomness, split into streams so that agents being compared meet the same tasks.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

/// The one generator. Unlike `StdRng`, it gives the same numbers on every platform and release.
pub type Random = Xoshiro256PlusPlus;

/// What a stream decides. Drawing more from one never shifts another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Where a run or an episode starts.
    Start = 0,
    /// Slips, and the noise on samples.
    World = 1,
    /// Sensor errors.
    Sensor = 2,
    /// The agent's own choices.
    Agent = 3,
    /// Random maps and rearrangements.
    Layout = 4,
}

impl Stream {
    /// This stream's generator for one round or episode of the run with `seed`.
    pub fn of(self, seed: u64, period: u32) -> Random {
        Random::seed_from_u64(mix(mix(0, seed), u64::from(period) << 8 | self as u64))
    }
}

/// Stirs `value` into `hash` with the SplitMix64 finaliser.
pub(crate) fn mix(hash: u64, value: u64) -> u64 {
    let x = (hash ^ value).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

/// The highest of `values`.
pub fn highest(values: &[f64]) -> f64 {
    // Unlike `f64::max`, which must look out for NaN, a comparison is one instruction.
    let higher = |best, &value| if value > best { value } else { best };
    values.iter().fold(f64::NEG_INFINITY, higher)
}

/// The position of the first highest value: for planners, whose answer must not vary.
pub fn first_best(values: impl IntoIterator<Item = f64>) -> usize {
    let better = |best: (usize, f64), next: (usize, f64)| if next.1 > best.1 { next } else { best };
    values.into_iter().enumerate().fold((0, f64::NEG_INFINITY), better).0
}

/// The position of a highest value, with ties drawn by lot: for learners, which would otherwise
/// lean toward their first action.
pub fn any_best(values: &[f64], random: &mut Random) -> usize {
    let best = highest(values);
    let mut tied = (0..values.len()).filter(|&position| values[position] == best);
    match tied.clone().count() {
        // Adding up at most one position finds it without a branch that could be mispredicted.
        0 | 1 => tied.sum(),
        ties => tied.nth(random.random_range(0..ties)).unwrap_or(0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_are_drawn_evenly() {
        let mut random = Stream::Agent.of(1, 0);
        let mut wins = [0; 4];
        for _ in 0..3000 {
            wins[any_best(&[2.0, 1.0, 2.0, 2.0], &mut random)] += 1;
        }
        assert_eq!(wins[1], 0);
        assert!([0, 2, 3].iter().all(|&tied| (900..1100).contains(&wins[tied])), "{wins:?}");
    }

    #[test]
    fn seeds_periods_and_streams_never_coincide() {
        let mut first_draws = std::collections::HashSet::new();
        for stream in [Stream::Start, Stream::World, Stream::Sensor, Stream::Agent] {
            for (seed, period) in (0..300).flat_map(|seed| (0..10).map(move |at| (seed, at))) {
                assert!(first_draws.insert(stream.of(seed, period).random::<u64>()));
            }
        }
    }
}
