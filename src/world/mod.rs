//! The worlds: landscapes, which are searched in rounds, and floor plans, which are played in episodes.

pub mod episodic;
pub mod landscape;
pub(crate) mod rearrange;

pub use landscape::Landscape;

use crate::interface::WorldSpec;

/// The episodic worlds that come with gridhop.
pub(crate) const BUILT_IN: &[&WorldSpec] = &[];
