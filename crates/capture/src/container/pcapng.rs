//! The pcapng format: sections of blocks, each with its length at both ends.

use std::io::Read;

use super::Record;
use super::input::Input;
use super::order::Order;
use crate::damage::Problem;
use crate::limits::{MAX_BLOCK_BYTES, MAX_FRAME_BYTES, MAX_INTERFACES};
use crate::{Damage, Link, ReadError, UnixTime};

/// The type of a section header, which reads the same in both byte orders.
pub(super) const MAGIC: [u8; 4] = SECTION.to_be_bytes();

pub(super) struct Pcapng {
    order: Order,
    interfaces: Vec<Interface>,
    /// The size of an oversized block that was reported and is still to be passed.
    to_skip: Option<u64>,
}

impl Pcapng {
    pub fn open<R: Read>(input: &mut Input<R>) -> Result<Self, ReadError> {
        const PART: &str = "pcapng section header";
        input.require(16, PART)?;
        let (header, offset) = (input.window(), input.offset());
        let damaged = |cause, at| ReadError::Damaged {
            cause,
            offset: offset + at,
        };
        let order = Order::BOTH
            .into_iter()
            .find(|order| order.u32(header, 8) == 0x1a2b_3c4d)
            .ok_or_else(|| damaged("a pcapng section has no byte-order mark", 8))?;
        if order.u16(header, 12) != 1 {
            return Err(damaged("the pcapng version is not 1", 12));
        }
        let section = Self {
            order,
            interfaces: Vec::new(),
            to_skip: None,
        };
        let len = section.block_len(header, offset)?;
        section.skip_block(input, len, PART)?;
        Ok(section)
    }

    #[inline]
    pub fn next<'a, R: Read>(
        &mut self,
        input: &'a mut Input<R>,
    ) -> Result<Option<Record<'a>>, ReadError> {
        if let Some(len) = self.to_skip.take() {
            self.skip_block(input, len, BLOCK)?;
        }
        loop {
            if !input.fill(8)? && input.window().is_empty() {
                return Ok(None);
            }
            input.require(8, BLOCK)?;
            let offset = input.offset();
            let kind = self.order.u32(input.window(), 0);
            if kind == SECTION {
                *self = Self::open(input)?;
                continue;
            }
            let len = self.block_len(input.window(), offset)?;
            let fits = len <= MAX_BLOCK_BYTES as u64;
            match kind {
                ENHANCED_PACKET | SIMPLE_PACKET | OBSOLETE_PACKET if fits => {
                    let block = self.take_block(input, len)?;
                    return Ok(Some(
                        self.packet(kind, block, offset)
                            .unwrap_or_else(Record::damaged),
                    ));
                }
                ENHANCED_PACKET | SIMPLE_PACKET | OBSOLETE_PACKET => {
                    self.to_skip = Some(len);
                    let damage = Damage::new(
                        "block length",
                        offset + 4,
                        Problem::TooLarge(MAX_BLOCK_BYTES),
                    );
                    return Ok(Some(Record::damaged(damage)));
                }
                INTERFACE if !fits => {
                    let what = "bytes in an interface block";
                    return Err(ReadError::OverLimit {
                        what,
                        limit: MAX_BLOCK_BYTES,
                        offset,
                    });
                }
                INTERFACE => self.add_interface(self.take_block(input, len)?, offset)?,
                _ => {
                    self.skip_block(input, len, BLOCK)?;
                    if NUMBERED_NON_PACKETS.contains(&kind) {
                        return Ok(Some(Record::EMPTY));
                    }
                }
            }
        }
    }

    /// Some writers leave the padding out of the length, so it is rounded up.
    #[inline]
    fn padded_len(&self, bytes: &[u8], at: usize) -> u64 {
        u64::from(self.order.u32(bytes, at)).next_multiple_of(4)
    }

    #[inline]
    fn block_len(&self, header: &[u8], offset: u64) -> Result<u64, ReadError> {
        match self.padded_len(header, 4) {
            ..12 => Err(ReadError::Damaged {
                cause: "a pcapng block has an impossible length",
                offset: offset + 4,
            }),
            len => Ok(len),
        }
    }

    /// Consumes a block within the limit, and gives it without its trailer.
    #[inline]
    fn take_block<'a, R: Read>(
        &self,
        input: &'a mut Input<R>,
        len: u64,
    ) -> Result<&'a [u8], ReadError> {
        input.require(len as usize, BLOCK)?;
        let offset = input.offset();
        let (block, trailer) = input.take(len as usize).split_at(len as usize - 4);
        self.check_trailer(trailer, len, offset)?;
        Ok(block)
    }

    fn skip_block<R: Read>(
        &self,
        input: &mut Input<R>,
        len: u64,
        part: &'static str,
    ) -> Result<(), ReadError> {
        let offset = input.offset();
        if !(input.skip(len - 4)? && input.fill(4)?) {
            return Err(ReadError::CutShort { part, offset });
        }
        self.check_trailer(input.take(4), len, offset)
    }

    #[inline]
    fn check_trailer(&self, trailer: &[u8], len: u64, offset: u64) -> Result<(), ReadError> {
        if self.padded_len(trailer, 0) == len {
            Ok(())
        } else {
            Err(ReadError::Damaged {
                cause: "the two lengths of a pcapng block differ",
                offset,
            })
        }
    }

    fn add_interface(&mut self, block: &[u8], offset: u64) -> Result<(), ReadError> {
        if self.interfaces.len() == MAX_INTERFACES {
            return Err(ReadError::OverLimit {
                what: "interfaces in a section",
                limit: MAX_INTERFACES,
                offset,
            });
        }
        let interface = Interface::parse(block, self.order).ok_or(ReadError::Damaged {
            cause: "an interface block is too short",
            offset,
        })?;
        self.interfaces.push(interface);
        Ok(())
    }

    #[inline]
    fn packet<'a>(&self, kind: u32, block: &'a [u8], offset: u64) -> Result<Record<'a>, Damage> {
        let order = self.order;
        let damage = |field, at, problem| Damage::new(field, offset + at, problem);
        let (header, data) = block
            .split_at_checked(if kind == SIMPLE_PACKET { 12 } else { 28 })
            .ok_or_else(|| damage("packet header", 8, Problem::BeyondBlock))?;
        let id = match kind {
            ENHANCED_PACKET => order.u32(header, 8),
            OBSOLETE_PACKET => order.u16(header, 8).into(),
            _ => 0,
        };
        let interface = self
            .interfaces
            .get(id as usize)
            .ok_or_else(|| damage("interface id", 8, Problem::NoInterface(id)))?;
        let (time, captured, original, length_at) = if kind == SIMPLE_PACKET {
            let original = order.u32(header, 8);
            (None, original.min(interface.snap_len), original, 8)
        } else {
            let ticks = u64::from(order.u32(header, 12)) << 32 | u64::from(order.u32(header, 16));
            (
                interface.time(ticks),
                order.u32(header, 20),
                order.u32(header, 24),
                20,
            )
        };
        let problem = match data.get(..captured as usize) {
            Some(bytes) if bytes.len() <= MAX_FRAME_BYTES => {
                return Ok(Record {
                    time,
                    link: interface.link,
                    bytes,
                    cut: captured < original,
                    damage: None,
                });
            }
            Some(_) => Problem::TooLarge(MAX_FRAME_BYTES),
            None => Problem::BeyondBlock,
        };
        Ok(Record {
            time,
            ..Record::damaged(damage("packet length", length_at, problem))
        })
    }
}

const BLOCK: &str = "pcapng block";

const SECTION: u32 = 0x0a0d_0d0a;
const INTERFACE: u32 = 1;
const OBSOLETE_PACKET: u32 = 2;
const SIMPLE_PACKET: u32 = 3;
const ENHANCED_PACKET: u32 = 6;

/// Wireshark gives these a frame number: a journal entry, three kinds of
/// Sysdig event, and the two custom blocks.
const NUMBERED_NON_PACKETS: [u32; 6] = [9, 0x204, 0x216, 0x221, 0xbad, 0x4000_0bad];

struct Interface {
    link: Link,
    snap_len: u32,
    /// `if_tsresol`: a tick is 10⁻ⁿ seconds, or 2⁻ⁿ if the top bit is set.
    resolution: u8,
    /// `if_tsoffset`, in seconds.
    epoch: i64,
}

impl Interface {
    fn parse(block: &[u8], order: Order) -> Option<Self> {
        let (header, mut options) = block.split_at_checked(16)?;
        let mut interface = Self {
            link: Link::Pcap(order.u16(header, 8).into()),
            snap_len: match order.u32(header, 12) {
                0 => u32::MAX,
                len => len,
            },
            resolution: 6,
            epoch: 0,
        };
        // A broken option ends the list, but is no reason to lose the packets.
        while let Some((head, rest)) = options.split_at_checked(4) {
            let len = usize::from(order.u16(head, 2));
            match (order.u16(head, 0), rest.get(..len)) {
                (0, _) | (_, None) => break,
                (9, Some(&[resolution])) => interface.resolution = resolution,
                (14, Some(value)) if len == 8 => interface.epoch = order.i64(value, 0),
                _ => {}
            }
            options = rest.get(len.next_multiple_of(4)..).unwrap_or_default();
        }
        Some(interface)
    }

    /// `None` if the resolution is finer than any clock could have.
    #[inline]
    fn time(&self, ticks: u64) -> Option<UnixTime> {
        // The usual units divide by a constant.
        let (seconds, nanos) = match self.resolution {
            6 => (ticks / 1_000_000, ticks % 1_000_000 * 1000),
            9 => (ticks / 1_000_000_000, ticks % 1_000_000_000),
            other => {
                let base: u128 = if other & 0x80 == 0 { 10 } else { 2 };
                let (ticks, per_second) =
                    (u128::from(ticks), base.checked_pow((other & 0x7f).into())?);
                (
                    (ticks / per_second) as u64,
                    (ticks % per_second * 1_000_000_000 / per_second) as u64,
                )
            }
        };
        Some(UnixTime::new(
            self.epoch.saturating_add_unsigned(seconds),
            nanos,
        ))
    }
}
