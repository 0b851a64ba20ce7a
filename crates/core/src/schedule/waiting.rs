//! Messages whose certificates have not come yet.

use std::collections::VecDeque;
use std::time::Duration;

use foldhash::HashMap;
use roadseal_dot2::HashedId8;

use super::{Claim, OVERHEAD};

/// The bytes beyond which the message that has waited longest must go.
const ROOM: usize = 8 << 20;

/// Holds messages until the certificates that they name come, or their time is up.
pub struct WaitingRoom<T> {
    patience: Duration,
    /// In order of arrival. A seat stays when its message is let in.
    seats: VecDeque<Seat<T>>,
    /// The number of the first seat.
    first: u64,
    /// The number of each sender's last seat.
    last: HashMap<HashedId8, u64>,
    len: usize,
    bytes: usize,
}

struct Seat<T> {
    message: Option<T>,
    claim: Claim,
    arrival: Duration,
    /// The number of the same sender's seat before it.
    previous: Option<u64>,
}

impl<T> WaitingRoom<T> {
    /// A room in which a message waits this long from its arrival.
    pub fn new(patience: Duration) -> Self {
        Self {
            patience,
            seats: VecDeque::new(),
            first: 0,
            last: HashMap::default(),
            len: 0,
            bytes: 0,
        }
    }

    /// Seats a message. [`Self::dismiss`] makes room for it.
    pub fn push(&mut self, message: T, claim: Claim, arrival: Duration) {
        let previous = self
            .last
            .insert(claim.sender, self.first + self.seats.len() as u64);
        self.seats.push_back(Seat {
            message: Some(message),
            claim,
            arrival,
            previous,
        });
        self.bytes += claim.bytes + OVERHEAD;
        self.len += 1;
    }

    /// The messages that wait for this certificate, in order of arrival.
    pub fn admit(&mut self, certificate: HashedId8) -> Vec<T> {
        let mut admitted = Vec::new();
        let mut next = self.last.remove(&certificate);
        while let Some(place) = next.and_then(|number| number.checked_sub(self.first)) {
            let seat = &mut self.seats[place as usize];
            admitted.extend(seat.message.take());
            next = seat.previous;
        }
        self.len -= admitted.len();
        admitted.reverse();
        admitted
    }

    /// A message that must go, because its time is up or the room is too full.
    pub fn dismiss(&mut self, now: Duration) -> Option<T> {
        // The distance counts either way, so that a clock that is set back holds nobody for long.
        let must_go = |seat: &Seat<T>, bytes| {
            seat.message.is_none() || bytes > ROOM || now.abs_diff(seat.arrival) >= self.patience
        };
        while let Some(seat) = self.seats.pop_front_if(|seat| must_go(seat, self.bytes)) {
            if self.last.get(&seat.claim.sender) == Some(&self.first) {
                self.last.remove(&seat.claim.sender);
            }
            self.first += 1;
            self.bytes -= seat.claim.bytes + OVERHEAD;
            if seat.message.is_some() {
                self.len -= 1;
                return seat.message;
            }
        }
        None
    }

    /// When [`Self::dismiss`] next has something to do.
    pub fn next_due(&self) -> Option<Duration> {
        self.seats
            .front()
            .map(|seat| seat.arrival.saturating_add(self.patience))
    }

    /// How many messages wait.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether none does.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }
}
