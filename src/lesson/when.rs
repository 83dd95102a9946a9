//! Moments of a run in words, such as "round 3 sample" or "4 steps before alarm 1".

use crate::sim::{Goal, Moment, Phase};

/// The moment that `text` names. `tick_at` counts the steps that the run takes to reach another.
pub fn parse(
    text: &str,
    tick_at: impl FnOnce(Goal) -> Result<u64, String>,
) -> Result<Goal, String> {
    let lower = text.to_lowercase();
    let words: Vec<&str> = lower.split_whitespace().collect();
    let refusal = || {
        format!(
            "\"{text}\" is not a moment. Allowed: start, end, step N, alarm N, round N, \
             round N propose|sample|learn|choose, episode N, episode N step M, \
             and any of them after \"N steps before\" or \"N steps past\""
        )
    };
    let [steps, "step" | "steps", side @ ("before" | "past"), ref anchor @ ..] = words[..] else {
        return named(&words).ok_or_else(refusal);
    };
    let (steps, anchor) = steps.parse().ok().zip(named(anchor)).ok_or_else(refusal)?;
    let tick = tick_at(anchor)?;
    Ok(Goal::Tick(match side {
        "before" => tick.saturating_sub(steps),
        _ => tick.saturating_add(steps),
    }))
}

fn named(words: &[&str]) -> Option<Goal> {
    let within = |number: &str, step: u32| {
        Some(Goal::Moment(Moment { period: number.parse::<u32>().ok()?.checked_sub(1)?, step }))
    };
    match *words {
        ["start"] => Some(Goal::START),
        ["end"] => Some(Goal::END),
        ["step", steps] => steps.parse().ok().map(Goal::Tick),
        ["alarm", number] => number.parse().ok().map(Goal::Alarms),
        ["round" | "episode", number] => within(number, u32::MAX),
        ["round", number, phase] => {
            within(number, Phase::ALL.iter().position(|known| known.name() == phase)? as u32 + 1)
        }
        ["episode", number, "step", step] => within(number, step.parse().ok()?),
        _ => None,
    }
}
