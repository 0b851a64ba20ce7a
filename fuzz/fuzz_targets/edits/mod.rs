//! Random bytes seldom get past a packet's first checks, so they also serve as edits to a real one.

/// Each three bytes of `edits` give a place and a mask. A zero mask cuts or pads the packet there.
pub fn changed(real: &[u8], edits: &[u8]) -> Vec<u8> {
    let mut packet = real.to_vec();
    for &[high, low, mask] in edits.as_chunks().0 {
        let place = usize::from(u16::from_be_bytes([high, low]));
        match packet.len() {
            length @ 1.. if mask != 0 => packet[place % length] ^= mask,
            _ => packet.resize(place % 4096, 0),
        }
    }
    packet
}
