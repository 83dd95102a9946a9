//! Floor plans as text: in our letters, Gymnasium's FrozenLake letters, or MovingAI's `.map`.
//!
//! The letters clash (`f`, `G` and `S` each mean two things), so the format is settled first.

use super::table::{checked_shape, with_unix_line_ends};
use crate::interface::text::counted;
use crate::interface::{Plan, Tile};
use crate::math::Shape;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Ours,
    FrozenLake,
    MovingAi,
}

/// The most rows, and the most cells in each.
const LIMIT: usize = Shape::MAX_SIDE as usize;

/// A plan is told from a table by this much of its text.
pub const SAMPLE_BYTES: usize = 64 << 10;

/// What a spreadsheet, or a tidy typist, puts between cells.
const GAPS: [char; 4] = [',', ';', '\t', ' '];

/// A row of letters, and where it starts.
#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    indent: usize,
    letters: &'a str,
}

impl Line<'_> {
    /// Whether it is single letters, perhaps quoted, with one separator or one space between each two.
    fn is_spaced(&self) -> bool {
        let is_one_letter = |cell: &str| cell.trim().trim_matches('"').chars().count() == 1;
        let gap = GAPS.into_iter().find(|&gap| self.letters.contains(gap)).unwrap_or(' ');
        self.letters.split(gap).all(is_one_letter)
    }

    /// Its letters with their columns, leaving out the gaps if it `is_spaced`.
    fn cells(&self, is_spaced: bool) -> impl Iterator<Item = (char, usize)> {
        let is_gap = |letter| GAPS.contains(&letter) || letter == '"';
        self.letters
            .chars()
            .zip(self.indent + 1..)
            .filter(move |&(letter, _)| !(is_spaced && is_gap(letter)))
    }

    /// Whether it is words, rather than a row with a slip in it.
    fn is_wording(&self) -> bool {
        let words = self.letters.trim_matches(['#', '.', ' ']);
        let letters = words.chars().filter(|letter| letter.is_alphabetic());
        let foreign = letters.clone().filter(|&letter| Format::Ours.tile(letter).is_err());
        let count = letters.count();
        count >= 3
            && 3 * foreign.count() >= count
            && !words.contains(['#', '['])
            && !words.contains("..")
    }
}

/// The lines of `text` that hold anything, below any title.
fn lines_of(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let trimmed = |line| str::trim(line).trim_end_matches(GAPS);
    let last = text.lines().map(trimmed).rfind(|line| !line.is_empty()).unwrap_or_default();
    let lines = text.lines().zip(1..).map(move |(line, number)| {
        let indent = line.chars().take_while(|c| c.is_whitespace()).count();
        Line { number, indent, letters: trimmed(line) }
    });
    lines.filter(|line| !line.letters.is_empty()).skip_while(move |line| {
        let could_be_row = line.letters.len() == last.len() && !line.letters.contains(' ');
        line.is_wording() && !could_be_row && first_word(line.letters) != "type"
    })
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ours => "plan",
            Self::FrozenLake => "FrozenLake map",
            Self::MovingAi => "MovingAI map",
        }
    }

    /// The format of `rows` that have no header.
    fn of(rows: &[Line]) -> Result<Self, String> {
        let has =
            |letters: &str| rows.iter().any(|row| row.letters.contains(|c| letters.contains(c)));
        let (has_landmarks, has_floor, has_walls) = (has("ABCDabcd"), has("."), has("#"));
        if !(has_landmarks || has_floor || has_walls) {
            // Furniture is the one small letter among our capitals.
            let is_furnished = has("f") && !has("F") && has("SGH");
            return Ok(if is_furnished { Self::Ours } else { Self::FrozenLake });
        }
        match rows.iter().find(|row| row.letters.contains('F')) {
            Some(row) if !(has_landmarks || (has_floor && has_walls)) => Err(format!(
                "line {}: `F` could be FrozenLake's ice or furniture; beside `.` or `#`, write `.` for ice and `f` for furniture",
                row.number
            )),
            _ => Ok(Self::Ours),
        }
    }

    fn tile(self, letter: char) -> Result<Tile, &'static str> {
        let ours = Tile::ALL.into_iter().find(|tile| tile.letter().eq_ignore_ascii_case(&letter));
        match (self, letter.to_ascii_uppercase()) {
            // Ground and swamp can be walked on; trees, water and the outside cannot.
            (Self::MovingAi, '.' | 'G' | 'S') => Ok(Tile::Floor),
            (Self::MovingAi, '@' | 'O' | 'T' | 'W') => Ok(Tile::Wall),
            (Self::MovingAi, _) => Err("MovingAI's . G S @ O T W"),
            (Self::FrozenLake, 'F') => Ok(Tile::Floor),
            (_, '@') => Err(". # f A B C D S G H, and a MovingAI map needs its `type` header"),
            (_, ' ' | ',' | ';' | '\t') => {
                Err("the letters of a plan; write `.` for each cell of floor")
            }
            _ => ours.ok_or(". # f A B C D S G H, or FrozenLake's S F H G"),
        }
    }
}

/// Whether `text` is more like a plan than like a table, which has lines with several numbers.
pub fn is_plan(text: &str) -> bool {
    let start = with_unix_line_ends(&text[..text.floor_char_boundary(SAMPLE_BYTES)]);
    let has_numbers = |line: Line| {
        // Gymnasium keeps its lakes under keys such as "4x4".
        let numbers = line.letters.split(|c: char| !(c.is_ascii_digit() || c == 'x'));
        numbers.filter(|number| number.parse::<f64>().is_ok()).count() >= 2
    };
    let is_all_words = lines_of(&start).next().is_none() && !start.trim().is_empty();
    !is_all_words && !lines_of(&start).any(has_numbers)
}

/// Whether a spreadsheet that begins with `start` is a plan, with a letter to each cell.
pub fn is_plan_in_cells(start: &str) -> bool {
    let is_row = |line: Line| line.is_spaced() && line.letters.contains(['.', '#', 'F']);
    is_plan(start) && lines_of(&with_unix_line_ends(start)).any(is_row)
}

/// Reads a plan, or says where and why it cannot.
pub fn parse(text: &str) -> Result<(Plan, Format), String> {
    let text = with_unix_line_ends(text);
    let mut lines = lines_of(&text).peekable();
    let has_header = lines.next_if(|line| first_word(line.letters) == "type").is_some();
    let stated = has_header.then(|| moving_ai_size(&mut lines)).transpose()?;
    let is_spaced = lines.clone().take(LIMIT + 1).all(|line| line.is_spaced());
    let is_list =
        !has_header && !is_spaced && lines.clone().any(|line| line.letters.contains(['"', '\'']));
    if is_list && text.matches('[').count() > 1 {
        return Err("this holds more than one list; keep one, with a string for each row".into());
    }
    let rows: Box<dyn Iterator<Item = Line>> =
        if is_list { Box::new(quoted_rows(lines, text.contains('['))) } else { Box::new(lines) };
    // One row too many is enough to refuse the plan.
    let rows: Vec<Line> = rows.take(LIMIT + 1).collect();
    let first = rows.first().ok_or("there are no cells")?;
    let width = first.cells(is_spaced).count();
    let shape = checked_shape(width, rows.len())
        .map_err(|_| format!("there are more cells than the limit of {LIMIT}×{LIMIT}"))?;

    let format = if has_header { Format::MovingAi } else { Format::of(&rows)? };
    let mut tiles = Vec::with_capacity(shape.area());
    for row @ Line { number, .. } in &rows {
        for (letter, column) in row.cells(is_spaced).take(width) {
            tiles.push(format.tile(letter).map_err(|allowed| {
                format!("line {number}, column {column}: `{letter}` is not one of {allowed}")
            })?);
        }
        let length = row.cells(is_spaced).count();
        if length != width {
            let length = counted(length, "cell");
            return Err(format!(
                "line {number}: {length}, but line {} has {width}; make every row as long",
                first.number
            ));
        }
    }
    match stated {
        Some([stated_width, height]) if [stated_width, height] != [width, rows.len()] => {
            Err(format!(
                "the header says {stated_width}×{height}, but the map is {shape}; is part of it missing?"
            ))
        }
        _ => Ok((Plan::new(shape, tiles), format)),
    }
}

fn first_word(line: &str) -> String {
    line.split_whitespace().next().unwrap_or_default().to_lowercase()
}

/// The width and height that the rest of a MovingAI header states.
fn moving_ai_size<'a>(lines: &mut impl Iterator<Item = Line<'a>>) -> Result<[usize; 2], String> {
    let (mut width, mut height) = (None, None);
    for line in lines.take(3) {
        let number = line.letters.split_whitespace().nth(1).and_then(|word| word.parse().ok());
        match (first_word(line.letters).as_str(), width.zip(height)) {
            ("width", _) => width = number,
            ("height", _) => height = number,
            ("map", Some(size)) => return Ok(size.into()),
            _ => break,
        }
    }
    Err("after `type`, a MovingAI map has the lines `height N`, `width N` and `map`".into())
}

/// The strings of a Python list, without any name or key before its opening bracket.
fn quoted_rows<'a>(
    lines: impl Iterator<Item = Line<'a>>,
    has_bracket: bool,
) -> impl Iterator<Item = Line<'a>> {
    let mut is_inside = !has_bracket;
    let pieces = lines.flat_map(|line| {
        let mut indent = line.indent;
        line.letters.split(['"', '\'']).enumerate().map(move |(position, letters)| {
            let piece = Line { indent, letters, ..line };
            indent += letters.chars().count() + 1;
            (position % 2 == 1, piece)
        })
    });
    pieces.filter_map(move |(is_quoted, piece)| {
        // Bare letters among the strings are a row that lost its quotes, and must not vanish.
        let is_bare =
            piece.letters.trim_start_matches([',', ' ']).starts_with(|c: char| c.is_alphabetic());
        let is_row = is_inside && (is_quoted || is_bare);
        is_inside = (is_inside || piece.letters.contains('[')) && !piece.letters.contains(']');
        is_row.then_some(piece)
    })
}
