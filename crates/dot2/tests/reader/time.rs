//! The standards' clock against the calendar.

use roadseal_dot2::Time64;

const SECOND: i64 = 1_000_000;

/// The Unix microseconds at which a month starts, by counting days.
fn start_of(year: i64, month: usize) -> i64 {
    const DAYS: [i64; 12] = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let leap_day = |year: i64| i64::from(year % 4 == 0);
    let years: i64 = (1970..year).map(|year| 365 + leap_day(year)).sum();
    let months = DAYS[..month - 1].iter().sum::<i64>() + if month > 2 { leap_day(year) } else { 0 };
    (years + months) * 86_400 * SECOND
}

#[test]
fn the_clock_starts_with_2004() {
    let epoch = start_of(2004, 1);
    assert_eq!(Time64::from_unix_micros(epoch), Some(Time64(0)));
    assert_eq!(Time64(0).unix_micros(), epoch);
    assert_eq!(Time64::from_unix_micros(epoch - 1), None);
    assert_eq!(Time64::from_unix_micros(i64::MIN), None);
}

#[test]
fn each_leap_second_is_counted_from_the_microsecond_after_it() {
    let steps = [(2006, 1), (2009, 1), (2012, 7), (2015, 7), (2017, 1)];
    for (before, (year, month)) in (0..).zip(steps) {
        let step = start_of(year, month);
        let count = |unix, leaps: i64| Time64((unix - start_of(2004, 1) + leaps * SECOND) as u64);
        for (unix, leaps) in [
            (step - 1, before),
            (step, before + 1),
            (step + 1, before + 1),
        ] {
            assert_eq!(Time64::from_unix_micros(unix), Some(count(unix, leaps)));
            assert_eq!(count(unix, leaps).unix_micros(), unix);
        }
        for into_the_leap in [0, SECOND - 1] {
            let unix = step + into_the_leap;
            assert_eq!(count(unix, before).unix_micros(), unix);
        }
        assert_eq!(count(step - 1, before).age_at(step), i128::from(SECOND + 1));
    }
}

#[test]
fn extreme_times_do_not_overflow() {
    assert_eq!(Time64(u64::MAX).unix_micros(), i64::MAX);
    assert!(Time64(u64::MAX).age_at(i64::MIN) < -i128::from(u64::MAX));
    let last = Time64::from_unix_micros(i64::MAX).unwrap();
    assert_eq!(last.unix_micros(), i64::MAX);
}
