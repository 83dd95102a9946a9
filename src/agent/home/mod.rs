//! Agents.

use super::AgentSpec;

pub const ALL: &[&AgentSpec] = &[];
