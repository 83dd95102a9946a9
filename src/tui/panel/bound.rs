//! Both sides of TAPRL's Theorem 1, against the option length.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::Scene;
use crate::experiment::bound::Bound;
use crate::tui::paint::colour::{ACCENT, COOL};
use crate::tui::paint::text::heading;
use crate::tui::paint::{Plot, Series, Stroke};

pub fn draw(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    let Some(page) = scene.page else { return };
    let series = |label: &str, colour, stroke, side: fn(&Bound) -> f64| Series {
        label: label.to_owned(),
        colour,
        stroke,
        values: page.bounds.iter().map(side).collect(),
        margins: Vec::new(),
    };
    let series = vec![
        series("bound", ACCENT, Stroke::Solid(None), |at| at.bound),
        series("real gap", COOL, Stroke::Marks('•'), |at| at.gap),
    ];
    let highest = page.bounds.iter().map(|at| at.bound).fold(0.0, f64::max);
    let plot = Plot {
        series,
        x_name: "option length Δ",
        x_last: page.bounds.len(),
        y_range: Some((0.0, highest)),
    };
    plot.draw(scene.theme, heading("Theorem 1", "", area, buffer), buffer);
}
