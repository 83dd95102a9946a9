//! The scenario file, field for field. A `Spanned` value remembers its place for error messages.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use crate::interface::Value;

/// The format that this release writes, and the newest that it reads.
pub const VERSION: u32 = 1;

/// A place in the axes' units.
pub type Point = [f64; 2];

pub type SettingsFile = BTreeMap<Spanned<String>, Spanned<Value>>;

/// A value for writing, which has no place yet.
pub fn unplaced<T>(value: T) -> Spanned<T> {
    Spanned::new(0..0, value)
}

/// What can be read of any version, so that a newer file gets a better error than "unknown key".
#[derive(Deserialize)]
pub struct Preamble {
    pub version: Option<Spanned<u32>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScenarioFile {
    pub version: Spanned<u32>,
    #[serde(default)]
    pub about: String,
    pub world: Spanned<String>,
    pub agent: Option<Spanned<String>>,
    pub seed: Option<Spanned<u64>>,
    pub start: Option<Spanned<Start>>,
    pub bookmark: Option<Bookmark>,
    #[serde(default)]
    pub settings: SettingsFile,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub agents: BTreeMap<Spanned<String>, SettingsFile>,
    pub axes: Option<Spanned<AxesFile>>,
    pub source: Spanned<MapFile>,
    pub target: Option<Spanned<MapFile>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Spanned<EditFile>>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected [x, y] or \"random\"")]
pub enum Start {
    At(Point),
    Word(String),
}

/// Where a saved run reopens, and how to tell that its replay is faithful.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bookmark {
    /// The number of steps from the start.
    pub step: u64,
    /// The run's checksum there, in hexadecimal.
    pub checksum: String,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AxesFile {
    pub x: Spanned<AxisFile>,
    pub y: Spanned<AxisFile>,
    /// Whether y grows down the screen, like the rows of a text, rather than up like a chart.
    #[serde(default)]
    pub y_down: bool,
}

/// An axis. Its values are `from`, `step` and `count`, or `ticks`, or the table's own.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AxisFile {
    pub name: Option<String>,
    pub unit: Option<String>,
    pub from: Option<f64>,
    pub step: Option<f64>,
    pub count: Option<u32>,
    pub ticks: Option<Vec<f64>>,
}

/// A source or a target: where its map comes from, and what is done to it.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MapFile {
    /// Shown in the header line, such as "stand-in map".
    pub note: Option<String>,
    /// How to get a map that cannot be bundled; it is then given with `--source`.
    pub needs: Option<String>,
    pub file: Option<Spanned<String>>,
    pub plan: Option<Spanned<String>>,
    pub values: Option<Spanned<Vec<Vec<f64>>>>,
    pub base: Option<Spanned<f64>>,
    pub hills: Option<Vec<Spanned<HillFile>>>,
    pub shift: Option<Spanned<[i32; 2]>>,
    pub add_to_x: Option<f64>,
    pub add_to_y: Option<f64>,
    pub subtract_from: Option<f64>,
    pub smooth: Option<Spanned<SmoothFile>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HillFile {
    pub at: Point,
    pub height: f64,
    pub spread: [f64; 2],
    #[serde(default)]
    pub tilt: f64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SmoothFile {
    pub length: f64,
    pub signal: f64,
    pub noise: f64,
}

/// A moment, and what happens at it.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EditFile {
    pub round: Option<u32>,
    pub episode: Option<u32>,
    #[serde(default)]
    pub step: u32,
    /// Made at the keyboard rather than planned, so it gives way when the user changes the past.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_user: bool,
    pub place: Option<Spanned<Point>>,
    pub subgoal: Option<Spanned<Point>>,
    pub choose: Option<Spanned<usize>>,
    pub paint: Option<Vec<Spanned<[f64; 3]>>>,
    pub build: Option<BTreeMap<Spanned<String>, Vec<Spanned<Point>>>>,
    pub set: Option<SettingsFile>,
}
