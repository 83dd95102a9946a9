//! A reward for each cell, and moves that always go as intended.
//!
//! Both worlds of Alam, Shtein, Barton and Hoelzle, *Sample efficient transfer in reinforcement
//! learning for high variable cost environments with an inaccurate source reward model*, are of
//! this kind. A move is clamped at the border, and pays the reward of the cell that it enters.

mod solve;

use std::sync::{Arc, OnceLock};

use rand::RngExt;
use rand_distr::StandardNormal;

use crate::interface::{Axes, Param, Range, Settings};
use crate::math::mdp::{Action, Mdp, Outcome, State};
use crate::math::random::{Random, first_best};
use crate::math::{Cell, Grid, Move, Shape};

/// The length of a run.
pub const ROUNDS: Param = Param::whole("rounds", 100, 1, 100_000, "Rounds in a run");

/// How many options an agent may put forward in a round.
pub const OPTIONS: Param = Param::whole("options", 5, 1, 100, "Options proposed in a round").live();

/// How many moves an option has.
pub const LENGTH: Param =
    Param::whole("length", 5, 1, 100, "Moves in an option").symbol("Δ").live();

/// How unreliable a sample is.
pub const NOISE: Param = Param::new(
    "noise",
    Range::Real { default: 0.0, min: 0.0, max: MAX_REWARD, step: 0.5 },
    "Standard deviation of the noise on a sample",
)
.symbol("σ");

/// The discount at which a landscape is solved.
pub const GAMMA: Param = Param::new(
    "gamma",
    Range::Real { default: 0.98, min: 0.0, max: 0.9999, step: 0.01 },
    "Discount at which the source is solved",
)
.symbol("γ");

/// Which moves there are.
pub const MOVES: Param =
    Param::new("moves", Range::Words(&["king", "rook"]), "Eight moves and stay, or four and stay");

pub(crate) const PARAMS: &[Param] = &[OPTIONS, LENGTH, ROUNDS, NOISE, GAMMA, MOVES];

/// The largest size of a reward, which leaves room to sum and square them.
pub const MAX_REWARD: f64 = 1e100;

/// A reward map, with its exact solution on demand.
#[derive(Debug)]
pub struct Landscape {
    axes: Axes,
    rewards: Grid<f64>,
    range: (f64, f64),
    moves: &'static [Move],
    discount: f64,
    noise: f64,
    /// Where each move leads from each cell. Source, target and every painted version share it.
    successors: Arc<[u32]>,
    /// Boxed, because a lock in the struct itself makes hot loops read every field again and again.
    values: Box<OnceLock<Vec<f64>>>,
}

impl Landscape {
    /// A landscape of `rewards`, which has the shape that `axes` span.
    pub fn new(axes: Axes, rewards: Grid<f64>, settings: &Settings) -> Arc<Self> {
        let shape = rewards.shape();
        assert_eq!(shape, axes.shape(), "the axes span the rewards");
        let moves: &[Move] =
            if settings.word(&MOVES) == "rook" { &Move::ROOK } else { &Move::KING };
        let mut successors = Vec::with_capacity(shape.area() * moves.len());
        for cell in shape.cells() {
            successors.extend(moves.iter().map(|&step| shape.index(shape.step(cell, step)) as u32));
        }
        Arc::new(Self {
            axes,
            range: rewards.range(),
            rewards,
            moves,
            discount: settings.real(&GAMMA),
            noise: settings.real(&NOISE),
            successors: successors.into(),
            values: Box::default(),
        })
    }

    /// The same axes and rules with other rewards.
    pub fn with_rewards(&self, rewards: Grid<f64>) -> Arc<Self> {
        assert_eq!(rewards.shape(), self.shape(), "the axes span the rewards");
        Arc::new(Self {
            axes: self.axes.clone(),
            range: rewards.range(),
            rewards,
            successors: self.successors.clone(),
            values: Box::default(),
            ..*self
        })
    }

    /// What the columns and rows mean.
    pub fn axes(&self) -> &Axes {
        &self.axes
    }

    /// The size of the map.
    pub fn shape(&self) -> Shape {
        self.rewards.shape()
    }

    /// The noise-free rewards.
    pub fn rewards(&self) -> &Grid<f64> {
        &self.rewards
    }

    /// The lowest and the highest reward.
    pub fn range(&self) -> (f64, f64) {
        self.range
    }

    /// The first cell with the highest reward.
    pub fn summit(&self) -> Cell {
        self.shape().cell(first_best(self.rewards.values().iter().copied()))
    }

    /// The moves, in the order of their action numbers.
    pub fn moves(&self) -> &'static [Move] {
        self.moves
    }

    /// The action number of `step`, if this landscape has that move.
    pub fn action(&self, step: Move) -> Option<Action> {
        self.moves.iter().position(|&known| known == step)
    }

    /// Where each move leads from the cell numbered `state`.
    fn successors(&self, state: State) -> impl Iterator<Item = State> {
        let moves = self.moves.len();
        self.successors[state * moves..][..moves].iter().map(|&next| next as State)
    }

    /// The reward of `cell` with fresh noise.
    pub(crate) fn sample(&self, cell: Cell, random: &mut Random) -> f64 {
        self.rewards[cell] + self.noise * random.sample::<f64, _>(StandardNormal)
    }

    /// The optimal value of every cell, in reading order.
    pub fn values(&self) -> &[f64] {
        self.values.get_or_init(|| solve::values(self))
    }

    /// The optimal value of each move from the cell numbered `state`.
    pub fn action_values(&self, state: State) -> impl Iterator<Item = f64> {
        let values = self.values();
        (0..self.moves.len()).map(move |action| self.action_value(values, state, action))
    }

    /// The first optimal move from `cell`.
    pub fn best_move(&self, cell: Cell) -> Move {
        self.moves[first_best(self.action_values(self.shape().index(cell)))]
    }
}

impl Mdp for Landscape {
    fn states(&self) -> usize {
        self.shape().area()
    }

    fn actions(&self) -> usize {
        self.moves.len()
    }

    fn discount(&self) -> f64 {
        self.discount
    }

    #[inline]
    fn outcomes(&self, state: State, action: Action) -> impl Iterator<Item = Outcome> {
        let next = self.successors[state * self.moves.len() + action] as State;
        let reward = self.rewards.values()[next];
        std::iter::once(Outcome { probability: 1.0, next, reward, terminal: false })
    }
}
