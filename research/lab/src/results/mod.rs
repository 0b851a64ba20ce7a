//! Measurements as they are saved, to be loaded on any machine.

mod adjust;
mod file;
mod machine;

use std::collections::BTreeMap;
use std::io::{self, Read};

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use self::adjust::widened;
pub use self::file::{check_room, check_writable};
pub use self::machine::{Machine, Run};

use crate::measure::sweeps::{BatchCost, BatchSizeCost, FileCost, ShapeCost};
use crate::measure::{Measurement, Origin, canonical_name, is_built_in};
use crate::operations::Operation;
use crate::{Cost, Estimate};

const FORMAT: &str = "roadseal-measurements";
const VERSION: u64 = 1;
/// Some forty times what all the schemes take.
const MOST_BYTES: u64 = 8 << 20;

/// What one machine measured. A sweep that was not run is empty.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Results {
    format: String,
    version: u64,
    /// Where.
    pub machine: Machine,
    /// Each scheme.
    pub schemes: Vec<Measurement>,
    /// ECDSA* batches against their forgeries.
    #[serde(default)]
    pub batches: Vec<BatchCost>,
    /// The same against their size.
    #[serde(default)]
    pub batch_sizes: Vec<BatchSizeCost>,
    /// SCRA against its shape.
    #[serde(default)]
    pub shapes: Vec<ShapeCost>,
    /// Signing against a file's size.
    #[serde(default)]
    pub files: Vec<FileCost>,
    /// By curve, the operations that no scheme's measurement holds. They price a cost file.
    #[serde(default)]
    pub operations: BTreeMap<String, Vec<Operation>>,
}

/// Why measurements could not be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// They could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is of another kind.
    #[error("it does not hold saved measurements; `roadseal lab measure --save` writes those")]
    Foreign,
    /// A later roadseal wrote it.
    #[error("its format is version {0}, and this roadseal reads version {VERSION}")]
    Version(u64),
    /// It is cut short, or a value is missing or impossible.
    #[error("it is damaged: {0}")]
    Damaged(String),
}

impl Results {
    /// None yet, on this machine.
    pub fn here() -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            machine: Machine::this(),
            schemes: Vec::new(),
            batches: Vec::new(),
            shapes: Vec::new(),
            files: Vec::new(),
            batch_sizes: Vec::new(),
            operations: BTreeMap::new(),
        }
    }

    /// Reads what [`Self::to_json`] wrote. No text in the result has a control character.
    pub fn load(reader: impl Read) -> Result<Self, LoadError> {
        let mut bytes = Vec::new();
        reader.take(MOST_BYTES).read_to_end(&mut bytes)?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let damaged = |error: serde_json::Error| LoadError::Damaged(error.to_string());
        let value: Value = match serde_json::from_slice(json) {
            Err(error) if String::from_utf8_lossy(json).contains(FORMAT) => {
                return Err(damaged(error));
            }
            parsed => parsed.map_err(|_| LoadError::Foreign)?,
        };
        match (value["format"].as_str(), value["version"].as_u64()) {
            (Some(FORMAT), Some(VERSION)) => check("the file", &value)?,
            (Some(FORMAT), Some(version)) => return Err(LoadError::Version(version)),
            _ => return Err(LoadError::Foreign),
        }
        let mut results: Self = serde_json::from_slice(json).map_err(damaged)?;
        for measured in &mut results.schemes {
            // Such a row was added by hand.
            if measured.origin == Origin::BuiltIn && !is_built_in(&measured.scheme) {
                measured.origin = Origin::Supplied;
            }
            let impossible = |error| LoadError::Damaged(format!("{}: {error}", measured.scheme));
            Cost::from(&*measured).check().map_err(impossible)?;
        }
        Ok(results)
    }

    /// The saved form.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("plain data") + "\n"
    }

    /// What to tell whoever puts them into a model.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        let no_road = "These measurements have no times from a road, so the models count batches and \
            certificates only for the standard. Measure again.";
        (self.lack_a_road().then(|| no_road.into()).into_iter()).chain(self.machine.busy_warning())
    }

    /// Whether they are from a release that timed no scheme on a road.
    fn lack_a_road(&self) -> bool {
        let should_have = |name: &str| name != "ecdsa:secp256k1";
        let lacks = |it: &Measurement| {
            it.road_verify_us.is_none() && it.built_in_name().is_some_and(should_have)
        };
        self.schemes.iter().any(lacks)
    }

    /// A scheme's measurement, by any spelling of its name.
    pub fn scheme(&self, name: &str) -> Option<&Measurement> {
        let find = |name: &str| self.schemes.iter().find(|measured| measured.scheme == name);
        find(name).or_else(|| find(&canonical_name(name)?))
    }

    /// The operations on a curve, or none if they were not measured.
    pub fn operations_on(&self, curve: &str) -> &[Operation] {
        let with_schemes = self.schemes.iter().filter(|it| it.curve() == Some(curve));
        let mut lists = with_schemes
            .map(|it| &it.operations)
            .chain(self.operations.get(curve));
        lists.find(|list| !list.is_empty()).map_or(&[], |list| list)
    }

    /// Microseconds for one operation on a curve, if it was measured.
    pub fn price(&self, curve: &str, name: &str) -> Option<Estimate> {
        let operation = self
            .operations_on(curve)
            .iter()
            .find(|it| it.name == name)?;
        // A scheme that is measured has its median, so one that is priced must not have its best case.
        Some((operation.intervals).around(
            "micros",
            operation.median_micros.unwrap_or(operation.micros),
        ))
    }
}

/// Whether a field of the saved form holds a time.
fn is_time(field: &str) -> bool {
    ["_us", "_ms", "micros"]
        .iter()
        .any(|end| field.ends_with(end))
}

/// Holds every value to what a measurement can be, so that nothing later need doubt one.
fn check(field: &str, value: &Value) -> Result<(), LoadError> {
    let is_possible = match value {
        Value::Object(fields) => {
            return fields
                .iter()
                .try_for_each(|(field, value)| check(field, value));
        }
        Value::Array(items) => return items.iter().try_for_each(|item| check(field, item)),
        Value::Number(number) => {
            // A cost file need not say how long a key takes to make.
            let is_positive = is_time(field) && field != "keygen_us" || field == "scale";
            let least = if is_positive { 1e-6 } else { 0.0 };
            number
                .as_f64()
                .is_some_and(|number| (least..1e12).contains(&number))
        }
        Value::String(text) => !text.contains(char::is_control),
        Value::Null | Value::Bool(_) => true,
    };
    let complaint = || {
        format!(
            "{} cannot be {}",
            field.escape_debug(),
            value.to_string().replace(char::is_control, "?")
        )
    };
    is_possible
        .then_some(())
        .ok_or_else(|| LoadError::Damaged(complaint()))
}
