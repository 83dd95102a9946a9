//! The parameters that every episodic world has.

use crate::interface::Param;

/// The length of a run.
pub const EPISODES: Param = Param::whole("episodes", 100, 1, 100_000, "Episodes in a run");

/// Whether the target is a random rearrangement of the source.
pub const SHUFFLE: Param =
    Param::flag("shuffle", false, "Start each run on a random rearrangement of the source");

/// How often the rearrangement is drawn anew.
pub const SHUFFLE_EVERY: Param = Param::whole(
    "shuffle_every",
    0,
    0,
    100_000,
    "Episodes between new random rearrangements; 0 for never",
);

pub(crate) const PARAMS: &[Param] = &[EPISODES, SHUFFLE, SHUFFLE_EVERY];
