//! An agent of your own: SARSA, with the whole of gridhop around it.
//!
//! ```text
//! cargo run --example custom_agent -- hallways --agent sarsa
//! cargo run --example custom_agent -- compare hallways --agents sarsa,q-learning
//! ```

use gridhop::agent::{AgentSpec, Brief, Build, Origin, Registry};
use gridhop::interface::{Decision, Ending, EpisodeAgent, Model, Param, Transition, Turn, View};
use gridhop::math::Paged;
use gridhop::math::mdp::{Action, State};
use gridhop::math::random::any_best;
use gridhop::rand::RngExt;

const EPSILON: Param = Param::fraction("epsilon", 0.1, "Chance of a random action").symbol("ε");
const ALPHA: Param = Param::fraction("alpha", 0.25, "Learning rate").symbol("α");

pub(crate) const SARSA: AgentSpec = AgentSpec {
    name: "sarsa",
    label: "SARSA",
    about: "Learns the value of the policy that it follows, exploration and all",
    origin: Origin::Custom,
    params: &[EPSILON, ALPHA],
    sees_target: false,
    build: Build::Episodes(&[], build), // No worlds are named, so it runs in all of them.
};

/// A clone is a checkpoint, and with all randomness drawn from the `Turn`, rewinding just works.
#[derive(Clone)]
struct Sarsa {
    q: Paged<f64>,
    epsilon: f64,
    alpha: f64,
    gamma: f64,
    next_action: Action,
}

fn build(&Brief { source, settings, .. }: &Brief<Model>) -> gridhop::Result<Box<dyn EpisodeAgent>> {
    let q = Paged::filled(source.states(), source.actions().len(), 0.0);
    let (epsilon, alpha) = (settings.real(&EPSILON), settings.real(&ALPHA));
    Ok(Box::new(Sarsa { q, epsilon, alpha, gamma: source.discount(), next_action: 0 }))
}

impl EpisodeAgent for Sarsa {
    fn placed(&mut self, state: State, turn: &mut Turn) {
        self.next_action = if turn.random.random_bool(self.epsilon) {
            turn.random.random_range(0..self.q[state].len())
        } else {
            any_best(&self.q[state], turn.random)
        };
    }

    fn act(&mut self, _: State, _: &mut Turn) -> Decision {
        Decision::Act(self.next_action)
    }

    fn observe(&mut self, step: &Transition, turn: &mut Turn) {
        self.placed(step.next, turn);
        let later = match step.ending {
            Some(Ending::Terminal) => 0.0,
            Some(Ending::Truncated) | None => self.q[step.next][self.next_action],
        };
        let value = &mut self.q[step.state][step.action];
        *value += self.alpha * (step.reward + self.gamma * later - *value);
    }
}

/// This one answer gives the screen its value map, policy arrows and cursor readout.
impl View for Sarsa {
    fn action_values(&self, state: State) -> Option<Vec<f64>> {
        Some(self.q[state].to_vec())
    }
}

fn main() -> std::process::ExitCode {
    gridhop::main(Registry::default().with_agent(&SARSA))
}
