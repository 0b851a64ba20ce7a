//! One machine's measurements, with what they mean.

use super::{Answer, Setting};
use crate::Error;
use crate::measure::Measurement;
use crate::results::Results;

/// A scheme's measurement and its answer.
pub type Row<'a> = (&'a Measurement, &'a Answer);

pub struct Study<'a> {
    pub results: &'a Results,
    pub setting: &'a Setting,
    /// For each of the results' schemes.
    pub answers: Vec<Answer>,
}

impl<'a> Study<'a> {
    pub fn new(results: &'a Results, setting: &'a Setting) -> Result<Self, Error> {
        let answers = results.schemes.iter().map(|it| {
            Answer::new(it, setting)
                .map_err(|error| Error::Usage(format!("{}: {error}", it.scheme)))
        });
        Ok(Self {
            results,
            setting,
            answers: answers.collect::<Result<_, _>>()?,
        })
    }

    /// In the order of the measurements.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.results.schemes.iter().zip(&self.answers)
    }

    /// By family, and within a family the fastest first.
    pub fn sorted(&self) -> Vec<Row<'_>> {
        let mut rows = Vec::from_iter(self.rows());
        rows.sort_by(|(_, a), (_, b)| a.time().value.total_cmp(&b.time().value));
        rows.sort_by_cached_key(|(measured, _)| measured.family());
        rows
    }

    pub fn row(&self, name: &str) -> Option<Row<'_>> {
        self.rows().find(|(measured, _)| measured.scheme == name)
    }

    /// The rows for a plot: the `usual` schemes, with other built-in ones in place of any that were not
    /// measured, and then every scheme from outside.
    pub fn chosen(&self, usual: &[&str]) -> Vec<Row<'_>> {
        let present = usual.iter().filter_map(|name| self.row(name));
        let is_other = |(measured, _): &Row| {
            measured
                .built_in_name()
                .is_some_and(|name| !usual.contains(&name))
        };
        let built_in = present
            .chain(self.rows().filter(is_other))
            .take(usual.len());
        built_in.chain(self.outsiders()).collect()
    }

    pub fn outsiders(&self) -> impl Iterator<Item = Row<'_>> {
        self.rows()
            .filter(|(measured, _)| measured.built_in_name().is_none())
    }

    /// The most microseconds for each message that the headline's road allows, if it allows any.
    pub fn allowed_us(&self) -> Option<f64> {
        let share = self.answers.first()?.headline.channel.demanded_share();
        let outcome = self
            .setting
            .headline_road(share)
            .outcome(&crate::Cost::given(1.0))
            .ok()?;
        Some(1e3 * outcome.safe_verify_ms?.min(outcome.sustainable_verify_ms))
    }
}
