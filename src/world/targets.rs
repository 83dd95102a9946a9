//! Generated targets.
