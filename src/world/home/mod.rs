//! The home.

use crate::interface::WorldSpec;

/// Its registry entry.
pub const SPEC: WorldSpec = WorldSpec {
    name: "home",
    default_agent: "source",
    params: &[],
    tools: &[],
    build: |_, _| Err("not built yet".into()),
};
