//! One run, step by step. A clone is a checkpoint: it has the same future, random state included.

use std::sync::Arc;

use super::input::Refusal;
use super::setup::Prototype;
use super::{Episodes, Input, Logged, Moment, Record, Rounds, Script, Setup, Stamped};
use crate::interface::{Candidate, Event, Settings, Turn, View};
use crate::math::Cell;
use crate::math::random::{Random, Stream};

/// The part of a run that depends on the kind of world.
#[derive(Clone)]
pub enum Stage {
    /// On a landscape.
    Rounds(Rounds),
    /// On a floor plan.
    Episodes(Episodes),
}

/// The part that does not.
#[derive(Clone)]
pub(super) struct Context {
    pub setup: Arc<Setup>,
    pub seed: u64,
    pub settings: Arc<Settings>,
    pub moment: Moment,
    pub periods: u32,
    pub record: Record,
    pub events: Vec<Event>,
    pub agent_random: Random,
    pub world_random: Random,
    pub sensor_random: Random,
}

impl Context {
    pub fn turn(&mut self) -> Turn<'_> {
        Turn {
            random: &mut self.agent_random,
            events: &mut self.events,
            period: self.moment.period,
            periods: self.periods,
        }
    }

    fn enter_period(&mut self, period: u32) {
        self.moment = Moment { period, step: 0 };
        self.agent_random = Stream::Agent.of(self.seed, period);
        self.world_random = Stream::World.of(self.seed, period);
        self.sensor_random = Stream::Sensor.of(self.seed, period);
    }
}

/// One agent's run with one seed.
#[derive(Clone)]
pub struct Simulation {
    run: Context,
    stage: Stage,
    tick: u64,
    script: Script,
    /// How many inputs of the script have fallen due.
    inputs_seen: usize,
    /// Those of them that could not be applied yet.
    waiting: Vec<Input>,
    /// How many of this step's events have been through the log.
    events_logged: usize,
}

impl Simulation {
    /// A run before its first step.
    pub fn new(setup: &Arc<Setup>, seed: u64) -> Self {
        let mut simulation = Self::without_inputs(setup, seed);
        simulation.follow_script(setup.script.clone());
        simulation
    }

    pub(super) fn without_inputs(setup: &Arc<Setup>, seed: u64) -> Self {
        let mut run = Context {
            setup: setup.clone(),
            seed,
            settings: Arc::new(setup.settings.clone()),
            moment: Moment::default(),
            periods: setup.periods(),
            record: Record::new(setup.task.shape()),
            events: Vec::new(),
            agent_random: Stream::Agent.of(seed, 0),
            world_random: Stream::World.of(seed, 0),
            sensor_random: Stream::Sensor.of(seed, 0),
        };
        let stage = match &setup.prototype {
            Prototype::Rounds { agent, source, target } => {
                Stage::Rounds(Rounds::new(agent.clone(), source.clone(), target.clone(), &mut run))
            }
            Prototype::Episodes { agent, source, target } => {
                let mut episodes = Episodes::new(agent.clone(), source.clone(), target.clone());
                episodes.begin(&mut run);
                Stage::Episodes(episodes)
            }
        };
        Self {
            run,
            stage,
            tick: 0,
            script: Script::default(),
            inputs_seen: 0,
            waiting: Vec::new(),
            events_logged: 0,
        }
    }

    /// Takes one step: a phase of a round, an action, or the start of an episode.
    /// Returns false, and does nothing, if the run is over or waits for a person.
    pub fn advance(&mut self) -> bool {
        if self.is_finished() || self.view().question().is_some() {
            return false;
        }
        self.tick += 1;
        self.run.events.clear();
        self.events_logged = 0;

        let starts_period = self.is_between_periods();
        if starts_period {
            self.run.enter_period(self.run.moment.period + 1);
            self.catch_up_with_last_period();
        }
        match &mut self.stage {
            // The start of an episode is a step of its own, so that the screen can show it.
            Stage::Episodes(episodes) if starts_period => episodes.begin(&mut self.run),
            _ => self.step(),
        }
        self.apply_inputs(self.run.moment);
        true
    }

    /// The run, advanced as far as it will go.
    pub fn finished(mut self) -> Self {
        while self.advance() {}
        self
    }

    fn step(&mut self) {
        let score = match &mut self.stage {
            Stage::Rounds(rounds) => rounds.step(&mut self.run),
            Stage::Episodes(episodes) => episodes.step(&mut self.run),
        };
        self.run.moment.step += 1;
        if let Some(score) = score {
            self.run.record.scores.push(score);
        }
    }

    /// Applies inputs stamped with steps that this agent's last period was too short to reach,
    /// so that every agent starts the next in the same world.
    fn catch_up_with_last_period(&mut self) {
        let Moment { period, .. } = self.run.moment;
        let deadline = match &mut self.stage {
            Stage::Rounds(_) => Moment { period, step: 0 },
            Stage::Episodes(episodes) => {
                episodes.leave_stage();
                Moment { period: period - 1, step: u32::MAX }
            }
        };
        self.apply_inputs(deadline);
    }

    /// Switches to a script that starts with the inputs seen so far, and applies what is due.
    pub(super) fn follow_script(&mut self, script: Script) {
        self.script = script;
        self.apply_inputs(self.run.moment);
    }

    pub(super) fn inputs_seen(&self) -> usize {
        self.inputs_seen
    }

    fn apply_inputs(&mut self, deadline: Moment) {
        self.retry_waiting();
        // In a race, an edit may be made while this agent waits for the other to finish.
        let (period, has_finished) = (self.run.moment.period, self.is_between_periods());
        let is_due = |next: &&Stamped| {
            next.at <= deadline
                || (has_finished && next.at.period == period && next.is_users_edit())
        };
        while let Some(due) = self.script.get(self.inputs_seen).filter(is_due) {
            self.waiting.push(due.input.clone());
            self.inputs_seen += 1;
            self.retry_waiting();
        }
        self.log_events();
    }

    fn retry_waiting(&mut self) {
        for input in std::mem::take(&mut self.waiting) {
            match self.apply(&input) {
                Ok(()) => {}
                Err(Refusal::Wait(_)) => self.waiting.push(input),
                Err(Refusal::Never(reason)) => self.run.events.push(Event::Refused(reason)),
            }
        }
    }

    fn apply(&mut self, input: &Input) -> Result<(), Refusal> {
        let shape = self.run.setup.task.shape();
        if input.cells().iter().any(|&cell| !shape.contains(cell)) {
            return Err(Refusal::Never(format!("that is off the {shape} map")));
        }
        if let Input::Set(key, value) = input {
            let param = self.run.setup.live_param(key).map_err(Refusal::Never)?;
            Arc::make_mut(&mut self.run.settings).set(param, value).map_err(Refusal::Never)?;
            self.run
                .events
                .push(Event::Set { key: param.key, value: self.run.settings.value(param) });
        }
        match &mut self.stage {
            Stage::Rounds(rounds) => rounds.apply(input, &mut self.run),
            Stage::Episodes(episodes) => episodes.apply(input, &mut self.run),
        }
    }

    fn log_events(&mut self) {
        let Context { events, record, moment, .. } = &mut self.run;
        for event in events[self.events_logged..].iter().filter(|event| event.is_notable()) {
            if let Event::Alarm { cell, .. } = *event {
                record.alarms += 1;
                record.alarm_log.push((*moment, cell));
            }
            record.log.push(Logged { at: *moment, event: event.clone() });
        }
        self.events_logged = events.len();
    }

    /// Why `input` could not be applied right now, if it could not.
    pub fn objection(&self, input: &Input) -> Option<String> {
        self.clone().apply(input).err().map(Refusal::reason)
    }

    /// What the run was made from.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.run.setup
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.run.seed
    }

    /// The settings now.
    pub fn settings(&self) -> &Settings {
        &self.run.settings
    }

    /// The worlds and the agent's place in them.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// What the agent shows of itself.
    pub fn view(&self) -> &dyn View {
        match &self.stage {
            Stage::Rounds(rounds) => rounds.agent.as_ref(),
            Stage::Episodes(episodes) => episodes.agent.as_ref(),
        }
    }

    /// Where the agent stands.
    pub fn here(&self) -> Cell {
        match &self.stage {
            Stage::Rounds(rounds) => rounds.here,
            Stage::Episodes(episodes) => episodes.here(),
        }
    }

    /// This round's options; none in an episode.
    pub fn candidates(&self) -> &[Candidate] {
        match &self.stage {
            Stage::Rounds(rounds) => &rounds.candidates,
            Stage::Episodes(_) => &[],
        }
    }

    /// The history so far.
    pub fn record(&self) -> &Record {
        &self.run.record
    }

    /// What happened in the last step, and any inputs since.
    pub fn events(&self) -> &[Event] {
        &self.run.events
    }

    /// The number of steps taken.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The round or episode, and the step within it.
    pub fn moment(&self) -> Moment {
        self.run.moment
    }

    /// The number of rounds or episodes in the whole run.
    pub fn periods(&self) -> u32 {
        self.run.periods
    }

    /// The number of rounds or episodes finished.
    pub fn periods_done(&self) -> u32 {
        self.run.record.scores.len() as u32
    }

    /// Whether the last step finished a round or episode.
    pub fn is_between_periods(&self) -> bool {
        self.periods_done() > self.run.moment.period
    }

    /// Whether the last round or episode is over.
    pub fn is_finished(&self) -> bool {
        self.periods_done() >= self.run.periods
    }

    /// The samples that the whole run will take under the current settings, on a landscape.
    pub fn sample_budget(&self) -> Option<u64> {
        let Stage::Rounds(rounds) = &self.stage else { return None };
        Some(self.run.record.samples + rounds.samples_to_come(self.periods() - self.periods_done()))
    }
}
