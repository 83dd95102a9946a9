//! A small line chart.
//!
//! ```text
//! 62│╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌╌
//!   │  ⡠⠔⠒⠉⠉⠑⠒⠉⠉
//! 16│⠔⠊ ··············
//!    1    round     25
//! ━ TAPRL  ╌ optimum
//! ```

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use ratatui::symbols::Marker;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{self, Canvas};

use super::colour::{brief, finite_range};
use super::text::{below, chip, coloured, flowed, indented, muted, row, write};
use super::{Rgb, Theme};

/// How a series is drawn, so that colour is never all that tells two apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stroke {
    /// A line, with this character at its end if there are several.
    Solid(Option<char>),
    /// Bars up from the floor, which show from the back of a room.
    Area,
    /// This character in each column.
    Marks(char),
}

pub struct Series {
    pub label: String,
    pub colour: Rgb,
    pub stroke: Stroke,
    /// The values, from x = 1 on.
    pub values: Vec<f64>,
    /// The half-width of a band around each value, or nothing.
    pub margins: Vec<f64>,
}

pub struct Plot<'a> {
    /// The first is drawn on top.
    pub series: Vec<Series>,
    pub x_name: &'a str,
    pub x_last: usize,
    /// The distance in x from one value to the next.
    pub x_step: usize,
    /// Fixed bounds for y; without them it spans the data.
    pub y_range: Option<(f64, f64)>,
}

impl Plot<'_> {
    pub fn draw(&self, theme: &Theme, area: Rect, buffer: &mut Buffer) {
        let legend = flowed(
            self.series.iter().filter(|series| !series.label.is_empty()).map(Series::legend),
            area.width,
        );
        let height = area.height.saturating_sub(1 + legend.len() as u16).max(area.height / 2);
        write(legend, below(area, height + 1), buffer);

        let (low, high) = self.y_range.unwrap_or_else(|| self.data_range());
        let labels = [high, (low + high) / 2.0, low].map(|value| brief(value, high - low));
        let gutter = labels.iter().map(|label| label.chars().count()).max().unwrap_or(0);
        let axis = (0..height).map(|number| {
            let rows = [0, if height >= 7 { height / 2 } else { 0 }, height - 1];
            let label =
                rows.iter().position(|&row| row == number).map_or("", |which| &labels[which]);
            muted(format!("{label:>gutter$}│"))
        });
        write(axis, area, buffer);

        let field = indented(Rect { height, ..area }, gutter as u16 + 1);
        let x_axis = row(indented(area, gutter as u16 + 1), height);
        for label in [
            Line::from(muted("1")),
            Line::from(muted(if usize::from(x_axis.width) >= self.x_name.len() + 7 {
                self.x_name
            } else {
                ""
            }))
            .centered(),
            Line::from(muted(self.x_last.to_string())).right_aligned(),
        ] {
            label.render(x_axis, buffer);
        }
        if field.is_empty() {
            return;
        }
        let frame = Frame {
            field,
            slots: self.x_last.div_ceil(self.x_step),
            low,
            high: if high > low { high } else { low + 1.0 },
        };
        self.series.iter().rev().for_each(|series| frame.draw_backdrop(series, buffer));
        self.series.iter().rev().for_each(|series| frame.draw(series, theme, buffer));
        self.series.iter().for_each(|series| frame.draw_tag(series, theme, buffer));
    }

    fn data_range(&self) -> (f64, f64) {
        let (low, high) = finite_range(self.series.iter().flat_map(|series| &series.values));
        // Even the lowest bar should have some height.
        let has_bars = self.series.iter().any(|series| series.stroke == Stroke::Area);
        let floor = if low >= 0.0 { 0.0 } else { low - 0.2 * (high - low).max(1.0) };
        (if has_bars { floor } else { low }, high)
    }
}

impl Series {
    fn legend(&self) -> Vec<Span<'static>> {
        let sample = match self.stroke {
            Stroke::Solid(Some(tag)) => chip(tag.to_string(), self.colour),
            Stroke::Solid(None) => coloured("━", self.colour),
            Stroke::Area => coloured("■", self.colour),
            Stroke::Marks(mark) => coloured(mark.to_string(), self.colour),
        };
        vec![sample, format!(" {}", self.label).into()]
    }
}

/// The field of a plot, and the values that it spans.
struct Frame {
    field: Rect,
    /// How many values would fill its width.
    slots: usize,
    low: f64,
    high: f64,
}

impl Frame {
    /// The height of `values` at each of `steps` even steps across, as far as they go. Each value
    /// has an equal slot, and a step that covers several shows their mean.
    fn resampled(&self, values: &[f64], steps: u16) -> Vec<f64> {
        let slot = |step: usize| step * self.slots / usize::from(steps);
        let at_step = |step: usize| {
            let pooled =
                values.get(slot(step)..slot(step + 1).max(slot(step) + 1).min(values.len()))?;
            (!pooled.is_empty()).then(|| pooled.iter().sum::<f64>() / pooled.len() as f64)
        };
        (0..steps.into()).map_while(at_step).collect()
    }

    fn by_column(&self, values: &[f64]) -> Vec<f64> {
        self.resampled(values, self.field.width)
    }

    fn row_of(&self, value: f64) -> u16 {
        let from_top = ((self.high - value) / (self.high - self.low)).clamp(0.0, 1.0);
        self.field.y + ((from_top * f64::from(self.field.height)) as u16).min(self.field.height - 1)
    }

    /// Draws what goes behind every line: an area, or a band.
    fn draw_backdrop(&self, series: &Series, buffer: &mut Buffer) {
        let bars = self.by_column(&series.values).into_iter().zip(self.field.columns());
        for (value, column) in bars.filter(|_| series.stroke == Stroke::Area) {
            draw_bar((value - self.low) / (self.high - self.low), series.colour, column, buffer);
        }
        let [values, margins] =
            [&series.values, &series.margins].map(|numbers| self.by_column(numbers));
        for ((value, margin), x) in values.into_iter().zip(margins).zip(self.field.x..) {
            let rows = self.row_of(value + margin)..=self.row_of(value - margin);
            rows.for_each(|y| buffer.set_string(x, y, "░", Style::new().fg(series.colour.into())));
        }
    }

    fn draw(&self, series: &Series, theme: &Theme, buffer: &mut Buffer) {
        let by_column = self.by_column(&series.values);
        let mark = match series.stroke {
            Stroke::Area => return,
            Stroke::Marks(mark) => Some(mark),
            Stroke::Solid(tag) => theme.ascii.then_some(tag.unwrap_or('*')),
        };
        if let Some(mark) = mark {
            for (&value, x) in by_column.iter().zip(self.field.x..) {
                let cell = &mut buffer[(x, self.row_of(value))];
                // A mark over a bar is cut out of it, and leaves the bar's top edge alone.
                match cell.symbol() {
                    "█" => cell.set_char(mark).set_style(Style::new().reversed()),
                    "▁" | "▂" | "▃" | "▄" | "▅" | "▆" | "▇" => cell,
                    _ if cell.modifier.contains(Modifier::REVERSED) => cell.set_char(mark),
                    _ => cell.set_char(mark).set_fg(series.colour.into()),
                };
            }
            return;
        }

        let (marker, dots) = if theme.projector {
            (Marker::HalfBlock, self.field.width)
        } else {
            (Marker::Braille, 2 * self.field.width)
        };
        // Few values are joined slot to slot; many are pooled into one per dot.
        let steps = dots.min(self.slots.try_into().unwrap_or(dots));
        let heights = self.resampled(&series.values, steps);
        let point = |step: usize| (step as f64 + 0.5, heights[step].clamp(self.low, self.high));
        let canvas = Canvas::default()
            .marker(marker)
            .x_bounds([0.0, steps.into()])
            .y_bounds([self.low, self.high]);
        let canvas = canvas.paint(|pen| {
            for ((x1, y1), (x2, y2)) in
                (0..heights.len()).map(|step| (point(step.saturating_sub(1)), point(step)))
            {
                pen.draw(&canvas::Line::new(x1, y1, x2, y2, series.colour.into()));
            }
        });
        canvas.render(self.field, buffer);
    }

    fn draw_tag(&self, series: &Series, theme: &Theme, buffer: &mut Buffer) {
        let by_column = self.by_column(&series.values);
        if let (Stroke::Solid(Some(tag)), Some(&last)) = (series.stroke, by_column.last()) {
            // Lines that end together put their tags side by side.
            let y = self.row_of(last);
            let mut columns = (self.field.x..self.field.x + by_column.len() as u16).rev();
            if let Some(x) = columns.find(|&x| theme.projector || buffer[(x, y)].bg == Color::Reset)
            {
                buffer.set_span(x, y, &chip(tag.to_string(), series.colour), 1);
            }
        }
    }
}

/// Fills `column` from the bottom to `share` of its height, in eighths of a row.
pub fn draw_bar(share: f64, colour: Rgb, column: Rect, buffer: &mut Buffer) {
    let eighths = ((share * 8.0 * f64::from(column.height)).round() as usize).max(1);
    for (under, at) in (0..eighths).step_by(8).zip(column.rows().rev()) {
        let block = ["▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"][(eighths - under).min(8) - 1];
        buffer.set_string(at.x, at.y, block, Style::new().fg(colour.into()));
    }
}
