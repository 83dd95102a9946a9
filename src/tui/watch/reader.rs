//! Going through a lesson. Each page is an ordinary live run with some text beside it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Context;

use super::Watch;
use crate::experiment::bound;
use crate::lesson::{Lesson, Staged};
use crate::math::mdp::Mdp;
use crate::sim::{Simulation, Stage};
use crate::tui::opening::Opening;
use crate::tui::panel::{PageText, Panel};
use crate::tui::screen::{Placement, Reply};
use crate::tui::session::Session;

/// The bound panel shows option lengths up to this.
const LONGEST_OPTION: u32 = 8;

/// A place in a lesson, and the predictions made so far.
#[derive(Clone)]
pub struct Reader {
    lesson: Arc<Lesson>,
    page: usize,
    guesses: BTreeMap<usize, usize>,
}

impl Reader {
    pub fn new(lesson: Lesson) -> Self {
        Self { lesson: Arc::new(lesson), page: 0, guesses: BTreeMap::new() }
    }

    /// The screen for the current page.
    pub fn watch(self, opening: Opening) -> anyhow::Result<Watch> {
        let page = &self.lesson.pages[self.page];
        let Staged { scenario, rival, at, from, text, question } =
            self.lesson.stage(self.page, &opening.registry)?;
        let mut watch = Watch::new(Session::new(scenario, rival)?, opening);
        watch.session.go_to(from.unwrap_or(at));
        page.speed.into_iter().for_each(|speed| watch.player.set_speed(speed));
        if from.is_some() {
            watch.player.play(Some(at));
        }

        let (run, look) = (watch.session.run(), &mut watch.look);
        look.layer = page.view.unwrap_or(look.layer);
        (look.zoom, look.trail) = (page.zoom, page.trail.unwrap_or(true));
        look.option = page.option.map(|number| number - 1);
        look.cursor = page
            .cursor
            .as_ref()
            .and_then(|point| run.setup().task.axes().cell(*point.get_ref()).ok());
        look.only = Some(page.panels.clone());

        let asked = self.page.checked_sub(1).and_then(|before| {
            Some((self.lesson.pages[before].right_choice()?, self.guesses.get(&before)))
        });
        let text = PageText {
            lesson: self.lesson.title.clone(),
            title: page.title.clone(),
            number: self.page + 1,
            count: self.lesson.pages.len(),
            verdict: asked.map(|((right, answer), guess)| {
                (answer.to_owned(), guess.map(|&guess| guess == right))
            }),
            text,
            question,
            choices: page.choices.clone(),
            guess: self.guesses.get(&self.page).copied(),
            bounds: if page.panels.contains(&Panel::Bound) { bounds(run) } else { Vec::new() },
        };
        watch.lesson = Some((self, text));
        Ok(watch)
    }

    /// The same page of the lesson's file as it is now.
    pub(super) fn reloaded(&self, opening: Opening) -> Reply {
        let (name, page) = (self.lesson.name.clone(), self.page);
        Reply::open(Placement::Instead, move || {
            let lesson =
                Lesson::find(&name)?.with_context(|| format!("{name} is no longer a lesson"))?;
            Self { page: page.min(lesson.pages.len() - 1), ..Self::new(lesson) }.watch(opening)
        })
    }
}

fn bounds(run: &Simulation) -> Vec<bound::Bound> {
    let Stage::Rounds(rounds) = run.stage() else { return Vec::new() };
    (1..=LONGEST_OPTION)
        .map(|length| {
            bound::between(&rounds.source, &rounds.target, length, rounds.source.discount())
        })
        .collect()
}

impl Watch {
    pub(super) fn turn_page(&mut self, forward: bool) -> Reply {
        let Some((reader, _)) = &self.lesson else { return Reply::Ignored };
        let page = if forward { Some(reader.page + 1) } else { reader.page.checked_sub(1) };
        let Some(page) = page.filter(|&page| page < reader.lesson.pages.len()) else {
            return Reply::say(if forward {
                "That was the last page. o opens another lesson, and q quits."
            } else {
                "This is the first page."
            });
        };
        let (reader, opening) = (Reader { page, ..reader.clone() }, self.opening.clone());
        Reply::open(Placement::Instead, || reader.watch(opening))
    }

    /// Takes `choice` as the prediction, if the page asks for one.
    pub(super) fn guess(&mut self, choice: usize) -> Option<Reply> {
        let (reader, text) =
            self.lesson.as_mut().filter(|(_, text)| choice < text.choices.len())?;
        reader.guesses.insert(reader.page, choice);
        text.guess = Some(choice);
        Some(Reply::say("Noted. PageDown shows what happens."))
    }
}
