//! What a lesson can say about a run, by name.

use std::fmt;

use crate::experiment::bound::{self, Bound};
use crate::experiment::optimum::start_value;
use crate::interface::text::{exact, rough, unknown};
use crate::interface::{Candidate, Event, Motive};
use crate::math::Cell;
use crate::math::mdp::{Mdp, State};
use crate::sim::{Episodes, Rounds, Score, Simulation, Stage};
use crate::world::landscape::LENGTH;

pub enum Figure {
    Number(f64),
    /// Text to show as it is, which may still read as a number.
    Words(String),
}

impl Figure {
    pub fn number(self, name: &str) -> Result<f64, String> {
        match self {
            Self::Number(number) => Ok(number),
            Self::Words(words) => {
                let leading = words.split([' ', '%']).next().and_then(|word| word.parse().ok());
                leading.ok_or_else(|| format!("`{name}` is \"{words}\", not a number"))
            }
        }
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) if number.fract() == 0.0 => f.write_str(&exact(*number)),
            Self::Number(number) => f.write_str(&rough(*number)),
            Self::Words(words) => f.write_str(words),
        }
    }
}

type Measure<T> = fn(&Simulation) -> Option<T>;

const NUMBERS: &[(&str, Measure<f64>)] = &[
    ("round", |run| Some(f64::from(run.moment().period + 1))),
    ("episode", |run| Some(f64::from(run.moment().period + 1))),
    ("samples", |run| Some(run.record().samples as f64)),
    ("average", |run| average(run, |score| score.reward)),
    ("optimum", |run| start_value(run).ok()),
    ("value", |run| run.view().value(state_on(run, run.here()))),
    ("valued cells", |run| {
        Some(count_cells(run, |cell| {
            run.view().value(state_on(run, cell)).is_some_and(|value| value != 0.0)
        }))
    }),
    ("q before", |run| update(run).map(|(before, _)| before)),
    ("q after", |run| update(run).map(|(_, after)| after)),
    ("reward", |run| Some(rounds(run)?.reward())),
    ("best", |run| Some(rounds(run)?.target.range().1)),
    ("regret", |run| Some(rounds(run)?.regret())),
    ("budget", |run| Some(run.sample_budget()? as f64)),
    ("random moves", |run| {
        Some(
            run.candidates()
                .iter()
                .flat_map(|option| &option.hops)
                .filter(|hop| hop.motive == Motive::Random)
                .count() as f64,
        )
    }),
    ("chosen", |run| Some(rounds(run)?.chosen? as f64 + 1.0)),
    ("measured", |run| chosen(run)?.final_reward()),
    ("predicted", |run| Some(rounds(run)?.predicted(chosen(run)?))),
    ("gap", |run| Some(theorem(run)?.gap)),
    ("bound", |run| Some(theorem(run)?.bound)),
    ("loss", |run| Some(theorem(run)?.loss)),
    ("return", |run| Some(episodes(run)?.total)),
    ("steps", |run| Some(episodes(run)?.actions.into())),
    ("average steps", |run| average(run, |score| score.samples.into())),
    ("alarms", |run| Some(run.record().alarms.into())),
    ("likelihood", |run| last_alarm(run).map(|(_, likelihood)| likelihood)),
    ("subspace cells", |run| Some(count_cells(run, |cell| run.view().subspace(cell).is_some()))),
    ("unnoticed cells", |run| {
        episodes(run).map(|now| {
            count_cells(run, |cell| {
                run.view().believes_blocked(cell) == Some(!now.target.plan()[cell].blocks())
            })
        })
    }),
];

const PLACES: &[(&str, Measure<Cell>)] = &[
    ("here", |run| Some(run.here())),
    ("alarm cell", |run| last_alarm(run).map(|(cell, _)| cell)),
];

/// One of the measures above, a setting, or one of the facts that the agent reports.
pub fn measure(name: &str, run: &Simulation) -> Result<Figure, String> {
    let facts = run.view().facts();
    let found = if let Some((_, number)) = NUMBERS.iter().find(|(known, _)| *known == name) {
        number(run).map(Figure::Number)
    } else if let Some((_, place)) = PLACES.iter().find(|(known, _)| *known == name) {
        place(run).map(|cell| Figure::Words(run.setup().task.axes().name(cell)))
    } else if let Some(param) = run.setup().params().find(|param| param.key == name) {
        Some(Figure::Words(run.settings().word(param)))
    } else if let Some((_, fact)) = facts.iter().find(|(label, _)| *label == name) {
        Some(Figure::Words(fact.clone()))
    } else {
        let measures =
            NUMBERS.iter().map(|(name, _)| *name).chain(PLACES.iter().map(|(name, _)| *name));
        let others = run
            .setup()
            .params()
            .map(|param| param.key)
            .chain(facts.iter().map(|(label, _)| *label));
        return Err(unknown("figure", name, measures.chain(others)));
    };
    found.ok_or_else(|| format!("this run has no `{name}` at this moment"))
}

fn rounds(run: &Simulation) -> Option<&Rounds> {
    if let Stage::Rounds(rounds) = run.stage() { Some(rounds) } else { None }
}

fn episodes(run: &Simulation) -> Option<&Episodes> {
    if let Stage::Episodes(episodes) = run.stage() { Some(episodes) } else { None }
}

fn state_on(run: &Simulation, cell: Cell) -> State {
    episodes(run)
        .map_or(run.setup().task.shape().index(cell), |now| now.target.moved(now.state, cell))
}

fn count_cells(run: &Simulation, counts: impl Fn(Cell) -> bool) -> f64 {
    run.setup().task.shape().cells().filter(|&cell| counts(cell)).count() as f64
}

fn average(run: &Simulation, of: fn(&Score) -> f64) -> Option<f64> {
    let scores = &run.record().scores;
    (!scores.is_empty()).then(|| scores.iter().map(of).sum::<f64>() / scores.len() as f64)
}

fn chosen(run: &Simulation) -> Option<&Candidate> {
    run.candidates().get(rounds(run)?.chosen?)
}

fn update(run: &Simulation) -> Option<(f64, f64)> {
    run.events().iter().find_map(|event| {
        if let Event::Updated { before, after, .. } = *event { Some((before, after)) } else { None }
    })
}

fn last_alarm(run: &Simulation) -> Option<(Cell, f64)> {
    let mut events = run.record().log.iter().rev().map(|logged| &logged.event);
    events.find_map(|event| {
        if let Event::Alarm { cell, likelihood, .. } = *event {
            Some((cell, likelihood))
        } else {
            None
        }
    })
}

fn theorem(run: &Simulation) -> Option<Bound> {
    let Rounds { source, target, .. } = rounds(run)?;
    Some(bound::between(source, target, run.settings().whole(&LENGTH), source.discount()))
}
