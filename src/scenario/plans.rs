//! The source and target of an episodic scenario.

use std::path::Path;
use std::sync::Arc;

use anyhow::{anyhow, ensure};
use toml::Spanned;

use super::file::MapFile;
use super::load::{Maps, Reading};
use super::{Document, plan_text};
use crate::interface::{Model, Settings, WorldSpec};
use crate::sim::Task;

pub(super) fn read(
    reading: &Reading,
    spec: &'static WorldSpec,
    settings: &Settings,
) -> anyhow::Result<Maps> {
    let Reading { document, file, overrides, .. } = reading;
    let from_text = |text: &str| Model::new(spec, plan_text::parse(text)?, settings);
    let from_file = |path: &Path| {
        from_text(&Document::read(path)?.text)
            .map_err(|problem| anyhow!("{}: {problem}", path.display()))
    };
    let from_section = |section: &Spanned<MapFile>| -> anyhow::Result<Arc<Model>> {
        match section.get_ref() {
            MapFile { plan: Some(plan), file: None, .. } => {
                document.check(plan, |plan| from_text(plan))
            }
            MapFile { plan: None, file: Some(name), .. } => {
                from_file(&reading.folder.join(name.get_ref()))
            }
            _ => Err(document.error(
                section.span(),
                format!("a {} needs either `plan` or `file` here", spec.name),
            )),
        }
    };

    let own_source = from_section(&file.source);
    let own_shape = own_source.as_ref().ok().map(|model| model.plan().shape());
    let source = overrides.source.as_deref().map_or(own_source, from_file)?;
    let target = match (&overrides.target, &file.target) {
        (Some(path), _) => from_file(path)?,
        (None, Some(section)) => from_section(section)?,
        (None, None) => source.clone(),
    };
    let (shape, target_shape) = (source.plan().shape(), target.plan().shape());
    ensure!(
        shape == target_shape,
        "the source is {shape} but the target is {target_shape}; give --source and --target plans of one size"
    );

    let given = [("source", &overrides.source), ("target", &overrides.target)];
    let named = given.into_iter().filter_map(|(role, path)| {
        Some(format!("{role} {}", path.as_ref()?.file_name()?.display()))
    });
    let note = file.source.get_ref().note.clone().filter(|_| overrides.source.is_none());
    let provenance = note.into_iter().chain(named).collect::<Vec<_>>().join("; ");
    Ok(Maps {
        task: Task::Episodic { source, target },
        provenance,
        on_other_axes: own_shape != Some(shape),
    })
}
