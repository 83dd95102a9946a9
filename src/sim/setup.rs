//! Everything that the runs of one agent on one task have in common.

use std::sync::Arc;

use anyhow::bail;

use super::Script;
use crate::agent::{AgentSpec, Brief, Build, WorldKind};
use crate::interface::{Axes, EpisodeAgent, Model, Param, RoundAgent, Settings};
use crate::math::{Cell, Shape};
use crate::world::Landscape;
use crate::world::episodic::EPISODES;
use crate::world::landscape::ROUNDS;

/// A source to learn from for free, and a target to do well in.
#[derive(Clone)]
#[expect(missing_docs, reason = "the fields' names say it all")]
pub enum Task {
    /// Two reward maps.
    Landscape { source: Arc<Landscape>, target: Arc<Landscape> },
    /// Two floor plans.
    Episodic { source: Arc<Model>, target: Arc<Model> },
}

impl Task {
    /// The kind of world.
    pub fn world(&self) -> WorldKind {
        match self {
            Self::Landscape { .. } => WorldKind::Landscape,
            Self::Episodic { source, .. } => WorldKind::Episodic(source.spec()),
        }
    }

    /// The size of the map.
    pub fn shape(&self) -> Shape {
        match self {
            Self::Landscape { source, .. } => source.shape(),
            Self::Episodic { source, .. } => source.plan().shape(),
        }
    }

    /// What the columns and rows mean.
    pub fn axes(&self) -> Axes {
        match self {
            Self::Landscape { source, .. } => source.axes().clone(),
            Self::Episodic { .. } => Axes::counting(self.shape()),
        }
    }
}

/// An agent before its first step, with the worlds that it was built for.
pub(super) enum Prototype {
    Rounds { agent: Box<dyn RoundAgent>, source: Arc<Landscape>, target: Arc<Landscape> },
    Episodes { agent: Box<dyn EpisodeAgent>, source: Arc<Model>, target: Arc<Model> },
}

/// One agent, ready to run on one task with any seed.
pub struct Setup {
    /// The agent.
    pub agent: &'static AgentSpec,
    /// The worlds as they are at the start.
    pub task: Task,
    /// The world's settings and the agent's, as they are at the start.
    pub settings: Settings,
    /// Where runs or episodes start; `None` leaves it to chance.
    pub start: Option<Cell>,
    /// The inputs that every run gets.
    pub script: Script,
    pub(super) prototype: Prototype,
}

impl Setup {
    /// Builds `agent`, which studies the source now so that no run has to.
    pub fn new(
        agent: &'static AgentSpec,
        task: Task,
        settings: Settings,
        start: Option<Cell>,
        script: Script,
    ) -> anyhow::Result<Arc<Self>> {
        let prototype = match (task.clone(), &agent.build) {
            (Task::Landscape { source, target }, Build::Rounds(build)) => {
                let agent = build(&brief(agent, &source, &target, &settings))?;
                Prototype::Rounds { agent, source, target }
            }
            (Task::Episodic { source, target }, Build::Episodes(_, build))
                if task.world().suits(agent) =>
            {
                let agent = build(&brief(agent, &source, &target, &settings))?;
                Prototype::Episodes { agent, source, target }
            }
            _ => bail!("agent `{}` does not run in a {}", agent.name, task.world().name()),
        };
        Ok(Arc::new(Self { agent, task, settings, start, script, prototype }))
    }

    /// The agent's parameters, then the world's.
    pub fn params(&self) -> impl Iterator<Item = &'static Param> + Clone + use<> {
        self.agent.params.iter().chain(self.task.world().params())
    }

    /// The parameter called `key`, if it can change in mid-run.
    pub fn live_param(&self, key: &str) -> Result<&'static Param, String> {
        match Param::find(key, self.params())? {
            param if param.live => Ok(param),
            _ => Err(format!("`{key}` cannot change in mid-run")),
        }
    }

    /// The number of rounds or episodes in a run.
    pub fn periods(&self) -> u32 {
        self.settings.whole(match self.task {
            Task::Landscape { .. } => &ROUNDS,
            Task::Episodic { .. } => &EPISODES,
        })
    }
}

/// Agents cannot peek: the target is withheld unless the agent declares that it sees it.
fn brief<'a, W>(
    agent: &AgentSpec,
    source: &'a Arc<W>,
    target: &'a Arc<W>,
    settings: &'a Settings,
) -> Brief<'a, W> {
    Brief { source, target: agent.sees_target.then_some(target), settings }
}
