//! The messages of one rank: a queue for each sender, and the senders in a ring.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::time::Duration;

use foldhash::HashMap;
use roadseal_dot2::HashedId8;

use super::{Claim, OVERHEAD};

pub struct Lane<T> {
    queues: HashMap<HashedId8, Queue<T>>,
    /// Each sender that has a queue, the next to be served first. No queue is empty.
    ring: VecDeque<HashedId8>,
    len: usize,
    bytes: usize,
    /// The bytes beyond which only senders with less than an equal share of them get in. At twice
    /// as many, nobody does.
    room: usize,
}

struct Queue<T> {
    messages: VecDeque<Queued<T>>,
    bytes: usize,
}

struct Queued<T> {
    message: T,
    arrival: Duration,
    cost: u32,
    bytes: usize,
}

impl<T> Lane<T> {
    pub fn new(room: usize) -> Self {
        Self {
            queues: HashMap::default(),
            ring: VecDeque::new(),
            len: 0,
            bytes: 0,
            room,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether each of the next `senders` has a message from before `time`.
    pub fn are_next_from_before(&self, senders: usize, time: Duration) -> bool {
        let is_old = |sender| self.queues[sender].messages[0].arrival < time;
        self.ring.len() >= senders && self.ring.iter().take(senders).all(is_old)
    }

    pub fn has_room(&self, claim: &Claim) -> bool {
        let held = || {
            self.queues
                .get(&claim.sender)
                .map_or(0, |queue| queue.bytes)
        };
        (self.bytes + OVERHEAD).saturating_add(claim.bytes) <= 2 * self.room
            && (self.bytes <= self.room || held() <= self.room / self.ring.len())
    }

    pub fn push(&mut self, message: T, claim: Claim, arrival: Duration) -> Result<(), T> {
        if !self.has_room(&claim) {
            return Err(message);
        }
        let bytes = claim.bytes + OVERHEAD;
        let queue = self.queues.entry(claim.sender).or_insert_with(|| {
            self.ring.push_back(claim.sender);
            // Most senders never have a second message waiting.
            Queue {
                messages: VecDeque::with_capacity(1),
                bytes: 0,
            }
        });
        queue.messages.push_back(Queued {
            message,
            arrival,
            cost: claim.cost.max(1),
            bytes,
        });
        queue.bytes += bytes;
        self.bytes += bytes;
        self.len += 1;
        Ok(())
    }

    /// The arrival and the cost of the next message. There must be one.
    pub fn peek(&self) -> (Duration, u64) {
        let next = &self.queues[&self.ring[0]].messages[0];
        (next.arrival, next.cost.into())
    }

    /// Takes that message, and sends its sender to the back.
    pub fn pop(&mut self) -> T {
        let sender = self.ring.pop_front().expect("the lane is not empty");
        let (queued, has_more) = self.remove_first(sender);
        self.ring.extend(has_more.then_some(sender));
        queued.message
    }

    /// Moves messages to `late` until the next to be served arrived at `oldest` or later.
    pub fn expire(&mut self, oldest: Duration, late: &mut Vec<T>) {
        while let Some(&sender) = self.ring.front()
            && self.queues[&sender].messages[0].arrival < oldest
        {
            let (queued, has_more) = self.remove_first(sender);
            late.push(queued.message);
            self.ring.pop_front_if(|_| !has_more);
        }
    }

    fn remove_first(&mut self, sender: HashedId8) -> (Queued<T>, bool) {
        let Entry::Occupied(mut entry) = self.queues.entry(sender) else {
            unreachable!("a sender in the ring has a queue")
        };
        let Queue { messages, bytes } = entry.get_mut();
        let queued = messages.pop_front().expect("no queue is empty");
        *bytes -= queued.bytes;
        self.bytes -= queued.bytes;
        self.len -= 1;
        let has_more = !messages.is_empty();
        if !has_more {
            entry.remove();
        } else if messages.capacity() > 4 * messages.len().max(4) {
            // Or else a flood that moved from name to name would leave a large queue in each.
            messages.shrink_to(2 * messages.len());
        }
        (queued, has_more)
    }
}
