//! The loop on a floor plan: act, observe, and start again when the episode ends.

use std::sync::Arc;

use rand::RngExt;

use super::input::Refusal;
use super::simulation::Context;
use super::{Input, Score};
use crate::interface::{
    Decision, Ending, EpisodeAgent, Event, Model, Notice, Readings, Tile, Transition,
};
use crate::math::Cell;
use crate::math::mdp::State;
use crate::math::random::Stream;
use crate::math::sample_q::draw;
use crate::world::episodic::{SHUFFLE, SHUFFLE_EVERY};
use crate::world::rearrange::rearranged;

/// The state of a run on a floor plan.
#[derive(Clone)]
pub struct Episodes {
    /// What the agent was given.
    pub source: Arc<Model>,
    /// The truth, with any edits.
    pub target: Arc<Model>,
    /// The agent's state.
    pub state: State,
    /// This episode's return so far: the sum of its rewards, discounted at the world's γ.
    pub total: f64,
    /// The actions taken in this episode.
    pub actions: u32,
    /// What the agent sensed after its last action.
    pub readings: Readings,
    pub(super) agent: Box<dyn EpisodeAgent>,
    /// Between episodes the agent stands nowhere, and so in no edit's way.
    on_stage: bool,
}

impl Episodes {
    pub(super) fn new(
        agent: Box<dyn EpisodeAgent>,
        source: Arc<Model>,
        target: Arc<Model>,
    ) -> Self {
        Self {
            source,
            target,
            state: 0,
            total: 0.0,
            actions: 0,
            readings: Readings::new(),
            agent,
            on_stage: false,
        }
    }

    /// Where the agent stands.
    pub fn here(&self) -> Cell {
        self.target.cell(self.state)
    }

    pub(super) fn leave_stage(&mut self) {
        self.on_stage = false;
    }

    /// Sets an episode up. Layout and start depend on the seed and the episode alone.
    pub(super) fn begin(&mut self, run: &mut Context) {
        let (episode, every) = (run.moment.period, run.settings.whole(&SHUFFLE_EVERY));
        let shuffles =
            if episode == 0 { run.settings.flag(&SHUFFLE) } else { episode.is_multiple_of(every) };
        if shuffles {
            let plan = rearranged(self.source.plan(), &mut Stream::Layout.of(run.seed, episode));
            match self.target.with_plan(plan) {
                Ok(target) => self.retarget(target, Event::Shuffled, run),
                Err(reason) => run.events.push(Event::Refused(reason)),
            }
        }

        let starts = self.target.start_states();
        let drawn = starts[Stream::Start.of(run.seed, episode).random_range(0..starts.len())];
        let fixed_start = run.setup.start.filter(|&cell| !self.target.plan()[cell].blocks());
        (self.total, self.actions, self.on_stage) = (0.0, 0, true);
        run.events.push(Event::Began);
        self.place(fixed_start.map_or(drawn, |cell| self.target.moved(drawn, cell)), run);
    }

    /// Lets the agent act once, and returns the episode's score if that ends it.
    pub(super) fn step(&mut self, run: &mut Context) -> Option<Score> {
        let state = self.state;
        let Decision::Act(action) = self.agent.act(state, &mut run.turn()) else { return None };
        let outcomes = self.target.outcomes(state, action);
        let outcome = draw(outcomes.iter().copied(), &mut run.world_random);
        let outcome = outcome.expect("every action has an outcome");
        let (reward, next) = (outcome.reward, outcome.next);

        if reward != 0.0 {
            self.total += self.target.discount().powf(self.actions.into()) * reward;
        }
        (self.state, self.actions) = (next, self.actions + 1);
        run.record.samples += 1;
        run.record.pass(self.here());
        run.record.visit(self.here());
        run.events.push(Event::Acted { state, action, reward, next });

        let out_of_time = (self.actions >= self.target.step_limit()).then_some(Ending::Truncated);
        let ending = if outcome.terminal { Some(Ending::Terminal) } else { out_of_time };
        let readings = self.target.sense(state, action, next, &mut run.sensor_random);
        let transition = Transition { state, action, reward, next, ending, readings };
        self.agent.observe(&transition, &mut run.turn());
        self.readings = transition.readings;

        run.events.push(Event::Ended { ending: ending?, total: self.total });
        Some(Score { reward: self.total, samples: self.actions, ending })
    }

    pub(super) fn apply(&mut self, input: &Input, run: &mut Context) -> Result<(), Refusal> {
        match *input {
            Input::Set(..) => {
                let settings = run.settings.clone();
                self.agent.notice(Notice::Settings(&settings), &mut run.turn());
            }
            Input::Build(ref tiles) => self.build(tiles, run)?,
            Input::Place(cell) | Input::Subgoal(cell) if self.target.plan()[cell].blocks() => {
                let tile = self.target.plan()[cell].name();
                return Err(Refusal::Never(format!("that cell is taken by {tile}")));
            }
            Input::Place(cell) => {
                run.events.push(Event::Placed(cell));
                self.place(self.target.moved(self.state, cell), run);
            }
            Input::Subgoal(cell) => self.agent.notice(Notice::Subgoal(cell), &mut run.turn()),
            Input::Choose(action) if action >= self.target.actions().len() => {
                return Err(Refusal::Never(format!("there is no action {}", action + 1)));
            }
            Input::Choose(action) => self.agent.notice(Notice::Choice(action), &mut run.turn()),
            Input::Paint(_) => {
                return Err(Refusal::Never("a floor plan has no rewards to paint".into()));
            }
        }
        Ok(())
    }

    fn build(&mut self, tiles: &[(Cell, Tile)], run: &mut Context) -> Result<(), Refusal> {
        let plan = self.target.plan();
        for &(cell, tile) in tiles {
            if let landmark @ Tile::Landmark(_) = plan[cell] {
                return Err(Refusal::Never(format!(
                    "landmark {} must stay clear",
                    landmark.letter()
                )));
            }
            if self.on_stage && cell == self.here() && (tile.blocks() || tile == Tile::Hole) {
                return Err(Refusal::Wait("the robot is standing there".into()));
            }
        }
        let placed = tiles.iter().filter(|(_, tile)| *tile != Tile::Floor);
        let first = placed.clone().min_by_key(|(cell, _)| cell).or(tiles.first());
        let Some(&(at, tile)) = first else { return Ok(()) };
        let cleared = tiles.len() - placed.clone().count();
        let moved = cleared > 0 && cleared == placed.count();
        let target = self.target.with_plan(plan.with(tiles)).map_err(Refusal::Never)?;
        self.retarget(
            target,
            Event::Edited { at, cells: tiles.len(), tile: Some(tile), moved },
            run,
        );
        Ok(())
    }

    fn retarget(&mut self, target: Arc<Model>, event: Event, run: &mut Context) {
        self.target = target;
        run.events.push(event);
        if run.setup.agent.sees_target {
            self.agent.notice(Notice::Target(&self.target), &mut run.turn());
        }
    }

    fn place(&mut self, state: State, run: &mut Context) {
        self.state = state;
        self.readings.clear();
        run.record.restart_trail(self.here());
        self.agent.placed(state, &mut run.turn());
    }
}
