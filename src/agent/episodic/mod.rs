//! Agents that play episodes in any floor-plan world.

mod fixed;

use super::AgentSpec;

pub const ALL: &[&AgentSpec] = &[&fixed::SOURCE, &fixed::ORACLE];
