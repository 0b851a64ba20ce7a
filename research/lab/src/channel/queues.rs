//! The queues: each takes packets off the air, and chooses which the receiver verifies.

use std::collections::VecDeque;
use std::time::Duration;

use roadseal::HashedId8;
use roadseal::live::{Claim, Rank, Scheduler};

use super::Channel;
use super::air::{Air, Packet};
use super::receiver::Receiver;
use crate::Cost;

/// Serves in order of arrival, `size` at a time, or fewer once the oldest has waited `fill_ms`. A
/// packet is dropped if it has expired when its turn comes.
pub fn fifo(air: Air, channel: &Channel, (size, fill_ms): (usize, f64), receiver: &mut Receiver) {
    let (mut air, mut queue, mut now) = (air.peekable(), VecDeque::<Packet>::new(), 0.0);
    loop {
        while let Some(packet) = air.next_if(|packet| packet.arrival <= now) {
            queue.extend(receiver.receive(&packet).then_some(packet));
        }
        while queue
            .pop_front_if(|packet| packet.arrival + channel.expiry_ms < now)
            .is_some()
        {}

        let closes = queue.front().map(|oldest| oldest.arrival + fill_ms);
        if queue.len() >= size || closes.is_some_and(|closes| closes <= now) {
            let count = size.min(queue.len());
            let turn: Vec<_> = queue.drain(..count).collect();
            now = receiver.verify(&turn, now);
            continue;
        }
        let arrives = air.peek().map(|next| next.arrival);
        match closes.into_iter().chain(arrives).reduce(f64::min) {
            Some(next) => now = next,
            None => return,
        }
    }
}

/// Serves as the real scheduler says.
pub fn listen(air: Air, channel: &Channel, cost: &Cost, receiver: &mut Receiver) {
    let clock = |ms: f64| Duration::from_secs_f64(ms / 1e3);
    let mut scheduler = Scheduler::new(clock(channel.expiry_ms));
    // Until it has timed a turn, the scheduler takes a unit for 10 µs.
    let units = |ms: f64| (ms * 100.0).ceil() as u32;
    let (mut air, mut now) = (air.peekable(), 0.0_f64);
    loop {
        match air.peek() {
            Some(next) if scheduler.is_empty() => now = now.max(next.arrival),
            None if scheduler.is_empty() => return,
            _ => {}
        }
        while let Some(packet) = air.next_if(|packet| packet.arrival <= now) {
            if !receiver.receive(&packet) {
                continue;
            }
            let (rank, ms) = match receiver.knows(packet.beacon.sender) {
                true => (Rank::Known, cost.verify_ms),
                false => (
                    Rank::Stranger,
                    cost.first_verify_ms.unwrap_or(cost.verify_ms),
                ),
            };
            let sender = HashedId8(packet.beacon.sender.to_be_bytes());
            let mut claim = Claim::new(sender, rank, cost.packet_bytes as usize);
            claim.cost = units(ms);
            // One that finds no room is never verified, like one that is late.
            let _ = scheduler.push(packet, claim, clock(packet.arrival));
        }
        if !scheduler.is_empty() {
            let turn = scheduler.take(clock(now));
            now = receiver.verify(&turn.due, now);
            scheduler.done(clock(now));
        }
    }
}
