//! The change-point detector, alone and in the robot.

use gridhop::interface::{Event, SubspaceChange, Tile};
use gridhop::math::Cell;
use gridhop::math::changepoint::{Beta, Detector};
use gridhop::sim::{Goal, Input, Simulation};

use super::{bundled, episodes, timeline};
use crate::support::reference;

#[test]
#[ignore = "needs GRIDHOP_REFERENCE_DATA"]
fn the_untruncated_detector_matches_the_reference_posterior() {
    let text = std::fs::read_to_string(reference("bocpd_bernoulli.json")).unwrap();
    let data: serde_json::Value = serde_json::from_str(&text).unwrap();
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    let prior = Beta { yes: number(&data["prior"]["alpha"]), no: number(&data["prior"]["beta"]) };
    let mut detector = Detector::new(prior, prior, number(&data["hazard"]));
    for (time, reading) in data["series"].as_array().unwrap().iter().enumerate() {
        detector.update(reading == 1);
        assert_eq!(detector.runs().len(), time + 2);
        for run in detector.runs() {
            let expected = number(&data["posterior"][time][run.length as usize]);
            assert!((run.probability - expected).abs() < 1e-9, "time {time}: {run:?}");
        }
    }
}

#[test]
fn the_likelihood_spikes_on_adding_furniture_and_on_removing_it() {
    let (home, hall) = (bundled("home"), Cell::new(5, 5));
    for agent in ["seapot", "patch"] {
        let mut run = timeline(&home, agent, 3);
        for (tile, episode) in [(Tile::Furniture, 10), (Tile::Floor, 40)] {
            run.seek(Goal::after_periods(episode));
            run.record(Input::Build(vec![(hall, tile)])).unwrap();
            while run.now().view().believes_blocked(hall) != Some(tile.blocks()) {
                assert!(!run.now().is_finished(), "{agent} never noticed the {}", tile.name());
                run.seek(Goal::Alarms(run.now().record().alarms + 1));
            }
            let trace = run.now().view().detector(hall).unwrap();
            let [.., calm, _, _, _, _, _, _, _, spike] = &trace.readings[..] else {
                panic!("a short trace")
            };
            assert!(
                calm.likelihood < 0.2 && spike.likelihood > trace.threshold,
                "{calm:?} {spike:?}"
            );
            assert_eq!(spike.blocked, tile.blocks());
            assert!((spike.run_lengths.iter().map(|run| run.1).sum::<f64>() - 1.0).abs() < 1e-9);
        }
    }
}

#[test]
fn there_is_at_most_one_false_alarm_in_a_hundred_episodes() {
    let (home, runs) = (bundled("home-random"), 30);
    for agent in ["seapot", "seapot:sensor=false", "patch"] {
        let (setup, mut false_alarms) = (timeline(&home, agent, 0).now().setup().clone(), 0);
        for seed in 0..runs {
            let run = Simulation::new(&setup, seed).finished();
            let truth = episodes(&run).target.plan();
            let is_false = |event: &&Event| matches!(event, Event::Alarm { cell, blocked, .. } if *blocked != truth[*cell].blocks());
            false_alarms +=
                run.record().log.iter().map(|logged| &logged.event).filter(is_false).count();
        }
        assert!(false_alarms as u64 <= runs, "{agent}: {false_alarms} in {runs} runs");
    }
}

#[test]
fn each_bundled_home_shows_its_lesson_within_two_episodes() {
    for (name, lesson) in [
        ("home-sofa", SubspaceChange::Opened),
        ("home-door", SubspaceChange::Grew),
        ("home-shortcut", SubspaceChange::Opened),
        ("home-trap", SubspaceChange::Merged),
        ("home-random", SubspaceChange::Opened),
        ("home-live", SubspaceChange::Opened),
    ] {
        let home = bundled(name);
        let mut run = timeline(&home, "seapot", home.seed);
        run.seek(Goal::after_periods(2));
        let mut events = run.now().record().log.iter().map(|logged| &logged.event);
        assert!(
            events
                .any(|event| matches!(event, Event::Subspace { change, .. } if *change == lesson)),
            "{name}"
        );
    }
}
