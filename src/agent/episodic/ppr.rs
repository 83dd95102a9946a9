//! Fernández, García and Veloso, *Probabilistic Policy Reuse for Inter-task Transfer Learning*:
//! PRQ-learning with the source policy as its library.

use std::sync::Arc;

use rand::RngExt;

use super::layout::Layout;
use super::q_table::{self, QTable};
use crate::agent::{AgentSpec, Brief, Build, Origin};
use crate::interface::text::rough;
use crate::interface::{
    Candidate, Decision, EpisodeAgent, Explanation, Model, Notice, Param, Range, Settings,
    Transition, Turn, View,
};
use crate::math::mdp::State;

pub const SPEC: AgentSpec = AgentSpec {
    name: "ppr",
    label: "PPR",
    about: "Probabilistic policy reuse: Q-learning that explores by following the source policy",
    origin: Origin::Baseline,
    params: &[PSI, NU, TAU_STEP, ALPHA, EPSILON, INITIAL],
    sees_target: false,
    build: Build::Episodes(&[], |brief| Ok(Box::new(Ppr::new(brief)))),
};

const PSI: Param =
    Param::fraction("psi", 1.0, "Chance of following the source policy at an episode's start")
        .symbol("ψ");
const NU: Param = Param::new(
    "nu",
    Range::Real { default: 1.0, min: 0.0, max: 1.0, step: 0.005 },
    "What that chance is multiplied by at each step",
)
.symbol("ν");
const TAU_STEP: Param = Param::fraction(
    "tau_step",
    0.05,
    "How much more each episode favours the policy that has paid best",
)
.symbol("Δτ");
const ALPHA: Param = q_table::alpha(0.5);
const EPSILON: Param = q_table::epsilon(0.0);
const INITIAL: Param = q_table::initial(-40.0);

const PSEUDOCODE: &[&str] = &[
    "each episode: reuse or not, by softmax",
    "  of τ × each choice's mean return W",
    "if reusing, with chance ψ: source policy",
    "else ε-greedy on Q",
    "Q(s,a) += α(r + γ max Q(s′) − Q(s,a))",
    "ψ ×= ν",
];

/// The mean return W of the episodes played one way.
#[derive(Clone, Copy, Default)]
struct Gain {
    mean: f64,
    episodes: u32,
}

#[derive(Clone)]
struct Ppr {
    table: QTable,
    settings: Arc<Settings>,
    alpha: f64,
    epsilon: f64,
    nu: f64,
    /// The gains of the new policy and of reuse.
    gains: [Gain; 2],
    /// Whether this episode reuses the source policy, once that is drawn.
    reusing: Option<bool>,
    psi: f64,
    total: f64,
    discounting: f64,
    followed_source: bool,
}

impl Ppr {
    fn new(&Brief { source, settings, .. }: &Brief<Model>) -> Self {
        Self {
            table: QTable::new(Layout::new(source), settings.real(&INITIAL)),
            settings: Arc::new(settings.clone()),
            alpha: settings.real(&ALPHA),
            epsilon: settings.real(&EPSILON),
            nu: settings.real(&NU),
            gains: Default::default(),
            reusing: None,
            psi: 0.0,
            total: 0.0,
            discounting: 1.0,
            followed_source: false,
        }
    }

    fn begin_episode(&mut self, turn: &mut Turn) {
        let tau = self.settings.real(&TAU_STEP) * f64::from(turn.period);
        let [own, reuse] = self.gains;
        // The paper starts W at 0, the least of its returns. Where returns are negative that would
        // favour the untried, so reuse goes first instead, and the new policy second.
        let reusing = match (own.episodes, reuse.episodes) {
            (_, 0) => true,
            (0, _) => false,
            _ => turn.random.random_bool(1.0 / (1.0 + (tau * (own.mean - reuse.mean)).exp())),
        };
        self.psi = if reusing { self.settings.real(&PSI) } else { 0.0 };
        (self.reusing, self.total, self.discounting) = (Some(reusing), 0.0, 1.0);
    }
}

impl EpisodeAgent for Ppr {
    fn act(&mut self, state: State, turn: &mut Turn) -> Decision {
        if self.reusing.is_none() {
            self.begin_episode(turn);
        }
        let layout = &self.table.layout;
        self.followed_source = turn.random.random_bool(self.psi);
        self.psi *= self.nu;
        Decision::Act(match layout.given(state) {
            Some(given) => given,
            None if self.followed_source => layout.source.best_action(state),
            None => self.table.choose(layout.row(state), self.epsilon, turn.random).0,
        })
    }

    fn observe(&mut self, transition: &Transition, _: &mut Turn) {
        if let Some(experience) = self.table.layout.experience(transition) {
            self.table.learn(experience, self.alpha);
        }
        self.total += self.discounting * transition.reward;
        self.discounting *= self.table.layout.source.discount();
        if let Some(reusing) = self.reusing.take_if(|_| transition.ending.is_some()) {
            let gain = &mut self.gains[usize::from(reusing)];
            gain.episodes += 1;
            gain.mean += (self.total - gain.mean) / f64::from(gain.episodes);
        }
    }

    fn notice(&mut self, notice: Notice<Arc<Model>>, _: &mut Turn) {
        if let Notice::Settings(settings) = notice {
            (self.alpha, self.epsilon) = (settings.real(&ALPHA), settings.real(&EPSILON));
        }
    }
}

impl View for Ppr {
    fn action_values(&self, state: State) -> Option<Vec<f64>> {
        Some(self.table.shown(state))
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let [own, reuse] = self.gains.map(|gain| rough(gain.mean));
        vec![("ψ", rough(self.psi)), ("W, reuse", reuse), ("W, own policy", own)]
    }

    fn reason(&self) -> Option<String> {
        let reason = match (self.reusing?, self.followed_source) {
            (false, _) => "This episode it relies on its own Q alone.",
            (true, false) => "The lot fell on its own Q rather than the source policy.",
            (true, true) => "The lot fell on the source policy.",
        };
        Some(reason.to_owned())
    }

    fn explain(&self, _: &[Candidate]) -> Option<Explanation> {
        let lit = if self.followed_source { 2..3 } else { 3..5 };
        Some(Explanation { pseudocode: PSEUDOCODE, lit, working: self.table.working() })
    }
}
