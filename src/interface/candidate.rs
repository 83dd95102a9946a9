//! The options that an agent puts forward in a round.

use smallvec::SmallVec;

use crate::math::{Cell, Move, Shape};

/// Why a move was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motive {
    /// The agent's policy chose it.
    Policy,
    /// It was drawn at random.
    Random,
}

/// One move of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hop {
    /// The move, or `None` for a jump to anywhere.
    pub step: Option<Move>,
    /// Where it lands.
    pub to: Cell,
    /// Why it was made.
    pub motive: Motive,
}

/// Where along a candidate the target is to be sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// Nowhere, for free.
    Nothing,
    /// At the end, for one sample.
    End,
    /// After every move, for one sample each.
    EveryMove,
}

/// A path that the agent could take, and what the target said about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// Where it starts.
    pub from: Cell,
    /// Its moves.
    pub hops: SmallVec<[Hop; 8]>,
    /// What the agent wants measured.
    pub probe: Probe,
    /// The reward that the agent expects at the end, if not the source's.
    pub predicted: Option<f64>,
    /// One reading per probed cell. It is empty until the sample phase, and stays so when a trial
    /// at a lab bench fails.
    pub measured: SmallVec<[f64; 1]>,
}

impl Candidate {
    /// A path with no moves yet.
    pub fn new(from: Cell, probe: Probe) -> Self {
        Self { from, hops: SmallVec::new(), probe, predicted: None, measured: SmallVec::new() }
    }

    /// Adds a move on a grid of `shape`.
    pub fn walk(&mut self, shape: Shape, step: Move, motive: Motive) {
        self.hops.push(Hop { step: Some(step), to: shape.step(self.end(), step), motive });
    }

    /// Adds a jump straight to `to`.
    pub fn jump(&mut self, to: Cell, motive: Motive) {
        self.hops.push(Hop { step: None, to, motive });
    }

    /// Where the path ends.
    pub fn end(&self) -> Cell {
        self.hops.last().map_or(self.from, |hop| hop.to)
    }

    /// Each move with the cell that it leaves.
    pub fn legs(&self) -> impl Iterator<Item = (Cell, Hop)> {
        let starts = std::iter::once(self.from).chain(self.hops.iter().map(|hop| hop.to));
        starts.zip(self.hops.iter().copied())
    }

    /// The cells to be sampled, in the order of `measured`.
    pub fn probed(&self) -> impl Iterator<Item = Cell> {
        let along = if self.probe == Probe::EveryMove { &self.hops[..] } else { &[] };
        along.iter().map(|hop| hop.to).chain((self.probe == Probe::End).then(|| self.end()))
    }

    /// The reading at the end of the path.
    pub fn final_reward(&self) -> Option<f64> {
        self.measured.last().copied()
    }
}
