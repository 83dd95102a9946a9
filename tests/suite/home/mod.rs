//! The home, SEAPoT, `patch` and the baselines.

mod detection;
mod edits;
mod learning;
mod regret;
mod world;

use std::sync::Arc;

use gridhop::agent::Registry;
use gridhop::interface::{Model, Plan, Tile};
use gridhop::math::random::Random;
use gridhop::math::{Cell, Shape};
use gridhop::scenario::{Overrides, Scenario};
use gridhop::sim::{Episodes, Simulation, Stage, Timeline};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::support::load;

fn bundled(name: &str) -> Scenario {
    load(name, &Overrides::default())
}

/// A home on `plan`, with `settings` as lines of TOML.
fn try_home(plan: &str, settings: &str) -> anyhow::Result<Scenario> {
    let toml = format!(
        "version = 1\nworld = 'home'\n[settings]\n{settings}\n[source]\nplan = '''\n{plan}'''"
    );
    Scenario::from_toml("test", &toml, &Registry::default(), &Overrides::default())
}

fn target_of(scenario: &Scenario) -> Arc<Model> {
    episodes(timeline(scenario, "oracle", 0).now()).target.clone()
}

fn timeline(scenario: &Scenario, agent: &str, seed: u64) -> Timeline {
    Timeline::new(&scenario.setup(&scenario.contender_named(agent).unwrap()).unwrap(), seed)
}

fn episodes(run: &Simulation) -> &Episodes {
    let Stage::Episodes(episodes) = run.stage() else { panic!("not an episodic world") };
    episodes
}

fn returns(run: &Simulation) -> Vec<f64> {
    run.record().scores.iter().map(|score| score.reward).collect()
}

/// A small cluttered plan, whose landmarks are often cut off from each other.
fn random_plan(random: &mut Random) -> Plan {
    let shape = Shape::new(random.random_range(1..10), random.random_range(4..9));
    let clutter = random.random_range(0.0..0.4);
    let mut plan = Plan::from_fn(shape, |_| match random.random::<f64>() {
        lot if lot < clutter / 2.0 => Tile::Wall,
        lot if lot < clutter => Tile::Furniture,
        _ => Tile::Floor,
    });
    let mut cells: Vec<Cell> = shape.cells().collect();
    cells.shuffle(random);
    for (cell, number) in cells.into_iter().zip(0..4) {
        plan[cell] = Tile::Landmark(number);
    }
    plan
}
