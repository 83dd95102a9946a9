//! What TAPRL shows of itself.

use super::Taprl;
use super::params::Utility;
use crate::interface::text::{exact, rough};
use crate::interface::{Candidate, Explanation, Motive, View};
use crate::math::Cell;
use crate::math::mdp::{Action, State};

const PSEUDOCODE: &[&str] = &[
    "for each option, make Δ moves:",
    "  with chance ε, at random",
    "  otherwise by argmax Q(x, ·)",
    "sample r where each option ends",
    "for each one's last move x, a:",
    "  Q += α(r + γu max Q(x′) − Q)",
    "follow the one of highest utility",
];

/// The last thing that the agent did.
#[derive(Clone, Copy)]
pub enum Doing {
    Nothing,
    Proposing,
    Learning(Option<Update>),
    Choosing { best: usize, utility: f64 },
}

/// The numbers that went into one update.
#[derive(Clone, Copy)]
pub struct Update {
    pub from: Cell,
    pub action: Action,
    pub before: f64,
    pub reward: f64,
    pub best_next: f64,
    pub after: f64,
    pub alpha: f64,
    pub update_gamma: f64,
}

impl Update {
    pub fn size(&self) -> f64 {
        (self.after - self.before).abs()
    }
}

impl Taprl {
    fn update_working(&self, update: Update) -> Vec<String> {
        let [before, reward, best_next, after] =
            [update.before, update.reward, update.best_next, update.after].map(rough);
        let [alpha, gamma] = [update.alpha, update.update_gamma].map(exact);
        let (place, arrow) =
            (self.source.axes().name(update.from), self.source.moves()[update.action].arrow());
        vec![
            format!("Q({place}, {arrow}) = {before} + {alpha} ×"),
            format!("  ({reward} + {gamma} × {best_next} − {before})"),
            format!("  = {after}"),
        ]
    }
}

impl View for Taprl {
    fn action_values(&self, state: State) -> Option<Vec<f64>> {
        Some(self.q[state].to_vec())
    }

    fn reason(&self) -> Option<String> {
        let Doing::Choosing { utility, .. } = self.doing else { return None };
        match self.knobs.utility {
            Utility::Sum => Some(format!("Its samples add up to the most, {}.", rough(utility))),
            Utility::Preferred if utility == f64::INFINITY => {
                Some("It ends on the preferred cell.".to_owned())
            }
            Utility::Final | Utility::Preferred => None,
        }
    }

    fn explain(&self, candidates: &[Candidate]) -> Option<Explanation> {
        let readings: Vec<String> =
            candidates.iter().filter_map(Candidate::final_reward).map(rough).collect();
        let (lit, working) = match self.doing {
            Doing::Nothing => (0..0, vec!["Q starts as the source's Q*".to_owned()]),
            Doing::Proposing if readings.is_empty() => {
                let hops = || candidates.iter().flat_map(|option| &option.hops);
                let random = hops().filter(|hop| hop.motive == Motive::Random).count();
                let epsilon = exact(self.knobs.epsilon);
                (
                    0..3,
                    vec![format!(
                        "ε = {epsilon}: {random} of {} moves were random",
                        hops().count()
                    )],
                )
            }
            Doing::Proposing => (3..4, vec![format!("r = {}", readings.join(", "))]),
            Doing::Learning(update) => {
                (4..6, update.map(|update| self.update_working(update)).unwrap_or_default())
            }
            Doing::Choosing { best, .. } => {
                let utilities: Vec<String> =
                    candidates.iter().map(|option| rough(self.utility(option))).collect();
                (
                    6..7,
                    vec![
                        format!("U = {}", utilities.join(", ")),
                        format!("argmax U = option {}", best + 1),
                    ],
                )
            }
        };
        Some(Explanation { pseudocode: PSEUDOCODE, lit, working })
    }
}
