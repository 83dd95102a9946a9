//! Runs with consecutive seeds, on all cores.

use std::sync::Arc;

use anyhow::ensure;
use rayon::prelude::*;

use crate::agent::Origin;
use crate::sim::{Setup, Simulation};

/// The most runs in one batch.
pub const MAX_RUNS: u32 = 1_000_000;

/// Finishes `runs` runs and keeps only what `summarise` makes of each, in the order of their seeds.
pub fn run<T: Send>(
    setup: &Arc<Setup>,
    first_seed: u64,
    runs: u32,
    summarise: impl Fn(&Simulation) -> T + Sync,
) -> anyhow::Result<Vec<T>> {
    let name = setup.agent.name;
    ensure!(
        setup.agent.origin != Origin::Person,
        "agent `{name}` needs a person at the screen; pick another with --agent"
    );
    let one = |run| summarise(&Simulation::new(setup, first_seed + u64::from(run)).finished());
    Ok((0..runs).into_par_iter().map(one).collect())
}
