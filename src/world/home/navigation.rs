//! How the robot moves, and how many steps it can expect to need from each pose.

use std::ops::{Index, IndexMut};

use super::states::LANDMARKS;
use super::{FORWARD, MOVES, TURN_LEFT, TURN_RIGHT};
use crate::interface::Plan;
use crate::math::mdp::Action;
use crate::math::{Cell, Grid, Heading};

/// The chance that driving forward goes ahead, and that it slips to a given side.
const AHEAD: f64 = 0.8;
const ASIDE: f64 = 0.1;

/// About what crossing a cell takes, with slips and turns: a first guess for value iteration.
pub const STEPS_PER_CELL: f64 = 1.5;

/// Costs that change by less than this in a sweep are close enough to steer by.
pub const STEERING_TOLERANCE: f64 = 1e-2;

/// Where the robot stands and which way it faces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pose {
    pub cell: Cell,
    pub heading: Heading,
}

impl Pose {
    pub fn all_on(cell: Cell) -> [Self; 4] {
        Heading::ALL.map(|heading| Self { cell, heading })
    }

    /// Where a move leads if it does not slip.
    pub fn after(self, action: Action, plan: &Plan) -> Self {
        match action {
            FORWARD => self.pushed(self.heading, plan),
            TURN_LEFT => Self { heading: self.heading.left(), ..self },
            _ => Self { heading: self.heading.right(), ..self },
        }
    }

    /// Where driving forward may lead, and how likely each is.
    pub fn landings(self, plan: &Plan) -> [(f64, Self); 3] {
        let landing = |chance, toward| (chance, self.pushed(toward, plan));
        let front = self.heading;
        [landing(AHEAD, front), landing(ASIDE, front.left()), landing(ASIDE, front.right())]
    }

    fn pushed(self, toward: Heading, plan: &Plan) -> Self {
        Self { cell: open_side(plan, self.cell, toward).unwrap_or(self.cell), ..self }
    }
}

/// The cell beside `cell`, unless it is blocked.
pub fn open_side(plan: &Plan, cell: Cell, toward: Heading) -> Option<Cell> {
    plan.shape().neighbour(cell, toward.ahead()).filter(|&side| !plan[side].blocks())
}

/// The expected steps to go from a cell, for each heading.
pub type Steps = [f64; 4];

/// The expected steps to go from every pose; ∞ where there is no way.
pub type Costs = Grid<Steps>;

impl Index<Pose> for Costs {
    type Output = f64;

    fn index(&self, pose: Pose) -> &f64 {
        &self[pose.cell][pose.heading as usize]
    }
}

impl IndexMut<Pose> for Costs {
    fn index_mut(&mut self, pose: Pose) -> &mut f64 {
        &mut self[pose.cell][pose.heading as usize]
    }
}

/// The expected steps to go if each move is taken first.
pub fn move_costs(plan: &Plan, costs: &Costs, pose: Pose) -> [f64; MOVES] {
    let driven = pose.landings(plan).into_iter().map(|(chance, next)| chance * costs[next]).sum();
    let turned = |turn| costs[pose.after(turn, plan)];
    [driven, turned(TURN_LEFT), turned(TURN_RIGHT)].map(|later: f64| 1.0 + later)
}

/// A cell and its ways out, ready for value iteration.
#[derive(Clone, Copy)]
pub struct Junction {
    pub cell: Cell,
    sides: [Option<Cell>; 4],
    /// How often the robot must expect to drive forward before it leaves, for each heading.
    tries: Steps,
}

impl Junction {
    pub fn new(plan: &Plan, cell: Cell) -> Self {
        let sides = Heading::ALL.map(|toward| open_side(plan, cell, toward));
        let is_open = sides.map(|side| f64::from(side.is_some()));
        let tries = Heading::ALL.map(|front| 1.0 / driven(front, |side| is_open[side as usize]));
        Self { cell, sides, tries }
    }

    /// The Bellman backup of all four poses at once. Whatever the robot does here comes down to
    /// turning to some heading and then driving until it leaves.
    #[inline]
    pub fn backup(&self, costs: &Costs) -> Steps {
        let beside = |side: usize| self.sides[side].map_or(&[0.0; 4], |cell| &costs[cell]);
        let beyond = [beside(0), beside(1), beside(2), beside(3)];
        let leave = |front: Heading| {
            let later = driven(front, |side| beyond[side as usize][front as usize]);
            (1.0 + later) * self.tries[front as usize]
        };
        let [north, east, south, west] = [
            leave(Heading::North),
            leave(Heading::East),
            leave(Heading::South),
            leave(Heading::West),
        ];
        let (upright, across) = (lesser(north, south), lesser(east, west));
        let best = |ahead, aside: f64, back: f64| lesser(ahead, lesser(aside + 1.0, back + 2.0));
        [
            best(north, across, south),
            best(east, upright, west),
            best(south, across, north),
            best(west, upright, east),
        ]
    }
}

/// The mean of `quantity` over the ways that driving toward `front` may go.
#[inline(always)]
fn driven(front: Heading, quantity: impl Fn(Heading) -> f64) -> f64 {
    AHEAD * quantity(front) + ASIDE * (quantity(front.left()) + quantity(front.right()))
}

/// Unlike `f64::min`, which must look out for NaN, a comparison is one instruction.
#[inline(always)]
pub fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// Overwrites `old`, and says whether that moved any entry by more than `tolerance`.
#[inline(always)]
pub fn revise(old: &mut Steps, new: Steps, tolerance: f64) -> bool {
    let moved = |heading: usize| (old[heading] - new[heading]).abs() > tolerance;
    let has_moved = moved(0) | moved(1) | moved(2) | moved(3);
    *old = new;
    has_moved
}

/// The cells from which a goal can be reached, nearest first. Value iteration in that order carries
/// the goal's value across the whole home in every sweep, and only has slips left to settle.
pub struct Approach {
    junctions: Vec<Junction>,
    guess: Costs,
}

impl Approach {
    pub fn new(plan: &Plan, goal: Cell) -> Self {
        let mut guess = Grid::filled(plan.shape(), [f64::INFINITY; 4]);
        guess[goal] = [0.0; 4];
        let mut junctions = vec![Junction::new(plan, goal)];
        let mut visited = 0;
        while let Some(&Junction { cell, sides, .. }) = junctions.get(visited) {
            for side in sides.into_iter().flatten() {
                if guess[side][0].is_infinite() {
                    guess[side] = [guess[cell][0] + STEPS_PER_CELL; 4];
                    junctions.push(Junction::new(plan, side));
                }
            }
            visited += 1;
        }
        Self { junctions, guess }
    }

    /// The expected steps to the goal.
    pub fn costs(&self, tolerance: f64) -> Costs {
        self.settled(self.guess.clone(), tolerance)
    }

    /// Value iteration from `costs`, which keeps the goal's entry as the cost of arriving there.
    pub fn settled(&self, mut costs: Costs, tolerance: f64) -> Costs {
        let mut has_moved = true;
        while std::mem::take(&mut has_moved) {
            for junction in &self.junctions[1..] {
                let backup = junction.backup(&costs);
                has_moved |= revise(&mut costs[junction.cell], backup, tolerance);
            }
        }
        costs
    }
}

/// Which landmarks can be reached from each cell.
#[derive(Clone)]
pub struct Reach(Grid<[bool; LANDMARKS]>);

impl Reach {
    pub fn new(plan: &Plan, landmarks: [Cell; LANDMARKS]) -> Self {
        let mut reach = Grid::filled(plan.shape(), [false; LANDMARKS]);
        for (number, origin) in landmarks.into_iter().enumerate() {
            if !reach[origin][number] {
                let distances = plan.distances(origin, |tile| !tile.blocks());
                let joined = landmarks.map(|landmark| distances[landmark].is_some());
                for (cell, _) in distances.iter().filter(|(_, distance)| distance.is_some()) {
                    reach[cell] = joined;
                }
            }
        }
        Self(reach)
    }

    pub fn joins(&self, cell: Cell, landmark: usize) -> bool {
        self.0[cell][landmark]
    }

    /// The number of landmarks that `cell` is joined to.
    pub fn count(&self, cell: Cell) -> usize {
        self.0[cell].iter().filter(|&&joined| joined).count()
    }
}
