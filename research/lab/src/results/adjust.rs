//! Changing results as a whole: scaling their times, widening their intervals, and joining two files.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Results, is_time};
use crate::bounds::{OutOfRange, within};

impl Results {
    /// Whether a processor could be this many times as slow as another.
    pub fn check_scale(factor: f64) -> Result<(), OutOfRange> {
        within("the scale", factor, [0.01, 1000.0], "")
    }

    /// Keeps only the schemes that have these names, in their order, but every price.
    pub fn keep_only(&mut self, names: &[String]) {
        let place = |name: &String| names.iter().position(|own| own == name);
        for dropped in self
            .schemes
            .extract_if(.., |it| place(&it.scheme).is_none())
        {
            if dropped.built_in_name().is_none() {
                self.files.retain(|cost| cost.scheme != dropped.scheme);
            }
            if let Some(curve) = dropped.curve().filter(|_| !dropped.operations.is_empty()) {
                self.operations.insert(curve.into(), dropped.operations);
            }
        }
        self.schemes.sort_by_key(|it| place(&it.scheme));
    }

    /// The same on a processor that takes `factor` times as long for everything.
    pub fn scaled(&self, factor: f64) -> Result<Self, OutOfRange> {
        let scale = factor * self.machine.scale.unwrap_or(1.0);
        Self::check_scale(factor).and(Self::check_scale(scale))?;
        let mut scaled = edited(self, is_time, &|time| multiply(time, factor));
        scaled.machine.scale = Some(scale).filter(|&scale| scale != 1.0);
        Ok(scaled)
    }

    /// One set of results for each machine, in order. Results from one machine that share no scheme
    /// are parts of one set.
    pub fn by_machine(all: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut machines = Vec::<Self>::new();
        for results in all {
            let is_part = |whole: &&mut Self| {
                let is_new = |it: &crate::measure::Measurement| whole.scheme(&it.scheme).is_none();
                whole.machine.is_like(&results.machine) && results.schemes.iter().all(is_new)
            };
            match machines.iter_mut().find(is_part) {
                Some(whole) => whole.take(results),
                None => machines.push(results),
            }
        }
        machines
    }

    /// Adds the schemes of `part`, and any sweep that only it has.
    fn take(&mut self, mut part: Self) {
        fn fill<T>(own: &mut Vec<T>, other: Vec<T>) {
            if own.is_empty() {
                *own = other;
            }
        }
        if part.machine.busy_warning().is_some() {
            self.machine.run = part.machine.run;
        }
        self.schemes.extend(part.schemes);
        fill(&mut self.batches, part.batches);
        fill(&mut self.batch_sizes, part.batch_sizes);
        fill(&mut self.shapes, part.shapes);
        part.files
            .retain(|cost| self.files.iter().all(|own| own.scheme != cost.scheme));
        self.files.extend(part.files);
        for (curve, operations) in part.operations {
            self.operations.entry(curve).or_insert(operations);
        }
    }
}

/// The same with each interval's ends moved outward by this factor.
pub(crate) fn widened<T: Serialize + DeserializeOwned>(whole: &T, factor: f64) -> T {
    edited(whole, |field| field == "intervals", &|intervals| {
        for interval in intervals
            .as_object_mut()
            .into_iter()
            .flat_map(|it| it.values_mut())
        {
            multiply(&mut interval[0], factor.recip());
            multiply(&mut interval[1], factor);
        }
    })
}

/// Edits each such field of the saved form, however deep, so that no field can be forgotten.
fn edited<T: Serialize + DeserializeOwned>(
    whole: &T,
    is_wanted: fn(&str) -> bool,
    edit: &dyn Fn(&mut Value),
) -> T {
    fn walk(value: &mut Value, is_wanted: fn(&str) -> bool, edit: &dyn Fn(&mut Value)) {
        for item in value.as_array_mut().into_iter().flatten() {
            walk(item, is_wanted, edit);
        }
        for (field, value) in value.as_object_mut().into_iter().flatten() {
            match is_wanted(field) {
                true => edit(value),
                false => walk(value, is_wanted, edit),
            }
        }
    }
    let mut value = serde_json::to_value(whole).expect("plain data");
    walk(&mut value, is_wanted, edit);
    serde_json::from_value(value).expect("only numbers have changed")
}

/// Multiplies every number within a value.
fn multiply(value: &mut Value, factor: f64) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| multiply(item, factor)),
        Value::Object(fields) => fields.values_mut().for_each(|item| multiply(item, factor)),
        _ => *value = value.as_f64().map(|number| number * factor).into(),
    }
}
