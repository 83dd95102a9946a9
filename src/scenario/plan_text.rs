//! Floor plans as text.

use crate::interface::{Plan, Tile};
use crate::math::Shape;

/// Reads a plan, or says where and why it cannot.
pub fn parse(text: &str) -> Result<Plan, String> {
    let lines = text.lines().map(str::trim).zip(1..).filter(|(line, _)| !line.is_empty());
    let (mut tiles, mut width, mut height) = (Vec::new(), 0, 0);
    for (line, number) in lines {
        let length = line.chars().count();
        if height > 0 && length != width {
            return Err(format!(
                "line {number} of the plan has {length} cells, but those above have {width}"
            ));
        }
        (width, height) = (length, height + 1);
        if width.max(height) > Shape::MAX_SIDE.into() {
            return Err(format!("the plan is past the limit of {} cells a side", Shape::MAX_SIDE));
        }
        for (letter, column) in line.chars().zip(1..) {
            let tile = Tile::ALL.into_iter().find(|tile| tile.letter() == letter);
            tiles.push(tile.ok_or_else(|| format!("line {number}, column {column} of the plan: `{letter}` is not one of . # f A B C D S G H"))?);
        }
    }
    if tiles.is_empty() {
        return Err("the plan is empty".into());
    }
    Ok(Plan::new(Shape::new(width as u16, height as u16), tiles))
}
