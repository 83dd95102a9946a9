//! Where everything goes on the main screen.
//!
//! ```text
//! header, in two rows
//! the map, or two in a race     │ as many panels as fit
//! what just happened
//! hints                              ▶ 8/s ━━━━●────────
//! ```

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect, Size};
use ratatui::text::Line;

use super::{Mode, Watch};
use crate::interface::text::{counted, figure, rough};
use crate::sim::{Simulation, Stage};
use crate::tui::paint::colour::{ACCENT, of_contender};
use crate::tui::paint::text::{below, chip, clipped, coloured, indented, row, write};
use crate::tui::paint::{Theme, Viewport};
use crate::tui::panel::{Panel, Scene, arrange, header, lane_letter, map, narration, scrubber};
use crate::tui::screen::Chrome;

/// The panels get at least this many columns, and never fewer than this share of the width.
const SIDE_WIDTH: u16 = 36;
const SIDE_SHARE: f64 = 0.3;

/// In projector mode, there are only this many panels.
const FEW_PANELS: usize = 2;

impl Watch {
    fn scene<'a>(&'a self, run: &'a Simulation, theme: &'a Theme) -> Scene<'a> {
        let page = self.lesson.as_ref().map(|(_, text)| text);
        Scene { session: &self.session, run, look: &self.look, mode: &self.mode, page, theme }
    }

    /// Draws everything above the hint bar, and returns where cells are shown.
    pub(super) fn draw_run(
        &mut self,
        chrome: &Chrome,
        area: Rect,
        buffer: &mut Buffer,
    ) -> Vec<Viewport> {
        let scene = self.scene(self.session.person().unwrap_or(self.session.run()), chrome.theme);
        let lanes = self.session.lanes.len() as u16;
        // On a projector, cells too small to see from the back give way to a larger lens.
        let favours_lens = chrome.theme.projector
            && lanes == 1
            && map::measure(&scene, area.as_size()).0 < 2.0
            && Panel::Lens.applies(&scene);
        let share = if favours_lens && area.width >= 100 { 0.5 } else { SIDE_SHARE };
        let side = (SIDE_WIDTH - 4 * (lanes - 1))
            .max((f64::from(area.width) * share) as u16)
            .min(area.width / 2);
        let legend_rows = u16::from(matches!(scene.run.stage(), Stage::Episodes(_)));
        let room = |message_rows: u16| {
            Size::new(
                (area.width - side) / lanes - 1,
                area.height - 2 - legend_rows - message_rows - (lanes - 1),
            )
        };
        // The narration gives up its second row where that lets a wide window show a larger map.
        let gains = area.width >= 110
            && lanes == 1
            && map::measure(&scene, room(1)).0 >= 1.5 * map::measure(&scene, room(2)).0;
        let message_rows = if gains { 1 } else { 2 };
        let (scale, map_width) = map::measure(&scene, room(message_rows));

        let rows = [
            Constraint::Length(2),
            Constraint::Fill(1),
            Constraint::Length(legend_rows),
            Constraint::Length(message_rows),
        ];
        let [top, body, legend, message] = Layout::vertical(rows).areas(area);
        if let Stage::Episodes(episodes) = scene.run.stage() {
            write(map::legend(&scene, episodes, legend.width), legend, buffer);
        }
        header::draw(&scene, top, buffer);
        let slot = map_width + if (map_width + 2) * lanes + side + 6 <= area.width { 2 } else { 1 };
        let panels = arrange(
            &self.wanted_panels(&scene, scale, area.width >= 180),
            &scene,
            indented(body, slot * lanes),
        );
        let lens =
            panels.iter().filter_map(|&(panel, area)| panel.draw(&scene, area, buffer)).last();

        let mut maps = Vec::new();
        for (position, lane) in self.session.lanes.iter().enumerate() {
            let (scene, area) = (
                self.scene(lane.run(), chrome.theme),
                Rect { width: map_width, ..indented(body, slot * position as u16) },
            );
            if self.session.is_race() {
                let tag = chip(format!(" {} ", lane_letter(position)), of_contender(position));
                let label = clipped(&lane.contender.label(), map_width.saturating_sub(4));
                write(
                    [vec![tag, " ".into(), coloured(label, of_contender(position))]],
                    area,
                    buffer,
                );
                maps.push(map::draw(
                    &scene,
                    Some(&standing(lane.run())),
                    None,
                    below(area, 1),
                    buffer,
                ));
            } else {
                maps.push(map::draw(&scene, None, lens.as_ref(), area, buffer));
            }
        }
        self.draw_narration(chrome, message, buffer);
        self.targets.panels = panels.into_iter().map(|(panel, _)| panel).collect();
        maps.into_iter().chain(lens).collect()
    }

    /// The panels worth showing beside a map drawn at `scale`, most wanted first.
    fn wanted_panels(&self, scene: &Scene, scale: f64, is_wide: bool) -> Vec<Panel> {
        let is_race = self.session.is_race();
        let is_useful = |panel: &Panel| match panel {
            Panel::Lens => scale < 2.0 && !is_race,
            Panel::Options => !is_race || self.session.person().is_some(),
            Panel::Chart => true,
            // Its height varies from cell to cell, which would make a narrow side jump about.
            Panel::Inspector => matches!(self.mode, Mode::Inspecting) || is_wide && !is_race,
            _ => !is_race,
        };
        let usual = self
            .look
            .only
            .clone()
            .unwrap_or_else(|| Panel::OPTIONAL.into_iter().filter(is_useful).collect());
        let for_cursor =
            [Panel::Inspector, Panel::Lens].into_iter().filter(|panel| match self.mode {
                Mode::Inspecting => is_useful(panel),
                Mode::Editing(_) => *panel == Panel::Lens && is_useful(panel),
                _ => false,
            });
        let mut wanted = Vec::new();
        for panel in [Panel::Tools, Panel::Settings]
            .into_iter()
            .chain(self.look.featured)
            .chain([Panel::Page])
            .chain(for_cursor)
            .chain(usual)
        {
            if !wanted.contains(&panel) && panel.applies(scene) {
                wanted.push(panel);
            }
        }
        wanted.truncate(if scene.theme.projector {
            FEW_PANELS + usize::from(self.lesson.is_some())
        } else {
            usize::MAX
        });
        wanted
    }

    /// The next panel that has something to show and was left out of the last frame.
    pub(super) fn next_hidden_panel(&self) -> Option<Panel> {
        let theme = Theme::default();
        let scene = self.scene(self.session.run(), &theme);
        let after = self
            .look
            .featured
            .and_then(|featured| Panel::OPTIONAL.iter().position(|&panel| panel == featured));
        let mut rest = Panel::OPTIONAL.into_iter().skip(after.map_or(0, |position| position + 1));
        rest.find(|panel| !self.targets.panels.contains(panel) && panel.applies(&scene))
    }

    fn draw_narration(&self, chrome: &Chrome, area: Rect, buffer: &mut Buffer) {
        if self.session.is_travelling() {
            return chrome.message("Running ahead… Esc stops here.", area, buffer);
        }
        if !self.session.is_race() || chrome.toast.is_some() {
            let is_newcomer = self.session.run().tick() == 0
                && self.lesson.is_none()
                && self.session.script().is_empty()
                && self.session.person().is_none();
            let hint = if is_newcomer { " Press Space." } else { "" };
            return chrome.message(&(narration::of(self.session.run()) + hint), area, buffer);
        }
        for (position, lane) in self.session.lanes.iter().enumerate() {
            let line = row(area, position as u16);
            write([chip(lane_letter(position).to_string(), of_contender(position))], line, buffer);
            chrome.message(&narration::of(lane.run()), indented(line, 2), buffer);
        }
    }

    /// Draws the speed and the scrubber at the right of `row`, and returns their width.
    pub(super) fn draw_transport(&mut self, row: Rect, buffer: &mut Buffer) -> u16 {
        let width = row.width / 5;
        self.targets.scrubber = indented(row, row.width - width);
        scrubber::draw(&self.session, self.targets.scrubber, buffer);
        let speed = Line::from(coloured(
            self.player.speed().map(|speed| format!("▶ {speed}/s ")).unwrap_or_default(),
            ACCENT,
        ));
        let taken = width + speed.width() as u16;
        write([speed], indented(row, row.width.saturating_sub(taken)), buffer);
        taken
    }
}

/// How a racer is doing, in a few words.
fn standing(run: &Simulation) -> String {
    let scores = &run.record().scores;
    let mean = (!scores.is_empty())
        .then(|| scores.iter().map(|score| score.reward).sum::<f64>() / scores.len() as f64);
    let mean = mean.map(|mean| format!(", mean {}", rough(mean))).unwrap_or_default();
    match run.stage() {
        Stage::Episodes(_)
            if run.record().samples == 0
                && run.tick() > 0
                && let Some((label, value)) = run.view().facts().first() =>
        {
            format!("{label} {value}")
        }
        Stage::Rounds(rounds) => format!("now {}{mean}", rough(rounds.reward())),
        Stage::Episodes(episodes) if episodes.target.discount() < 1.0 => {
            format!("{}, {} in all", counted(episodes.actions, "step"), run.record().samples)
        }
        Stage::Episodes(episodes) => format!("return {}{mean}", figure(episodes.total)),
    }
}
