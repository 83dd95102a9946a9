//! Moments of a run in words, such as "round 3 sample".

use crate::sim::{Goal, Moment, Phase};

pub fn parse(text: &str) -> Result<Goal, String> {
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower.split_whitespace().collect();
    let within = |number: &str, step: Option<u32>| {
        Some(Goal::Moment(Moment {
            period: number.parse::<u32>().ok()?.checked_sub(1)?,
            step: step?,
        }))
    };
    let goal = match words[..] {
        ["start"] => Some(Goal::START),
        ["end"] => Some(Goal::END),
        ["step", steps] => steps.parse().ok().map(Goal::Tick),
        ["alarm", number] => number.parse().ok().map(Goal::Alarms),
        ["round" | "episode", number] => within(number, Some(u32::MAX)),
        ["round", number, phase] => within(
            number,
            Phase::ALL
                .iter()
                .zip(1..)
                .find(|(known, _)| known.name() == phase)
                .map(|(_, step)| step),
        ),
        ["episode", number, "step", step] => within(number, step.parse().ok()),
        _ => None,
    };
    goal.ok_or_else(|| {
        format!(
            "\"{text}\" is not a moment. Allowed: start, end, step N, alarm N, round N, \
             round N propose|sample|learn|choose, episode N, episode N step M"
        )
    })
}
