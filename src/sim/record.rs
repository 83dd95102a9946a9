//! What a run has done so far.

use super::Moment;
use crate::interface::{Ending, Event};
use crate::math::random::mix;
use crate::math::{Cell, Log, Paged, Shape};

/// The result of one round or episode.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// The noise-free reward of a round's last cell, or an episode's discounted return.
    pub reward: f64,
    /// The samples of the target that it took. In an episode, each action is one.
    pub samples: u32,
    /// How an episode ended.
    pub ending: Option<Ending>,
}

/// A notable event and when it happened.
#[derive(Clone, Debug, PartialEq)]
pub struct Logged {
    /// When.
    pub at: Moment,
    /// What.
    pub event: Event,
}

/// The history of a run. Clones share most of it.
#[derive(Clone, Debug)]
pub struct Record {
    /// One score for each finished round or episode.
    pub scores: Log<Score>,
    /// The notable events.
    pub log: Log<Logged>,
    /// The cells passed since the agent was last put down, by the start of a run or an episode or by hand.
    pub trail: Log<Cell>,
    /// The samples of the target taken.
    pub samples: u64,
    /// The alarms raised.
    pub alarms: u32,
    /// When and where, so that nobody has to search the log for them.
    pub(crate) alarm_log: Log<(Moment, Cell)>,
    /// The visits to the most visited cell.
    pub most_visits: u32,
    /// A hash of every cell passed, by which a replay can tell that it differs.
    pub checksum: u64,
    shape: Shape,
    visits: Paged<u32>,
}

impl Record {
    pub(super) fn new(shape: Shape) -> Self {
        Self {
            scores: Log::default(),
            log: Log::default(),
            trail: Log::default(),
            samples: 0,
            alarms: 0,
            alarm_log: Log::default(),
            most_visits: 0,
            checksum: 0,
            shape,
            visits: Paged::filled(shape.area(), 1, 0),
        }
    }

    /// How many rounds or actions have ended on `cell`.
    pub fn visits(&self, cell: Cell) -> u32 {
        self.visits[self.shape.index(cell)][0]
    }

    pub(super) fn pass(&mut self, cell: Cell) {
        self.trail.push(cell);
        self.checksum = mix(self.checksum, self.shape.index(cell) as u64);
    }

    pub(super) fn restart_trail(&mut self, cell: Cell) {
        self.trail = Log::default();
        self.pass(cell);
    }

    pub(super) fn visit(&mut self, cell: Cell) {
        let visits = &mut self.visits[self.shape.index(cell)][0];
        *visits += 1;
        self.most_visits = self.most_visits.max(*visits);
    }
}
