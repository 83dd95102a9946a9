//! The oracle's and the source policy's scores, for the chart.
//!
//! They run on a thread of their own. After an edit the oracle solves the whole world again, which
//! on a large one takes seconds that nobody has asked to wait.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::time::{Duration, Instant};

use super::Lane;
use crate::math::Log;
use crate::scenario::Contender;
use crate::sim::{Goal, Score, Script};

/// A frame waits this long for the references, so that they usually arrive with it.
const PATIENCE: Duration = Duration::from_millis(2);

/// After that they are looked in on ever less often, but at least this often.
const LONGEST_POLL: Duration = Duration::from_millis(100);

/// How long the thread works before it looks for a newer order.
const SLICE: Duration = Duration::from_millis(2);

/// The run that the references are to follow, and how far.
#[derive(Clone, Default)]
pub struct Order {
    pub seed: u64,
    pub script: Script,
    pub periods: u32,
}

impl Order {
    fn is_same_run(&self, other: &Self) -> bool {
        self.seed == other.seed && Script::ptr_eq(&self.script, &other.script)
    }
}

/// Each reference's scores, once an order is done.
type Answer = (Order, Vec<Log<Score>>);

pub struct References {
    contenders: Vec<Contender>,
    scores: Vec<Log<Score>>,
    /// How many of those scores still hold.
    sound: u32,
    /// The latest order, and when it was given if it is not yet done.
    order: Order,
    pending_since: Option<Instant>,
    orders: Sender<Order>,
    answers: Receiver<Answer>,
}

impl References {
    pub fn new(lanes: Vec<Lane>) -> Self {
        let contenders = lanes.iter().map(|lane| lane.contender.clone()).collect();
        let ((orders, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
        std::thread::spawn(move || serve(lanes, &inbox, &outbox));
        let (scores, sound, order, pending_since) = Default::default();
        Self { contenders, scores, sound, order, pending_since, orders, answers }
    }

    /// Each reference with its scores, as far as they have arrived.
    pub fn scores(&self) -> impl Iterator<Item = (&Contender, impl Iterator<Item = &Score>)> {
        let logs = self.contenders.iter().zip(&self.scores);
        logs.map(|(contender, log)| (contender, log.iter().take(self.sound as usize)))
    }

    /// Follows a run that has got as far as `order` says, and was last changed no earlier.
    pub fn follow(&mut self, order: Order) {
        if !order.is_same_run(&self.order) {
            self.sound = self.sound.min(order.periods);
        } else if order.periods <= self.order.periods {
            return;
        }
        self.orders.send(order.clone()).ok();
        (self.order, self.pending_since) = (order, Some(Instant::now()));
    }

    /// Takes in the answer, waiting for it to the end unless `is_hurried`. If it has not come,
    /// says when to look again.
    pub fn collect(&mut self, is_hurried: bool) -> Option<Instant> {
        let since = self.pending_since?;
        let patience = if is_hurried { PATIENCE } else { Duration::MAX };
        loop {
            match self.answers.recv_timeout(patience.saturating_sub(since.elapsed())) {
                Ok((done, scores)) if done.is_same_run(&self.order) => {
                    (self.scores, self.sound) = (scores, done.periods);
                    if done.periods == self.order.periods {
                        break;
                    }
                }
                Ok(_) => {}
                Err(RecvTimeoutError::Disconnected) => break,
                Err(RecvTimeoutError::Timeout) => {
                    return Some(Instant::now() + since.elapsed().min(LONGEST_POLL));
                }
            }
        }
        self.pending_since = None;
        None
    }
}

/// Works on the newest order, until the session is gone.
fn serve(mut lanes: Vec<Lane>, orders: &Receiver<Order>, answers: &Sender<Answer>) {
    lanes.iter().for_each(Lane::warm_up);
    let mut next = orders.recv().ok();
    while let Some(order) = next {
        let order = orders.try_iter().last().unwrap_or(order);
        let (goal, deadline) = (Goal::after_periods(order.periods), Instant::now() + SLICE);
        let is_done = lanes.iter_mut().all(|lane| {
            if lane.run().seed() != order.seed {
                lane.restart(order.seed);
            }
            lane.follow(&order.script, false);
            goal.is_reached(lane.run()) || lane.timeline.seek_until(goal, Some(deadline))
        });
        next = if is_done {
            let scores = lanes.iter().map(|lane| lane.run().record().scores.clone()).collect();
            answers.send((order, scores)).ok();
            orders.recv().ok()
        } else {
            match orders.try_recv() {
                Err(TryRecvError::Empty) => Some(order),
                newer => newer.ok(),
            }
        };
    }
}
