//! Tables with a row for each y and a column for each x, with or without labels for them.

use std::ops::Range;

use super::survey::{check_size, checked_shape, dust};
use super::{Records, Row, Survey};
use crate::interface::text::{counted, exact};
use crate::math::Cell;

/// The columns from the first that holds anything to the last.
pub(super) fn columns(records: &Records) -> Range<usize> {
    let start = |row: Row| (0..row.width()).find(|&column| !row.text(column).is_empty());
    let (starts, ends) = (records.rows().filter_map(start), records.rows().map(Row::width));
    starts.min().unwrap_or(0)..ends.max().unwrap_or(0)
}

pub(super) fn read_plain(records: &Records) -> anyhow::Result<Survey> {
    let columns = columns(records);
    let shape = checked_shape(columns.len(), records.rows().len());
    let shape = shape.map_err(|problem| records.error(format!("as a matrix, {problem}")))?;
    check_not_ragged(records.rows(), &columns)?;
    let mut survey = Survey::empty(shape, None, "matrix");
    for (row, y) in records.rows().zip(0..) {
        for (column, x) in columns.clone().zip(0..) {
            survey.add(Cell::new(x, y), row, column)?;
        }
    }
    Ok(survey)
}

pub(super) fn read_labelled(records: &Records) -> anyhow::Result<Survey> {
    let (columns, mut rows) = (columns(records), records.rows());
    let top = rows.next().ok_or_else(|| records.error("there are no labels"))?;
    let shape = checked_shape(columns.len().saturating_sub(1), rows.len());
    let shape = shape.map_err(|problem| records.error(format!("within its labels, {problem}")))?;
    check_not_ragged(rows.clone(), &columns)?;

    let first_x = if lacks_corner(top, &columns) { columns.start } else { columns.start + 1 };
    let (xs, x_places) = labels((first_x..).take(shape.width.into()).map(|x| (top, x)), "x")?;
    let (ys, y_places) = labels(rows.clone().map(|row| (row, columns.start)), "y")?;
    let mut survey = Survey::empty(shape, Some([xs, ys]), "labelled matrix");
    for (row, y) in rows.zip(y_places) {
        for (column, &x) in (columns.start + 1..).zip(&x_places) {
            survey.add(Cell::new(x, y), row, column)?;
        }
    }
    Ok(survey)
}

fn check_not_ragged<'a>(
    rows: impl Iterator<Item = Row<'a>> + Clone,
    columns: &Range<usize>,
) -> anyhow::Result<()> {
    let short = rows.clone().find(|row| row.written() < columns.end);
    match short.zip(rows.into_iter().find(|row| row.written() >= columns.end)) {
        Some((short, long)) => Err(short.error(format!(
            "{}, but line {} has {}; every row of a matrix has one for each x",
            counted(short.written(), "cell"),
            long.line(),
            columns.end
        ))),
        None => Ok(()),
    }
}

/// The ticks that the labels in `cells` give, ascending, and the place of each label among them.
fn labels<'a>(
    cells: impl Iterator<Item = (Row<'a>, usize)> + Clone,
    axis: &str,
) -> anyhow::Result<(Vec<f64>, Vec<u16>)> {
    let label = |(row, column): (Row, usize)| {
        let missing = || row.error(format!("the {axis} label in column {} is missing", column + 1));
        check_size(row.number(column)?.ok_or_else(missing)?)
            .map_err(|problem| row.error(format!("the {axis} label {problem}")))
    };
    let labels: Vec<f64> = cells.clone().map(label).collect::<anyhow::Result<_>>()?;
    let mut ticks = labels.clone();
    ticks.sort_by(f64::total_cmp);
    let dust = dust(&ticks);
    let rises = labels.first() < labels.last();
    for ((row, _), pair) in cells.skip(1).zip(labels.windows(2)) {
        if (if rises { pair[1] - pair[0] } else { pair[0] - pair[1] }) <= dust {
            let [before, label] = [pair[0], pair[1]].map(exact);
            return Err(row.error(format!(
                "the {axis} label {label} follows {before}, but labels must only rise or only fall. If these are values, the first cell must be a number too"
            )));
        }
    }
    let count = labels.len() as u16;
    Ok((ticks, (0..count).map(|place| if rises { place } else { count - 1 - place }).collect()))
}

/// Whether the top row is one cell short, as when spaces stand for the corner.
fn lacks_corner(top: Row, columns: &Range<usize>) -> bool {
    top.width() + 1 == columns.end && top.is_number(columns.start)
}

/// Whether the first cell is empty or a name, with numbers to its right and below it.
pub(super) fn has_corner(records: &Records) -> bool {
    let (columns, mut rows) = (columns(records), records.rows());
    let (Some(top), Some(second)) = (rows.next(), rows.clone().next()) else { return false };
    let corner = top.text(columns.start);
    let is_name = corner.starts_with(|c: char| !c.is_numeric() && !"#+-−.".contains(c))
        && matches!(super::number::Spelling::of(corner), super::number::Spelling::Text);
    if corner.is_empty() || is_name {
        return second.is_number(columns.start) && top.is_number(columns.start + 1);
    }
    // A short top row could be a ragged one, so it has to look like labels too.
    lacks_corner(top, &columns)
        && top.written() < columns.end
        && records.header().is_none()
        && columns.len() > 3
        && rows.all(|row| row.width() == columns.end)
        && is_monotonic(&numbers((columns.start..top.width()).map(|column| (top, column))))
        && is_monotonic(&numbers(records.rows().skip(1).map(|row| (row, columns.start))))
}

/// The part of a matrix of numbers that looks more like labels than like the rest of it.
pub(super) fn suspected_labels(records: &Records) -> Option<&'static str> {
    let columns = columns(records);
    let across = records.rows().take(3).map(|row| numbers(columns.clone().map(|x| (row, x))));
    let down = columns.clone().take(3).map(|x| numbers(records.rows().map(|row| (row, x))));
    let (across, down): (Vec<_>, Vec<_>) = (across.collect(), down.collect());
    let stands_out = |lines: &[Vec<f64>], from: usize| {
        let [first, second, rest @ ..] = lines else { return false };
        let (first, second) = (&first[from..], &second[from..]);
        let gap = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>();
        let is_far = rest.first().is_some_and(|third| {
            let usual = gap(second, &third[from..]).max(gap(second, &second[1..]));
            gap(first, second) > 5.0 * usual
        });
        first.len() >= 3 && is_monotonic(first) && (is_far || (is_even(first) && !is_even(second)))
    };
    let is_monotonic_past_corner =
        |lines: &[Vec<f64>]| lines.first().is_some_and(|line| is_monotonic(&line[1..]));
    if columns.len() < 2 || records.rows().len() < 2 {
        None
    } else if (stands_out(&across, 1) && is_monotonic_past_corner(&down))
        || (stands_out(&down, 1) && is_monotonic_past_corner(&across))
    {
        Some("the first row and column")
    } else if stands_out(&across, 0) {
        Some("the first row")
    } else {
        stands_out(&down, 0).then_some("the first column")
    }
}

/// The numbers in `cells`, with NaN for any cell that has none.
fn numbers<'a>(cells: impl Iterator<Item = (Row<'a>, usize)>) -> Vec<f64> {
    cells.map(|(row, column)| row.rough_number(column).unwrap_or(f64::NAN)).collect()
}

fn is_monotonic(numbers: &[f64]) -> bool {
    numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b)
}

fn is_even(numbers: &[f64]) -> bool {
    let step = numbers[1] - numbers[0];
    numbers.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() <= 1e-6 * step.abs())
}
