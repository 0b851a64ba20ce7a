//! Packets' buffers, kept for the next packets.

/// Buffers come in multiples of this size.
const STEP: usize = 64;
/// How many of those sizes are kept. Nearly every V2X message fits one.
const SIZES: usize = 8;
/// The most bytes that are kept.
const ROOM: usize = 2 << 20;

/// A turn frees its buffers by the thousand, which is more than the C library's allocator keeps at
/// hand. It would merge them, only to cut them apart again.
#[derive(Default)]
pub struct Spares {
    by_size: [Vec<Vec<u8>>; SIZES],
    bytes: usize,
}

impl Spares {
    pub fn copy(&mut self, packet: &[u8]) -> Vec<u8> {
        let size = packet.len().next_multiple_of(STEP);
        let spare = self.shelf(size).and_then(Vec::pop);
        self.bytes -= spare.as_ref().map_or(0, Vec::capacity);
        let mut buffer = spare.unwrap_or_else(|| Vec::with_capacity(size));
        buffer.extend_from_slice(packet);
        buffer
    }

    pub fn keep(&mut self, mut buffer: Vec<u8>) {
        let size = buffer.capacity();
        if self.bytes + size <= ROOM
            && let Some(shelf) = self.shelf(size)
        {
            buffer.clear();
            shelf.push(buffer);
            self.bytes += size;
        }
    }

    fn shelf(&mut self, size: usize) -> Option<&mut Vec<Vec<u8>>> {
        self.by_size.get_mut((size / STEP).checked_sub(1)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_is_used_again_and_holds_only_the_new_packet() {
        let mut spares = Spares::default();
        let first = spares.copy(&[1; 120]);
        let address = first.as_ptr();
        spares.keep(first);
        assert_eq!(spares.copy(&[2; 129]), [2; 129]);
        let second = spares.copy(&[3; 65]);
        assert_eq!((second.as_ptr(), &second[..]), (address, &[3; 65][..]));
    }

    #[test]
    fn what_is_kept_is_bounded() {
        let mut spares = Spares::default();
        let buffers = Vec::from_iter((0..30_000).map(|i| spares.copy(&[0; 600][..i % 600])));
        buffers.into_iter().for_each(|buffer| spares.keep(buffer));
        let kept: usize = spares.by_size.iter().flatten().map(Vec::capacity).sum();
        assert!((ROOM - STEP..=ROOM).contains(&kept), "{kept}");
    }
}
