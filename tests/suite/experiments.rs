//! The bound, comparisons, and the reproduction of both papers.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use gridhop::experiment::bound;
use gridhop::experiment::compare::{Comparison, Measure};
use gridhop::interface::{Axes, Settings};
use gridhop::math::random::Stream;
use gridhop::math::{Grid, Shape};
use gridhop::scenario::{Overrides, Scenario};
use gridhop::sim::{Simulation, Task};
use gridhop::world::Landscape;
use rand::RngExt;

use crate::support::{load, mean, runs_of};

fn bundled(name: &str) -> Scenario {
    load(name, &Overrides::default())
}

fn landscapes(scenario: &Scenario) -> (Arc<Landscape>, Arc<Landscape>) {
    let Task::Landscape { source, target } = scenario.task().clone() else { unreachable!() };
    (source, target)
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[test]
fn the_bound_on_four_rooms_matches_the_reference_table() {
    let (source, target) = landscapes(&bundled("four-rooms"));
    let by_length = [
        (366.3, 12500.0, 2692.0),
        (423.1, 6808.1, 2638.2),
        (436.6, 5167.0, 2585.4),
        (451.9, 4544.6, 2533.7),
        (468.9, 4171.2, 2483.0),
        (492.9, 3922.4, 2433.4),
        (538.1, 3744.7, 2384.7),
        (626.3, 3621.1, 2337.0),
    ];
    for (length, (gap, limit, loss)) in (1..).zip(by_length) {
        let found = bound::between(&source, &target, length, 0.98);
        assert_near(found.gap, gap, 0.1);
        assert_near(found.bound, limit, 0.1);
        assert_near(found.loss, loss, 0.1);
    }
    let by_discount = [
        (0.85, 643.1, 1666.7),
        (0.91, 360.0, 1204.0),
        (0.95, 394.4, 2108.5),
        (0.99, 452.7, 10266.5),
    ];
    for (discount, gap, limit) in by_discount {
        let found = bound::between(&source, &target, 3, discount);
        assert_near(found.gap, gap, 0.1);
        assert_near(found.bound, limit, 0.1);
    }
}

#[test]
fn both_inequalities_hold_on_random_pairs_and_an_offset_makes_the_theorem_tight() {
    for seed in 0..300 {
        let mut random = Stream::Layout.of(seed, 0);
        let shape = Shape::new(random.random_range(1..8), random.random_range(1..8));
        let (length, discount) = (random.random_range(1..10), random.random_range(0.0..0.99));
        let error = 10_f64.powi(random.random_range(-2..3));
        let rewards = Grid::from_fn(shape, |_| random.random_range(-50.0..50.0));
        let source = Landscape::new(Axes::counting(shape), rewards.clone(), &Settings::default());
        let target =
            source.with_rewards(rewards.map(|reward| reward + random.random_range(-error..error)));

        let found = bound::between(&source, &target, length, discount);
        assert!(found.gap <= found.bound + 1e-5, "seed {seed}: {found:?}");
        assert!(found.loss <= 2.0 * found.bound + 1e-5, "seed {seed}: {found:?}");

        let raised = source.with_rewards(rewards.map(|reward| reward + error));
        let found = bound::between(&source, &raised, length, discount);
        assert_near(found.gap, error / (1.0 - discount), 1e-4);
        assert_near(found.bound, found.gap, 1e-4);
        assert_near(found.loss, 0.0, 1e-4);
    }
}

#[test]
fn a_comparison_measures_the_same_runs_as_a_plain_batch() {
    let scenario = bundled("metamaterial");
    let agents = ["taprl", "q-learning", "random", "random:jump=false"];
    let results = Comparison::named(&scenario, &agents, 21).unwrap().run();
    let summit = landscapes(&scenario).1.range().1;
    let rewards = |run: &Simulation| -> Vec<f64> {
        run.record().scores.iter().map(|score| score.reward).collect()
    };
    let finals = |agent| runs_of(&scenario, agent, 21, |run| rewards(run)[99]);
    for (position, (agent, standing)) in agents.into_iter().zip(&results.standings).enumerate() {
        let measured = |measure| standing.interval(measure).mean;
        let starts = runs_of(&scenario, agent, 21, |run| mean(&rewards(run)[..5]));
        let (own, first) = (finals(agent), finals(agents[0]));
        assert_near(measured(Measure::Final), mean(&own), 1e-9);
        assert_near(standing.curve[99].mean(), mean(&own), 1e-9);
        assert_near(measured(Measure::JumpStart), mean(&starts), 1e-9);
        assert_near(measured(Measure::Regret), summit - mean(&own), 1e-9);
        assert_near(standing.difference(Measure::Final).mean, mean(&own) - mean(&first), 1e-9);
        assert_eq!(measured(Measure::Samples), 500.0, "{agent} has the same budget");

        let examples = results.examples(position).unwrap();
        let mut ranked = own.clone();
        ranked.sort_by(f64::total_cmp);
        let of = |seed: u64| own[(seed - scenario.seed) as usize];
        assert_eq!(
            [examples.worst, examples.median, examples.best].map(of),
            [ranked[0], ranked[10], ranked[20]]
        );
    }
}

#[test]
fn cancelling_keeps_the_finished_runs() {
    let comparison = Comparison::named(&bundled("four-rooms"), &["taprl", "random"], 1_000_000);
    let (cancel, mut last) = (AtomicBool::new(false), None);
    let results = comparison.unwrap().run_watched(&cancel, |results| {
        cancel.store(results.runs_done() >= 10, Ordering::Relaxed);
        last = Some(results.snapshot());
    });
    let last = last.unwrap();
    assert!((10..1000).contains(&last.runs_done) && last.runs_done == results.runs_done());
    assert_eq!(last.standings[1].curve[0].count(), last.runs_done);
    assert_eq!(last.examples.len(), 2);
}
