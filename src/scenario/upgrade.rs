//! Keeping runs that were saved by an earlier release exactly as they were.
//!
//! A saved run lists every setting of its agent, so one that it lacks was added since.

use crate::agent::AgentSpec;
use crate::interface::{Settings, Value};
use crate::world::home::MAX_SIDE;

/// An agent, a setting that it gained after 0.1.0, and the value with which it acts as it did before.
const ADDED: [(&str, &str, i64); 3] = [
    ("patch", "window", MAX_SIDE as i64),
    ("mapper", "window", MAX_SIDE as i64),
    ("rmax", "effort", 0),
];

/// The settings of `agent` in a saved run, with any that it lacks filled in.
pub fn completed(agent: &AgentSpec, saved: &Settings) -> Settings {
    let mut former = Settings::default();
    for (_, key, value) in ADDED.into_iter().filter(|(name, ..)| *name == agent.name) {
        for param in agent.params.iter().filter(|param| param.key == key) {
            former.set(param, &Value::Whole(value)).ok();
        }
    }
    former.overlaid(saved)
}
