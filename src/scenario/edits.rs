//! A scenario's `[[edits]]`, read and written.

use std::collections::BTreeMap;

use toml::Spanned;

use super::Document;
use super::file::{EditFile, Point, unplaced};
use super::load::Reading;
use crate::agent::{Registry, WorldKind};
use crate::interface::text::unknown;
use crate::interface::{Axes, Param, Tile};
use crate::sim::{Input, Moment, Script, Stamped, Task};
use crate::world::landscape::MAX_REWARD;

pub(super) fn read(reading: &Reading, task: &Task, registry: &Registry) -> anyhow::Result<Script> {
    let editor =
        Editor { document: reading.document, world: task.world(), axes: task.axes(), registry };
    let mut script = Vec::new();
    for edit in &reading.file.edits {
        let at = reading.document.check(edit, |edit| editor.moment(edit))?;
        let scheduled = !edit.get_ref().by_user;
        script.extend(editor.inputs(edit)?.into_iter().map(|input| Stamped {
            at,
            input,
            scheduled,
        }));
    }
    script.sort_by_key(|stamped| stamped.at);
    Ok(script.into())
}

struct Editor<'a> {
    document: &'a Document,
    world: WorldKind,
    axes: Axes,
    registry: &'a Registry,
}

impl Editor<'_> {
    fn moment(&self, edit: &EditFile) -> Result<Moment, String> {
        let number = match self.world {
            WorldKind::Landscape => edit.round.filter(|_| edit.episode.is_none()),
            WorldKind::Episodic(_) => edit.episode.filter(|_| edit.round.is_none()),
        };
        let period = number.and_then(|number| number.checked_sub(1));
        let period = period.ok_or_else(|| {
            format!("an edit says when with `{} = N`, counting from 1", self.world.period())
        })?;
        Ok(Moment { period, step: edit.step })
    }

    fn inputs(&self, spanned: &Spanned<EditFile>) -> anyhow::Result<Vec<Input>> {
        let (document, edit) = (self.document, spanned.get_ref());
        let cell = |point: &Spanned<Point>| document.check(point, |point| self.axes.cell(*point));
        let mut inputs = Vec::new();
        for (key, value) in edit.set.iter().flatten() {
            let param = document.check(key, |key| self.live_param(key))?;
            inputs.push(Input::Set(
                param.key.to_owned(),
                document.check(value, |value| param.accept(value))?,
            ));
        }
        if let Some(strokes) = &edit.paint {
            let stroke = |stroke| document.check(stroke, |stroke| self.stroke(*stroke));
            inputs.push(Input::Paint(strokes.iter().map(stroke).collect::<Result<_, _>>()?));
        }
        if let Some(tiles) = &edit.build {
            let mut changes = Vec::new();
            for (name, points) in tiles {
                let tile = document.check(name, |name| self.tile(name))?;
                for point in points {
                    changes.push((cell(point)?, tile));
                }
            }
            inputs.push(Input::Build(changes));
        }
        inputs.extend(edit.place.as_ref().map(cell).transpose()?.map(Input::Place));
        inputs.extend(edit.subgoal.as_ref().map(cell).transpose()?.map(Input::Subgoal));
        if let Some(number) = &edit.choose {
            let position =
                |number: &usize| number.checked_sub(1).ok_or("choices count from 1".to_owned());
            inputs.push(Input::Choose(document.check(number, position)?));
        }
        if inputs.is_empty() {
            let problem = "this edit does nothing; give it `set`, `paint`, `build`, `place`, `subgoal` or `choose`";
            return Err(document.error(spanned.span(), problem));
        }
        Ok(inputs)
    }

    fn live_param(&self, key: &str) -> Result<&'static Param, String> {
        let of_agents = self.registry.agents_for(self.world).flat_map(|agent| agent.params);
        Param::find(key, self.world.params().chain(of_agents).filter(|param| param.live))
            .map_err(|problem| format!("only some settings can change in mid-run: {problem}"))
    }

    fn stroke(&self, [x, y, reward]: [f64; 3]) -> Result<(crate::math::Cell, f64), String> {
        match self.world {
            WorldKind::Episodic(_) => {
                Err("a floor plan has no rewards to paint; use `build`".into())
            }
            _ if reward.abs() <= MAX_REWARD => Ok((self.axes.cell([x, y])?, reward)),
            _ => {
                Err(format!("the reward is {reward}, but must be a number within ±{MAX_REWARD:e}"))
            }
        }
    }

    fn tile(&self, name: &str) -> Result<Tile, String> {
        let WorldKind::Episodic(spec) = self.world else {
            return Err("a landscape has nothing to build; use `paint`".into());
        };
        let tiles = spec.tools.iter().chain(&[Tile::Floor]).copied();
        let found = tiles.clone().find(|tile| tile.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| unknown("tile", name, tiles.map(Tile::name)))
    }
}

pub(super) fn write(stamped: &Stamped, world: WorldKind, axes: &Axes) -> EditFile {
    let mut edit =
        EditFile { step: stamped.at.step, by_user: !stamped.scheduled, ..EditFile::default() };
    match world {
        WorldKind::Landscape => edit.round = Some(stamped.at.period + 1),
        WorldKind::Episodic(_) => edit.episode = Some(stamped.at.period + 1),
    }
    match &stamped.input {
        Input::Set(key, value) => {
            edit.set = Some([(unplaced(key.clone()), unplaced(value.clone()))].into())
        }
        Input::Paint(strokes) => {
            let stroke = |&(cell, reward)| {
                let [x, y] = axes.point(cell);
                unplaced([x, y, reward])
            };
            edit.paint = Some(strokes.iter().map(stroke).collect());
        }
        Input::Build(changes) => {
            let tiles = edit.build.insert(BTreeMap::new());
            for &(cell, tile) in changes {
                tiles
                    .entry(unplaced(tile.name().to_owned()))
                    .or_default()
                    .push(unplaced(axes.point(cell)));
            }
        }
        Input::Place(cell) => edit.place = Some(unplaced(axes.point(*cell))),
        Input::Subgoal(cell) => edit.subgoal = Some(unplaced(axes.point(*cell))),
        Input::Choose(position) => edit.choose = Some(unplaced(position + 1)),
    }
    edit
}
