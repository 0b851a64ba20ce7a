//! What a packet takes of the air.

use roadseal::generate::Traffic;
use serde::Serialize;

/// A subframe of LTE-V2X lasts this long, in milliseconds,
const SUBFRAME_MS: f64 = 1.0;
/// and in 10 MHz has this many subchannels of ten resource blocks.
const SUBCHANNELS: f64 = 5.0;

/// A channel of 10 MHz.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, clap::ValueEnum)]
pub enum Radio {
    /// IEEE 802.11p at 6 Mbit/s, with frames of up to 2,304 bytes
    #[default]
    #[serde(rename = "dsrc")]
    #[value(alias = "its-g5")]
    Dsrc,
    /// LTE-V2X, with 437 bytes in a subframe of 1 ms
    #[serde(rename = "c-v2x")]
    #[value(name = "c-v2x", alias = "cv2x")]
    CV2x,
}

impl Radio {
    /// As people write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dsrc => "DSRC",
            Self::CV2x => "C-V2X",
        }
    }

    /// The most bytes in a frame. C-V2X's depend on the modulation, and are those of Twardokus, Bindel,
    /// Rahbari and McCarthy, "When Cryptography Needs a Hand".
    pub fn frame_bytes(self) -> u32 {
        match self {
            Self::Dsrc => Traffic::RADIO_FRAME as u32,
            Self::CV2x => 437,
        }
    }

    /// For how long a packet takes up the whole channel, if a frame has this many bytes at most.
    pub fn airtime_ms(self, packet_bytes: f64, frame_bytes: u32) -> f64 {
        match self {
            Self::Dsrc => {
                // The MAC header, LLC and checksum, then the service and tail bits.
                let bits = 8.0 * (packet_bytes + 38.0) + 22.0;
                // The preamble and the signal field take 40 µs, and each symbol of 48 bits takes 8.
                0.040 + 0.008 * (bits / 48.0).ceil()
            }
            Self::CV2x => {
                let subchannels = (SUBCHANNELS * packet_bytes / f64::from(frame_bytes)).ceil();
                SUBFRAME_MS * subchannels / SUBCHANNELS
            }
        }
    }

    /// From the start of a packet with this airtime to its end. Packets share a subframe side by side.
    pub fn transit_ms(self, airtime_ms: f64) -> f64 {
        match self {
            Self::Dsrc => airtime_ms,
            Self::CV2x => SUBFRAME_MS,
        }
    }
}
