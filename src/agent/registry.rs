//! The list of worlds and agents that every screen and command draws on.

use super::{AgentSpec, BUILT_IN, Build};
use crate::interface::text::unknown;
use crate::interface::{Param, WorldSpec};
use crate::world::{self, episodic, landscape};

/// A kind of world.
#[derive(Clone, Copy, Debug)]
pub enum WorldKind {
    /// A reward map that is searched in rounds.
    Landscape,
    /// A floor plan that is played in episodes.
    Episodic(&'static WorldSpec),
}

impl WorldKind {
    /// Its name after `world =` in a scenario.
    pub fn name(self) -> &'static str {
        match self {
            Self::Landscape => "landscape",
            Self::Episodic(spec) => spec.name,
        }
    }

    /// The agent that runs in it when a scenario names none.
    pub fn default_agent(self) -> &'static str {
        match self {
            Self::Landscape => "taprl",
            Self::Episodic(spec) => spec.default_agent,
        }
    }

    /// What a run in it is divided into.
    pub fn period(self) -> &'static str {
        match self {
            Self::Landscape => "round",
            Self::Episodic(_) => "episode",
        }
    }

    /// Its parameters, which hold for every agent in it.
    pub fn params(self) -> impl Iterator<Item = &'static Param> + Clone {
        match self {
            Self::Landscape => landscape::PARAMS.iter().chain(&[][..]),
            Self::Episodic(spec) => spec.params.iter().chain(episodic::PARAMS),
        }
    }

    /// Whether `agent` can run in it.
    pub fn suits(self, agent: &AgentSpec) -> bool {
        match (self, &agent.build) {
            (Self::Landscape, Build::Rounds(_)) => true,
            (Self::Episodic(spec), Build::Episodes(worlds, _)) => {
                worlds.is_empty() || worlds.contains(&spec.name)
            }
            _ => false,
        }
    }
}

/// Everything that can be asked for by name. The default holds what comes with gridhop.
#[derive(Clone, Debug)]
pub struct Registry {
    agents: Vec<&'static AgentSpec>,
    worlds: Vec<&'static WorldSpec>,
    scenarios: Vec<(&'static str, &'static str)>,
}

impl Default for Registry {
    fn default() -> Self {
        Self { agents: BUILT_IN.concat(), worlds: world::BUILT_IN.to_vec(), scenarios: Vec::new() }
    }
}

impl Registry {
    /// Adds an agent.
    pub fn with_agent(mut self, agent: &'static AgentSpec) -> Self {
        self.agents.push(agent);
        self
    }

    /// Adds an episodic world.
    pub fn with_world(mut self, world: &'static WorldSpec) -> Self {
        self.worlds.push(world);
        self
    }

    /// Adds a scenario, given as the text of its TOML file.
    pub fn with_scenario(mut self, name: &'static str, toml: &'static str) -> Self {
        self.scenarios.push((name, toml));
        self
    }

    /// Every kind of world.
    pub fn worlds(&self) -> impl Iterator<Item = WorldKind> {
        std::iter::once(WorldKind::Landscape)
            .chain(self.worlds.iter().map(|spec| WorldKind::Episodic(spec)))
    }

    /// The kind of world called `name`, or a suggestion.
    pub fn world(&self, name: &str) -> Result<WorldKind, String> {
        let found = self.worlds().find(|world| world.name() == name);
        found.ok_or_else(|| unknown("world", name, self.worlds().map(WorldKind::name)))
    }

    /// Every agent.
    pub fn agents(&self) -> impl Iterator<Item = &'static AgentSpec> + Clone {
        self.agents.iter().copied()
    }

    /// The agents that can run in `world`. Of several with one name, that is the first.
    pub fn agents_for(&self, world: WorldKind) -> impl Iterator<Item = &'static AgentSpec> + Clone {
        let is_first = move |&(position, agent): &(usize, &AgentSpec)| {
            self.agents().position(|other| other.name == agent.name && world.suits(other))
                == Some(position)
        };
        self.agents().enumerate().filter(is_first).map(|(_, agent)| agent)
    }

    /// The agent called `name` for `world`, or a suggestion.
    pub fn agent(&self, name: &str, world: WorldKind) -> Result<&'static AgentSpec, String> {
        let suited = self.agents_for(world);
        let is_named = |agent: &&AgentSpec| agent.name.eq_ignore_ascii_case(name);
        suited.clone().find(is_named).ok_or_else(|| {
            let names = suited.map(|agent| agent.name);
            if self.agents().any(|agent| is_named(&agent)) {
                let names = names.collect::<Vec<_>>().join(", ");
                format!("agent `{name}` does not run in a {}. These do: {names}", world.name())
            } else {
                unknown("agent", name, names)
            }
        })
    }

    /// The names and texts of the scenarios that were added.
    pub(crate) fn added_scenarios(&self) -> &[(&'static str, &'static str)] {
        &self.scenarios
    }
}
