//! A floor plan, with what the agent believes and intends on top of it.

use ratatui::layout::{Rect, Size};

use super::Layer;
use super::frame::{Margins, SCALE_WIDTH};
use super::furnishing::{
    self as things, DESTINATION, FRONTIER, NOTICED, OBJECT, Palette, SUBSPACE, TRAIL, UNNOTICED,
};
use super::layer::Field;
use crate::interface::{Plan, Tile, View};
use crate::math::mdp::{Action, State};
use crate::math::{Cell, Move};
use crate::sim::Episodes;
use crate::tui::paint::colour::BLACK;
use crate::tui::paint::{Canvas, Glyph, Rgb, Viewport};
use crate::tui::panel::Scene;
use crate::tui::panel::browser::shown_option;

const TRAIL_LENGTH: usize = 40;
const MOST_ESSENTIALS: usize = 100;

/// Room for the outer wall and any colour scale, as far as the plan can spare it.
pub fn margins(scene: &Scene, room: Size) -> Margins {
    let right =
        if matches!(scene.look.layer, Layer::Value | Layer::Visits) { SCALE_WIDTH + 1 } else { 1 };
    let choices = [
        Margins::default(),
        Margins { left: 1, right, top: 0, bottom: 0 },
        Margins { left: 1, right, top: 1, bottom: 1 },
    ];
    // Beyond three pixels a cell, the frame is worth more than a larger plan.
    let legibility = |margins: &Margins| {
        let inner = margins.inside(Rect::new(0, 0, room.width, room.height.saturating_sub(1)));
        Viewport::scale_for(scene.run.setup().task.shape(), inner.as_size(), 0).min(3.0) as u8
    };
    choices.into_iter().max_by_key(legibility).unwrap_or_default()
}

/// Where truth, belief and the source disagree about a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Change {
    /// The agent is wrong about it.
    Unnoticed,
    /// It differs from the source, and the agent knows.
    Noticed,
}

pub fn change_at(cell: Cell, episodes: &Episodes, view: &dyn View) -> Option<Change> {
    let (blocked, was_blocked) =
        (episodes.target.plan()[cell].blocks(), episodes.source.plan()[cell].blocks());
    match view.believes_blocked(cell)? {
        believed if believed != blocked => Some(Change::Unnoticed),
        _ => (blocked != was_blocked).then_some(Change::Noticed),
    }
}

pub fn paint(
    scene: &Scene,
    episodes: &Episodes,
    field: Option<&Field>,
    viewport: &Viewport,
    canvas: &mut Canvas,
) {
    let believed;
    let plan = match scene.look.layer {
        Layer::Source => episodes.source.plan(),
        Layer::Belief => {
            believed = believed_plan(episodes, scene.run.view());
            &believed
        }
        _ => episodes.target.plan(),
    };
    let palette = Palette::new(scene.theme, field.is_some());
    let mut painter = Painter {
        scene,
        episodes,
        view: scene.run.view(),
        plan,
        palette,
        option: shown_option(scene),
        viewport,
        canvas,
    };
    painter.ground(field);
    if scene.look.trail && field.is_none() {
        painter.trail();
    }
    if viewport.fits_glyphs() {
        viewport.cells(1).for_each(|cell| painter.detail(cell));
    } else {
        painter.essentials();
    }
    match painter.option {
        Some(option) => painter.option(option),
        None => painter.subgoals(),
    }
    painter.errand();
}

fn believed_plan(episodes: &Episodes, view: &dyn View) -> Plan {
    Plan::from_fn(episodes.source.plan().shape(), |cell| {
        match (view.believes_blocked(cell), episodes.source.plan()[cell]) {
            (Some(true), tile) if !tile.blocks() => Tile::Furniture,
            (Some(false), tile) if tile.blocks() => Tile::Floor,
            (_, tile) => tile,
        }
    })
}

struct Painter<'a> {
    scene: &'a Scene<'a>,
    episodes: &'a Episodes,
    view: &'a dyn View,
    plan: &'a Plan,
    palette: Palette,
    option: Option<usize>,
    viewport: &'a Viewport,
    canvas: &'a mut Canvas,
}

impl Painter<'_> {
    /// Whether this layer shows the agent's mistakes and sub-spaces.
    fn is_annotated(&self) -> bool {
        matches!(self.scene.look.layer, Layer::Target | Layer::Policy)
            && self.scene.theme.has_colour()
    }

    fn ground(&mut self, field: Option<&Field>) {
        let (plan, view, palette, viewport) = (self.plan, self.view, self.palette, self.viewport);
        let (annotated, episodes) = (self.is_annotated(), self.episodes);
        let colour = |cell| {
            let change = change_at(cell, episodes, view).filter(|_| annotated);
            let floor = palette.floor(cell);
            let of_change = change.map(|change| match (change, plan[cell].blocks()) {
                (Change::Unnoticed, true) => UNNOTICED,
                (Change::Noticed, true) => NOTICED,
                (Change::Unnoticed, false) => floor.toward(UNNOTICED, 0.35),
                (Change::Noticed, false) => floor.toward(NOTICED, 0.35),
            });
            let of_value = || field.and_then(|field| Some(field.scale.colour((field.at)(cell)?)));
            let of_subspace = || {
                view.subspace(cell)
                    .filter(|_| annotated)
                    .map(|role| floor.toward(if role.frontier { FRONTIER } else { SUBSPACE }, 0.75))
            };
            Some(
                of_change
                    .or(palette.of(plan[cell]))
                    .or_else(of_value)
                    .or_else(of_subspace)
                    .unwrap_or(floor),
            )
        };
        viewport.paint(self.canvas, colour, BLACK);
        // Blending alone would wash a thin wall out of a pooled plan.
        for corner in viewport.cells(viewport.pooling()).take_while(|_| viewport.pooling() > 2) {
            let diagonal = viewport.pool(corner).take(viewport.pooling().into());
            let walls = diagonal.filter(|&cell| plan[cell].blocks()).count() as f64;
            self.canvas.fill(
                viewport.corners(corner),
                palette.wall,
                0.8 * (walls / f64::from(viewport.pooling())).sqrt(),
            );
        }
        for cell in viewport
            .cells(1)
            .take_while(|_| viewport.fits_shapes())
            .filter(|&cell| plan[cell] == Tile::Furniture)
        {
            things::draw_furniture(
                plan,
                cell,
                colour(cell).unwrap_or(palette.furniture),
                viewport,
                self.canvas,
            );
        }
        if viewport.extent == plan.shape() {
            let ((left, top), (right, bottom)) =
                (viewport.corners(viewport.origin)[0], viewport.corners(viewport.last())[1]);
            self.canvas.outline([(left - 1, top - 1), (right + 1, bottom + 1)], palette.wall, 1.0);
        }
    }

    fn trail(&mut self) {
        let viewport = self.viewport;
        let recent: Vec<Cell> =
            self.scene.run.record().trail.iter().rev().take(TRAIL_LENGTH).copied().collect();
        for (age, pair) in recent
            .windows(2)
            .enumerate()
            .filter(|(_, pair)| pair[0] != pair[1] && pair.iter().all(|&cell| viewport.shows(cell)))
        {
            let strength = 1.0 - age as f64 / TRAIL_LENGTH as f64;
            if viewport.fits_shapes() {
                Canvas::line(viewport.centre(pair[0]), viewport.centre(pair[1]))
                    .skip(1)
                    .for_each(|pixel| self.canvas.tint(pixel, TRAIL, 0.7 * strength));
            } else if self.view.subspace(pair[1]).is_none() {
                self.canvas.fill(viewport.corners(pair[1]), TRAIL, 0.35 * strength);
            }
        }
    }

    /// The way that a policy leaves `cell`, from the best way to stand there.
    fn arrow(&self, cell: Cell, policy: impl Fn(State) -> Option<(Action, f64)>) -> Option<Move> {
        let world = &self.episodes.target;
        let moves = world.states_at(cell, self.episodes.state).into_iter().filter_map(|state| {
            let (action, value) = policy(state)?;
            Some((world.direction(state, action)?, value))
        });
        moves.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(step, _)| step)
    }

    fn agent_arrow(&self, cell: Cell) -> Option<Move> {
        self.arrow(cell, |state| {
            let is_undecided = self
                .view
                .action_values(state)
                .is_some_and(|values| values.iter().all(|&value| value == values[0]));
            Some((
                self.view.policy(state).filter(|_| !is_undecided)?,
                self.view.value(state).unwrap_or(0.0),
            ))
        })
    }

    fn source_arrow(&self, cell: Cell) -> Option<Move> {
        let source = &self.episodes.source;
        self.arrow(cell, |state| {
            Some((source.best_action(state), source.values()[state]))
                .filter(|_| !source.plan()[cell].blocks())
        })
    }

    /// Up to three glyphs in a row: the source's arrow where it differs, the cell's own, and its role.
    fn detail(&mut self, cell: Cell) {
        let (layer, tile, (x, y)) =
            (self.scene.look.layer, self.plan[cell], self.viewport.centre(cell));
        let shows_beliefs = matches!(layer, Layer::Target | Layer::Policy);
        let role = self.view.subspace(cell).filter(|_| shows_beliefs && !tile.blocks());
        let arrow = match layer {
            _ if !matches!(tile, Tile::Floor | Tile::Start) || self.is_in_option(cell) => None,
            Layer::Source => self.source_arrow(cell),
            Layer::Policy | Layer::Value => self.agent_arrow(cell),
            _ => role.filter(|role| !role.frontier).and_then(|_| self.agent_arrow(cell)),
        };
        if let Some(glyph) = arrow.map(|step| Glyph::plain(step.arrow())).or(things::glyph(tile)) {
            self.canvas.write((x, y), glyph);
        }
        if let Some(old) = role
            .and(arrow)
            .and_then(|_| self.source_arrow(cell))
            .filter(|&old| Some(old) != arrow && self.viewport.scale >= 3.0)
        {
            self.canvas.write((x - 1, y), Glyph::inked(hollow_arrow(old), Rgb(96, 104, 124)));
        }
        let note = match (change_at(cell, self.episodes, self.view).filter(|_| shows_beliefs), role)
        {
            (Some(Change::Unnoticed), _) => '?',
            (Some(Change::Noticed), _) => '!',
            (None, Some(role)) if role.frontier => '◇',
            (None, Some(role)) if !role.known => '○',
            _ => return,
        };
        self.canvas.write_beside((x, y), Glyph::plain(note));
    }

    /// Where cells are too small for a glyph each, only the few that matter most get one.
    fn essentials(&mut self) {
        let (plan, source, viewport) = (self.plan, self.episodes.source.plan(), self.viewport);
        let glyph = |cell: Cell| match plan[cell] {
            tile @ (Tile::Landmark(_) | Tile::Goal) => things::glyph(tile),
            tile if tile == source[cell] => None,
            _ => change_at(cell, self.episodes, self.view).map(|change| match change {
                Change::Unnoticed => Glyph::chip('?', UNNOTICED),
                Change::Noticed => Glyph::chip('!', NOTICED),
            }),
        };
        for (cell, glyph) in
            viewport.cells(1).filter_map(|cell| Some((cell, glyph(cell)?))).take(MOST_ESSENTIALS)
        {
            self.canvas.write(viewport.centre(cell), glyph);
        }
    }

    /// Whether the shown option has the say on `cell`. One that the user picked has it everywhere.
    fn is_in_option(&self, cell: Cell) -> bool {
        let state = self.episodes.target.moved(self.episodes.state, cell);
        self.option.is_some_and(|option| {
            self.scene.look.option.is_some() || self.view.option_at(option, state).action.is_some()
        })
    }

    /// Tints where the option may start, draws what it does there, and marks where it ends.
    fn option(&mut self, option: usize) {
        let (world, viewport) = (&self.episodes.target, self.viewport);
        let tint = if self.scene.look.layer == Layer::Value { 0.35 } else { 0.75 };
        for cell in viewport.cells(1).filter(|&cell| !self.plan[cell].blocks()) {
            let state = world.moved(self.episodes.state, cell);
            let here = self.view.option_at(option, state);
            let step = here.action.and_then(|action| world.direction(state, action));
            if here.action.is_some() {
                self.canvas.fill(viewport.corners(cell), SUBSPACE, tint);
            } else if here.ends {
                self.canvas.fill(viewport.corners(cell), FRONTIER, 0.9);
            }
            if let Some(symbol) = step.map(Move::arrow).filter(|_| viewport.fits_glyphs()) {
                self.canvas.write(viewport.centre(cell), Glyph::plain(symbol));
            }
            if here.ends && viewport.fits_glyphs() {
                self.canvas.write_beside(viewport.centre(cell), Glyph::plain('◇'));
            }
        }
    }

    /// Marks where each option leads, if they are few enough to tell apart.
    fn subgoals(&mut self) {
        let options = self.view.options();
        for cell in options
            .iter()
            .map(|option| option.subgoal)
            .filter(|&cell| options.len() <= 20 && self.viewport.shows(cell))
        {
            self.canvas.write_beside(self.viewport.centre(cell), Glyph::inked('◇', FRONTIER));
        }
    }

    fn errand(&mut self) {
        let (world, state, viewport) = (&self.episodes.target, self.episodes.state, self.viewport);
        let errand = world.errand(state);
        let places = errand.into_iter().flat_map(|errand| {
            [(Some(errand.destination), '⚑', DESTINATION), (errand.object, '■', OBJECT)]
        });
        for (cell, symbol, colour) in
            places.filter_map(|(cell, symbol, colour)| Some((cell?, symbol, colour)))
        {
            if viewport.shows(cell) {
                self.canvas.fill(viewport.corners(cell), colour, 1.0);
                let (x, y) = viewport.centre(cell);
                self.canvas.write((x + 1, y), Glyph::chip(symbol, colour));
            }
        }
        if viewport.shows(self.episodes.here()) {
            let carrying = errand.is_some_and(|errand| errand.object.is_none());
            things::draw_robot(
                self.episodes.here(),
                world.heading(state),
                carrying,
                viewport,
                self.canvas,
            );
        }
    }
}

fn hollow_arrow(step: Move) -> char {
    match step {
        Move::Up => '△',
        Move::Down => '▽',
        Move::Left => '◁',
        Move::Right => '▷',
        other => other.arrow(),
    }
}
