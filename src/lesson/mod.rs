//! Lessons: pages of a few sentences, each with a live run behind it.

mod figures;
mod file;
mod measures;
mod when;

use std::path::{Path, PathBuf};

use anyhow::Context;
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use self::figures::Figures;
use self::file::LessonFile;
pub use self::file::PageFile;
use crate::agent::Registry;
use crate::scenario::{Contender, Document, Overrides, Scenario};
use crate::sim::Goal;

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios/lessons");

const VERSION: u32 = 1;

pub struct Lesson {
    /// Its bundled name, or its file's path.
    pub name: String,
    pub title: String,
    pub about: String,
    pub pages: Vec<PageFile>,
    document: Document,
    folder: PathBuf,
}

/// A page with its run set up and its figures filled in.
pub struct Staged {
    pub scenario: Scenario,
    pub rival: Option<Contender>,
    /// The moment that the text speaks of.
    pub at: Goal,
    /// An earlier moment from which the page plays up to it.
    pub from: Option<Goal>,
    pub text: String,
    pub question: Option<String>,
}

impl Lesson {
    /// The bundled lessons, in the order in which they are taught.
    pub fn bundled() -> anyhow::Result<Vec<Self>> {
        let mut documents: Vec<_> = bundled_documents().collect();
        documents.sort_by(|a, b| a.1.name.cmp(&b.1.name));
        documents
            .into_iter()
            .map(|(name, document)| Self::read(name, document, Path::new("")))
            .collect()
    }

    pub fn bundled_names() -> impl Iterator<Item = &'static str> {
        bundled_documents().map(|(name, _)| name)
    }

    /// The bundled lesson or the lesson file called `name`, or `None` if `name` is something else.
    pub fn find(name: &str) -> anyhow::Result<Option<Self>> {
        #[derive(Deserialize)]
        struct WithPages {
            #[serde(rename = "pages")]
            _pages: IgnoredAny,
        }

        if let Some((_, document)) = bundled_documents().find(|(bundled, _)| *bundled == name) {
            return Self::read(name, document, Path::new("")).map(Some);
        }
        let path = Path::new(name);
        let is_toml = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
        // Looking for the word first spares a large saved run from being parsed twice.
        let is_lesson = |document: &Document| {
            document.text.contains("pages") && document.parse::<WithPages>().is_ok()
        };
        let document = is_toml.then(|| Document::read(path)).transpose()?.filter(is_lesson);
        document
            .map(|document| Self::read(name, document, path.parent().unwrap_or(path)))
            .transpose()
    }

    fn read(name: &str, document: Document, folder: &Path) -> anyhow::Result<Self> {
        let LessonFile { version, title, about, pages } = document.parse()?;
        document.check(&version, |&version| match version {
            VERSION => Ok(()),
            _ => Err(format!(
                "this is format version {version}, but this gridhop reads version {VERSION}"
            )),
        })?;
        document.check(&pages, |pages| match pages.first() {
            Some(first) if first.get_ref().scenario.is_some() => Ok(()),
            _ => Err("a lesson needs a first page, which names its `scenario`".to_owned()),
        })?;
        let mut inherited: Vec<PageFile> = Vec::new();
        for page in pages.into_inner() {
            document.check(&page, PageFile::check)?;
            inherited.push(page.into_inner().following(inherited.last()));
        }
        Ok(Self {
            name: name.to_owned(),
            title,
            about,
            pages: inherited,
            document,
            folder: folder.to_owned(),
        })
    }

    /// Sets page `number` up. This runs its simulation, so it can be slow.
    pub fn stage(&self, number: usize, registry: &Registry) -> anyhow::Result<Staged> {
        let (page, document) = (&self.pages[number], &self.document);
        let (scenario, rival, at) = self.cast(number, registry)?;
        let mut figures = Figures::new(&scenario, rival.as_ref(), at, page);
        let mut filled = |text: &Spanned<String>| document.check(text, |text| figures.fill(text));
        let (text, question) =
            (filled(&page.text)?, page.question.as_ref().map(filled).transpose()?);
        let from = page
            .from
            .as_ref()
            .map(|from| document.check(from, |from| when::parse(from)))
            .transpose()?;
        Ok(Staged { scenario, rival, at, from, text, question })
    }

    /// Stages every page, and makes sure that what each expects does happen.
    pub fn check(&self, registry: &Registry) -> anyhow::Result<()> {
        for (number, page) in self.pages.iter().enumerate() {
            let Staged { scenario, rival, at, .. } = self.stage(number, registry)?;
            let mut figures = Figures::new(&scenario, rival.as_ref(), at, page);
            page.expect
                .iter()
                .try_for_each(|claim| self.document.check(claim, |claim| figures.verify(claim)))?;
        }
        Ok(())
    }

    fn cast(
        &self,
        number: usize,
        registry: &Registry,
    ) -> anyhow::Result<(Scenario, Option<Contender>, Goal)> {
        let (page, document) = (&self.pages[number], &self.document);
        let agents = page.agents.as_deref().unwrap_or_default();
        let overrides = Overrides {
            agent: agents.first().map(|agent| agent.get_ref().clone()),
            seed: page.seed,
            start: page.start.map(|[x, y]| format!("{x},{y}")),
            set: page.set.clone().unwrap_or_default(),
            ..Overrides::default()
        };
        let name = page.scenario.as_deref().unwrap_or_default();
        let beside = self.folder.join(name);
        let name = if beside.is_file() { beside.to_string_lossy() } else { name.into() };
        let scenario = Scenario::load(&name, registry, &overrides)
            .with_context(|| format!("{}, page {}", document.name, number + 1))?;

        let rival = agents
            .get(1)
            .map(|agent| document.check(agent, |name| scenario.contender_named(name)))
            .transpose()?;
        let at = page
            .at
            .as_ref()
            .map_or(Ok(Goal::START), |at| document.check(at, |at| when::parse(at)))?;
        Ok((scenario, rival, at))
    }
}

/// A file called `03-planning.toml` is the third lesson, and opens as `planning`.
fn bundled_documents() -> impl Iterator<Item = (&'static str, Document)> {
    FOLDER.files().filter_map(|file| {
        let file_name = file.path().to_str()?;
        let (_, name) = file_name.strip_suffix(".toml")?.split_once('-')?;
        Some((
            name,
            Document { name: file_name.to_owned(), text: file.contents_utf8()?.to_owned() },
        ))
    })
}
