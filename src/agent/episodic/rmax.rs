//! Brafman and Tennenholtz, *R-MAX: A General Polynomial Time Algorithm for Near-Optimal
//! Reinforcement Learning*, from scratch.
//!
//! The model is factored as in the [`Layout`]: in a home, what driving does from a pose is learned
//! once for all goals, and turning is known. Its optimism there is as tight as it can be without the
//! floor plan: the goal is at least as many steps away as cells.

use std::sync::Arc;

use smallvec::SmallVec;

use super::layout::Layout;
use crate::agent::{AgentSpec, Brief, Build, Origin};
use crate::interface::text::rough;
use crate::interface::{
    Candidate, Decision, Ending, EpisodeAgent, Explanation, Model, Param, Transition, Turn, View,
};
use crate::math::Paged;
use crate::math::mdp::{Action, State};
use crate::math::random::{any_best, first_best, highest};
use crate::world::home::STEP_REWARD;

pub const SPEC: AgentSpec = AgentSpec {
    name: "rmax",
    label: "R-MAX",
    about: "No transfer: learns a model, and assumes the best of whatever it has not tried",
    origin: Origin::Baseline,
    params: &[TRIES],
    sees_target: false,
    build: Build::Episodes(&[], |brief| Ok(Box::new(Rmax::new(brief)))),
};

const TRIES: Param =
    Param::whole("tries", 3, 1, 1000, "Tries after which an action counts as known").symbol("m");

/// Planning for one step stops after this many backups, and carries on at the next.
const MAX_BACKUPS: usize = 20_000;

const PSEUDOCODE: &[&str] = &[
    "an action tried fewer than m times",
    "  is worth the most that anything can be",
    "plan on the model; take the best action",
    "count what came of it",
];

/// What one action has done in one place.
#[derive(Clone, Default)]
struct Tally {
    tries: u32,
    rewards: f64,
    /// The places that it led to without ending the episode, and how often.
    landings: SmallVec<[(u32, u32); 3]>,
}

impl Tally {
    fn add(&mut self, times: u32, reward: f64, landing: Option<usize>) {
        self.tries += times;
        self.rewards += f64::from(times) * reward;
        let Some(place) = landing.map(|place| place as u32) else { return };
        match self.landings.iter_mut().find(|(known, _)| *known == place) {
            Some((_, count)) => *count += times,
            None => self.landings.push((place, times)),
        }
    }
}

/// The least and the most that any episode can return.
fn bounds(layout: &Layout) -> (f64, f64) {
    let source = &layout.source;
    // The first states are the places of the first layer, and every layer pays alike.
    let pairs = (0..layout.places())
        .flat_map(|state| (0..layout.actions()).map(move |action| (state, action)));
    let mut extremes = [(0.0_f64, 0.0_f64); 2];
    for outcome in pairs.flat_map(|(state, action)| source.outcomes(state, action)) {
        let (low, high) = &mut extremes[usize::from(outcome.terminal)];
        (*low, *high) = (low.min(outcome.reward), high.max(outcome.reward));
    }
    let [each_step, at_end] = extremes;
    let steps = match source.discount() {
        1.0 => source.step_limit().into(),
        discount => 1.0 / (1.0 - discount),
    };
    (steps * each_step.0 + at_end.0, steps * each_step.1 + at_end.1)
}

/// A change in value that is too small to plan on for, where returns span this `range`.
fn tolerance(source: &Model, range: f64) -> f64 {
    match source.discount() {
        1.0 => 0.05 * range / f64::from(source.step_limit()),
        discount => 1e-4 * range * (1.0 - discount),
    }
}

#[derive(Clone)]
struct Rmax {
    layout: Layout,
    places: usize,
    discount: f64,
    enough: u32,
    floor: f64,
    /// The most that each row can be worth.
    ceilings: Arc<[f64]>,
    tolerance: f64,
    model: Paged<Tally>,
    values: Paged<f64>,
    known: usize,
    needs_plan: bool,
    /// How often the last action had been tried before, and what it seemed worth.
    last: Option<(u32, f64)>,
}

impl Rmax {
    fn new(Brief { source, settings, .. }: &Brief<Model>) -> Self {
        let (layout, enough) = (Layout::new(source), settings.whole(&TRIES));
        let (places, (floor, ceiling)) = (layout.places(), bounds(&layout));
        let mut model = Paged::filled(places, layout.actions(), Tally::default());
        for action in (0..layout.actions()).filter(|&action| layout.is_plain(action)) {
            for place in 0..places {
                let outcome = source.outcomes(place, action)[0];
                model[place][action].add(enough, outcome.reward, Some(outcome.next));
            }
        }
        let unavoidable =
            |row| STEP_REWARD * f64::from(layout.fewest_steps(row / places, row % places));
        let ceilings: Arc<[f64]> =
            (0..layout.rows()).map(|row| ceiling + unavoidable(row)).collect();
        Self {
            values: Paged::from_rows(&ceilings, 1),
            discount: source.discount(),
            tolerance: tolerance(source, ceiling - floor),
            known: 0,
            needs_plan: true,
            last: None,
            layout,
            places,
            enough,
            floor,
            ceilings,
            model,
        }
    }

    fn action_value(&self, layer: usize, tally: &Tally, ceiling: f64) -> f64 {
        if tally.tries < self.enough {
            return ceiling;
        }
        let onward = tally
            .landings
            .iter()
            .filter(|&&(place, _)| !self.layout.is_goal(layer, place as usize));
        let worth = |&(place, count): &(u32, u32)| {
            f64::from(count) * self.values[layer * self.places + place as usize][0]
        };
        let value = (tally.rewards + self.discount * onward.map(worth).sum::<f64>())
            / f64::from(tally.tries);
        // Without a discount, values would fall for ever where the goal is cut off.
        value.max(self.floor).min(ceiling)
    }

    fn row_values(&self, layer: usize, place: usize) -> SmallVec<[f64; 8]> {
        let ceiling = self.ceilings[layer * self.places + place];
        self.model[place].iter().map(|tally| self.action_value(layer, tally, ceiling)).collect()
    }

    /// Value iteration on just the places that the greedy policy can reach from `start`. The other
    /// values are too high if anything, so once these settle, no other way is better.
    /// Returns whether they have settled.
    fn plan(&mut self, layer: usize, start: usize) -> bool {
        let (mut is_listed, mut reached, mut backups) = (vec![false; self.places], Vec::new(), 0);
        while backups < MAX_BACKUPS {
            let (mut has_moved, mut visited) = (false, 0);
            is_listed[start] = true;
            reached.push(start);
            while let Some(&place) = reached.get(visited) {
                let (action, moved) = self.back_up(layer, place);
                let tally = &self.model[place][action];
                for &(next, _) in tally.landings.iter().filter(|_| tally.tries >= self.enough) {
                    let next = next as usize;
                    if !self.layout.is_goal(layer, next)
                        && !std::mem::replace(&mut is_listed[next], true)
                    {
                        reached.push(next);
                    }
                }
                (has_moved, visited) = (has_moved | moved, visited + 1);
            }
            if !has_moved {
                return true;
            }
            backups += 2 * reached.len();
            for place in reached.drain(..).rev() {
                self.back_up(layer, place);
                is_listed[place] = false;
            }
        }
        false
    }

    /// The best action in `place`, and whether its value has moved.
    fn back_up(&mut self, layer: usize, place: usize) -> (Action, bool) {
        let (values, row) = (self.row_values(layer, place), layer * self.places + place);
        let has_moved = (highest(&values) - self.values[row][0]).abs() > self.tolerance;
        if has_moved {
            self.values[row][0] = highest(&values);
        }
        (first_best(values), has_moved)
    }
}

impl EpisodeAgent for Rmax {
    fn placed(&mut self, _: State, _: &mut Turn) {
        (self.needs_plan, self.last) = (true, None);
    }

    fn act(&mut self, state: State, turn: &mut Turn) -> Decision {
        if let Some(given) = self.layout.given(state) {
            self.placed(state, turn);
            return Decision::Act(given);
        }
        let row = self.layout.row(state);
        let (layer, place) = (row / self.places, row % self.places);
        // A value that moves here shows that the robot has left the ground that it planned for.
        if self.needs_plan || self.back_up(layer, place).1 {
            self.needs_plan = !self.plan(layer, place);
        }
        let values = self.row_values(layer, place);
        let action = any_best(&values, turn.random);
        let tries = self.model[place][action].tries;
        self.needs_plan |= tries < self.enough;
        self.last = Some((tries, values[action]));
        Decision::Act(action)
    }

    /// Counting goes on past m, so that the model sharpens and can follow a change.
    fn observe(&mut self, transition: &Transition, _: &mut Turn) {
        let &Transition { state, action, reward, next, ending, .. } = transition;
        if self.layout.given(state).is_none() {
            let place = |state| self.layout.row(state) % self.places;
            let tally = &mut self.model[place(state)][action];
            tally.add(1, reward, (ending != Some(Ending::Terminal)).then(|| place(next)));
            self.known += usize::from(tally.tries == self.enough);
        }
    }
}

impl View for Rmax {
    fn action_values(&self, state: State) -> Option<Vec<f64>> {
        let row = self.layout.row(state);
        Some(self.layout.shown(state, self.row_values(row / self.places, row % self.places)))
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        vec![("known actions", self.known.to_string())]
    }

    fn reason(&self) -> Option<String> {
        Some(match self.last?.0 {
            tries if tries < self.enough => {
                format!("It explores: that was try {} of {} here.", tries + 1, self.enough)
            }
            _ => "It takes the best way on its model, to the goal or to something untried."
                .to_owned(),
        })
    }

    fn explain(&self, _: &[Candidate]) -> Option<Explanation> {
        let (lit, working) = self.last.map_or((0..0, Vec::new()), |(tries, value)| {
            let working = format!("tried {tries} times, m = {}: Q = {}", self.enough, rough(value));
            (if tries < self.enough { 0..2 } else { 2..4 }, vec![working])
        });
        Some(Explanation { pseudocode: PSEUDOCODE, lit, working })
    }
}
