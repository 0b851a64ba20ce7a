//! What the receiver knows of each neighbour, what a turn therefore costs, and the count of verdicts.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::air::Packet;
use super::{Channel, Outcome, Queue, Traffic};
use crate::measure::WARM_UP;
use crate::{BEACON_INTERVAL_MS, Cost};

/// A pseudonym that has been out of range for this long may be forgotten, in milliseconds.
const MEMORY_MS: f64 = 60_000.0;

pub struct Receiver {
    cost: Cost,
    /// A bit for each fragment of a certificate.
    whole: u64,
    neighbours: HashMap<u64, Neighbour>,
    next_forgetting: f64,
    /// The outcome's counts so far. The shares and the means are filled in at the end.
    counts: Outcome,
    wanted: u64,
    airtime: f64,
    total_delay: f64,
    longest_delay: f64,
    /// For each stranger that counts, the time to its first verdict.
    first_delays: Vec<f64>,
}

/// What is known of a pseudonym.
#[derive(Default)]
struct Neighbour {
    /// The fragments of its certificate that have come. They are kept from one cycle to the next.
    fragments: u64,
    /// How many of its packets the verifier has worked on.
    turns: u32,
    /// Whether the receiver has yet wanted one of its messages.
    is_met: bool,
    /// When its first wanted message was made. `None` once it has a verdict, or if that time is not counted.
    stranger_since: Option<f64>,
    last_sent: f64,
    buffer: Buffer,
}

/// What waits for a vehicle's next key.
#[derive(Default)]
struct Buffer {
    own: Option<Packet>,
    /// When the latest forgeries in its name arrived.
    forged: VecDeque<f64>,
}

impl Buffer {
    /// Gives the vehicle's packet that this one releases. Any later key of a chain will do.
    ///
    /// It is the worst case: each forgery of the 100 ms before a packet competes with it for room,
    /// as if the forger always had the disclosed key before the receiver did.
    fn take(&mut self, packet: Packet, room: Option<usize>) -> Option<Packet> {
        let is_old = |since: &mut f64| *since < packet.arrival - BEACON_INTERVAL_MS;
        while self.forged.pop_front_if(is_old).is_some() {}
        let is_full = room == Some(self.forged.len());
        if !packet.is_forged {
            // A packet that finds no room still brings its key.
            return std::mem::replace(&mut self.own, Some(packet).filter(|_| !is_full));
        }
        if room.is_some() {
            self.forged.push_back(packet.arrival);
            self.forged.drain(..usize::from(is_full));
        }
        None
    }
}

impl Receiver {
    /// On the papers' road it knows every vehicle that is there at the start.
    pub fn new(channel: &Channel, traffic: &Traffic, cost: &Cost) -> Self {
        let whole = (1 << cost.fragments().unwrap_or(1)) - 1;
        let known = if matches!(traffic, Traffic::Crowd) {
            channel.vehicles.into()
        } else {
            0
        };
        let friend = || Neighbour {
            fragments: whole,
            turns: WARM_UP + 1,
            is_met: true,
            ..Neighbour::default()
        };
        Self {
            cost: *cost,
            whole,
            neighbours: (0..known).map(|sender| (sender, friend())).collect(),
            next_forgetting: MEMORY_MS,
            counts: Outcome::default(),
            wanted: 0,
            airtime: 0.0,
            total_delay: 0.0,
            longest_delay: 0.0,
            first_delays: Vec::new(),
        }
    }

    /// Notes a packet that was sent, and says whether it goes into the queue.
    pub fn receive(&mut self, packet: &Packet) -> bool {
        let Packet { beacon, made, .. } = *packet;
        if packet.is_forged {
            return !packet.is_lost;
        }
        if made > self.next_forgetting {
            self.neighbours
                .retain(|_, it| it.last_sent > made - MEMORY_MS);
            self.next_forgetting = made + MEMORY_MS;
        }
        let neighbour = self.neighbours.entry(beacon.sender).or_default();
        neighbour.last_sent = made;
        if beacon.is_wanted && !std::mem::replace(&mut neighbour.is_met, true) && beacon.counts {
            neighbour.stranger_since = Some(made);
            self.counts.strangers += 1;
        }
        if !packet.is_lost {
            neighbour.fragments |= 1_u64.checked_shl(beacon.phase).unwrap_or(0) & self.whole;
        }
        let has_certificate = neighbour.fragments == self.whole;
        if beacon.counts {
            self.counts.sent += 1;
            self.counts.received += u64::from(!packet.is_lost);
            self.counts.without_certificate += u64::from(!packet.is_lost && !has_certificate);
            self.wanted += u64::from(beacon.is_wanted);
            self.airtime += packet.airtime;
        }
        // A packet that is not wanted can still bring the key for one that is.
        let is_useful = beacon.is_wanted
            || neighbour
                .buffer
                .own
                .is_some_and(|held| held.beacon.is_wanted);
        let is_queued = !packet.is_lost && has_certificate && is_useful;
        // A queued packet counts as dropped until the verifier takes it.
        self.counts.dropped += u64::from(is_queued && beacon.counts);
        is_queued
    }

    /// Whether the verifier has checked this sender's certificate.
    pub fn knows(&self, sender: u64) -> bool {
        self.neighbours.get(&sender).is_some_and(|it| it.turns > 0)
    }

    /// Verifies these together, starting now, and gives the time at which that ends.
    pub fn verify(&mut self, turn: &[Packet], now: f64) -> f64 {
        let end = now + self.turn_ms(turn);
        for &packet in turn {
            self.counts.dropped -= u64::from(packet.beacon.counts);
            let Some(neighbour) = self.neighbours.get_mut(&packet.beacon.sender) else {
                continue;
            };
            let released = match self.cost.waits_for_key {
                true => neighbour.buffer.take(packet, self.cost.held_per_sender),
                false => Some(packet),
            };
            let Some(packet) = released.filter(|it| !it.is_forged && it.beacon.is_wanted) else {
                continue;
            };
            self.first_delays
                .extend(neighbour.stranger_since.take().map(|since| end - since));
            if packet.beacon.counts {
                self.counts.verified += 1;
                self.total_delay += end - packet.made;
                self.longest_delay = self.longest_delay.max(end - packet.made);
            }
        }
        end
    }

    pub fn outcome(mut self, channel: &Channel) -> Outcome {
        let Outcome { sent, verified, .. } = self.counts;
        let share = |of: u64| verified as f64 / of.max(1) as f64;
        self.first_delays.sort_by(f64::total_cmp);
        let (firsts, any) = (&self.first_delays, verified > 0);
        let forged = channel.forged_per_second / 1e3 * self.cost.mean_airtime_ms();
        let is_on_demand = matches!(channel.queue, Queue::OnDemand { .. });
        Outcome {
            verified_ratio: share(sent),
            demanded: is_on_demand.then_some(self.wanted),
            demanded_ratio: (is_on_demand && self.wanted > 0).then(|| share(self.wanted)),
            mean_delay_ms: any.then(|| self.total_delay / verified as f64),
            max_delay_ms: any.then_some(self.longest_delay),
            strangers_verified: firsts.len() as u64,
            mean_first_ms: firsts
                .last()
                .map(|_| firsts.iter().sum::<f64>() / firsts.len() as f64),
            p95_first_ms: firsts.get(firsts.len() * 19 / 20).copied(),
            max_first_ms: firsts.last().copied(),
            channel_load: self.airtime / (1e3 * channel.seconds) + forged,
            ..self.counts
        }
    }

    /// A stranger's first message is verified by itself, and so is a forgery in a new name.
    fn turn_ms(&mut self, turn: &[Packet]) -> f64 {
        let (cost, mut extra, mut batch) = (self.cost, 0.0, Vec::with_capacity(turn.len()));
        for packet in turn {
            let turns = self
                .neighbours
                .get_mut(&packet.beacon.sender)
                .map_or(0, |it| {
                    let turns = it.turns;
                    it.turns = turns.saturating_add(u32::from(!packet.is_forged));
                    turns
                });
            match (turns, cost.first_verify_ms) {
                (0, Some(first)) => extra += first,
                _ => batch.push(packet.is_forged),
            }
            if (1..=WARM_UP).contains(&turns) {
                extra += cost.warm_up_ms;
            }
        }
        if cost.is_one_equation && cost.batch_verify_ms.is_some() {
            extra += search_ms(&cost, &batch);
        }
        cost.together_ms(batch.len()) + extra
    }
}

/// A batch that fails is halved. The left half is checked, and the right follows from the two results.
fn search_ms(cost: &Cost, are_forged: &[bool]) -> f64 {
    if are_forged.len() < 2 || !are_forged.contains(&true) {
        return 0.0;
    }
    let (left, right) = are_forged.split_at(roadseal_localise::split(are_forged.len()));
    cost.together_ms(left.len()) + search_ms(cost, left) + search_ms(cost, right)
}
