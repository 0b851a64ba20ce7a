//! The classic pcap format.

use std::io::Read;

use super::Record;
use super::input::Input;
use super::order::Order;
use crate::damage::Problem;
use crate::limits::MAX_FRAME_BYTES;
use crate::{Damage, Link, ReadError, UnixTime};

pub(super) struct Pcap {
    layout: Layout,
    link: Link,
    /// The size of an oversized record that was reported and is still to be passed.
    to_skip: u64,
}

pub(super) fn has_magic(head: &[u8]) -> bool {
    Layout::from_magic(head).is_some()
}

impl Pcap {
    pub fn open<R: Read>(input: &mut Input<R>) -> Result<Self, ReadError> {
        input.require(FILE_HEADER_BYTES, "pcap header")?;
        let offset = input.offset();
        let header = input.take(FILE_HEADER_BYTES);
        let layout = Layout::from_header(header).ok_or(ReadError::Damaged {
            cause: "the pcap version is not 2",
            offset: offset + 4,
        })?;
        // The upper bits give the length of an FCS. Messages carry their own
        // length, so it does no harm at the end of a frame.
        let link = Link::Pcap(layout.order.u32(header, 20) & 0xffff);
        Ok(Self {
            layout,
            link,
            to_skip: 0,
        })
    }

    #[inline]
    pub fn next<'a, R: Read>(
        &mut self,
        input: &'a mut Input<R>,
    ) -> Result<Option<Record<'a>>, ReadError> {
        if self.to_skip > 0 {
            let offset = input.offset();
            if !input.skip(std::mem::take(&mut self.to_skip))? {
                return Err(ReadError::CutShort {
                    part: RECORD,
                    offset,
                });
            }
        }
        loop {
            let Layout {
                order,
                nanos_per_tick,
                header_len,
            } = self.layout;
            if !input.fill(header_len)? && input.window().is_empty() {
                return Ok(None);
            }
            input.require(header_len, RECORD)?;
            let header = &input.window()[..16];
            let nanos = u64::from(order.u32(header, 4)) * nanos_per_tick;
            let time = Some(UnixTime::new(order.u32(header, 0).into(), nanos));
            let (captured, original) = (order.u32(header, 8), order.u32(header, 12));

            // `cat` of two captures leaves a file header here, whose time zone,
            // always zero, falls on the captured length.
            if captured == 0 && Layout::from_header(header).is_some() {
                *self = Self::open(input)?;
                continue;
            }
            if captured as usize > MAX_FRAME_BYTES {
                let offset = input.offset() + 8;
                if captured > original || captured > MAX_BELIEVABLE_BYTES {
                    return Err(ReadError::Damaged {
                        cause: "a pcap record has an impossible length",
                        offset,
                    });
                }
                self.to_skip = header_len as u64 + u64::from(captured);
                let damage =
                    Damage::new("packet length", offset, Problem::TooLarge(MAX_FRAME_BYTES));
                return Ok(Some(Record {
                    time,
                    ..Record::damaged(damage)
                }));
            }
            let len = header_len + captured as usize;
            input.require(len, RECORD)?;
            let bytes = &input.take(len)[header_len..];
            return Ok(Some(Record {
                time,
                link: self.link,
                bytes,
                cut: captured < original,
                damage: None,
            }));
        }
    }
}

const FILE_HEADER_BYTES: usize = 24;
const RECORD: &str = "pcap record";

/// Nothing confirms the length of a pcap record. One above this is taken for
/// damage, because skipping it would swallow the rest of the file.
const MAX_BELIEVABLE_BYTES: u32 = 128 * 1024 * 1024;

/// What the magic number says about the records.
#[derive(Clone, Copy)]
struct Layout {
    order: Order,
    nanos_per_tick: u64,
    header_len: usize,
}

impl Layout {
    fn from_magic(head: &[u8]) -> Option<Self> {
        let magic = head.get(..4)?;
        Order::BOTH.into_iter().find_map(|order| {
            let (nanos_per_tick, header_len) = match order.u32(magic, 0) {
                0xa1b2_c3d4 => (1000, 16),
                0xa1b2_3c4d => (1, 16),
                // "Modified" pcap adds an interface, a protocol and a packet type.
                0xa1b2_cd34 => (1000, 24),
                _ => return None,
            };
            Some(Self {
                order,
                nanos_per_tick,
                header_len,
            })
        })
    }

    fn from_header(header: &[u8]) -> Option<Self> {
        Self::from_magic(header).filter(|layout| layout.order.u16(header, 4) == 2)
    }
}
