//! Mathematics that knows nothing of worlds, agents or screens.

pub mod gp;
mod grid;
pub mod mdp;
mod paged;
pub mod random;
pub mod sample_q;

pub use grid::{Cell, Grid, Heading, Move, Shape};
pub use paged::{Log, Paged};
