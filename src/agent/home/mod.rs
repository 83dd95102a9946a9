//! Agents that are made for the home.

mod belief;
mod doubt;
mod patch;
mod report;
mod seapot;
mod watch;

use anyhow::Context;

use super::AgentSpec;
use crate::interface::Model;
use crate::world::home::Home;
use crate::world::home::states::Numbering;

pub const ALL: &[&AgentSpec] = &[&seapot::SPEC, &patch::PATCH, &patch::MAPPER];

fn numbering(source: &Model) -> anyhow::Result<Numbering> {
    Ok(source.world_as::<Home>().context("this agent only runs in a home")?.numbering)
}
