//! The agent's pseudocode with the current lines lit, and its latest arithmetic.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::Line;

use super::{Height, Scene};
use crate::tui::paint::colour::ACCENT;
use crate::tui::paint::text::{coloured, heading, muted, wrapped, write};

/// The arithmetic comes and goes; keeping rows for it stops the other panels from jumping.
const WORKING_ROWS: usize = 3;

fn lines(scene: &Scene, width: u16) -> Option<(Vec<Line<'static>>, Vec<Line<'static>>)> {
    let explanation = scene.run.view().explain(scene.run.candidates())?;
    let mut code = Vec::new();
    for (number, line) in explanation.pseudocode.iter().enumerate() {
        let lit = |part: String| Line::from(vec![coloured("▸", ACCENT), part.bold()]);
        let unlit = |part: String| Line::from(muted(format!(" {part}")));
        let parts = wrapped(line, width.saturating_sub(1)).into_iter();
        code.extend(
            parts.map(
                |part| if explanation.lit.contains(&number) { lit(part) } else { unlit(part) },
            ),
        );
    }
    let working =
        explanation.working.iter().flat_map(|line| wrapped(line, width.saturating_sub(1)));
    Some((code, working.map(|line| coloured(format!(" {line}"), ACCENT).into()).collect()))
}

pub fn height(scene: &Scene, width: u16) -> Option<Height> {
    let (code, working) = lines(scene, width)?;
    Some(Height::of_lines(code.len() + working.len().max(WORKING_ROWS)))
}

pub fn draw(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    let inner = heading("explain", "", area, buffer);
    let (code, working) = lines(scene, inner.width).unwrap_or_default();
    write(code.into_iter().chain(working), inner, buffer);
}
