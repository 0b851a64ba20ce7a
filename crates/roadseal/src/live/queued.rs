//! A packet while it waits.

use roadseal_capture::Link;
use roadseal_core::{Input, Pending, Place};

use crate::UnixTime;

pub struct Queued {
    pub packet: Packet,
    pub bytes: Vec<u8>,
    pub pending: Pending,
}

/// All of a packet but its bytes.
#[derive(Clone, Copy)]
pub struct Packet {
    pub number: u64,
    pub arrival: UnixTime,
    pub link: Link,
    pub cut: bool,
}

impl Queued {
    pub fn input(&self) -> Input<'_> {
        match self.pending.place {
            Some(Place { start, limit, .. }) => {
                Input::Message(&self.bytes[start..limit], Some(self.packet.arrival))
            }
            None => self.packet.input(&self.bytes),
        }
    }
}

impl Packet {
    pub fn input(self, bytes: &[u8]) -> Input<'_> {
        let Self {
            number,
            arrival,
            link,
            cut,
        } = self;
        Input::Frame(roadseal_capture::Frame {
            number,
            time: Some(arrival),
            link,
            bytes,
            cut,
            damage: None,
        })
    }
}
