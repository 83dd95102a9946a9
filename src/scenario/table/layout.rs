//! Telling long rows from a matrix, and stopping where a file could be either.

use serde::{Deserialize, Serialize};

use super::{Records, Survey, long, matrix};
use crate::math::Shape;

/// How the cells of a CSV file are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    /// A row for each point: x, y, value.
    #[serde(rename = "long")]
    Long,
    /// A row for each y and a column for each x.
    #[serde(rename = "matrix")]
    Matrix,
    /// The same, with the x values above it and the y values to its left.
    #[serde(rename = "labelled")]
    Labelled,
}

/// What a scenario knows about a table before it is read.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// Its layout, if the scenario states it.
    pub layout: Option<Layout>,
    /// The columns that hold x, y and the value, if the scenario states them.
    pub columns: Option<[String; 3]>,
    /// Whether those two were stated for another file, and so apply only where they help.
    pub are_borrowed: bool,
    /// What the axes are called, which its header may call them too.
    pub axis_names: Option<[String; 2]>,
    /// The shape that it is likely to have.
    pub shape: Option<Shape>,
}

pub(super) fn read(records: &Records, hints: &Hints) -> anyhow::Result<Survey> {
    if records.rows().len() == 0 {
        return Err(
            records.error("there are no rows of numbers; write one `x,y,value` row for each point")
        );
    }
    let layout = match hints.layout {
        Some(layout) if hints.are_borrowed => recognise(records, hints).unwrap_or(layout),
        Some(layout) => layout,
        None => recognise(records, hints)?,
    };
    let survey = match layout {
        Layout::Long => long::read(records, hints)?,
        Layout::Matrix => matrix::read_plain(records)?,
        Layout::Labelled => matrix::read_labelled(records)?,
    };
    if survey.counts.values().iter().all(|&count| count == 0) {
        return Err(records.error("every value is empty"));
    }
    Ok(survey)
}

fn recognise(records: &Records, hints: &Hints) -> anyhow::Result<Layout> {
    if hints.columns.is_some() && !hints.are_borrowed {
        return Ok(Layout::Long);
    }
    let columns = matrix::columns(records);
    let (first, width, height) = (columns.start, columns.len(), records.rows().len());
    if matrix::has_corner(records) {
        // So pandas writes long rows that have no names: under 0, 1, 2 and beside an index.
        if width == 4 && long::look_like_axes(records, first + 1) {
            return Err(records.error(
                "this could be a labelled matrix, or numbered rows of x, y and value. For the first, add `layout = \"labelled\"` in a scenario; for the second, make the header `id,x,y,value`",
            ));
        }
        if matrix::labels_blend_in(records) {
            return Err(records.error(
                "the first cell is no number, which marks axis labels, but they look like values. For labels, write `y\\x` in that cell; for values, fill it in, or add `layout = \"matrix\"` in a scenario",
            ));
        }
        return Ok(Layout::Labelled);
    }
    if records.header().is_some() {
        return Ok(Layout::Long);
    }
    let is_expected = |margin: usize| {
        hints.shape.is_some_and(|shape| {
            [shape.width, shape.height].map(|side| usize::from(side) + margin) == [width, height]
        })
    };
    if is_expected(0) {
        return Ok(Layout::Matrix);
    }
    if width == 3 {
        let spread = || long::Spread::of(records, [first, first + 1]);
        if height > Shape::MAX_SIDE.into() || spread().is_grid() {
            return Ok(Layout::Long);
        }
        if height > 3 || !spread().is_scattered() {
            return Err(records.error(format!(
                "three columns could be x, y and value, or a 3×{height} matrix. For the first, add the header `x,y,value`; for the second, add axis labels, or `layout = \"matrix\"` in a scenario"
            )));
        }
    }
    if width == 2 && long::look_like_axes(records, first) {
        return Err(records.error("these two columns look like x and y; add the values as a third"));
    }
    if width > 3 && long::look_like_axes(records, first) {
        return Err(records.error(format!(
            "the first two of these {width} columns look like x and y. If so, add a header that names `x`, `y` and `value`, and write decimal commas as points; if not, add `layout = \"matrix\"` in a scenario"
        )));
    }
    match matrix::suspected_labels(records) {
        None => Ok(Layout::Matrix),
        Some(_) if is_expected(1) => Ok(Layout::Labelled),
        Some(suspect) => Err(records.error(format!(
            "{suspect} could be axis labels or values. For labels, have x along the top, y down the left and the corner empty; for values, add `layout = \"matrix\"` in a scenario"
        ))),
    }
}
