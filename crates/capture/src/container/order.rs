//! Integers in the byte order of the machine that wrote a file.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Little,
    Big,
}

/// Each method panics if `bytes` is too short: callers check a header's size once.
impl Order {
    pub const BOTH: [Self; 2] = [Self::Little, Self::Big];

    #[inline]
    pub fn u16(self, bytes: &[u8], at: usize) -> u16 {
        let value = u16::from_le_bytes(array(bytes, at));
        if self == Self::Little {
            value
        } else {
            value.swap_bytes()
        }
    }

    #[inline]
    pub fn u32(self, bytes: &[u8], at: usize) -> u32 {
        let value = u32::from_le_bytes(array(bytes, at));
        if self == Self::Little {
            value
        } else {
            value.swap_bytes()
        }
    }

    pub fn i64(self, bytes: &[u8], at: usize) -> i64 {
        let value = i64::from_le_bytes(array(bytes, at));
        if self == Self::Little {
            value
        } else {
            value.swap_bytes()
        }
    }
}

#[inline]
fn array<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    let mut array = [0; N];
    array.copy_from_slice(&bytes[at..at + N]);
    array
}
