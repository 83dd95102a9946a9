//! `gridhop check`

use super::args::Changes;
use super::output;
use crate::agent::Registry;
use crate::interface::text::{counted, plain};
use crate::scenario::Scenario;

/// Check a file, and say how it was read
#[derive(clap::Args)]
pub struct Check {
    /// A scenario, table or floor plan
    file: String,

    #[command(flatten)]
    changes: Changes,
}

impl Check {
    pub fn execute(self, registry: &Registry) -> anyhow::Result<()> {
        let scenario = Scenario::load(&self.file, registry, &self.changes.into())?;
        let setup = scenario.setup(&scenario.contender)?;
        let (shape, world) = (setup.task.shape(), scenario.world());
        let mut facts = vec![
            format!("{shape} {}", world.name()),
            format!(
                "{} for {}",
                scenario.contender.label(),
                counted(setup.periods(), world.period())
            ),
            counted(scenario.script.len(), "timed edit"),
        ];
        facts.extend(Some(scenario.provenance).filter(|story| !story.is_empty()));
        output::print(&plain(&format!("{} is fine: {}\n", self.file, facts.join("; "))))
    }
}
