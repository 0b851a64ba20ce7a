//! Times with their intervals.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Add, Mul};

use serde::{Deserialize, Serialize};

use crate::figure;

/// A time that was saved with no interval is taken to be uncertain by this factor.
const ASSUMED_NOISE: f64 = 1.1;

/// A value, and the range in which another run would find it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The low end and the high end.
    pub interval: [f64; 2],
}

/// The intervals of an object's times, by the names of its fields and in their units.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Intervals(BTreeMap<String, [f64; 2]>);

impl Estimate {
    /// A value that was stated, and not measured.
    pub fn exact(value: f64) -> Self {
        let interval = [value; 2];
        Self { value, interval }
    }

    /// The fastest of some runs, with an interval that reaches to their median.
    pub(crate) fn best_of(runs: impl Iterator<Item = f64>) -> Self {
        let mut runs = Vec::from_iter(runs);
        runs.sort_by(f64::total_cmp);
        let (value, interval) = (runs[0], [runs[0], runs[runs.len() / 2]]);
        Self { value, interval }
    }

    /// The ends, as multiples of the value.
    pub fn factors(self) -> [f64; 2] {
        self.interval.map(|end| end / self.value)
    }
}

impl Add for Estimate {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            value: self.value + other.value,
            interval: [0, 1].map(|end| self.interval[end] + other.interval[end]),
        }
    }
}

impl Mul<f64> for Estimate {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self {
            value: self.value * factor,
            interval: self.interval.map(|end| end * factor),
        }
    }
}

/// The value, and how far the farther end is from it: `12.3 ±8%`.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = self.factors();
        f.write_str(&figure(self.value))?;
        match 100.0 * (high - 1.0).max(1.0 - low) {
            percent if percent > 0.0 => write!(f, " ±{percent:.0}%"),
            _ => Ok(()),
        }
    }
}

impl Intervals {
    /// The value of a field, with its interval. An interval that does not hold the value, as after an
    /// edit by hand, is ignored.
    pub fn around(&self, field: &str, value: f64) -> Estimate {
        let saved = self
            .0
            .get(field)
            .filter(|[low, high]| (*low..=*high).contains(&value));
        let interval = *saved.unwrap_or(&[value / ASSUMED_NOISE, value * ASSUMED_NOISE]);
        Estimate { value, interval }
    }

    /// Notes the interval of a field, and gives the value for that field.
    pub(crate) fn keep(&mut self, field: &str, estimate: impl Into<Estimate>) -> f64 {
        let estimate = estimate.into();
        self.0.insert(field.into(), estimate.interval);
        estimate.value
    }
}

/// `estimate!(row.sign_us)` is that field's [`Estimate`], and `estimate!(row.table_ms?)` an optional one.
#[macro_export]
macro_rules! estimate {
    ($row:ident . $field:ident) => {
        $row.intervals.around(stringify!($field), $row.$field)
    };
    ($row:ident . $field:ident ?) => {
        $row.$field
            .map(|value| $row.intervals.around(stringify!($field), value))
    };
}

/// `keep!(row.sign_us = timing)` sets the field and its interval.
macro_rules! keep {
    ($row:ident . $field:ident = $estimate:expr) => {{
        let estimate = $estimate;
        $row.$field = $row.intervals.keep(stringify!($field), estimate).into();
    }};
}
pub(crate) use keep;
