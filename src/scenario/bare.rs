//! The scenario that a table or floor plan gets when it is opened by itself.

use std::path::Path;

use anyhow::anyhow;

use super::document::{peek, read_bytes};
use super::file::{MapFile, ScenarioFile, unplaced};
use super::plan_text::{self, Format};
use super::table::is_npy;
use super::{Document, Scenario};
use crate::interface::text::exact;
use crate::interface::{Tile, Value};
use crate::sim::Task;
use crate::world::landscape::NOISE;

/// Gymnasium's slippery lake: a third ahead and a third to each side.
const FROZEN_LAKE: [(&str, f64); 4] =
    [("ahead", 1.0), ("sideways", 1.0), ("back", 0.0), ("gamma", 0.99)];

/// What a file turns out to hold.
pub(super) enum Contents {
    Scenario(Document),
    /// A table or a plan, as the scenario that names it.
    Bare(Box<ScenarioFile>),
}

/// Tells what is at `path` by its ending or, failing that, by its text.
pub(super) fn recognise(path: &Path) -> anyhow::Result<Contents> {
    let scenario = |world: &str, about: &str| {
        let source =
            MapFile { file: Some(unplaced(path.display().to_string())), ..MapFile::default() };
        Box::new(ScenarioFile { about: about.to_owned(), ..ScenarioFile::new(world, source) })
    };
    let table = || {
        Contents::Bare(scenario(
            "landscape",
            "Your table is the simulator. Can a few samples correct it?",
        ))
    };
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if matches!(ending.as_str(), "csv" | "tsv") && !starts_as_plan(path) {
        return Ok(table());
    }
    let bytes = read_bytes(path)?;
    if is_npy(path, &bytes) {
        return Ok(table());
    }
    let document = Document::decode(path, &bytes)?;
    let is_scenario_line = |line: &str| {
        line.split_once('=').is_some_and(|(key, _)| matches!(key.trim(), "version" | "world"))
    };
    if ending == "toml" || document.text.lines().take(1000).any(is_scenario_line) {
        return Ok(Contents::Scenario(document));
    }
    if ending != "map" && !plan_text::is_plan(&document.text) {
        return Ok(table());
    }

    let (plan, format) = plan_text::parse(&document.text)
        .map_err(|problem| anyhow!("{}: {problem}", document.name))?;
    let mut file = if plan.values().iter().any(|tile| matches!(tile, Tile::Landmark(_))) {
        scenario(
            "home",
            "Your floor plan as a home. Move the furniture, and watch the robot adapt.",
        )
    } else {
        scenario("maze", "Your floor plan as a maze.")
    };
    if format == Format::FrozenLake {
        let setting =
            |(key, value): (&str, f64)| (unplaced(key.to_owned()), unplaced(Value::Real(value)));
        file.settings = FROZEN_LAKE.map(setting).into();
    }
    Ok(Contents::Bare(file))
}

/// A table may be huge, and its own reader will go through all of it, so this only peeks.
fn starts_as_plan(path: &Path) -> bool {
    Document::decode(path, &peek(path, plan_text::SAMPLE_BYTES))
        .is_ok_and(|start| plan_text::is_plan_in_cells(&start.text))
}

impl Scenario {
    /// Sets the noise of a bare table to a hundredth of its range, rounded to one digit.
    pub(super) fn choose_noise(&mut self) -> anyhow::Result<()> {
        let Task::Landscape { source, .. } = &self.task else { return Ok(()) };
        let (low, high) = source.range();
        let noise: f64 = format!("{:.0e}", (high - low) / 100.0).parse()?;
        self.set(NOISE.key, &Value::Real(noise), &[]).map_err(anyhow::Error::msg)
    }

    /// Adds the noise of a bare table to its provenance.
    pub(super) fn tell_noise(&mut self) {
        if let Task::Landscape { .. } = self.task {
            self.provenance += &format!("; noise {}", exact(self.world_settings.real(&NOISE)));
        }
    }
}
