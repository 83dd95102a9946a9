//! `gridhop new`

use crate::agent::Registry;

#[derive(clap::Args)]
pub struct New {}

impl New {
    pub fn execute(self, _: &Registry) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
