//! What a receiver gives out.

use std::time::Duration;

use crate::{Frame, Record, UnixTime};

/// A packet's record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Delivery {
    /// The packet's place in the order of arrival, from 1.
    pub number: u64,
    /// When it arrived.
    pub arrival: UnixTime,
    /// How long after that it had its verdict.
    pub delay: Duration,
    /// The verdict.
    pub record: Record,
    pub(super) accepted: Option<Vec<u8>>,
    /// Whether it came in the name of a known sender.
    pub(super) is_known: bool,
}

impl Delivery {
    /// If the message is accepted, the packet up to its end. No signature covers the layers in
    /// front of the message.
    pub fn accepted(&self) -> Option<&[u8]> {
        self.accepted.as_deref()
    }

    /// The same as a frame of a capture would be described.
    pub fn frame(&self) -> Frame<'_> {
        Frame {
            number: self.number,
            time: Some(self.arrival),
            record: &self.record,
        }
    }
}
