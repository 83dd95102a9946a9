//! Floor plans: what stands on each cell of a home or a maze.

use std::collections::VecDeque;

use crate::math::{Cell, Grid};

/// What stands on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tile {
    /// Nothing.
    Floor,
    /// A solid wall.
    Wall,
    /// As solid as a wall, but people move it.
    Furniture,
    /// One of a home's four places, numbered from 0 for A.
    Landmark(u8),
    /// Where a maze starts.
    Start,
    /// Where a maze is won.
    Goal,
    /// Where a maze is lost.
    Hole,
}

impl Tile {
    /// Every tile.
    pub const ALL: [Self; 10] = [
        Self::Floor,
        Self::Wall,
        Self::Furniture,
        Self::Landmark(0),
        Self::Landmark(1),
        Self::Landmark(2),
        Self::Landmark(3),
        Self::Start,
        Self::Goal,
        Self::Hole,
    ];

    /// Whether nothing can move onto it.
    pub const fn blocks(self) -> bool {
        matches!(self, Self::Wall | Self::Furniture)
    }

    /// Its letter in a text plan.
    pub const fn letter(self) -> char {
        match self {
            Self::Floor => '.',
            Self::Wall => '#',
            Self::Furniture => 'f',
            Self::Landmark(number) => (b'A' + number) as char,
            Self::Start => 'S',
            Self::Goal => 'G',
            Self::Hole => 'H',
        }
    }

    /// What it is called in messages and scenario files.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Floor => "floor",
            Self::Wall => "wall",
            Self::Furniture => "furniture",
            Self::Landmark(_) => "landmark",
            Self::Start => "start",
            Self::Goal => "goal",
            Self::Hole => "hole",
        }
    }
}

/// A tile for each cell. Everything outside is wall.
pub type Plan = Grid<Tile>;

impl Plan {
    /// The cells that hold `tile`.
    pub fn cells_with(&self, tile: Tile) -> impl Iterator<Item = Cell> {
        self.iter().filter(move |(_, found)| **found == tile).map(|(cell, _)| cell)
    }

    /// The fewest steps from `origin` to each cell, over tiles that are `passable`.
    pub fn distances(&self, origin: Cell, passable: impl Fn(Tile) -> bool) -> Grid<Option<u32>> {
        let mut distances = Grid::filled(self.shape(), None);
        distances[origin] = Some(0);
        let mut queue = VecDeque::from([(origin, 0)]);
        while let Some((cell, distance)) = queue.pop_front() {
            for next in self.shape().adjacent(cell) {
                if distances[next].is_none() && passable(self[next]) {
                    distances[next] = Some(distance + 1);
                    queue.push_back((next, distance + 1));
                }
            }
        }
        distances
    }

    /// The cells of the piece of furniture, or run of any tile, that `cell` is part of.
    pub fn piece(&self, cell: Cell) -> Vec<Cell> {
        let joined = self.distances(cell, |tile| tile == self[cell]);
        joined.iter().filter_map(|(cell, distance)| distance.map(|_| cell)).collect()
    }

    /// The edits that turn this plan into `other`.
    pub fn changes_to(&self, other: &Self) -> Vec<(Cell, Tile)> {
        let tiles = other.iter().map(|(cell, tile)| (cell, *tile));
        tiles.filter(|&(cell, tile)| self[cell] != tile).collect()
    }

    /// The plan as text, a line per row.
    pub fn to_text(&self) -> String {
        self.rows().flat_map(|row| row.iter().map(|tile| tile.letter()).chain(['\n'])).collect()
    }
}
