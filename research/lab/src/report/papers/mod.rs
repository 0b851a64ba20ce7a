//! Each paper's published figures, beside our reproduction and our measurement.
//!
//! A column that is headed "published" holds a constant from this module, and no other column does.

mod braking;
mod hash_chain;
mod signatures;

pub use self::braking::{BRAKING_TIMES_MS, ending};
pub use self::hash_chain::SOFTWARE_1609;
pub use self::signatures::{BATCH_BREAK_EVEN, BATCH_EXPIRY_S, FILE_TIMES, SCRA_TABLES_MB};

use clap::ValueEnum;

use super::table::Table;
use crate::measure::{Step, Subject, names};
use crate::results::Results;
use crate::{OutOfRange, figure};

/// A paper that the lab can reproduce.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Publication {
    /// Baee and others: pairings, and the two cars
    #[value(alias = "baee")]
    Braking,
    /// Abdel Hakeem and others: MAC protocols on a channel
    #[value(alias = "abdel-hakeem")]
    HashChain,
    /// Naskar and others: faults in ECDSA* batches
    #[value(aliases = ["naskar", "batch"])]
    Batches,
    /// Yavuz and others: signing from a table
    #[value(alias = "yavuz")]
    Scra,
    /// Luc and others: signing files with the Weil pairing
    #[value(aliases = ["luc", "weil-bls"])]
    BlsWeil,
}

pub struct Paper {
    pub topic: &'static str,
    pub authors: &'static str,
    pub title: &'static str,
    pub tables: Vec<Table>,
    /// The ids of the plots that remake its figures.
    pub plots: &'static [&'static str],
    pub differences: &'static [&'static str],
}

impl Publication {
    /// The schemes that its tables and figures have.
    pub fn schemes(self) -> Vec<String> {
        let starts: &[&str] = match self {
            Self::Braking => &["bls:", "bb:", "zss:", "bgls:"],
            Self::HashChain => &["1609.2", "hash-chain", "tesla", "2flip"],
            Self::Scra => &["scra", "ecdsa:p256"],
            Self::Batches | Self::BlsWeil => &[],
        };
        let is_its = |name: &String| starts.iter().any(|start| name.starts_with(start));
        names().into_iter().filter(is_its).collect()
    }

    /// What to measure for it, with these schemes.
    pub fn steps(self, subjects: &[Subject]) -> Vec<Step> {
        let mut steps = Step::plan(subjects, false);
        match self {
            Self::Batches => steps.push(Step::Batches),
            Self::Scra => steps.push(Step::Shapes),
            Self::BlsWeil => steps.extend(Step::usual_files()),
            Self::Braking | Self::HashChain => {}
        }
        steps
    }

    pub(super) fn all(results: &Results) -> Result<Vec<Paper>, OutOfRange> {
        Self::value_variants()
            .iter()
            .map(|it| it.paper(results))
            .collect()
    }

    pub(super) fn paper(self, results: &Results) -> Result<Paper, OutOfRange> {
        Ok(match self {
            Self::Braking => braking::paper(results)?,
            Self::HashChain => hash_chain::paper(results)?,
            Self::Batches => signatures::batches(results),
            Self::Scra => signatures::scra(results),
            Self::BlsWeil => signatures::files(results),
        })
    }
}

/// A dash stands for what was not measured, or not published.
pub fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or("–".into(), |value| value.to_string())
}

fn optional(number: Option<f64>) -> String {
    or_dash(number.map(figure))
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}
