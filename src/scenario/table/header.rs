//! Finding the names of the columns among a file's titles, comments and units.

use super::Row;
use super::dialect::Separator;
use super::number::{Spelling, is_word};

/// Whether `row` could be a title or a header: it has words, and any numbers are a few after them.
pub(super) fn is_wording(row: Row) -> bool {
    let words = row.filled().filter(|cell| is_word(cell)).count();
    let numbers = row.filled().filter(|cell| Spelling::of(cell).is_number()).count();
    let is_lone_text = row.width() == 1 && Spelling::of(row.text(0)) == Spelling::Text;
    row.is_comment()
        || match numbers {
            0 => words > 0 || is_lone_text || row.filled().all(|cell| matches!(cell, "-" | "%")),
            _ => {
                // A corner such as `y\x` starts a row of labels, however short.
                let starts_title = |cell| is_word(cell) && !cell.contains('\\');
                row.filled().next().is_some_and(starts_title) && row.filled().count() <= 2 * words
            }
        }
}

/// The names of the columns, among the rows at the `top` that come before the first row of `data`.
pub(super) fn find(top: &[Row], data: Option<Row>, separator: Separator) -> Option<Vec<String>> {
    let last_number = data.and_then(|row| (0..row.width()).rfind(|&column| row.is_number(column)));
    let could_be_header = |row: Row| {
        let (names, covers_data) = (row.filled().count(), Some(row.width()) > last_number);
        let is_prose =
            row.cells().any(|cell| cell.ends_with(':') || Spelling::of(cell).is_number());
        match (row.is_comment(), separator) {
            // NumPy writes its header as a comment, but most comments are sentences.
            (true, Separator::Spaces) => names == 3 && covers_data && !is_prose,
            (true, _) | (_, Separator::Spaces) => names >= 2 && covers_data && !is_prose,
            _ => names >= 3 || (names == 2 && covers_data),
        }
    };
    let candidates = (0..top.len()).rev().filter(|&position| could_be_header(top[position]));
    let last = candidates.min_by_key(|&position| top[position].is_comment())?;
    let (names, units) = match (&top[..last], top[last], &top[last + 1..]) {
        (&[.., above], row, _) if could_be_header(above) && is_above_units(above, row) => {
            (above, Some(row))
        }
        (_, row, below) => {
            (row, below.first().copied().filter(|&below| is_above_units(row, below)))
        }
    };
    let label = |(column, name): (usize, &str)| {
        let unit = units.map_or("", |units| units.text(column).trim_matches(['(', ')', '[', ']']));
        let is_news = !matches!(unit, "" | "-") && name_and_unit(name).1.is_empty();
        if is_news { format!("{name} ({unit})") } else { name.to_owned() }
    };
    Some(names.cells().enumerate().map(label).collect())
}

fn is_above_units(names: Row, units: Row) -> bool {
    names.line() + 1 == units.line()
        && !(names.is_comment() || units.is_comment())
        && names.width() >= units.width()
        && names.filled().count() >= units.filled().count()
        && !units.cells().any(|cell| cell.eq_ignore_ascii_case("x"))
}

/// Parts a header's label, such as `spacing (µm)` or `spacing [µm]`, into its name and its unit.
pub fn name_and_unit(label: &str) -> (&str, &str) {
    let parts =
        label.strip_suffix([')', ']', '）']).and_then(|rest| rest.split_once(['(', '[', '（']));
    match parts {
        Some((name, unit)) if !name.trim().is_empty() => (name.trim(), unit.trim()),
        _ => (label, ""),
    }
}
