//! How close each agent comes to the oracle, on the same tasks.

use gridhop::scenario::Scenario;

use super::{bundled, returns, try_home};
use crate::support::{mean, runs_of};

/// The mean return of each episode, over `runs` runs.
fn curve(scenario: &Scenario, agent: &str, runs: u32) -> Vec<f64> {
    let runs = runs_of(scenario, agent, runs, returns);
    (0..runs[0].len()).map(|at| mean(&runs.iter().map(|run| run[at]).collect::<Vec<_>>())).collect()
}

/// Each agent's regret in each episode.
fn regrets<const N: usize>(scenario: &Scenario, agents: [&str; N], runs: u32) -> [Vec<f64>; N] {
    let oracle = curve(scenario, "oracle", runs);
    let behind =
        |agent| oracle.iter().zip(curve(scenario, agent, runs)).map(|(a, b)| a - b).collect();
    agents.map(behind)
}

#[test]
fn seapot_keeps_near_the_oracle_in_each_rearranged_home() {
    for name in ["home-sofa", "home-door", "home-shortcut", "home-trap"] {
        let [sensing, bumping] =
            regrets(&bundled(name), ["seapot", "seapot:sensor=false"], 25).map(|r| mean(&r));
        assert!(sensing <= 2.5 && bumping <= 3.5, "{name}: {sensing} and {bumping}");
    }
}

#[test]
fn seapot_and_patch_keep_near_the_oracle_in_random_homes() {
    for (name, runs, limits, share) in
        [("home-random", 60, [1.3, 2.0], 3.0), ("home-live", 30, [2.5, 5.0], 2.0)]
    {
        let regrets = regrets(&bundled(name), ["seapot", "seapot:sensor=false", "patch"], runs);
        let [sensing, bumping, patch] = regrets.each_ref().map(|regret| mean(regret));
        assert!(sensing <= limits[0] && bumping <= limits[1], "{name}: {sensing} and {bumping}");
        assert!(patch <= sensing / share, "{name}: {patch} against {sensing}");
        let jump_start = mean(&regrets[2][..5]);
        assert!(name == "home-live" || jump_start <= 2.0, "{jump_start}");
    }
}

#[test]
fn patch_finds_a_shortcut_that_no_route_passes() {
    // Only someone who goes looking enters the blind alleys on either side of the furniture.
    let plan = "A.#######B\n.....f....\n..#######.\n.########.\n.########.\nC........D\n";
    let home =
        try_home(plan, "episodes = 40\n[[edits]]\nepisode = 1\nbuild.floor = [[5, 1]]").unwrap();
    let late = regrets(&home, ["patch", "patch:patience=0"], 10).map(|regret| mean(&regret[30..]));
    assert!(late[0] < 0.5 && late[1] > late[0], "{late:?}");
}

#[test]
fn every_baseline_beats_giving_up_and_seapot_starts_ahead_of_them_all() {
    let agents = ["seapot", "mapper", "rmax", "ppr", "bpr:trials=20", "shaping"];
    let home = bundled("home-random");
    let curves = agents.map(|agent| curve(&home, &format!("{agent}:sensor=false"), 8));
    for (agent, curve) in agents.iter().zip(&curves).skip(1) {
        assert!(mean(&curve[..5]) < mean(&curves[0][..5]), "{agent} starts at {:?}", &curve[..5]);
        assert!(mean(&curve[80..]) > -100.0, "{agent} ends at {}", mean(&curve[80..]));
    }
}
