//! Random rearrangements of the furniture.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::interface::{Plan, Tile};
use crate::math::random::Random;
use crate::math::{Cell, Move};

/// A cramped plan may have no rearrangement that keeps it connected.
const MAX_DRAWS: usize = 200;

/// `source` after one to three edits, each of which adds a piece (60%), removes one (20%) or does
/// both (20%). Every landmark, start and goal can still be reached from the others.
pub fn rearranged(source: &Plan, random: &mut Random) -> Plan {
    let mut draws = std::iter::repeat_with(|| {
        let mut plan = source.clone();
        for _ in 0..random.random_range(1..=3) {
            let lot = random.random::<f64>();
            if lot >= 0.6 {
                remove_piece(&mut plan, random);
            }
            if !(0.6..0.8).contains(&lot) {
                add_piece(&mut plan, random);
            }
        }
        plan
    })
    .take(MAX_DRAWS);
    draws.find(|plan| plan != source && is_connected(plan)).unwrap_or_else(|| source.clone())
}

fn any_cell_with(plan: &Plan, tile: Tile, random: &mut Random) -> Option<Cell> {
    plan.cells_with(tile).collect::<Vec<_>>().choose(random).copied()
}

/// Adds a straight piece of up to three cells, which stops short at whatever is in its way.
fn add_piece(plan: &mut Plan, random: &mut Random) {
    let mut next = any_cell_with(plan, Tile::Floor, random);
    let along = if random.random() { Move::Right } else { Move::Down };
    for _ in 0..random.random_range(1..=3) {
        let Some(cell) = next.filter(|&cell| plan[cell] == Tile::Floor) else { return };
        plan[cell] = Tile::Furniture;
        next = plan.shape().neighbour(cell, along);
    }
}

fn remove_piece(plan: &mut Plan, random: &mut Random) {
    if let Some(part) = any_cell_with(plan, Tile::Furniture, random) {
        for cell in plan.piece(part) {
            plan[cell] = Tile::Floor;
        }
    }
}

fn is_connected(plan: &Plan) -> bool {
    let matters = |tile: &Tile| matches!(tile, Tile::Landmark(_) | Tile::Start | Tile::Goal);
    let mut places = plan.iter().filter(|(_, tile)| matters(tile)).map(|(cell, _)| cell);
    places.next().is_none_or(|first| {
        let distances = plan.distances(first, |tile| !tile.blocks() && tile != Tile::Hole);
        places.all(|place| distances[place].is_some())
    })
}
