//! A world of your own: an ice rink, on which a skater slides until something is in the way.
//!
//! ```text
//! cargo run --example custom_world -- rink
//! cargo run --example custom_world -- compare rink --agents source,oracle,q-learning
//! ```

use gridhop::agent::Registry;
use gridhop::interface::{ActionName, Outcomes, Param, Plan, Settings, Tile, World, WorldSpec};
use gridhop::math::Move;
use gridhop::math::mdp::{Action, Outcome, State};

const GRIP: Param = Param::fraction("grip", 0.1, "Chance of stopping after one cell");

pub(crate) const ICE: WorldSpec = WorldSpec {
    name: "ice",
    default_agent: "q-learning",
    params: &[GRIP],
    tools: &[Tile::Wall, Tile::Goal],
    build,
};

struct Ice {
    plan: Plan,
    grip: f64,
}

fn build(plan: Plan, settings: &Settings) -> Result<Box<dyn World>, String> {
    plan.cells_with(Tile::Start).next().ok_or("the ice needs a start, written S")?;
    Ok(Box::new(Ice { plan, grip: settings.real(&GRIP) }))
}

impl World for Ice {
    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn actions(&self) -> &[ActionName] {
        &ActionName::ARROWS
    }

    fn discount(&self) -> f64 {
        0.95
    }

    /// Every push costs 1, until the skater comes to rest on the goal.
    fn outcomes(&self, state: State, action: Action) -> Outcomes {
        let (shape, way) = (self.plan.shape(), Move::ROOK[action]);
        let onward = |&cell: &_| shape.neighbour(cell, way).filter(|&to| !self.plan[to].blocks());
        let slide: Vec<_> = std::iter::successors(Some(self.cell(state)), onward).collect();
        let end = slide.len() - 1;

        let stops = [(self.grip, slide[end.min(1)]), (1.0 - self.grip, slide[end])];
        let outcome = |(probability, cell)| {
            let terminal = self.plan[cell] == Tile::Goal;
            Outcome { probability, next: shape.index(cell), reward: -1.0, terminal }
        };
        stops.into_iter().filter(|&(chance, _)| chance > 0.0).map(outcome).collect()
    }
}

fn main() -> std::process::ExitCode {
    let rink = include_str!("rink.toml");
    gridhop::main(Registry::default().with_world(&ICE).with_scenario("rink", rink))
}
