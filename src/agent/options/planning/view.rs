//! What the planners show of themselves.

use super::{Planner, Prospect};
use crate::agent::options::repertoire::{Choice, Slot, Use};
use crate::interface::text::{counted, rough};
use crate::interface::{Candidate, Explanation, OptionCell, OptionSummary, View};
use crate::math::mdp::State;
use crate::math::random::first_best;
use crate::world::maze::is_open;

const WITH_MOVES: &[&str] = &[
    "V ← 0 everywhere",
    "sweep: for every cell s, all at once,",
    "  for each move a:",
    "    Q(s,a) = r + Σ γ P(s′|s,a) V(s′)",
    "  V(s) ← max Q(s,·)",
    "until no value changes",
    "take the best move",
];

const WITH_OPTIONS: &[&str] = &[
    "V ← 0 everywhere",
    "sweep: for every cell s, all at once,",
    "  for each o that may start in s:",
    "    Q(s,o) = r + Σ γ^k P(s′,k) V(s′)",
    "  V(s) ← max Q(s,·)",
    "until no value changes",
    "follow the best o until it ends",
];

/// The last thing that the planner did.
#[derive(Clone, Copy)]
pub enum Doing {
    Nothing,
    Sweeping { changed: usize, newly_reached: usize, example: Backup },
    Settling,
    Following { state: State, slot: Slot },
}

/// The numbers that went into one value.
#[derive(Clone, Copy)]
pub struct Backup {
    state: State,
    choice: Choice,
    reward: f64,
    /// The next state that adds most, its weight and its value.
    main: Option<(State, f64, f64)>,
    /// What the other next states add.
    rest: f64,
    before: f64,
    after: f64,
}

impl Planner {
    /// Sums a sweep up before it is applied, with the change nearest to `here` for an example.
    pub(super) fn sweep_report(&self, risen: &[(State, f64)], here: State) -> Doing {
        let world = &self.repertoire.world;
        let here = world.cell(here);
        let nearest = risen.iter().min_by_key(|&&(state, _)| world.cell(state).king_distance(here));
        let Some(&(state, _)) = nearest else { return Doing::Settling };
        let best = self.repertoire.slots(state).start + first_best(self.worths(state));
        Doing::Sweeping {
            changed: risen.len(),
            newly_reached: risen.iter().filter(|&&(state, _)| self.values[state][0] == 0.0).count(),
            example: self.backup(state, best),
        }
    }

    fn backup(&self, state: State, slot: Slot) -> Backup {
        let choice = self.repertoire.choice(slot);
        let Prospect { reward, arrivals } = self.prospect(state, choice);
        let mut terms: Vec<_> =
            arrivals.iter().map(|&(next, weight)| (next, weight, self.values[next][0])).collect();
        let adds = |&(_, weight, value): &(State, f64, f64)| weight * value;
        terms.sort_by(|a, b| adds(a).total_cmp(&adds(b)));
        let main = terms.pop().filter(|term| adds(term) > 0.0);
        let (before, after) = (self.values[state][0], self.worth(state, slot));
        Backup { state, choice, reward, main, rest: terms.iter().map(adds).sum(), before, after }
    }

    fn working(&self, backup: Backup) -> Vec<String> {
        let place = |state| self.repertoire.place(state);
        let [reward, rest, after] = [backup.reward, backup.rest, backup.after].map(rough);
        let symbol = self.repertoire.symbol(backup.choice);
        let mut lines = vec![format!("Q({}, {symbol}) = r {reward}", place(backup.state))];
        if let Some((next, weight, value)) = backup.main {
            let discount = if backup.choice.option.is_some() { "γ^k" } else { "γ" };
            let [weight, value] = [weight, value].map(rough);
            lines.push(format!("  + {discount} P {weight} × V{} {value}", place(next)));
        }
        if backup.rest > 0.0 {
            lines.push(format!("  + {rest} from other cells"));
        }
        lines.push(format!("  = {after}"));
        lines
    }
}

impl View for Planner {
    fn action_values(&self, state: State) -> Option<Vec<f64>> {
        self.value(state)?;
        Some(self.repertoire.by_first_move(state, |slot| self.worth(state, slot)))
    }

    fn value(&self, state: State) -> Option<f64> {
        Some(self.values[state][0]).filter(|&value| value > 0.0)
    }

    fn options(&self) -> Vec<OptionSummary> {
        let Doing::Following { slot, .. } = self.doing else {
            return self.repertoire.summaries(None);
        };
        self.repertoire.summaries(self.repertoire.choice(slot).option)
    }

    fn option_at(&self, option: usize, state: State) -> OptionCell {
        self.repertoire.option_at(option, state)
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        let open = self.repertoire.world.plan().values().iter().filter(|&&tile| is_open(tile));
        let progress = [
            ("sweep", self.sweeps.to_string()),
            ("cells with a value", format!("{} of {}", self.reached, open.count())),
        ];
        progress.into_iter().chain(self.repertoire.facts()).collect()
    }

    fn reason(&self) -> Option<String> {
        let sweep = self.sweeps;
        Some(match self.doing {
            Doing::Nothing => return None,
            Doing::Sweeping { newly_reached: 0, changed, .. } => {
                format!("Sweep {sweep} refines the values of {}.", counted(changed, "cell"))
            }
            Doing::Sweeping { newly_reached, .. } => {
                format!("Sweep {sweep} brings value to {}.", counted(newly_reached, "new cell"))
            }
            Doing::Settling => format!("Sweep {sweep} changes nothing, so the plan is ready."),
            Doing::Following { state, slot } => {
                let choice = self.repertoire.phrase(self.repertoire.choice(slot));
                match self.value(state) {
                    Some(_) => format!("The plan says: {choice}."),
                    None => format!("No value came this far, so it tries {choice}."),
                }
            }
        })
    }

    fn explain(&self, _: &[Candidate]) -> Option<Explanation> {
        let (lit, working) = match self.doing {
            Doing::Nothing if self.sweeps == 0 => (0..1, Vec::new()),
            Doing::Nothing => (0..0, Vec::new()),
            Doing::Sweeping { example, .. } => {
                let mut working = self.working(example);
                let (place, before) = (self.repertoire.place(example.state), rough(example.before));
                working.push(format!("V{place}: {before} → {}", rough(example.after)));
                (1..5, working)
            }
            Doing::Settling => {
                (5..6, vec![format!("settled after {}", counted(self.sweeps, "sweep"))])
            }
            Doing::Following { state, slot } => (6..7, self.working(self.backup(state, slot))),
        };
        let pseudocode = if self.repertoire.uses == Use::Moves { WITH_MOVES } else { WITH_OPTIONS };
        Some(Explanation { pseudocode, lit, working })
    }
}
