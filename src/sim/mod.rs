//! The one loop that the screen, batch runs, lessons and tests all advance.

mod episodes;
mod input;
mod record;
mod rounds;
mod setup;
mod simulation;
mod timeline;

pub use episodes::Episodes;
pub(crate) use input::branched;
pub use input::{Input, Moment, Script, Stamped};
pub use record::{Logged, Record, Score};
pub use rounds::{Phase, Rounds};
pub use setup::{Setup, Task};
pub use simulation::{Simulation, Stage};
pub use timeline::{Goal, Timeline};
