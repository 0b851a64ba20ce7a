//! Measures the authentication schemes on the machine at hand, and shows what their times mean on a road.
//!
//! This crate is a part of the command and of the Python package, and its interface may change in any
//! release. Only `roadseal` and the research schemes' crates promise a stable one.

pub mod batch;
pub mod braking;
pub mod channel;
pub mod columns;
pub mod device;
#[cfg(target_os = "linux")]
pub mod live;
pub mod measure;
pub mod operations;
pub mod options;
pub mod report;
pub mod results;
pub mod studies;
pub mod supplied;

mod bounds;
mod cost;
mod deployment;
mod error;
mod estimate;
mod number;
mod radio;

pub use bounds::OutOfRange;
pub use cost::Cost;
pub use deployment::Deployment;
pub use error::Error;
pub use estimate::{Estimate, Intervals};
pub use number::figure;
pub use radio::Radio;

/// The payloads of the hash-chain paper's experiment, in bytes.
pub const PAYLOAD_SIZES: [usize; 5] = [100, 200, 300, 400, 500];

/// A vehicle sends ten beacons a second.
const BEACON_INTERVAL_MS: f64 = 100.0;
