//! Watch, teach and use transfer in reinforcement learning.

pub mod math;

pub mod interface;

pub mod world;

pub mod agent;

pub mod sim;

pub mod scenario;

pub mod lab;

pub mod experiment;

mod lesson;

mod tui;

mod cli;

pub use cli::main;
