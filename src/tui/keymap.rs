//! Every key. This one table drives dispatch, the hint bar, help and the key reference in the docs.

use crossterm::event::KeyCode::{
    BackTab, Backspace, Char, Delete, Down, End, Enter, Esc, F, Home, Left, PageDown, PageUp,
    Right, Tab, Up,
};

use super::command::Command::{self, *};
use super::command::Key::{self, Ctrl, Plain, Shift};
use super::command::{Binding, Context};
use crate::math::Move;

type Keys = &'static [(Key, Command)];

const fn key(letter: char) -> Key {
    Plain(Char(letter))
}

const fn bind(context: Context, label: &'static str, help: &'static str, keys: Keys) -> Binding {
    Binding { context, keys, label, help, hint: None }
}

impl Binding {
    const fn hint(self, key: &'static str, word: &'static str) -> Self {
        Self { hint: Some((key, word)), ..self }
    }
}

#[rustfmt::skip]
const ARROWS: Keys = &[
    (Plain(Up), Arrow(Move::Up)), (Plain(Down), Arrow(Move::Down)), (Plain(Left), Arrow(Move::Left)), (Plain(Right), Arrow(Move::Right)),
];

#[rustfmt::skip]
const LEAPS: Keys = &[
    (Shift(Up), Leap(Move::Up)), (Shift(Down), Leap(Move::Down)), (Shift(Left), Leap(Move::Left)), (Shift(Right), Leap(Move::Right)),
];

#[rustfmt::skip]
const DIGITS: Keys = &[
    (key('1'), Pick(0)), (key('2'), Pick(1)), (key('3'), Pick(2)), (key('4'), Pick(3)), (key('5'), Pick(4)),
    (key('6'), Pick(5)), (key('7'), Pick(6)), (key('8'), Pick(7)), (key('9'), Pick(8)),
];

#[rustfmt::skip]
const UP_AND_DOWN: Keys = &[
    (Plain(Up), Arrow(Move::Up)), (Plain(Down), Arrow(Move::Down)), (Plain(PageUp), Arrow(Move::Up)), (Plain(PageDown), Arrow(Move::Down)),
    (key('k'), Arrow(Move::Up)), (key('j'), Arrow(Move::Down)),
];

/// Inner contexts come first: a key does the first thing here that applies.
#[rustfmt::skip]
pub const BINDINGS: &[Binding] = &[
    bind(Context::List, "↑ ↓", "Move through the list", UP_AND_DOWN).hint("↑↓", "choose"),
    bind(Context::List, "Enter", "Open the chosen one", &[(Plain(Enter), Confirm)]).hint("Enter", "open"),

    bind(Context::Lesson, "PageDown", "Next page", &[(Plain(PageDown), NextPage)]).hint("PageDown", "next page"),
    bind(Context::Lesson, "PageUp", "Previous page", &[(Plain(PageUp), PreviousPage)]).hint("PageUp", "previous"),

    bind(Context::Settings, "↑ ↓ ← →", "Choose a setting, and change it", ARROWS).hint("↑↓ ←→", "choose, change"),
    bind(Context::Settings, "Enter", "Type a value", &[(Plain(Enter), Confirm)]).hint("Enter", "type"),

    bind(Context::Cursor, "↑ ↓ ← →", "Move the cursor", ARROWS).hint("←↑↓→", "move"),
    bind(Context::Cursor, "Shift+arrow", "Move it five cells", LEAPS),
    bind(Context::Editing, "Enter", "Apply the tool; so does a click or drag", &[(Plain(Enter), Confirm)]).hint("Enter", "apply"),
    bind(Context::Editing, "Tab", "Next tool; with Shift, previous", &[(Plain(Tab), NextTool), (Plain(BackTab), PreviousTool)]).hint("Tab", "tool"),
    bind(Context::Editing, "Delete", "Erase; so does the right button", &[(Plain(Delete), Erase), (Plain(Backspace), Erase)]),
    bind(Context::EditingRewards, "b", "Brush size", &[(key('b'), Brush)]).hint("b", "brush"),
    bind(Context::EditingPlan, "f", "Shuffle the furniture", &[(key('f'), Shuffle)]).hint("f", "shuffle"),

    bind(Context::Steering, "↑ ↓ ← →", "Steer; PageUp goes back", ARROWS).hint("←↑↓→", "steer"),
    bind(Context::Picking, "1-9", "Select an option or action", DIGITS).hint("1-5", "select"),
    bind(Context::Picking, "Enter", "Take the selected one", &[(Plain(Enter), Confirm)]).hint("Enter", "take it"),

    bind(Context::Comparison, "↑ ↓", "Choose an agent", UP_AND_DOWN).hint("↑↓", "agent"),
    bind(Context::Comparison, "b", "Step through its best run", &[(key('b'), OpenBest)]).hint("b", "best run"),
    bind(Context::Comparison, "m Enter", "Step through its median run", &[(key('m'), OpenMedian), (Plain(Enter), OpenMedian)]).hint("m", "median"),
    bind(Context::Comparison, "w", "Step through its worst run", &[(key('w'), OpenWorst)]).hint("w", "worst"),

    bind(Context::Lab, "↑ ↓", "Choose a trial", UP_AND_DOWN).hint("↑↓", "trial"),
    bind(Context::Lab, "Enter", "Type its result, or correct it", &[(Plain(Enter), Confirm)]).hint("Enter", "result"),
    bind(Context::Lab, "f", "Mark it as failed", &[(key('f'), MarkFailed)]).hint("f", "failed"),
    bind(Context::Lab, "a Space", "Ask for the next settings", &[(key('a'), Ask), (key(' '), Ask)]).hint("a", "ask"),

    bind(Context::Run, "Space →", "One step; so does PageDown", &[(key(' '), Step), (Plain(Right), Step), (Plain(PageDown), Step)]).hint("Space", "step"),
    bind(Context::Run, "←", "One step back; so does PageUp", &[(Plain(Left), Back), (Plain(PageUp), Back)]).hint("←", "back"),
    bind(Context::Run, "p", "Play or pause", &[(key('p'), Play)]).hint("p", "play"),
    bind(Context::Run, "e", "Edit the target", &[(key('e'), Edit)]).hint("e", "edit"),
    bind(Context::Alarms, "a A", "Next or previous alarm", &[(key('a'), NextAlarm), (key('A'), PreviousAlarm)]).hint("a", "alarm"),
    bind(Context::Run, "n N", "Next or previous round or episode", &[(key('n'), NextPeriod), (key('N'), PreviousPeriod)]).hint("n", "next"),
    bind(Context::Map, "v V", "Next or previous view of the map", &[(key('v'), NextLayer), (key('V'), PreviousLayer)]).hint("v", "view"),
    bind(Context::Run, "+ -", "Play faster or slower", &[(key('+'), Faster), (key('='), Faster), (key('-'), Slower)]),
    bind(Context::Run, "Home End", "Jump to the start or end; or g G", &[(Plain(Home), ToStart), (key('g'), ToStart), (Plain(End), ToEnd), (key('G'), ToEnd)]),
    bind(Context::Run, "r R", "Restart with the same or a new seed", &[(key('r'), Restart), (key('R'), Reseed)]),
    bind(Context::Run, "s", "Settings: ε, Δ and the rest", &[(key('s'), Settings)]).hint("s", "settings"),
    bind(Context::Run, "i", "Inspect a cell; so does a click", &[(key('i'), Inspect)]).hint("i", "inspect"),
    bind(Context::Run, "x", "Explain: pseudocode and arithmetic", &[(key('x'), Explain)]).hint("x", "explain"),
    bind(Context::Run, "1-9", "Show one option alone", DIGITS),
    bind(Context::Options, "[ ]", "Previous or next option", &[(key('['), PreviousOption), (key(']'), NextOption)]).hint("1-5", "option"),
    bind(Context::Run, "Tab", "Bring the next panel into view", &[(Plain(Tab), NextPanel)]).hint("Tab", "panel"),
    bind(Context::Run, "t", "Trail and visits on or off", &[(key('t'), Trail)]),
    bind(Context::Run, "z Z", "Zoom in or out; so does the wheel", &[(key('z'), ZoomIn), (key('Z'), ZoomOut)]),
    bind(Context::Run, "u U", "Undo or redo an edit", &[(key('u'), Undo), (key('U'), Redo)]),
    bind(Context::Run, "m", "Switch to another method", &[(key('m'), SwitchAgent)]).hint("m", "method"),
    bind(Context::Run, "M", "Race it against another", &[(key('M'), Race)]),
    bind(Context::Run, "c", "Compare methods over many runs", &[(key('c'), Compare)]).hint("c", "compare"),
    bind(Context::Run, "w", "Save the run, edits included", &[(key('w'), SaveRun), (Ctrl('s'), SaveRun)]),
    bind(Context::Map, "l", "Reload the file", &[(key('l'), Reload)]),

    bind(Context::Everywhere, "W", "Save the screen as SVG or PNG", &[(key('W'), SavePicture)]),
    bind(Context::Everywhere, "P", "Projector mode", &[(key('P'), Projector)]),
    bind(Context::Everywhere, "o", "Open another scenario or lesson", &[(key('o'), Browse)]),
    bind(Context::Everywhere, "F2", "Mouse off, to select text, or on", &[(Plain(F(2)), Mouse)]),
    bind(Context::Everywhere, "?", "Help", &[(key('?'), Help), (Plain(F(1)), Help)]),
    bind(Context::Everywhere, "Esc", "Close or cancel", &[(Plain(Esc), Close)]),
    bind(Context::Everywhere, "Ctrl-Z", "Suspend", &[(Ctrl('z'), Suspend)]),
    bind(Context::Everywhere, "q Ctrl-C", "Quit; q asks about unsaved edits", &[(key('q'), Quit), (Ctrl('c'), QuitAtOnce)]),
];

/// The bindings that apply in `contexts`, innermost first.
pub fn active(contexts: &[Context]) -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter().filter(|binding| {
        binding.context == Context::Everywhere || contexts.contains(&binding.context)
    })
}

pub fn command(key: Key, contexts: &[Context]) -> Option<Command> {
    active(contexts).find_map(|binding| binding.command_for(key))
}

/// The bindings of `contexts` whose first key has not been taken over by an inner one.
pub fn reachable(contexts: &[Context]) -> impl Iterator<Item = &'static Binding> {
    active(contexts)
        .filter(|binding| command(binding.keys[0].0, contexts) == Some(binding.keys[0].1))
}
