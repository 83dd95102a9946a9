//! Sharing the room beside the map among the panels that want it.

use ratatui::layout::{Constraint, Layout, Rect};

use super::{Height, Panel, Scene};

/// The side splits into two columns once each would be this wide.
const COLUMN_WIDTH: u16 = 42;

/// What the lens keeps of its row when the chart has to move in beside it.
const NARROW_LENS: u16 = 20;

/// Places as many of `wanted` as fit, giving room to the first ones first.
pub fn arrange(wanted: &[Panel], scene: &Scene, area: Rect) -> Vec<(Panel, Rect)> {
    let count = if area.width >= 2 * COLUMN_WIDTH + 2 && wanted.len() > 3 { 2 } else { 1 };
    let areas = Layout::horizontal(vec![Constraint::Fill(1); count]).spacing(2).split(area);
    let mut columns: Vec<Column> =
        areas.iter().map(|&area| Column { area, panels: Vec::new() }).collect();
    let mut chart_is_homeless = false;
    for &panel in wanted {
        let Some(height) = panel.height(scene, areas[0].as_size()) else { continue };
        // What is about this step goes beside the map; what is about the whole run, further out.
        let preferred = usize::from(panel >= Panel::Facts).min(count - 1);
        let has_room = |&column: &usize| {
            columns[column].free() >= height.least || columns[column].panels.is_empty()
        };
        match [preferred, count - 1 - preferred].into_iter().find(has_room) {
            Some(column) => columns[column].panels.push((panel, height)),
            None => chart_is_homeless |= panel == Panel::Chart,
        }
    }

    let mut placed: Vec<(Panel, Rect)> = columns.into_iter().flat_map(Column::stacked).collect();
    if chart_is_homeless
        && let Some((_, lens)) = placed.iter_mut().find(|(panel, _)| *panel == Panel::Lens)
    {
        let [left, right] =
            Layout::horizontal([Constraint::Length(NARROW_LENS), Constraint::Fill(1)])
                .spacing(1)
                .areas(*lens);
        *lens = left;
        placed.push((Panel::Chart, right));
    }
    placed
}

struct Column {
    area: Rect,
    panels: Vec<(Panel, Height)>,
}

impl Column {
    fn free(&self) -> u16 {
        self.area.height.saturating_sub(self.panels.iter().map(|(_, height)| height.least).sum())
    }

    /// Hands out the spare rows, first as gaps and then in turns, and stacks the panels.
    fn stacked(mut self) -> Vec<(Panel, Rect)> {
        self.panels.sort_by_key(|(panel, _)| *panel);
        let gaps = self.panels.len().saturating_sub(1) as u16;
        let gap = u16::from(self.free() >= 2 * gaps);
        let mut spare = self.free() - gap * gaps;
        while spare > 0 && self.panels.iter().any(|(_, height)| height.least < height.most) {
            for (_, height) in self
                .panels
                .iter_mut()
                .filter(|(_, height)| height.least < height.most)
                .take(spare.into())
            {
                height.least += 1;
                spare -= 1;
            }
        }
        let mut y = self.area.y;
        let place = |(panel, height): (Panel, Height)| {
            let area = Rect { y, height: height.least, ..self.area }.intersection(self.area);
            y += height.least + gap;
            (panel, area)
        };
        self.panels.into_iter().map(place).collect()
    }
}
