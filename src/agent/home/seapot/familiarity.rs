//! Which cells count as known for R-MAX.
//!
//! The model is factored by occupancy: all the poses and goals that touch a cell depend on that one
//! fact, so it is cells that become known, not states and actions.

use crate::math::{Cell, Paged, Shape};

/// The readings that must agree with the map before a cell is known.
const AGREEMENTS: u8 = 2;

#[derive(Clone, Copy, Default)]
struct Sightings {
    agreements: u8,
    last_episode: u32,
}

#[derive(Clone)]
pub struct Familiarity {
    shape: Shape,
    cells: Paged<Sightings>,
}

impl Familiarity {
    pub fn new(shape: Shape) -> Self {
        Self { shape, cells: Paged::filled(shape.area(), 1, Sightings::default()) }
    }

    pub fn is_known(&self, cell: Cell) -> bool {
        self.cells[self.shape.index(cell)][0].agreements >= AGREEMENTS
    }

    /// Counts a sighting that agrees with the map, and says whether `cell` has just become known.
    pub fn confirm(&mut self, cell: Cell, is_certain: bool, episode: u32) -> bool {
        let (row, was_known) = (self.shape.index(cell), self.is_known(cell));
        let old = self.cells[row][0];
        // Most sightings are nothing new, and a write costs more than a look.
        if !was_known || old.last_episode != episode {
            let agreements =
                if is_certain { AGREEMENTS } else { AGREEMENTS.min(old.agreements + 1) };
            self.cells[row][0] = Sightings { agreements, last_episode: episode };
        }
        !was_known && self.is_known(cell)
    }

    /// Forgets those of `cells` that were last seen before this episode: near a change, they too
    /// may have changed since.
    pub fn question(&mut self, cells: &[Cell], episode: u32) {
        for &cell in cells {
            let sightings = &mut self.cells[self.shape.index(cell)][0];
            if sightings.last_episode < episode {
                sightings.agreements = 0;
            }
        }
    }
}
