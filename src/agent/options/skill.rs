//! An option that makes for one cell.
//!
//! As in the paper, its policy is optimal for a task of its own: a smaller maze in
//! which the subgoal is the only goal, and leaving by another hallway is as bad as a hole.

use std::sync::{Arc, OnceLock};

use super::rooms::{Room, rooms};
use crate::interface::{Model, Plan, Tile};
use crate::math::mdp::{Outcome, State};
use crate::math::options::{MarkovOption, OptionModel, Rule};
use crate::math::random::first_best;
use crate::math::{Cell, Heading, Window};
use crate::world::maze::is_open;

/// The most numbers that the models of all hallway options may hold. A room's share grows with the
/// square of its hallways, and a field of scattered obstacles is one room with thousands.
const MODEL_BUDGET: usize = 6_000_000;

pub struct Skill {
    pub subgoal: Cell,
    /// The way into its hallway, or `None` if the user marked the subgoal.
    pub approach: Option<Heading>,
    pub option: MarkovOption,
    world: Arc<Model>,
    model: OnceLock<OptionModel>,
}

/// An option from each room to each of its hallways, and the number of rooms that were too costly.
pub fn hallway_skills(world: &Arc<Model>) -> (Vec<Arc<Skill>>, usize) {
    let rooms = rooms(world.plan());
    let cost =
        |room: &Room| frame(room).shape.area() * room.hallways.len() * (room.hallways.len() + 1);
    let mut affordable: Vec<usize> = (0..rooms.len()).collect();
    affordable.sort_by_cached_key(|&room| cost(&rooms[room]));
    let mut spent = 0;
    affordable.retain(|&room| {
        spent += cost(&rooms[room]);
        spent <= MODEL_BUDGET
    });
    affordable.sort_unstable();

    let skills = affordable.iter().map(|&room| &rooms[room]).flat_map(|room| {
        room.hallways.iter().filter_map(|&(cell, way)| Skill::new(world, room, cell, Some(way)))
    });
    (skills.collect(), rooms.len() - affordable.len())
}

/// An option that goes to `subgoal` from anywhere, if there is a way.
pub fn marked_skill(world: &Arc<Model>, subgoal: Cell) -> Option<Arc<Skill>> {
    let plan = world.plan();
    let cells = plan.shape().cells().filter(|&cell| !plan[cell].blocks()).collect();
    Skill::new(world, &Room { cells, hallways: Vec::new() }, subgoal, None)
}

impl Skill {
    fn new(
        world: &Arc<Model>,
        room: &Room,
        subgoal: Cell,
        approach: Option<Heading>,
    ) -> Option<Arc<Self>> {
        let plan = world.plan();
        if plan[subgoal].blocks() || plan[subgoal] == Tile::Hole {
            return None;
        }
        let frame = frame(room);
        let task = world.with_plan(task(frame, plan, room, subgoal)).ok()?;
        let worth = |outcome: Outcome| match world.cell(outcome.next) {
            cell if cell == subgoal => outcome.probability,
            cell => frame.inner(cell).map_or(0.0, |cell| {
                outcome.probability * world.discount() * task.values()[frame.shape.index(cell)]
            }),
        };

        let inside = room.cells.iter().map(|&cell| (cell, false));
        let starts = inside.chain(room.hallways.iter().map(|&(cell, _)| (cell, true)));
        let mut rules = Vec::new();
        for (cell, ends) in starts.filter(|&(cell, _)| cell != subgoal && is_open(plan[cell])) {
            let state = plan.shape().index(cell);
            let values: [f64; 4] = std::array::from_fn(|action| {
                world.outcomes(state, action).into_iter().map(worth).sum()
            });
            let action = first_best(values);
            if values[action] > 0.0 {
                rules.push((values[action], Rule { state, action, ends }));
            }
        }
        rules.sort_by(|a, b| b.0.total_cmp(&a.0));
        let option = MarkovOption::new(rules.into_iter().map(|(_, rule)| rule));
        let skill =
            Self { subgoal, approach, option, world: world.clone(), model: OnceLock::new() };
        (!skill.option.rules().is_empty()).then(|| Arc::new(skill))
    }

    /// Its multi-step model, which only planners ask for.
    pub fn model(&self) -> &OptionModel {
        let outcomes = |state, action| self.world.outcomes(state, action);
        self.model.get_or_init(|| self.option.model(self.world.discount(), outcomes))
    }

    /// Whether it can arrive in `state` and end there.
    pub fn can_end_in(&self, state: State) -> bool {
        let (shape, cell) = (self.world.plan().shape(), self.world.cell(state));
        let leads_here = |from| {
            let outcomes = self.option.action(from).map(|action| self.world.outcomes(from, action));
            outcomes.into_iter().flatten().any(|outcome| outcome.next == state)
        };
        self.option.ends(state)
            && shape.adjacent(cell).chain([cell]).any(|from| leads_here(shape.index(from)))
    }

    pub fn name(&self) -> String {
        let subgoal = self.subgoal;
        match self.approach.map(|heading| ["up", "right", "down", "left"][heading as usize]) {
            Some(way) => format!("{way} to the hallway {subgoal}"),
            None => format!("to the subgoal {subgoal}"),
        }
    }
}

/// The smallest rectangle that holds a room and its hallways.
fn frame(room: &Room) -> Window {
    let (mut low, mut high) = (room.cells[0], room.cells[0]);
    for cell in room.cells.iter().chain(room.hallways.iter().map(|(cell, _)| cell)) {
        low = Cell::new(low.x.min(cell.x), low.y.min(cell.y));
        high = Cell::new(high.x.max(cell.x), high.y.max(cell.y));
    }
    Window::spanning(low, high)
}

/// The maze within `frame` that an option for `subgoal` solves. The real goal is mere floor in it.
fn task(frame: Window, plan: &Plan, room: &Room, subgoal: Cell) -> Plan {
    let ground = |cell| if plan[cell] == Tile::Hole { Tile::Hole } else { Tile::Floor };
    let tiles = (room.cells.iter().map(|&cell| (cell, ground(cell))))
        .chain(room.hallways.iter().map(|&(cell, _)| (cell, Tile::Hole)))
        .chain([(subgoal, Tile::Goal)]);
    let mut task = Plan::filled(frame.shape, Tile::Wall);
    for (cell, tile) in tiles.filter_map(|(cell, tile)| Some((frame.inner(cell)?, tile))) {
        task[cell] = tile;
    }
    task
}
