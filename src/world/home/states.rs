//! A home's states: cells × 4 headings × 5 places for the object × 4 destinations.

use super::navigation::Pose;
use super::{PICK_UP, PUT_DOWN};
use crate::math::mdp::{Action, State};
use crate::math::{Cell, Heading, Shape};

pub const LANDMARKS: usize = 4;

/// A state, spelled out. Landmarks are numbered from 0 for A.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Situation {
    pub pose: Pose,
    /// The landmark on which the object lies, or `None` while it is carried.
    pub object: Option<usize>,
    pub destination: usize,
}

impl Situation {
    /// The landmark to make for now.
    pub fn goal(self) -> usize {
        self.object.unwrap_or(self.destination)
    }
}

/// What no edit changes about a home: its size and its landmarks, and so its states' numbers.
#[derive(Clone, Copy, Debug)]
pub struct Numbering {
    pub shape: Shape,
    pub landmarks: [Cell; LANDMARKS],
}

impl Numbering {
    pub fn poses(self) -> usize {
        self.shape.area() * Heading::ALL.len()
    }

    pub fn states(self) -> usize {
        self.poses() * (LANDMARKS + 1) * LANDMARKS
    }

    pub fn pose_number(self, pose: Pose) -> usize {
        self.shape.index(pose.cell) * 4 + pose.heading as usize
    }

    pub fn pose(self, number: usize) -> Pose {
        Pose { cell: self.shape.cell(number / 4), heading: Heading::ALL[number % 4] }
    }

    pub fn state(self, Situation { pose, object, destination }: Situation) -> State {
        let errand = object.unwrap_or(LANDMARKS) * LANDMARKS + destination;
        errand * self.poses() + self.pose_number(pose)
    }

    pub fn situation(self, state: State) -> Situation {
        let errand = state / self.poses();
        Situation {
            pose: self.pose(state % self.poses()),
            object: Some(errand / LANDMARKS).filter(|&place| place < LANDMARKS),
            destination: errand % LANDMARKS,
        }
    }

    /// The pick-up or put-down that is valid now, if one is.
    pub fn handling(self, now: Situation) -> Option<Action> {
        let action = if now.object.is_some() { PICK_UP } else { PUT_DOWN };
        (now.pose.cell == self.landmarks[now.goal()]).then_some(action)
    }
}
