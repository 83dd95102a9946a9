//! Tables with a row for each point: x, y and a value.

use super::survey::{check_size, checked_shape, dust};
use super::{Hints, Records, Row, Survey, matrix};
use crate::interface::text::unknown;
use crate::math::Cell;

/// What people call the axes, when they do not name the quantities.
const AXIS_NAMES: [[&str; 2]; 3] = [["x", "y"], ["x1", "x2"], ["column", "row"]];

/// What they call the value.
const VALUE_NAMES: [&str; 6] = ["value", "reward", "loss", "result", "score", "z"];

/// What they call a column that only numbers the rows.
const INDEX_NAMES: [&str; 6] = ["", "id", "index", "run", "trial", "unnamed: 0"];

pub(super) fn read(records: &Records, hints: &Hints) -> anyhow::Result<Survey> {
    let columns @ [x, y, value] = columns(records, hints)?;
    let coordinate = |row: Row, column: usize, name: &str| {
        let number = row.number(column)?;
        let number = number
            .ok_or_else(|| row.error(format!("{name} is missing from column {}", column + 1)))?;
        check_size(number).map_err(|problem| row.error(format!("{name} {problem}")))
    };
    let points = records.rows().map(|row| Ok([coordinate(row, x, "x")?, coordinate(row, y, "y")?]));
    let spread = Spread::new(points.collect::<anyhow::Result<_>>()?);
    let shape = checked_shape(spread.ticks[0].len(), spread.ticks[1].len()).map_err(|problem| {
        records.error(format!(
            "every x by every y is too many: {problem}. Round them to a coarser grid"
        ))
    })?;

    let mut survey = Survey::empty(shape, Some(spread.ticks.clone()), "long rows");
    for (row, [column, line]) in records.rows().zip(spread.places()) {
        if records.header().is_none() && row.width() > value + 1 {
            let problem = format!(
                "{} cells, but long rows with no header have x, y and value only",
                row.width()
            );
            return Err(row.error(problem));
        }
        survey.add(Cell::new(column as u16, line as u16), row, value)?;
    }
    survey.table.names =
        records.header().map(|header| columns.map(|column| header[column].clone()));
    Ok(survey)
}

/// The columns of x, y and the value.
fn columns(records: &Records, hints: &Hints) -> anyhow::Result<[usize; 3]> {
    let Some(header) = records.header() else {
        if hints.columns.is_some() && !hints.are_borrowed {
            return Err(
                records.error("`columns` picks columns by name, but the file has no header")
            );
        }
        let first = matrix::columns(records).start;
        return Ok([first, first + 1, first + 2]);
    };
    let are_all_here =
        |names: &[String; 3]| names.iter().all(|name| records.column(name).is_some());
    if let Some(names @ [x, y, value]) = &hints.columns
        && (!hints.are_borrowed || are_all_here(names))
    {
        let find = |name: &str| {
            let known = header.iter().map(String::as_str);
            records.column(name).ok_or_else(|| records.error(unknown("column", name, known)))
        };
        return Ok([find(x)?, find(y)?, find(value)?]);
    }

    let called = |names: &[&str]| -> Vec<usize> {
        names.iter().filter_map(|name| records.column(name)).collect()
    };
    let (index_columns, value_columns) = (called(&INDEX_NAMES), called(&VALUE_NAMES));
    let mut has_numbers = vec![false; header.len()];
    for row in records.rows() {
        for (column, has_numbers) in has_numbers.iter_mut().take(row.width()).enumerate() {
            *has_numbers = *has_numbers || row.is_number(column);
        }
    }
    let mut free: Vec<usize> = (0..header.len()).collect();
    let mut drop_spare = |is_spare: &dyn Fn(usize) -> bool| {
        if free.iter().filter(|&&column| !is_spare(column)).count() >= 3 {
            free.retain(|&column| !is_spare(column));
        }
    };
    drop_spare(&|column| !has_numbers[column]);
    drop_spare(&|column| index_columns.contains(&column));

    let own_names = hints.axis_names.iter().map(|[x, y]| [x.as_str(), y.as_str()]);
    let axes = own_names
        .chain(AXIS_NAMES)
        .find_map(|[x, y]| Some([records.column(x)?, records.column(y)?]).filter(|[x, y]| x != y));
    free.retain(|column| axes.is_none_or(|axes| !axes.contains(column)));
    let (values, others): (Vec<usize>, Vec<usize>) =
        free.iter().partition(|column| value_columns.contains(column));
    let is_grid = |pair| Spread::of(records, pair).is_grid();
    match (axes, &free[..], &values[..], &others[..]) {
        (Some([x, y]), &[value], ..) | (Some([x, y]), _, &[value], _) => Ok([x, y, value]),
        (None, _, &[value], &[x, y]) => Ok([x, y, value]),
        (None, &[value, x, y], ..) if !is_grid([value, x]) && is_grid([x, y]) => Ok([x, y, value]),
        (None, &[x, y, value], ..) => Ok([x, y, value]),
        _ if header.len() < 3 => Err(records.error(format!(
            "the header names only `{}`, but a table needs x, y and a value",
            header.join("` and `")
        ))),
        _ => Err(records.error(format!(
            "which of these {} columns are x, y and the value? Name them `x`, `y` and `value`, or list them as `columns` in a scenario. A matrix has numbers for labels, or none",
            header.len()
        ))),
    }
}

/// Whether column `first` and the next are more like x and y than like a matrix's values.
pub(super) fn look_like_axes(records: &Records, first: usize) -> bool {
    let spread = Spread::of(records, [first, first + 1]);
    // A matrix of a few levels also fills a grid with its pairs, but repeats them and has no more
    // levels in its third column.
    let levels = Spread::of(records, [first + 2; 2]).ticks[0].len();
    let is_more_varied = spread.ticks.iter().all(|ticks| levels > 2 * ticks.len());
    spread.is_grid() && (is_more_varied || spread.different() + 1 >= spread.points.len())
}

/// Where some points lie.
pub(super) struct Spread {
    points: Vec<[f64; 2]>,
    /// Their different x values, and y values.
    ticks: [Vec<f64>; 2],
    dust: [f64; 2],
}

impl Spread {
    /// The points in two `columns`, from the rows that have numbers there.
    pub fn of(records: &Records, [x, y]: [usize; 2]) -> Self {
        let point = |row: Row| Some([row.rough_number(x)?, row.rough_number(y)?]);
        Self::new(records.rows().filter_map(point).collect())
    }

    fn new(points: Vec<[f64; 2]>) -> Self {
        let [(xs, x_dust), (ys, y_dust)] = [0, 1].map(|axis| {
            let mut ticks: Vec<f64> = points.iter().map(|point| point[axis] + 0.0).collect();
            ticks.sort_unstable_by(f64::total_cmp);
            ticks.dedup();
            let dust = dust(&ticks);
            ticks.dedup_by(|later, first| *later - *first <= dust);
            (ticks, dust)
        });
        Self { points, ticks: [xs, ys], dust: [x_dust, y_dust] }
    }

    /// The column and row of each point.
    fn places(&self) -> impl Iterator<Item = [usize; 2]> {
        self.points.iter().map(|point| {
            [0, 1].map(|axis| {
                self.ticks[axis].partition_point(|tick| point[axis] - tick > self.dust[axis])
            })
        })
    }

    fn different(&self) -> usize {
        let mut places: Vec<_> = self.places().collect();
        places.sort_unstable();
        places.dedup();
        places.len()
    }

    /// Whether the points share their x and y values in a way that a matrix's columns would not.
    pub fn is_grid(&self) -> bool {
        let ([width, height], different) = (self.ticks.each_ref().map(Vec::len), self.different());
        let fills_most = different >= 4 && 3 * different > 2 * width * height;
        width.min(height) >= 2 && (fills_most || different >= 3 * width.max(height))
    }

    /// Whether no two points share an x or a y.
    pub fn is_scattered(&self) -> bool {
        self.ticks.iter().all(|ticks| ticks.len() == self.points.len())
    }
}
