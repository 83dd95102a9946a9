//! The loop on a landscape: propose, sample, learn, choose.

use std::sync::Arc;

use rand::RngExt;

use super::input::Refusal;
use super::simulation::Context;
use super::{Input, Score};
use crate::interface::{Candidate, Event, Notice, RoundAgent};
use crate::math::random::Stream;
use crate::math::{Cell, Paged};
use crate::world::Landscape;

/// A quarter of a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// The agent puts options forward.
    Propose,
    /// The loop samples the target for them.
    Sample,
    /// The agent learns from the samples.
    Learn,
    /// The agent follows one option.
    Choose,
}

impl Phase {
    /// The phases in order.
    pub const ALL: [Self; 4] = [Self::Propose, Self::Sample, Self::Learn, Self::Choose];

    /// Its name on screen.
    pub fn name(self) -> &'static str {
        ["propose", "sample", "learn", "choose"][self as usize]
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    count: u32,
    sum: f64,
}

/// The state of a run on a landscape.
#[derive(Clone)]
pub struct Rounds {
    /// What the agent was given.
    pub source: Arc<Landscape>,
    /// The truth, with any edits.
    pub target: Arc<Landscape>,
    /// Where the agent set out.
    pub start: Cell,
    /// Where it stands.
    pub here: Cell,
    /// The phase that has just run.
    pub phase: Option<Phase>,
    /// The options of this round.
    pub candidates: Vec<Candidate>,
    /// Which of them was followed.
    pub chosen: Option<usize>,
    pub(super) agent: Box<dyn RoundAgent>,
    readings: Paged<Tally>,
    cycles_done: u32,
    round_samples: u32,
}

impl Rounds {
    pub(super) fn new(
        agent: Box<dyn RoundAgent>,
        source: Arc<Landscape>,
        target: Arc<Landscape>,
        run: &mut Context,
    ) -> Self {
        let shape = source.shape();
        let anywhere = || shape.cell(Stream::Start.of(run.seed, 0).random_range(0..shape.area()));
        let start = run.setup.start.unwrap_or_else(anywhere);
        run.record.pass(start);
        Self {
            source,
            target,
            start,
            here: start,
            phase: None,
            candidates: Vec::new(),
            chosen: None,
            agent,
            readings: Paged::filled(shape.area(), 1, Tally::default()),
            cycles_done: 0,
            round_samples: 0,
        }
    }

    /// How often `cell` has been sampled, and the mean of its readings.
    pub fn measured(&self, cell: Cell) -> Option<(u32, f64)> {
        let Tally { count, sum } = self.readings[self.source.shape().index(cell)][0];
        (count > 0).then(|| (count, sum / f64::from(count)))
    }

    /// The reward that the agent expected at the end of `candidate`.
    pub fn predicted(&self, candidate: &Candidate) -> f64 {
        candidate.predicted.unwrap_or(self.source.rewards()[candidate.end()])
    }

    /// The noise-free reward where the agent stands.
    pub fn reward(&self) -> f64 {
        self.target.rewards()[self.here]
    }

    /// How far that is below the best reward of the target.
    pub fn regret(&self) -> f64 {
        self.target.range().1 - self.reward()
    }

    /// The samples still to be taken in `rounds_left` rounds, counting one that is under way.
    pub(super) fn samples_to_come(&self, rounds_left: u32) -> u64 {
        let whole_rounds = u64::from(rounds_left) * u64::from(self.agent.samples_per_round());
        whole_rounds.saturating_sub(self.round_samples.into())
    }

    /// Runs the next phase, and returns the round's score if that completes it.
    pub(super) fn step(&mut self, run: &mut Context) -> Option<Score> {
        let phase = self.phase.map_or(Phase::Propose, |last| Phase::ALL[(last as usize + 1) % 4]);
        self.phase = Some(phase);
        match phase {
            Phase::Propose => {
                self.candidates.clear();
                self.chosen = None;
                self.agent.propose(self.here, &mut self.candidates, &mut run.turn());
            }
            Phase::Sample => self.sample(run),
            Phase::Learn => self.agent.learn(&self.candidates, &mut run.turn()),
            Phase::Choose => {
                let chosen = self.agent.choose(&self.candidates, &mut run.turn());
                return self.follow(chosen, run);
            }
        }
        None
    }

    /// The only place where a landscape's target is consulted on an agent's behalf.
    fn sample(&mut self, run: &mut Context) {
        let shape = self.target.shape();
        for candidate in &mut self.candidates {
            let sample = |cell| {
                let reading = self.target.sample(cell, &mut run.world_random);
                let tally = &mut self.readings[shape.index(cell)][0];
                *tally = Tally { count: tally.count + 1, sum: tally.sum + reading };
                self.round_samples += 1;
                run.record.samples += 1;
                reading
            };
            candidate.measured = candidate.probed().map(sample).collect();
        }
    }

    fn follow(&mut self, chosen: usize, run: &mut Context) -> Option<Score> {
        let option = &self.candidates[chosen];
        option.hops.iter().for_each(|hop| run.record.pass(hop.to));
        self.here = option.end();
        self.chosen = Some(chosen);
        run.record.visit(self.here);

        self.cycles_done += 1;
        (self.cycles_done >= self.agent.cycles_per_round()).then(|| {
            self.cycles_done = 0;
            Score {
                reward: self.reward(),
                samples: std::mem::take(&mut self.round_samples),
                ending: None,
            }
        })
    }

    pub(super) fn apply(&mut self, input: &Input, run: &mut Context) -> Result<(), Refusal> {
        match *input {
            Input::Set(..) => {
                let settings = run.settings.clone();
                self.agent.notice(Notice::Settings(&settings), &mut run.turn());
            }
            Input::Paint(ref strokes) => {
                self.target = self.target.with_rewards(self.target.rewards().with(strokes));
                run.events.extend(strokes.first().map(|&(at, _)| Event::Edited {
                    at,
                    cells: strokes.len(),
                    tile: None,
                    moved: false,
                }));
                if run.setup.agent.sees_target {
                    self.agent.notice(Notice::Target(self.target.rewards()), &mut run.turn());
                }
            }
            Input::Place(_) if self.phase.is_some_and(|phase| phase != Phase::Choose) => {
                return Err(Refusal::Wait("the agent can only be moved between rounds".into()));
            }
            Input::Place(cell) => {
                if self.phase.is_none() {
                    self.start = cell;
                }
                self.here = cell;
                self.candidates.clear();
                self.chosen = None;
                run.record.restart_trail(cell);
                run.events.push(Event::Placed(cell));
            }
            Input::Choose(option) if option >= self.candidates.len() => {
                return Err(Refusal::Never(format!("there is no option {}", option + 1)));
            }
            Input::Choose(option) => self.agent.notice(Notice::Choice(option), &mut run.turn()),
            Input::Build(_) | Input::Subgoal(_) => {
                return Err(Refusal::Never("a landscape has only rewards to edit".into()));
            }
        }
        Ok(())
    }
}
