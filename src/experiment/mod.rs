//! Many runs at once, and what can be said of them.

pub mod batch;
pub mod bound;
pub mod compare;
pub mod optimum;
pub mod sheet;
