//! Correct the map and plan again, everywhere.
//!
//! SEAPoT plans locally to save effort, but planning for a whole home is cheap. `patch` detects
//! changes as SEAPoT does and always follows the best policy for its map. `mapper` is the same
//! robot without the source, and so measures what transfer is worth.

mod view;

use std::sync::{Arc, OnceLock};

use super::belief::Belief;
use super::doubt::Doubt;
use super::report::cheapest;
use super::watch::Priors;
use crate::agent::{AgentSpec, Brief, Build, Origin};
use crate::interface::{
    Decision, EpisodeAgent, Model, Param, Plan, Range, Reading, Tile, Transition, Turn,
};
use crate::math::Cell;
use crate::math::changepoint::Beta;
use crate::math::mdp::{Action, State};
use crate::world::home::MOVES;
use crate::world::home::navigation::{Approach, Costs, Pose, STEERING_TOLERANCE, move_costs};
use crate::world::home::states::{LANDMARKS, Situation};

pub const PATCH: AgentSpec = AgentSpec {
    name: "patch",
    label: "patch",
    about: "Detects changes as SEAPoT does, corrects its map and plans again everywhere",
    origin: Origin::Ours,
    params: &[],
    sees_target: false,
    build: Build::Episodes(&["home"], |brief| {
        Patch::boxed(brief, brief.source.plan().clone(), brief.settings.into())
    }),
};

pub const MAPPER: AgentSpec = AgentSpec {
    name: "mapper",
    label: "cell mapper",
    about: "No transfer: starts from an empty plan, maps each cell and plans on that",
    origin: Origin::Baseline,
    params: &[PRESUMPTION],
    sees_target: false,
    build: Build::Episodes(&["home"], |brief| {
        let empty = brief.source.plan().map(|&tile| if tile.blocks() { Tile::Floor } else { tile });
        let mut priors = Priors::from(brief.settings);
        priors.at_first = Beta { yes: 0.5, no: 0.5 + brief.settings.real(&PRESUMPTION) };
        Patch::boxed(brief, empty, priors)
    }),
};

const PRESUMPTION: Param = Param::new(
    "presumption",
    Range::Real { default: 1.5, min: 0.0, max: 10.0, step: 0.5 },
    "How many readings of \"free\" an unseen cell is credited with",
);

/// Why the robot took an action.
#[derive(Clone, Copy)]
enum Motive {
    Handling,
    Doubting(Cell),
    Planned([f64; MOVES]),
}

#[derive(Clone)]
struct Patch {
    belief: Belief,
    /// The expected steps to each landmark on the map, each found when it is first needed.
    costs: Arc<[OnceLock<Costs>; LANDMARKS]>,
    corrections: u32,
    doubt: Doubt,
    last: Option<(Situation, Motive)>,
}

impl Patch {
    fn boxed(
        brief: &Brief<Model>,
        map: Plan,
        priors: Priors,
    ) -> anyhow::Result<Box<dyn EpisodeAgent>> {
        let belief = Belief::new(super::numbering(brief.source)?, map, priors);
        let (costs, corrections, doubt, last) = Default::default();
        Ok(Box::new(Self { belief, costs, corrections, doubt, last }))
    }

    fn sense(&mut self, state: State, readings: &[Reading], turn: &mut Turn) {
        let here = self.belief.numbering.situation(state).pose.cell;
        let alarms = self.belief.sense(here, readings, turn);
        if !alarms.is_empty() {
            self.corrections += alarms.len() as u32;
            self.costs = Arc::default();
            self.doubt.rethink(&self.belief);
        }
    }

    fn choose(&mut self, now: Situation, turn: &mut Turn) -> (Action, Motive) {
        if let Some(action) = self.belief.numbering.handling(now) {
            (action, Motive::Handling)
        } else if let Some((action, doubted)) = self.doubt.step(now, &self.belief, turn) {
            (action, Motive::Doubting(doubted))
        } else {
            let costs = self.move_costs(now.pose, now.goal());
            (cheapest(costs), Motive::Planned(costs))
        }
    }

    fn move_costs(&self, pose: Pose, goal: usize) -> [f64; MOVES] {
        let Belief { map, numbering, .. } = &self.belief;
        let plan = || Approach::new(map, numbering.landmarks[goal]).costs(STEERING_TOLERANCE);
        move_costs(map, self.costs[goal].get_or_init(plan), pose)
    }
}

impl EpisodeAgent for Patch {
    fn placed(&mut self, state: State, turn: &mut Turn) {
        self.last = None;
        self.sense(state, &[], turn);
    }

    fn act(&mut self, state: State, turn: &mut Turn) -> Decision {
        let now = self.belief.numbering.situation(state);
        let (action, motive) = self.choose(now, turn);
        self.last = Some((now, motive));
        Decision::Act(action)
    }

    fn observe(&mut self, transition: &Transition, turn: &mut Turn) {
        self.sense(transition.next, &transition.readings, turn);
    }
}
