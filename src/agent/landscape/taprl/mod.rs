//! TAPRL: temporal abstraction in physics-guided reinforcement learning.
//!
//! Alam, Shtein, Barton and Hoelzle, *Sample efficient transfer in reinforcement learning for high
//! variable cost environments with an inaccurate source reward model*, section III-B.

mod params;
mod view;

use std::sync::Arc;

use rand::RngExt;

use self::params::{Knobs, Utility};
use self::view::Doing;
use crate::agent::{AgentSpec, Brief, Build, Origin};
use crate::interface::{Candidate, Event, Motive, Notice, Probe, RoundAgent, Turn};
use crate::math::random::{Random, any_best, highest};
use crate::math::{Cell, Grid, Paged};
use crate::world::Landscape;

pub const SPEC: AgentSpec = AgentSpec {
    name: "taprl",
    label: "TAPRL",
    about: "Builds options from the source policy, measures only their ends and follows the best",
    origin: Origin::Paper,
    params: params::ALL,
    sees_target: false,
    build: Build::Rounds(|brief| Ok(Box::new(Taprl::new(brief)?))),
};

#[derive(Clone)]
pub struct Taprl {
    source: Arc<Landscape>,
    /// Starts as the source's Q*, and is tuned by every sample.
    q: Paged<f64>,
    knobs: Knobs,
    preferred: Cell,
    doing: Doing,
}

impl Taprl {
    pub fn new(brief: &Brief<Landscape>) -> anyhow::Result<Self> {
        Ok(Self {
            source: brief.source.clone(),
            q: params::source_q(brief),
            knobs: Knobs::from(brief.settings),
            preferred: params::preferred_cell(brief)?,
            doing: Doing::Nothing,
        })
    }

    /// Algorithm 1: Δ moves in the source, each random with probability ε and greedy otherwise.
    fn create_option(&self, start: Cell, random: &mut Random) -> Candidate {
        let (shape, moves) = (self.source.shape(), self.source.moves());
        let probe = if self.knobs.utility == Utility::Sum { Probe::EveryMove } else { Probe::End };
        let mut option = Candidate::new(start, probe);
        for _ in 0..self.knobs.option_length {
            let (action, motive) = if random.random::<f64>() < self.knobs.epsilon {
                (random.random_range(0..moves.len()), Motive::Random)
            } else {
                (any_best(&self.q[shape.index(option.end())], random), Motive::Policy)
            };
            option.walk(shape, moves[action], motive);
        }
        option
    }

    /// One Q-learning update of the option's last move: the only one that met the target.
    fn update(&mut self, option: &Candidate, turn: &mut Turn) -> Option<view::Update> {
        let (from, last) = option.legs().last()?;
        let (state, next) = (self.source.shape().index(from), self.source.shape().index(last.to));
        let action = self.source.action(last.step?)?;
        let reward = option.final_reward()?;

        let before = self.q[state][action];
        let best_next = highest(&self.q[next]);
        let Knobs { alpha, update_gamma, .. } = self.knobs;
        let after = before + alpha * (reward + update_gamma * best_next - before);
        self.q[state][action] = after;

        turn.events.push(Event::Updated { state, action, before, after });
        Some(view::Update { from, action, before, reward, best_next, after, alpha, update_gamma })
    }

    /// The utility U of Equation 6.
    fn utility(&self, option: &Candidate) -> f64 {
        match (self.knobs.utility, option.final_reward()) {
            (_, None) => f64::NEG_INFINITY,
            (Utility::Sum, _) => option.measured.iter().sum(),
            (Utility::Preferred, _) if option.end() == self.preferred => f64::INFINITY,
            (Utility::Final | Utility::Preferred, Some(reward)) => reward,
        }
    }
}

impl RoundAgent for Taprl {
    fn propose(&mut self, here: Cell, candidates: &mut Vec<Candidate>, turn: &mut Turn) {
        candidates.extend((0..self.knobs.options).map(|_| self.create_option(here, turn.random)));
        self.doing = Doing::Proposing;
    }

    fn learn(&mut self, candidates: &[Candidate], turn: &mut Turn) {
        let updates = candidates.iter().filter_map(|option| self.update(option, turn));
        let largest = updates.max_by(|a, b| a.size().total_cmp(&b.size()));
        self.doing = Doing::Learning(largest);
    }

    /// Equation 6: the option of highest utility.
    fn choose(&mut self, candidates: &[Candidate], turn: &mut Turn) -> usize {
        let utilities: Vec<f64> = candidates.iter().map(|option| self.utility(option)).collect();
        let best = any_best(&utilities, turn.random);
        self.doing = Doing::Choosing { best, utility: utilities[best] };
        best
    }

    fn samples_per_round(&self) -> u32 {
        match self.knobs.utility {
            Utility::Sum => self.knobs.options * self.knobs.option_length,
            Utility::Final | Utility::Preferred => self.knobs.options,
        }
    }

    fn notice(&mut self, notice: Notice<Grid<f64>>, _: &mut Turn) {
        if let Notice::Settings(settings) = notice {
            self.knobs = Knobs::from(settings);
        }
    }
}
