//! The best that any agent could do.

use anyhow::bail;

use crate::sim::{Simulation, Stage};

/// The optimal expected return in the target of `run` as it is now, over the start distribution
/// and with no step limit. A goal that cannot be reached is an error.
pub fn start_value(run: &Simulation) -> anyhow::Result<f64> {
    let start = run.setup().start;
    let values = match run.stage() {
        Stage::Rounds(rounds) => {
            let (values, shape) = (rounds.target.values(), rounds.target.shape());
            start.map_or_else(|| values.to_vec(), |cell| vec![values[shape.index(cell)]])
        }
        Stage::Episodes(episodes) => {
            let target = &episodes.target;
            let starts = target
                .start_states()
                .iter()
                .map(|&state| start.map_or(state, |cell| target.moved(state, cell)));
            if let Some(obstruction) = starts.clone().find_map(|state| target.obstruction(state)) {
                bail!("there is no optimum, because {obstruction}");
            }
            starts.map(|state| target.values()[state]).collect()
        }
    };
    Ok(values.iter().sum::<f64>() / values.len() as f64)
}
