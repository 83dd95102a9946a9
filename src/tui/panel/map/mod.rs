//! The map, which every other panel explains.
//!
//! ```text
//! target reward ───────────── pooled 2×2
//! 635 ▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓ 62
//!  µm ▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓ ██
//! 300 ▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓▓ 16
//!     700     spacing (µm)     1035
//! ```

mod cursor;
pub mod frame;
mod furnishing;
pub mod landscape;
mod layer;
mod legend;
mod paths;
mod plan;
mod preview;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect, Size};

pub use self::cursor::draw as draw_cursor;
use self::frame::Margins;
pub use self::legend::legend;
pub use self::preview::draw as draw_preview;
use super::{Layer, Scene};
use crate::sim::Stage;
use crate::tui::paint::text::{below, heading, muted};
use crate::tui::paint::{Canvas, Viewport};

/// A heading needs this much, however small the map.
const HEADING_WIDTH: u16 = 26;

fn margins(scene: &Scene, room: Size) -> Margins {
    match scene.run.stage() {
        // Racers give up their axes sooner: they are there to be compared, not read off.
        Stage::Rounds(_) if room.width < if scene.session.is_race() { 44 } else { 40 } => {
            Margins::default()
        }
        Stage::Rounds(rounds) => Margins::for_chart(rounds.source.axes()),
        Stage::Episodes(_) => plan::margins(scene, room),
    }
}

fn scale_in(room: Rect, scene: &Scene) -> f64 {
    match Viewport::scale_for(scene.run.setup().task.shape(), room.as_size(), scene.look.zoom) {
        // Cells that share a row of characters would blur into each other.
        scale @ 2.0.. if !scene.theme.has_half_blocks() => scale - scale % 2.0,
        scale => scale,
    }
}

/// The scale at which the whole map would be drawn in `room`, and the width that it would then take.
pub fn measure(scene: &Scene, room: Size) -> (f64, u16) {
    let (shape, margins) = (scene.run.setup().task.shape(), margins(scene, room));
    let inner = margins.inside(below(Rect::new(0, 0, room.width, room.height), 1));
    let scale = scale_in(inner, scene);
    let width = Viewport::new(shape, inner, scale, scene.run.here()).area.width
        + margins.left
        + margins.right;
    (scale, width.max(HEADING_WIDTH).min(room.width))
}

/// Draws the map of `scene`. `title` replaces the layer's name, and `lens` is outlined.
pub fn draw(
    scene: &Scene,
    title: Option<&str>,
    lens: Option<&Viewport>,
    area: Rect,
    buffer: &mut Buffer,
) -> Viewport {
    let (run, look) = (scene.run, scene.look);
    let (shape, margins) = (run.setup().task.shape(), margins(scene, area.as_size()));
    let inner = margins.inside(below(area, 1));
    let scale = scale_in(inner, scene);
    let mut viewport = Viewport::new(shape, inner, scale, look.anchor.unwrap_or(run.here()));
    // A map hangs from its heading, unless there is so much room that it would look lost there.
    viewport.area.y = inner.y + (viewport.area.y - inner.y).saturating_sub(3);

    heading(
        title.unwrap_or(look.layer.title(run)),
        muted(frame::note(&viewport, shape)),
        area,
        buffer,
    );

    let field = look.layer.field(run);
    let wall = u16::from(matches!(run.stage(), Stage::Episodes(_)) && margins.left > 0);
    let mut canvas =
        Canvas::new(viewport.area.outer(Margin::new(wall, wall)).intersection(below(area, 1)));
    match run.stage() {
        Stage::Rounds(rounds) => {
            landscape::paint(scene, rounds, field.as_ref(), &viewport, &mut canvas);
            if let Some(lens) = lens {
                landscape::outline_lens(lens, &viewport, &mut canvas);
            }
        }
        Stage::Episodes(episodes) => {
            plan::paint(scene, episodes, field.as_ref(), &viewport, &mut canvas)
        }
    }
    draw_cursor(look.cursor, &look.footprint, &viewport, &mut canvas);
    canvas.show(scene.theme, buffer);

    if let Some(field) = field.filter(|_| margins.right > 1) {
        frame::draw_scale(
            &field.scale,
            scene.theme,
            viewport.area.outer(Margin::new(wall, 0)),
            area,
            buffer,
        );
    }
    if let (Stage::Rounds(rounds), 1..) = (run.stage(), margins.left) {
        frame::draw_axes(rounds.source.axes(), &viewport, area, buffer);
    }
    viewport
}
