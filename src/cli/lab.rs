//! `gridhop lab`

use crate::agent::Registry;

#[derive(clap::Args)]
pub struct Lab {}

impl Lab {
    pub fn execute(self, _: &Registry) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
