//! Measures the authentication schemes on the machine at hand.

pub mod batch;
pub mod device;
pub mod measure;
pub mod operations;
