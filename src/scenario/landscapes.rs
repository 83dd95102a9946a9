//! The source and target of a landscape scenario.

use std::path::Path;

use anyhow::{bail, ensure};
use toml::Spanned;

use super::file::{AxisFile, MapFile};
use super::load::{Maps, Reading};
use super::table::Table;
use crate::interface::text::exact;
use crate::interface::{Axes, Axis, Settings};
use crate::math::gp::{Kernel, posterior_mean};
use crate::math::{Grid, Shape};
use crate::sim::Task;
use crate::world::Landscape;
use crate::world::hills::{Hill, terrain};

/// The x of each column and the y of each row, both ascending.
type Ticks = [Vec<f64>; 2];

/// Rewards with y ascending, and the story of how they were got.
struct Rewards {
    ticks: Ticks,
    values: Grid<f64>,
    story: String,
}

pub(super) fn read(reading: &Reading, settings: &Settings) -> anyhow::Result<Maps> {
    let Reading { file, overrides, .. } = reading;
    let declared = declared_ticks(reading)?;
    let source = rewards(reading, &file.source, overrides.source.as_deref(), declared.as_ref())?;

    let shift = file.target.as_ref().and_then(|target| target.get_ref().shift.as_ref());
    let own_section = file.target.as_ref().filter(|_| shift.is_none());
    let target = match (overrides.target.as_deref(), own_section) {
        (None, None) => {
            let [dx, dy] = shift.map_or([0, 0], |shift| *shift.get_ref());
            Rewards {
                ticks: source.ticks.clone(),
                values: source.values.rolled(dx, dy),
                story: String::new(),
            }
        }
        // A target with no recipe of its own is the same kind of data as the source.
        (path, section) => {
            rewards(reading, section.unwrap_or(&file.source), path, Some(&source.ticks))?
        }
    };
    ensure!(
        source.ticks == target.ticks,
        "the source has {}, but the target has {}; give --source and --target on the same axes",
        describe(&source.ticks),
        describe(&target.ticks)
    );

    let axes_file = file.axes.as_ref().map(Spanned::get_ref);
    let y_down = axes_file.is_some_and(|axes| axes.y_down);
    let upright = |values: Grid<f64>| if y_down { values } else { values.upside_down() };
    let on_other_axes = overrides.source.is_some() && declared.as_ref() != Some(&source.ticks);
    let [xs, mut ys] = source.ticks;
    if !y_down {
        ys.reverse();
    }
    let axis = |file: Option<&AxisFile>, name: &str, ticks: Vec<f64>| Axis {
        name: file.and_then(|file| file.name.clone()).unwrap_or(name.to_owned()),
        unit: file.and_then(|file| file.unit.clone()).unwrap_or_default(),
        ticks: ticks.into(),
    };
    let named = axes_file.filter(|_| !on_other_axes);
    let axes = Axes {
        x: axis(named.map(|axes| axes.x.get_ref()), "x", xs),
        y: axis(named.map(|axes| axes.y.get_ref()), "y", ys),
    };

    let provenance = match target.story.as_str() {
        "" => source.story,
        story => format!("{}; target {story}", source.story),
    };
    let source = Landscape::new(axes, upright(source.values), settings);
    let task = Task::Landscape { target: source.with_rewards(upright(target.values)), source };
    Ok(Maps { task, provenance, on_other_axes })
}

fn declared_ticks(Reading { document, file, .. }: &Reading) -> anyhow::Result<Option<Ticks>> {
    let Some(axes) = &file.axes else { return Ok(None) };
    let ticks = |axis: &AxisFile| match *axis {
        AxisFile { ticks: Some(ref ticks), .. } => Ok(Some(ticks.clone())),
        AxisFile { from: Some(from), step: Some(step), count: Some(count @ 1..), .. }
            if step > 0.0 && count <= Shape::MAX_SIDE.into() =>
        {
            Ok(Some((0..count).map(|position| from + step * f64::from(position)).collect()))
        }
        AxisFile { from: None, step: None, count: None, .. } => Ok(None),
        _ => Err(format!(
            "an axis needs `from`, a `step` above 0 and a `count` from 1 to {}",
            Shape::MAX_SIDE
        )),
    };
    let (xs, ys) =
        (document.check(&axes.get_ref().x, ticks)?, document.check(&axes.get_ref().y, ticks)?);
    Ok(xs.zip(ys).map(Ticks::from))
}

fn rewards(
    reading: &Reading,
    section: &Spanned<MapFile>,
    given: Option<&Path>,
    expected: Option<&Ticks>,
) -> anyhow::Result<Rewards> {
    let (document, map) = (reading.document, section.get_ref());
    let own_file = map.file.as_ref().map(|name| reading.folder.join(name.get_ref()));
    let mut story: Vec<String> = map.note.iter().filter(|_| given.is_none()).cloned().collect();
    let table = if let Some(path) = given.or(own_file.as_deref()) {
        let table = Table::read(path)?;
        let name = path.file_name().unwrap_or_default().display();
        story.push(format!("{name}: {} {}", table.values.shape(), table.layout));
        table
    } else if let Some(rows) = &map.values {
        document
            .check(rows, |rows| Table::from_rows(rows).map_err(|problem| problem.to_string()))?
    } else if let (Some(base), Some([xs, ys])) = (&map.base, expected) {
        let hills = map.hills.iter().flatten().map(Spanned::get_ref);
        let hills: Vec<Hill> = hills
            .map(|hill| Hill {
                at: hill.at,
                height: hill.height,
                spread: hill.spread,
                tilt: hill.tilt,
            })
            .collect();
        Table { ticks: None, values: terrain(xs, ys, *base.get_ref(), &hills), layout: "hills" }
    } else if let Some(needs) = &map.needs {
        bail!("this scenario needs a table, given with --source FILE. {needs}");
    } else {
        return Err(document.error(
            section.span(),
            "a landscape needs `file`, `values`, or `base` and `hills` with [axes]",
        ));
    };

    let Table { ticks, mut values, .. } = table;
    let ticks = match (ticks, expected) {
        (Some(mut ticks), _) => {
            for (ticks, (name, offset)) in
                ticks.iter_mut().zip([("x", map.add_to_x), ("y", map.add_to_y)])
            {
                let Some(offset) = offset else { continue };
                ticks.iter_mut().for_each(|tick| *tick += offset);
                story.push(format!("{name} + {}", exact(offset)));
            }
            ticks
        }
        (None, Some(expected @ [xs, ys]))
            if Shape::new(xs.len() as u16, ys.len() as u16) == values.shape() =>
        {
            expected.clone()
        }
        (None, _) => [values.shape().width, values.shape().height]
            .map(|side| (0..side).map(f64::from).collect()),
    };
    if let Some(baseline) = map.subtract_from {
        values = values.map(|loss| baseline - loss);
        story.push(format!("{} − loss", exact(baseline)));
    }
    if let Some(smooth) = map.smooth.as_ref().map(Spanned::get_ref) {
        values = posterior_mean(
            &ticks[0],
            &ticks[1],
            &values,
            Kernel { length: smooth.length, signal: smooth.signal, noise: smooth.noise },
        );
        story.push("smoothed".to_owned());
    }
    Ok(Rewards { ticks, values, story: story.join(", ") })
}

fn describe([xs, ys]: &Ticks) -> String {
    let span = |ticks: &[f64]| format!("{} to {}", exact(ticks[0]), exact(ticks[ticks.len() - 1]));
    format!("{}×{} cells with x from {} and y from {}", xs.len(), ys.len(), span(xs), span(ys))
}
