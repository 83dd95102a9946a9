//! What the tests share.

use std::path::PathBuf;

use assert_cmd::Command;
use gridhop::agent::Registry;
use gridhop::experiment::batch;
use gridhop::scenario::{Overrides, Scenario};
use gridhop::sim::Simulation;

/// A file of the reference data, which only `#[ignore]`d tests may read.
pub fn reference(file: &str) -> PathBuf {
    let folder = std::env::var_os("GRIDHOP_REFERENCE_DATA")
        .expect("GRIDHOP_REFERENCE_DATA names the data folder");
    PathBuf::from(folder).join(file)
}

pub fn load(name: &str, overrides: &Overrides) -> Scenario {
    Scenario::load(name, &Registry::default(), overrides).unwrap()
}

/// What `summarise` makes of `runs` runs of `agent`, which is written as after `--agent`.
pub fn runs_of<T: Send>(
    scenario: &Scenario,
    agent: &str,
    runs: u32,
    summarise: impl Fn(&Simulation) -> T + Sync,
) -> Vec<T> {
    let setup = scenario.setup(&scenario.contender_named(agent).unwrap()).unwrap();
    batch::run(&setup, scenario.seed, runs, summarise).unwrap()
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The real binary with these arguments.
pub fn gridhop(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gridhop"));
    command.args(arguments);
    command
}

/// What a command that must succeed prints with `--format json`.
pub fn json_of(arguments: &[&str]) -> serde_json::Value {
    let assert = gridhop(arguments).args(["--format", "json"]).assert().success();
    serde_json::from_slice(&assert.get_output().stdout).unwrap()
}

/// What a command that must fail, and not by a panic, says on stderr.
pub fn error_of(arguments: &[&str]) -> String {
    let assert = gridhop(arguments).assert().failure();
    let message = String::from_utf8_lossy(&assert.get_output().stderr).into_owned();
    assert!(!message.contains("panicked"), "{message}");
    message
}
