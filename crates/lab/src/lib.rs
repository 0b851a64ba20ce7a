//! Measures the authentication schemes on the machine at hand.

pub mod batch;
pub mod measure;
pub mod operations;
