//! The change-point detector of one cell, with enough of its past to draw the paper's Figure 1.

use std::sync::Arc;

use crate::interface::{DetectorReading, DetectorTrace, Settings};
use crate::math::changepoint::{Beta, Detector};
use crate::world::home::SENSOR;

/// The change likelihood above which an alarm is raised.
pub const THRESHOLD: f64 = 0.8;

const RUN_LENGTHS: usize = 16;

/// What is known of a cell just after an unknown change.
const OPEN_MINDED: Beta = Beta { yes: 0.5, no: 0.5 };

/// A trace holds at least this many of the latest readings, and fewer than twice as many.
const REMEMBERED: usize = 64;

/// How a cell is expected to read, where a yes is "blocked", and how often cells change.
#[derive(Clone, Copy)]
pub struct Priors {
    /// For a cell that the first map shows as free.
    pub at_first: Beta,
    free: Beta,
    blocked: Beta,
    hazard: f64,
}

impl From<&Settings> for Priors {
    fn from(settings: &Settings) -> Self {
        let (free, blocked, hazard) = if settings.flag(&SENSOR) {
            (Beta { yes: 5.0, no: 95.0 }, Beta { yes: 95.0, no: 5.0 }, 0.001)
        } else {
            // A slip into a wall can feel like a bump, but nothing ever enters a blocked cell.
            (Beta { yes: 2.0, no: 18.0 }, Beta { yes: 19.9, no: 0.1 }, 0.01)
        };
        Self { at_first: free, free, blocked, hazard }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    /// A reading, which may be wrong.
    Read { blocked: bool },
    /// The robot stands on a cell that it believed blocked, which is proof.
    StoodOn,
}

impl Evidence {
    pub fn says_blocked(self) -> bool {
        self == Self::Read { blocked: true }
    }
}

/// A believed state, and the detector that watches for its end.
#[derive(Clone)]
struct Verdict {
    blocked: bool,
    detector: Detector,
}

impl Verdict {
    fn new(blocked: bool, priors: &Priors, free: Beta) -> Self {
        let first = if blocked { priors.blocked } else { free };
        let detector = Detector::new(first, OPEN_MINDED, priors.hazard).keeping(RUN_LENGTHS);
        Self { blocked, detector }
    }

    /// The change likelihood after `evidence`.
    fn weigh(&mut self, evidence: Evidence) -> f64 {
        self.detector.update(evidence.says_blocked());
        match evidence {
            Evidence::Read { .. } => self.detector.mass_expecting(!self.blocked),
            Evidence::StoodOn => 1.0,
        }
    }

    fn flip_if_alarmed(&mut self, likelihood: f64, priors: &Priors) {
        if likelihood > THRESHOLD {
            *self = Self::new(!self.blocked, priors, priors.free);
        }
    }
}

/// Keeping every posterior would make checkpoints huge, so a watch keeps the evidence and an old
/// verdict, and works the posteriors out again when the screen asks.
#[derive(Clone)]
pub struct Watch {
    priors: Priors,
    now: Verdict,
    evidence: Vec<Evidence>,
    /// The verdict before any of `evidence`, and after the first [`REMEMBERED`] of it.
    earlier: [Arc<Verdict>; 2],
}

impl Watch {
    pub fn new(blocked: bool, priors: Priors) -> Self {
        let now = Verdict::new(blocked, &priors, priors.at_first);
        let start = Arc::new(now.clone());
        Self { priors, now, evidence: Vec::new(), earlier: [start.clone(), start] }
    }

    /// The change likelihood after `evidence`. Above [`THRESHOLD`], the watch starts afresh on the
    /// opposite belief.
    pub fn weigh(&mut self, evidence: Evidence) -> f64 {
        let likelihood = self.now.weigh(evidence);
        self.now.flip_if_alarmed(likelihood, &self.priors);
        self.evidence.push(evidence);
        if self.evidence.len() == 2 * REMEMBERED {
            self.evidence.drain(..REMEMBERED);
            self.earlier.swap(0, 1);
        }
        if self.evidence.len() == REMEMBERED {
            self.earlier[1] = Arc::new(self.now.clone());
        }
        likelihood
    }

    pub fn trace(&self) -> DetectorTrace {
        let mut verdict = Verdict::clone(&self.earlier[0]);
        let replay = |&evidence: &Evidence| {
            let likelihood = verdict.weigh(evidence);
            let runs = verdict.detector.runs().iter().rev();
            let run_lengths = runs.map(|run| (run.length, run.probability)).collect();
            verdict.flip_if_alarmed(likelihood, &self.priors);
            DetectorReading { blocked: evidence.says_blocked(), likelihood, run_lengths }
        };
        DetectorTrace { threshold: THRESHOLD, readings: self.evidence.iter().map(replay).collect() }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::math::random::Stream;

    #[test]
    fn a_trace_replays_exactly_what_the_watch_reported() {
        let mut watch = Watch::new(false, Priors::from(&Settings::default()));
        let (mut random, mut reported) = (Stream::Sensor.of(1, 0), Vec::new());
        for time in 0..400 {
            let blocked = (time / 45 % 2 == 1) != random.random_bool(0.05);
            reported.push(watch.weigh(Evidence::Read { blocked }));
            let traced: Vec<f64> = watch.trace().readings.iter().map(|r| r.likelihood).collect();
            assert!(reported.ends_with(&traced));
            assert!((reported.len().min(REMEMBERED)..2 * REMEMBERED).contains(&traced.len()));
        }
        assert_eq!(reported.iter().filter(|&&likelihood| likelihood > THRESHOLD).count(), 8);
    }
}
