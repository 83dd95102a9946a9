//! `gridhop solve`

use super::args::{Changes, load_scenario};
use super::output::{self, Format, Output};
use crate::agent::Registry;
use crate::experiment::optimum::start_value;
use crate::experiment::sheet::Sheet;
use crate::sim::Stage;

/// Print the exact optimum of a scenario's target, as it is at the start
#[derive(clap::Args)]
pub struct Solve {
    /// A bundled scenario's name, or a file
    scenario: String,

    #[command(flatten)]
    changes: Changes,

    #[command(flatten)]
    output: Output,
}

impl Solve {
    pub fn execute(self, registry: &Registry) -> anyhow::Result<()> {
        let mut scenario = load_scenario(&self.scenario, registry, &self.changes.into())?;
        // The oracle costs nothing to build, whereas the scenario's own agent may study the source.
        scenario.contender.agent =
            scenario.contender_named("oracle").map_err(anyhow::Error::msg)?.agent;
        let run = scenario.simulation()?;

        let mut fields = vec![("start_value", start_value(&run)?.into())];
        match run.stage() {
            Stage::Rounds(rounds) => {
                let [x, y] = rounds.target.axes().point(rounds.target.summit());
                fields.extend([
                    ("best_reward", rounds.target.range().1.into()),
                    ("best_x", x.into()),
                    ("best_y", y.into()),
                ]);
                fields.push(("states", rounds.target.shape().area().into()));
            }
            Stage::Episodes(episodes) => fields.push(("states", episodes.target.states().into())),
        }
        let mut sheet = Sheet::default();
        sheet.push_named(fields);
        match self.output.format {
            Format::Json => output::print_json(&sheet.to_json()[0]),
            Format::Csv => output::print(&sheet.to_csv()?),
            Format::Table => output::print(&output::table(&sheet)),
        }
    }
}
