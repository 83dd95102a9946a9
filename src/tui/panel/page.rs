//! A lesson's page: a few sentences, and perhaps a prediction to make.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::Scene;
use crate::experiment::bound::Bound;
use crate::tui::paint::colour::{ACCENT, BAD, GOOD};
use crate::tui::paint::text::{chip, coloured, heading, muted, wrapped, write};

/// A page as it is shown, with its figures filled in.
#[derive(Clone, Debug, Default)]
pub struct PageText {
    pub lesson: String,
    pub title: String,
    pub number: usize,
    pub count: usize,
    /// The answer to the last page's question, and whether the guess was right if there was one.
    pub verdict: Option<(String, Option<bool>)>,
    pub text: String,
    pub question: Option<String>,
    pub choices: Vec<String>,
    pub guess: Option<usize>,
    /// Theorem 1 for Δ = 1, 2 and so on, if the page shows it.
    pub bounds: Vec<Bound>,
}

pub fn lines(page: &PageText, width: u16) -> Vec<Line<'static>> {
    let mut lines: Vec<Line> = Vec::new();
    if let Some((answer, right)) = &page.verdict {
        let (lead, colour) = match right {
            Some(true) => ("✓ Yes", GOOD),
            Some(false) => ("✗ No", BAD),
            None => ("Answer", GOOD),
        };
        lines.extend(
            wrapped(&format!("{lead}: {answer}"), width)
                .into_iter()
                .map(|line| coloured(line, colour).bold().into()),
        );
    }
    lines.extend(wrapped(&page.text, width).into_iter().map(Line::from));
    lines.extend(
        page.question
            .iter()
            .flat_map(|question| wrapped(question, width))
            .map(|line| coloured(line, ACCENT).bold().into()),
    );
    for (position, choice) in page.choices.iter().enumerate() {
        let digit = format!("{}", position + 1);
        let mut lead = if page.guess == Some(position) {
            chip(digit, ACCENT)
        } else {
            coloured(digit, ACCENT)
        };
        for part in wrapped(choice, width.saturating_sub(2)) {
            let part = Span::from(format!(" {part}"));
            lines.push(
                vec![
                    std::mem::replace(&mut lead, " ".into()),
                    if page.guess == Some(position) { part.bold() } else { part },
                ]
                .into(),
            );
        }
    }
    lines
}

pub fn draw(scene: &Scene, area: Rect, buffer: &mut Buffer) {
    let Some(page) = scene.page else { return };
    let inner =
        heading(&page.title, muted(format!("{}/{}", page.number, page.count)), area, buffer);
    write(lines(page, inner.width), inner, buffer);
}
