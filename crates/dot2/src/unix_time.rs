//! The clock of captures and receivers, and the calendar.

use std::fmt;
use std::time::SystemTime;

/// An instant in UTC, to the nanosecond, counted from 1970-01-01 without leap seconds.
///
/// The range is that of RFC 3339, the years 0000 to 9999. The constructors clamp to it.
///
/// It displays as RFC 3339 with nine decimals, or as many as the format's precision asks for:
///
/// ```
/// use roadseal_dot2::UnixTime;
///
/// let time = UnixTime::new(1_709_210_096, 250_000_000);
/// assert_eq!(time.to_string(), "2024-02-29T12:34:56.250000000Z");
/// assert_eq!(format!("{time:.3}"), "2024-02-29T12:34:56.250Z");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct UnixTime {
    seconds: i64,
    nanos: u32,
}

impl UnixTime {
    /// The first instant of the year 0000.
    pub const MIN: Self = Self {
        seconds: -62_167_219_200,
        nanos: 0,
    };

    /// The last instant of the year 9999.
    pub const MAX: Self = Self {
        seconds: 253_402_300_799,
        nanos: NANOS_PER_SECOND - 1,
    };

    /// The instant `nanos` after the start of second `seconds`. Whole seconds in `nanos` carry.
    #[inline]
    pub const fn new(seconds: i64, nanos: u64) -> Self {
        let seconds = seconds.saturating_add((nanos / NANOS_PER_SECOND as u64) as i64);
        if seconds < Self::MIN.seconds {
            Self::MIN
        } else if seconds > Self::MAX.seconds {
            Self::MAX
        } else {
            Self {
                seconds,
                nanos: (nanos % NANOS_PER_SECOND as u64) as u32,
            }
        }
    }

    /// Whole seconds since 1970, rounded down.
    pub const fn seconds(self) -> i64 {
        self.seconds
    }

    /// Nanoseconds past [`seconds`](Self::seconds), below 10⁹.
    pub const fn subsec_nanos(self) -> u32 {
        self.nanos
    }

    /// Microseconds since 1970, rounded down.
    pub const fn as_micros(self) -> i64 {
        self.seconds * 1_000_000 + (self.nanos / 1000) as i64
    }

    /// Nanoseconds since 1970.
    pub const fn as_nanos(self) -> i128 {
        self.seconds as i128 * NANOS_PER_SECOND as i128 + self.nanos as i128
    }
}

impl From<SystemTime> for UnixTime {
    fn from(time: SystemTime) -> Self {
        let nanos = match time.duration_since(SystemTime::UNIX_EPOCH) {
            Ok(after) => after.as_nanos().cast_signed(),
            Err(before) => -before.duration().as_nanos().cast_signed(),
        };
        let second = NANOS_PER_SECOND.into();
        let seconds = nanos
            .div_euclid(second)
            .clamp(i64::MIN.into(), i64::MAX.into());
        Self::new(seconds as i64, nanos.rem_euclid(second) as u64)
    }
}

impl fmt::Display for UnixTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let since_year_zero = (self.seconds - Self::MIN.seconds) as u64;
        let (year, month, day) = date((since_year_zero / 86_400) as u32);
        let second = (since_year_zero % 86_400) as u32;

        // One is printed per record, and `write!` would cost several times as much.
        let mut text = *b"0000-00-00T00:00:00.000000000Z";
        put_decimal(&mut text[0..4], year);
        put_decimal(&mut text[5..7], month);
        put_decimal(&mut text[8..10], day);
        put_decimal(&mut text[11..13], second / 3600);
        put_decimal(&mut text[14..16], second / 60 % 60);
        put_decimal(&mut text[17..19], second % 60);
        put_decimal(&mut text[20..29], self.nanos);
        let zone = match f.precision().unwrap_or(9) {
            0 => 19,
            decimals => 20 + decimals.min(9),
        };
        text[zone] = b'Z';
        f.write_str(str::from_utf8(&text[..=zone]).map_err(|_| fmt::Error)?)
    }
}

const NANOS_PER_SECOND: u32 = 1_000_000_000;

/// The Gregorian year, month and day that lie `days` after 0000-01-01.
fn date(days: u32) -> (u32, u32, u32) {
    const DAYS_IN_400_YEARS: u32 = 146_097;
    const DAYS_IN_4_YEARS: u32 = 1461;
    // Years that begin in March end with their leap day, so each period divides
    // evenly when counted in quarter days. Starting 400 years early keeps
    // January and February of the year 0000 positive.
    let quarters = 4 * (days + DAYS_IN_400_YEARS - 60) + 3;
    let (century, quarters) = (
        quarters / DAYS_IN_400_YEARS,
        (quarters % DAYS_IN_400_YEARS) | 3,
    );
    let (year, day) = (
        100 * century + quarters / DAYS_IN_4_YEARS,
        quarters % DAYS_IN_4_YEARS / 4,
    );
    // From March on, every five months have 153 days.
    let (month, day) = ((5 * day + 2) / 153, (5 * day + 2) % 153 / 5 + 1);
    if month < 10 {
        (year - 400, month + 3, day)
    } else {
        (year - 399, month - 9, day)
    }
}

#[inline]
fn put_decimal(digits: &mut [u8], mut value: u32) {
    for digit in digits.iter_mut().rev() {
        *digit = b'0' + (value % 10) as u8;
        value /= 10;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_date_matches_a_walk_through_the_calendar() {
        let mut days = 0;
        for year in 0..=9999 {
            let leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            let lengths = [
                31,
                28 + u32::from(leap),
                31,
                30,
                31,
                30,
                31,
                31,
                30,
                31,
                30,
                31,
            ];
            for (month, length) in (1..).zip(lengths) {
                for day in 1..=length {
                    assert_eq!(date(days), (year, month, day));
                    days += 1;
                }
            }
        }
    }

    #[test]
    fn extreme_values_clamp_to_what_rfc_3339_can_say() {
        assert_eq!(
            UnixTime::new(i64::MIN, 0).to_string(),
            "0000-01-01T00:00:00.000000000Z"
        );
        assert_eq!(
            UnixTime::new(i64::MAX, u64::MAX).to_string(),
            "9999-12-31T23:59:59.999999999Z"
        );
    }

    #[test]
    fn excess_nanoseconds_carry_into_seconds() {
        let time = UnixTime::new(-2, 1_500_000_000);
        assert_eq!((time.seconds(), time.subsec_nanos()), (-1, 500_000_000));
        assert_eq!(
            (time.as_micros(), time.as_nanos()),
            (-500_000, -500_000_000)
        );
        assert_eq!(format!("{time:.0}"), "1969-12-31T23:59:59Z");
    }
}
