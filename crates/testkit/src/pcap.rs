//! Capture files.

/// A classic pcap in memory: little-endian, in microseconds, of Ethernet frames.
#[derive(Clone, Debug)]
pub struct Pcap(Vec<u8>);

impl Pcap {
    /// A file with no frames yet.
    pub fn new() -> Self {
        // Magic, version 2.4, two unused words, snap length and link type.
        let header: [u32; _] = [0xa1b2_c3d4, 0x0004_0002, 0, 0, 262_144, 1];
        Self(header.map(u32::to_le_bytes).concat())
    }

    /// Appends a frame that arrived at this time.
    pub fn push(&mut self, unix_micros: u64, frame: &[u8]) {
        let length = frame.len() as u64;
        for word in [
            unix_micros / 1_000_000,
            unix_micros % 1_000_000,
            length,
            length,
        ] {
            let word = u32::try_from(word).expect("a pcap field has 32 bits");
            self.0.extend(word.to_le_bytes());
        }
        self.0.extend(frame);
    }

    /// The file.
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }
}

impl Default for Pcap {
    fn default() -> Self {
        Self::new()
    }
}
