//! The signed part of a CAM packet: GeoNetworking headers, BTP and the CAM.

use crate::frame::address;

/// What a station says about itself at one instant.
pub(crate) struct Cam {
    pub station: u32,
    pub time64: u64,
    /// In 10⁻⁷ degree.
    pub latitude: i32,
    pub longitude: i32,
    /// `None` for a roadside unit.
    pub motion: Option<Motion>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Motion {
    pub centimetres_per_second: u16,
    /// In tenths of a degree from north.
    pub heading: u16,
}

impl Cam {
    /// A single-hop broadcast of EN 302 636-4-1, from its common header on.
    pub fn packet(&self) -> Vec<u8> {
        const BTP_B_TO_PORT_2001: [u8; 4] = [0x07, 0xd1, 0, 0];

        let body = [&BTP_B_TO_PORT_2001, &self.encode()[..]].concat();
        let is_mobile = u8::from(self.motion.is_some());
        let motion = self.motion.unwrap_or_default();
        let fields: [&[u8]; _] = [
            // BTP-B follows; single hop; traffic class 2; flags.
            &[0x20, 0x50, 2, is_mobile << 7],
            &(body.len() as u16).to_be_bytes(),
            &[1, 0],
            // The source's position vector.
            &[self.station_type() << 2, 0],
            &address(self.station),
            &((self.time64 / 1_000) as u32).to_be_bytes(),
            &self.latitude.to_be_bytes(),
            &self.longitude.to_be_bytes(),
            &motion.centimetres_per_second.to_be_bytes(),
            &motion.heading.to_be_bytes(),
            &[0; 4],
            &body,
        ];
        fields.concat()
    }

    /// EN 302 637-2 v1.4.1 in unaligned PER, where a number is sent as its
    /// distance from the lower bound of its type.
    fn encode(&self) -> Vec<u8> {
        let mut bits = Bits::default();
        bits.put(8, 2); // protocolVersion
        bits.put(8, 2); // messageID: cam
        bits.put(32, self.station.into());
        bits.put(16, (self.time64 / 1_000 % 65_536) as i64);
        bits.put(4, 0); // no optional container and no extension
        bits.put(8, self.station_type().into());
        bits.put(31, i64::from(self.latitude) + 900_000_000);
        bits.put(32, i64::from(self.longitude) + 1_800_000_000);
        bits.put(12, 250); // semiMajorConfidence, cm
        bits.put(12, 180); // semiMinorConfidence, cm
        bits.put(12, 0); // semiMajorOrientation
        bits.put(20, 100_000 + 7_500); // altitudeValue: 75 m
        bits.put(4, 15); // altitudeConfidence: unavailable
        match self.motion {
            Some(motion) => vehicle_container(&mut bits, motion),
            None => bits.put(4, 0b0100), // rsuContainerHighFrequency, empty
        }
        bits.bytes
    }

    fn station_type(&self) -> u8 {
        const PASSENGER_CAR: u8 = 5;
        const ROADSIDE_UNIT: u8 = 15;
        self.motion.map_or(ROADSIDE_UNIT, |_| PASSENGER_CAR)
    }
}

fn vehicle_container(bits: &mut Bits, motion: Motion) {
    bits.put(2 + 7, 0); // basicVehicleContainerHighFrequency, no optional field
    bits.put(12, motion.heading.into());
    bits.put(7, 10 - 1); // headingConfidence: 1 degree
    bits.put(14, motion.centimetres_per_second.into());
    bits.put(7, 20 - 1); // speedConfidence: 20 cm/s
    bits.put(2, 0); // driveDirection: forward
    bits.put(10, 43 - 1); // vehicleLengthValue: 4.3 m
    bits.put(3, 0); // noTrailerPresent
    bits.put(6, 18 - 1); // vehicleWidth: 1.8 m
    bits.put(9, 160); // longitudinalAccelerationValue: 0
    bits.put(7, 102); // its confidence: unavailable
    bits.put(11, 1_023); // curvatureValue: straight
    bits.put(3, 7); // its confidence: unavailable
    bits.put(3, 0); // curvatureCalculationMode: yawRateUsed
    bits.put(16, 32_766); // yawRateValue: 0
    bits.put(4, 8); // its confidence: unavailable
}

#[derive(Default)]
struct Bits {
    bytes: Vec<u8>,
    len: usize,
}

impl Bits {
    fn put(&mut self, width: u32, value: i64) {
        assert_eq!(value >> width, 0, "{value} does not fit in {width} bits");
        for shift in (0..width).rev() {
            self.bytes.resize(self.len / 8 + 1, 0);
            self.bytes[self.len / 8] |= ((value >> shift & 1) as u8) << (7 - self.len % 8);
            self.len += 1;
        }
    }
}
