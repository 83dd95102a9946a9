//! Agents that search a landscape.

mod fixed;
mod taprl;

use super::AgentSpec;

pub const ALL: &[&AgentSpec] = &[&taprl::SPEC, &fixed::SOURCE, &fixed::ORACLE];
