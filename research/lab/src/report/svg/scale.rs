//! From values to places on the canvas.

use crate::number::whole;

const MOST_TICKS: f64 = 6.0;
/// A tick of a log scale needs this much room for a label such as `0.001`.
const TICK_WIDTH: f64 = 40.0;

pub struct Scale {
    is_log: bool,
    /// On a log scale these are powers of ten.
    ends: [f64; 2],
    /// Between ticks, if there are any.
    step: Option<f64>,
    places: [f64; 2],
}

impl Scale {
    /// Holds all the values between round numbers. A linear scale starts at 0.
    pub fn fit(is_log: bool, values: impl Iterator<Item = f64>, places: [f64; 2]) -> Self {
        let values = values.map(|value| if is_log { value.log10() } else { value });
        let ranges = values
            .filter(|value| value.is_finite())
            .map(|value| [value; 2]);
        let [low, high] = ranges
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .unwrap_or([0.0, 1.0]);
        let (ends, step) = if is_log {
            let (low, high) = (low.floor(), high.ceil().max(low.floor() + 1.0));
            let most = ((places[1] - places[0]).abs() / TICK_WIDTH).min(MOST_TICKS);
            ([low, high], ((high - low) / most).ceil())
        } else {
            let least = high.max(1e-6) / MOST_TICKS;
            let decade = 10f64.powf(least.log10().floor());
            let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * decade);
            let step = steps.find(|&step| step >= least).unwrap_or(10.0 * decade);
            ([0.0, step * (high / step).ceil().max(1.0)], step)
        };
        Self {
            is_log,
            ends,
            step: Some(step),
            places,
        }
    }

    /// Puts 0, 1 and so on in the middles of equal bands.
    pub fn rows(count: usize, places: [f64; 2]) -> Self {
        Self {
            is_log: false,
            ends: [-0.5, count as f64 - 0.5],
            step: None,
            places,
        }
    }

    /// It is not finite for a value that a log scale cannot show.
    pub fn place(&self, value: f64) -> f64 {
        let value = if self.is_log { value.log10() } else { value };
        let ([low, high], [from, to]) = (self.ends, self.places);
        from + (to - from) * (value - low) / (high - low)
    }

    /// The place and the label of each.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let [low, high] = self.ends;
        let ticks = self.step.into_iter().flat_map(move |step| {
            (0..=((high - low) / step + 1e-9) as u32).map(move |i| low + f64::from(i) * step)
        });
        ticks.map(|tick| {
            let value = if self.is_log { 10f64.powf(tick) } else { tick };
            (self.place(value), label(value))
        })
    }
}

fn label(value: f64) -> String {
    match value {
        999_999.0.. => format!("{}M", label(value / 1e6)),
        9_999.0.. => format!("{}k", label(value / 1e3)),
        999.0.. => whole(value),
        _ => format!("{value:.9}")
            .trim_end_matches('0')
            .trim_end_matches('.')
            .into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(is_log: bool, values: &[f64]) -> String {
        let scale = Scale::fit(is_log, values.iter().copied(), [0.0, 300.0]);
        scale.ticks().map(|(_, label)| label + " ").collect()
    }

    #[test]
    fn ticks_are_round_and_enclose_the_values() {
        assert_eq!(labels(false, &[3.0, 95.0]), "0 20 40 60 80 100 ");
        assert_eq!(labels(false, &[0.25]), "0 0.05 0.1 0.15 0.2 0.25 ");
        assert_eq!(
            labels(true, &[0.0, 0.3, 20_000.0]),
            "0.1 1 10 100 1,000 10k 100k "
        );
        assert_eq!(labels(true, &[10.0]), "10 100 ");
    }
}
