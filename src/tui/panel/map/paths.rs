//! A round's options, drawn on a map or in the lens.
//!
//! A move that followed the policy is solid: a filled arrow, or an unbroken line. A random one is
//! a bare arrow, or a dotted line.

use crate::interface::{Candidate, Motive};
use crate::sim::Rounds;
use crate::tui::paint::colour::{BLACK, WHITE, of_option};
use crate::tui::paint::{Canvas, Glyph, Pixel, Viewport};
use crate::tui::panel::Scene;
use crate::tui::panel::options::option_symbol;

pub fn draw(scene: &Scene, rounds: &Rounds, viewport: &Viewport, canvas: &mut Canvas) {
    let alone =
        scene.look.option.filter(|&option| option < rounds.candidates.len()).or(rounds.chosen);
    let options = || rounds.candidates.iter().enumerate().rev();
    let has_lines = viewport.fits_shapes() && scene.theme.has_half_blocks();
    let lane =
        |position| if has_lines && alone.is_none() { lane(position, viewport) } else { (0, 0) };
    for (position, option) in
        options().filter(|&(position, _)| alone.is_none_or(|alone| alone == position))
    {
        match viewport.scale {
            _ if has_lines => draw_line(option, position, lane(position), viewport, canvas),
            2.0.. => draw_arrows(option, position, viewport, canvas),
            _ => draw_dots(option, position, viewport, canvas),
        }
    }
    // A map too small for glyphs leaves the digits to the lens, unless an option jumps out of it.
    let needs_digit = |option: &Candidate| {
        viewport.fits_glyphs() || option.hops.iter().any(|hop| hop.step.is_none())
    };
    if viewport.shows(rounds.here) {
        canvas.write(viewport.centre(rounds.here), Glyph::on('●', WHITE, BLACK));
    }
    let mut ends: Vec<_> = options().rev().filter(|(_, option)| needs_digit(option)).collect();
    ends.sort_by_key(|&(position, _)| Some(position) != alone);
    let mut taken = vec![viewport.centre(rounds.here)];
    for (position, option) in ends
        .into_iter()
        .filter(|(position, _)| scene.look.option.is_none_or(|only| only == *position))
    {
        let glyph = match alone {
            Some(alone) if alone != position => {
                Glyph::on(option_symbol(position), of_option(position), BLACK)
            }
            _ => Glyph::chip(option_symbol(position), of_option(position)),
        };
        // Options often end on one cell, so a digit takes the first free character there.
        let ((x, y), (dx, dy)) = (viewport.centre(option.end()), lane(position));
        let (x, y) = (x + dx, y + dy);
        let free = [0, 1, -1, 2, -2]
            .into_iter()
            .map(|dx| (x + dx, y))
            .find(|&(x, y)| !taken.iter().any(|other| (other.0, other.1 / 2) == (x, y / 2)));
        if let Some(spot) = free.filter(|_| viewport.shows(option.end())) {
            canvas.write(spot, glyph);
            taken.push(spot);
        }
    }
}

fn draw_dots(option: &Candidate, position: usize, viewport: &Viewport, canvas: &mut Canvas) {
    for hop in option.hops.iter().filter(|hop| viewport.shows(hop.to)) {
        canvas.fill(viewport.corners(hop.to), of_option(position), 1.0);
    }
}

/// Each cell entered shows the arrow that led there.
fn draw_arrows(option: &Candidate, position: usize, viewport: &Viewport, canvas: &mut Canvas) {
    for (from, hop) in option.legs() {
        let Some(step) = hop.step.filter(|_| hop.to != from) else { continue };
        let glyph = match hop.motive {
            Motive::Policy => Glyph::chip(step.arrow(), of_option(position)),
            Motive::Random => Glyph::on(step.arrow(), of_option(position), BLACK),
        };
        if viewport.shows(hop.to) {
            canvas.write_beside(viewport.centre(hop.to), glyph);
        }
    }
}

/// Each option keeps to its own lane within the cells, so that shared moves lie side by side.
fn lane(position: usize, viewport: &Viewport) -> Pixel {
    let last = if viewport.scale >= 6.0 { (-2, -2) } else { (0, 1) };
    [(0, 0), (1, 1), (-1, -1), (2, 2), last][position % 5]
}

fn draw_line(
    option: &Candidate,
    position: usize,
    (dx, dy): Pixel,
    viewport: &Viewport,
    canvas: &mut Canvas,
) {
    let point = |cell| {
        let (x, y) = viewport.centre(cell);
        (x + dx, y + dy)
    };
    for (from, hop) in option
        .legs()
        .filter(|(from, hop)| hop.step.is_some() && viewport.shows(*from) && viewport.shows(hop.to))
    {
        for (count, pixel) in Canvas::line(point(from), point(hop.to)).enumerate() {
            let is_gap = hop.motive == Motive::Random && count % 2 == 1;
            canvas.tint(pixel, of_option(position), if is_gap { 0.4 } else { 1.0 });
        }
    }
}
