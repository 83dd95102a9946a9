//! The maze.

use crate::interface::WorldSpec;

/// Its registry entry.
pub const SPEC: WorldSpec = WorldSpec {
    name: "maze",
    default_agent: "source",
    params: &[],
    tools: &[],
    build: |_, _| Err("not built yet".into()),
};
