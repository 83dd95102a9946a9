//! The optimal policy of one model, followed whatever happens.

use std::sync::Arc;

use crate::agent::{AgentSpec, Build, Origin};
use crate::interface::{Decision, EpisodeAgent, Model, Notice, Turn, View};
use crate::math::Cell;
use crate::math::mdp::State;

pub const SOURCE: AgentSpec = AgentSpec {
    name: "source",
    label: "source policy",
    about: "Follows the source's optimal policy and never learns",
    origin: Origin::Reference,
    params: &[],
    sees_target: false,
    build: Build::Episodes(&[], |brief| Ok(Box::new(Fixed(brief.best_model().clone())))),
};

pub const ORACLE: AgentSpec = AgentSpec {
    name: "oracle",
    label: "oracle",
    about: "Sees the target and follows its optimal policy",
    sees_target: true,
    ..SOURCE
};

#[derive(Clone)]
struct Fixed(Arc<Model>);

impl EpisodeAgent for Fixed {
    fn act(&mut self, state: State, _: &mut Turn) -> Decision {
        Decision::Act(self.0.best_action(state))
    }

    fn notice(&mut self, notice: Notice<Arc<Model>>, _: &mut Turn) {
        if let Notice::Target(target) = notice {
            self.0 = target.clone();
        }
    }
}

impl View for Fixed {
    fn action_values(&self, state: State) -> Option<Vec<f64>> {
        Some(self.0.action_values(state).collect())
    }

    fn believes_blocked(&self, cell: Cell) -> Option<bool> {
        Some(self.0.plan()[cell].blocks())
    }
}
