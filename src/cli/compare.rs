//! `gridhop compare`

use crate::agent::Registry;

#[derive(clap::Args)]
pub struct Compare {}

impl Compare {
    pub fn execute(self, _: &Registry) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
