//! Drawing tools that know nothing of simulations.

mod canvas;
pub mod colour;
mod plot;
pub mod text;
mod theme;
mod viewport;

pub use canvas::{Canvas, Glyph, Pixel};
pub use colour::{Ramp, Rgb, Scale};
pub use plot::{Plot, Series, Stroke, draw_bar};
pub use theme::{Depth, Theme};
pub use viewport::Viewport;
