//! The algorithms, and the registry through which everything else finds them.

mod episodic;
mod guided;
mod home;
mod landscape;
mod manual;
mod options;
mod registry;
mod spec;

pub use registry::{Registry, WorldKind};
pub use spec::{AgentSpec, Brief, Build, Origin};

/// The agents that come with gridhop, in the order in which they are listed.
const BUILT_IN: &[&[&AgentSpec]] =
    &[landscape::ALL, guided::ALL, home::ALL, options::ALL, episodic::ALL, manual::ALL];
