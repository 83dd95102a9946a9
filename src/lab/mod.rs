//! Real experiments.
