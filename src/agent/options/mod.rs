//! Planning and learning with options in a maze.
//!
//! Sutton, Precup and Singh, *Between MDPs and semi-MDPs: a framework for temporal abstraction in
//! reinforcement learning*.

mod learning;
mod planning;
mod repertoire;
mod rooms;
mod skill;

use super::AgentSpec;

pub const ALL: &[&AgentSpec] = &[
    &planning::VALUE_ITERATION,
    &planning::SMDP_PLANNING,
    &learning::SMDP_Q,
    &learning::INTRA_OPTION,
];

/// The worlds that they run in.
const WORLDS: &[&str] = &[crate::world::maze::SPEC.name];
