//! Each round's reward or each episode's return, against the source policy and the optimum.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::Scene;
use crate::interface::text::{among, figure};
use crate::sim::{Score, Stage};
use crate::tui::paint::colour::{GOOD, MUTED, of_contender};
use crate::tui::paint::text::{heading, muted, wrapped, write};
use crate::tui::paint::{Plot, Rgb, Series, Stroke};
use crate::tui::session::Lane;

const BARS: Rgb = Rgb(84, 132, 196);

/// The letter that tells a lane from the other in a race.
pub fn lane_letter(position: usize) -> char {
    char::from(b'A' + (position % 26) as u8)
}

pub fn draw(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    let (session, run) = (scene.session, scene.run);
    // Where only the goal pays, every return is 0 or 1, and an episode's length says far more.
    let (title, measure, y_range): (_, fn(&Score) -> f64, _) = match run.stage() {
        Stage::Rounds(rounds) => ("reward", |score| score.reward, Some(rounds.target.range())),
        Stage::Episodes(episodes) if episodes.target.discount() < 1.0 => {
            ("steps per episode", |score| score.samples.into(), None)
        }
        Stage::Episodes(_) => ("return", |score| score.reward, None),
    };
    let done = session.periods_done() as usize;
    let series = |lane: &Lane, label, colour, stroke| {
        let values = lane.run().record().scores.iter().take(done).map(measure).collect();
        Series { label, colour, stroke, values, margins: Vec::new() }
    };
    let lanes = session.lanes.iter().enumerate().map(|(position, lane)| {
        series(
            lane,
            lane.contender.label(),
            if session.is_race() { of_contender(position) } else { BARS },
            if session.is_race() {
                Stroke::Solid(Some(lane_letter(position)))
            } else {
                Stroke::Area
            },
        )
    });
    let references = session.references.iter().map(|lane| match lane.contender.agent.sees_target {
        true => series(
            lane,
            if y_range.is_some() { "optimal path" } else { "optimum" }.into(),
            GOOD,
            Stroke::Marks('╌'),
        ),
        false => series(lane, lane.contender.label(), MUTED, Stroke::Marks('×')),
    });

    let latest = run.record().scores.last().filter(|_| !session.is_race()).map(|score| {
        y_range
            .map_or_else(|| figure(measure(score)), |(low, high)| among(score.reward, high - low))
    });
    let inner = heading(title, muted(latest.unwrap_or_default()), area, buffer);
    let x_name = session.scenario.world().period();
    if done == 0 {
        return write(
            wrapped(&format!("This fills in as {x_name}s end."), inner.width)
                .into_iter()
                .map(muted),
            inner,
            buffer,
        );
    }
    // The axis grows in leaps, so that early rounds fill the chart and the lines mostly hold still.
    let leaps = (1..6).flat_map(|power| [10, 25, 50].map(|lead| lead * 10_usize.pow(power) / 10));
    let x_last =
        leaps.into_iter().find(|&leap| leap >= done).unwrap_or(done).min(run.periods() as usize);
    Plot { series: lanes.chain(references).collect(), x_name, x_last, y_range }.draw(
        scene.theme,
        inner,
        buffer,
    );
}
