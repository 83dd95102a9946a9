//! `gridhop reproduce`

use crate::agent::Registry;

#[derive(clap::Args)]
pub struct Reproduce {}

impl Reproduce {
    pub fn execute(self, _: &Registry) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
