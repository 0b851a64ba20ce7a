//! Whether a Basic Safety Message reports hard braking. Nothing else of SAE J2735 is read.

/// SAE J2945/1 calls braking hard above 0.4 g. An acceleration is sent in cm/s², plus 2000.
const HARD: u32 = 2000 - 392;

/// Whether `payload` is a BSM with the hard-braking event set, or a deceleration that calls for it.
pub fn is_hard_braking(payload: &[u8]) -> bool {
    read(&mut Bits {
        bytes: payload,
        at: 0,
    }) == Some(true)
}

/// A `MessageFrame`, in unaligned PER.
fn read(bits: &mut Bits) -> Option<bool> {
    const BASIC_SAFETY_MESSAGE: u32 = 20;
    const SAFETY_EXTENSIONS: u32 = 0;
    const BEFORE_ACCELERATION: usize = 205;
    const AFTER_ACCELERATION: usize = 73;
    const BEFORE_HARD_BRAKING: usize = 7;

    if bits.skip(1).take(15)? != BASIC_SAFETY_MESSAGE {
        return None;
    }
    bits.length()?;
    let has_part_two = bits.take(3)? & 0b010 != 0;
    if bits.skip(BEFORE_ACCELERATION).take(12)? < HARD {
        return Some(true);
    }
    if !has_part_two {
        return Some(false);
    }
    for _ in 0..=bits.skip(AFTER_ACCELERATION).take(3)? {
        let (kind, length) = (bits.take(6)?, bits.length()?);
        if kind != SAFETY_EXTENSIONS {
            bits.skip(8 * length);
            continue;
        }
        let has_events = bits.take(5)? & 0b01000 != 0;
        // More flags than the first edition had come with their count.
        if has_events && bits.take(1)? == 1 {
            bits.length()?;
        }
        return Some(has_events && bits.skip(BEFORE_HARD_BRAKING).take(1)? == 1);
    }
    Some(false)
}

struct Bits<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Bits<'_> {
    fn skip(&mut self, count: usize) -> &mut Self {
        self.at += count;
        self
    }

    fn take(&mut self, count: usize) -> Option<u32> {
        let mut places = self.at..self.skip(count).at;
        places.try_fold(0, |value, at| {
            Some(value << 1 | u32::from(self.bytes.get(at / 8)? >> (7 - at % 8) & 1))
        })
    }

    fn length(&mut self) -> Option<usize> {
        let width = if self.take(1)? == 0 { 7 } else { 15 };
        Some(self.take(width)? as usize)
    }
}

#[cfg(test)]
mod tests {
    use roadseal_dot2::{Content, Message, Payload, Psid};

    use super::*;

    /// A BSM from its fields' widths and values, with zeros for those that do not matter.
    fn bsm(acceleration: i32, part_two: &[(usize, u32)]) -> Vec<u8> {
        let present = u32::from(!part_two.is_empty()) << 1;
        let core = [
            (16, 20),
            (8, 60),
            (3, present),
            (205, 0),
            (12, (acceleration + 2000) as u32),
            (73, 0),
        ];
        let bit = |value: u32, i| value.checked_shr(i as u32).unwrap_or(0) as u8 & 1;
        let fields = core.iter().chain(part_two);
        let bits: Vec<_> = fields
            .flat_map(|&(width, value)| (0..width).rev().map(move |i| bit(value, i)))
            .collect();
        bits.chunks(8)
            .map(|bits| (0..).zip(bits).map(|(i, bit)| bit << (7 - i)).sum())
            .collect()
    }

    #[test]
    fn braking_is_hard_beyond_four_tenths_of_g() {
        let verdicts = [-2000, -393, -392, 0, 2001].map(|cm| is_hard_braking(&bsm(cm, &[])));
        assert_eq!(verdicts, [true, true, false, false, false]);
    }

    #[test]
    fn only_the_eighth_event_flag_counts_wherever_it_lies() {
        for flag in 0..13 {
            let events = [(6, 0), (8, 3), (5, 0b01000), (1, 0), (13, 1 << (12 - flag))];
            let longer = [
                (6, 0),
                (8, 4),
                (5, 0b01000),
                (1, 1),
                (8, 14),
                (14, 1 << (13 - flag)),
            ];
            let second = [&[(3, 1), (6, 2), (8, 2), (16, 0xffff)], &events[..]].concat();
            for part in [
                [&[(3, 0)], &events[..]].concat(),
                [&[(3, 0)], &longer[..]].concat(),
                second,
            ] {
                let message = bsm(0, &part);
                assert_eq!(is_hard_braking(&message), flag == 7);
                assert!((0..message.len() - 2).all(|cut| !is_hard_braking(&message[..cut])));
            }
        }
    }

    #[test]
    #[ignore = "needs ../shared/data"]
    fn real_messages_are_read_as_far_as_their_safety_extensions() {
        let path = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../../shared/data/us-logs/bsm-2023.hex"
        );
        let mut reader = roadseal_capture::Reader::new(std::fs::File::open(path).unwrap()).unwrap();
        let mut count = 0;
        while let Some(frame) = reader.next_frame().unwrap() {
            let Content::Signed(signed) = Message::parse(frame.bytes).unwrap().content else {
                panic!()
            };
            let (Some(Psid(32)), Payload::Data(bytes)) = (signed.psid, signed.payload) else {
                panic!()
            };
            let mut bits = Bits { bytes, at: 0 };
            assert!(read(&mut bits).is_some());
            // The first part's kind and length, and its five presence bits, have been read.
            count += usize::from(bits.at >= 24 + 293 + 3 + 6 + 8 + 5);
            assert!(
                bits.at < 24 + 293 + 60,
                "the first part is the one that is wanted"
            );
        }
        assert!(count > 400, "{count}");
    }
}
