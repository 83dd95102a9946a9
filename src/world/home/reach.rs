//! Which landmarks can be reached from each cell.

use super::navigation::open_sides;
use super::states::LANDMARKS;
use crate::interface::Plan;
use crate::math::{Cell, Grid};

#[derive(Clone, Debug, PartialEq)]
pub struct Reach(Grid<[bool; LANDMARKS]>);

impl Reach {
    pub fn new(plan: &Plan, landmarks: [Cell; LANDMARKS]) -> Self {
        let mut reach = Grid::filled(plan.shape(), [false; LANDMARKS]);
        for (number, origin) in landmarks.into_iter().enumerate() {
            if !reach[origin][number] {
                let region = plan.spread([origin], |tile| !tile.blocks());
                let region: Vec<Cell> = region.map(|(cell, _)| cell).collect();
                let joined = landmarks.map(|landmark| region.contains(&landmark));
                region.into_iter().for_each(|cell| reach[cell] = joined);
            }
        }
        Self(reach)
    }

    /// Hears that `cell` has been blocked or freed on `plan`. Most such changes cut no way and
    /// open none, which a look around the cell shows.
    pub fn mend(&mut self, plan: &Plan, landmarks: [Cell; LANDMARKS], cell: Cell) {
        let sides: Vec<Cell> = open_sides(plan, cell).collect();
        match sides.first() {
            _ if plan[cell].blocks() && are_joined(plan, &sides) => {
                self.0[cell] = [false; LANDMARKS]
            }
            Some(&first)
                if !plan[cell].blocks()
                    && sides.iter().all(|&side| self.0[side] == self.0[first]) =>
            {
                self.0[cell] = self.0[first];
            }
            _ => *self = Self::new(plan, landmarks),
        }
    }

    pub fn joins(&self, cell: Cell, landmark: usize) -> bool {
        self.0[cell][landmark]
    }

    /// The number of landmarks that `cell` is joined to.
    pub fn count(&self, cell: Cell) -> usize {
        self.0[cell].iter().filter(|&&joined| joined).count()
    }
}

/// Whether there is a way between all of `cells`. The search stops as soon as it has found them.
fn are_joined(plan: &Plan, cells: &[Cell]) -> bool {
    let Some((&first, others)) = cells.split_first() else { return true };
    let mut missing = others.len();
    let mut spread = plan.spread([first], |tile| !tile.blocks());
    missing == 0
        || spread.any(|(cell, _)| {
            missing -= usize::from(others.contains(&cell));
            missing == 0
        })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::interface::Tile;
    use crate::math::Shape;
    use crate::math::random::Stream;

    #[test]
    fn mending_agrees_with_starting_afresh() {
        let (shape, mut random) = (Shape::new(9, 7), Stream::Layout.of(1, 0));
        let landmarks = [(0, 0), (8, 0), (4, 3), (8, 6)].map(|(x, y)| Cell::new(x, y));
        let mut plan = Plan::filled(shape, Tile::Floor);
        let mut reach = Reach::new(&plan, landmarks);
        for _ in 0..3000 {
            let cell = shape.cell(random.random_range(0..shape.area()));
            if !landmarks.contains(&cell) {
                plan[cell] = if random.random_bool(0.4) { Tile::Wall } else { Tile::Floor };
                reach.mend(&plan, landmarks, cell);
                assert_eq!(reach, Reach::new(&plan, landmarks));
            }
        }
    }
}
