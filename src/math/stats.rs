//! Means and intervals.
