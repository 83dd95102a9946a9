//! What the terminal can show. Panels draw in full colour and Unicode; one last pass adapts that.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier};
use termprofile::{DetectorSettings, TermProfile};

use super::colour::MUTED;

/// How many colours there are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Depth {
    #[default]
    Full,
    #[value(name = "256")]
    Ansi256,
    #[value(name = "16")]
    Ansi16,
    None,
}

impl Depth {
    /// Goes by the environment, `NO_COLOR` included.
    pub fn detect() -> Self {
        // Under tmux the library distrusts COLORTERM, but tmux itself converts colours as needed.
        let is = |variable, value| std::env::var(variable).is_ok_and(|found| found == value);
        let tmux_converts = is("TERM_PROGRAM", "tmux") && is("COLORTERM", "truecolor");
        match TermProfile::detect(
            &std::io::stdout(),
            DetectorSettings::default().enable_tmux_info(false),
        ) {
            TermProfile::Ansi256 if tmux_converts => Self::Full,
            TermProfile::TrueColor => Self::Full,
            TermProfile::Ansi256 => Self::Ansi256,
            TermProfile::Ansi16 => Self::Ansi16,
            TermProfile::NoColor | TermProfile::NoTty => Self::None,
        }
    }

    fn adapt(self, colour: Color) -> Color {
        let profile = match self {
            Self::Full => return colour,
            Self::None => return Color::Reset,
            Self::Ansi256 => TermProfile::Ansi256,
            Self::Ansi16 => TermProfile::Ansi16,
        };
        profile.adapt_color(colour).unwrap_or(Color::Reset)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Theme {
    pub depth: Depth,
    pub ascii: bool,
    /// Few panels, thick lines and nothing faint.
    pub projector: bool,
}

/// Each group of glyphs, and the ASCII character that stands in for it.
const STAND_INS: &[(&str, char)] = &[
    ("↑▲△", '^'),
    ("↓▼▽", 'v'),
    ("←◀◁‹≤", '<'),
    ("→▶▷▸›≥", '>'),
    ("↗", '/'),
    ("↖", '\\'),
    ("↙", 'L'),
    ("↘", 'J'),
    ("─━╌−–—", '-'),
    ("│┃┆", '|'),
    ("╭╮╰╯┌┐└┘├┤±◇", '+'),
    ("·…░", '.'),
    ("▁▂▃", '_'),
    ("▄▅▒", '='),
    ("▆▇█▓■", '#'),
    ("●◉", '@'),
    ("○", 'o'),
    ("◆★•✓", '*'),
    ("⚑", 'P'),
    ("×✗", 'x'),
    ("′", '\''),
    ("≈∞", '~'),
    ("ε", 'e'),
    ("Δ", 'D'),
    ("α", 'a'),
    ("β", 'b'),
    ("γ", 'g'),
    ("σ", 's'),
    ("Σ", 'S'),
    ("π", 'p'),
    ("µμ", 'u'),
];

impl Theme {
    pub fn has_colour(&self) -> bool {
        self.depth != Depth::None
    }

    /// Turns a finished frame into what this terminal can show.
    pub fn adapt(&self, frame: &mut Buffer) {
        if *self == Self::default() {
            return;
        }
        for cell in &mut frame.content {
            if self.projector && cell.fg == MUTED.into() {
                cell.fg = Color::Reset;
            }
            if !self.has_colour() && cell.bg != Color::Reset {
                cell.modifier |= Modifier::REVERSED;
            }
            (cell.fg, cell.bg) = (self.depth.adapt(cell.fg), self.depth.adapt(cell.bg));
            if self.ascii && !cell.symbol().is_ascii() {
                let stand_in = STAND_INS.iter().find(|(glyphs, _)| glyphs.contains(cell.symbol()));
                cell.set_char(stand_in.map_or('?', |&(_, stand_in)| stand_in));
            }
        }
    }
}
