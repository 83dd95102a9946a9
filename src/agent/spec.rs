//! How an agent introduces itself.

use std::sync::Arc;

use crate::interface::{EpisodeAgent, Model, Param, RoundAgent, Settings};
use crate::world::Landscape;

/// An agent as the registry knows it. Agents for different worlds may share a name.
#[derive(Debug)]
pub struct AgentSpec {
    /// Its name after `--agent`.
    pub name: &'static str,
    /// Its name on screen and in figures.
    pub label: &'static str,
    /// What it does, in one line.
    pub about: &'static str,
    /// Where it comes from.
    pub origin: Origin,
    /// Its own parameters.
    pub params: &'static [Param],
    /// Whether it is handed the true target. The screen says so.
    pub sees_target: bool,
    /// Where it runs and how it is made.
    pub build: Build,
}

/// Where an agent comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A published method, as its authors describe it.
    Paper,
    /// An improvement that is in no paper.
    Ours,
    /// A rival to measure the others against.
    Baseline,
    /// A fixed policy that marks the floor or the ceiling.
    Reference,
    /// A person at the keyboard, so it cannot run without the screen.
    Person,
    /// Another crate.
    Custom,
}

impl Origin {
    /// One word for lists.
    pub fn word(self) -> &'static str {
        match self {
            Self::Paper => "paper",
            Self::Ours => "ours",
            Self::Baseline => "baseline",
            Self::Reference => "reference",
            Self::Person => "you",
            Self::Custom => "custom",
        }
    }
}

/// An agent's constructor. It runs once for any number of runs, so it gets no seed.
#[derive(Debug)]
pub enum Build {
    /// For landscapes.
    Rounds(fn(&Brief<Landscape>) -> anyhow::Result<Box<dyn RoundAgent>>),
    /// For the episodic worlds with these names, or for all of them if there are none.
    Episodes(&'static [&'static str], fn(&Brief<Model>) -> anyhow::Result<Box<dyn EpisodeAgent>>),
}

/// All that an agent is told before a run.
pub struct Brief<'a, W> {
    /// The model that it may study for free.
    pub source: &'a Arc<W>,
    /// The target, for an agent that is declared to see it.
    pub target: Option<&'a Arc<W>>,
    /// The world's settings and its own.
    pub settings: &'a Settings,
}

impl<W> Brief<'_, W> {
    /// The truest model that this agent is allowed.
    pub fn best_model(&self) -> &Arc<W> {
        self.target.unwrap_or(self.source)
    }
}
