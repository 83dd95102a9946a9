//! The screen.

mod app;
mod bench;
mod command;
mod comparison;
mod dialog;
mod export;
mod frame;
mod keymap;
mod look;
mod opening;
mod paint;
mod panel;
mod picker;
mod screen;
mod session;
mod terminal;
#[cfg(test)]
mod tests;
mod watch;

pub use app::App;
pub use export::PictureFormat;
pub use opening::Opening;
pub use paint::{Depth, Theme};
pub use terminal::run;
