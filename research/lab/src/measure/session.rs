//! One run of measurements, step by step.

use std::ops::Range;

use roadseal_schemes::{Own, Scheme, Secures};

use super::noise::Watch;
use super::signatures::{self, Kind};
use super::{Comparison, Error, Measurement, Origin, protocol, road, sweeps};
use crate::estimate::keep;
use crate::operations::{self, P256};
use crate::results::{Results, widened};
use crate::{Deployment, estimate};

/// Measures one thing after another, and watches the machine meanwhile.
pub struct Session {
    depth: Depth,
    results: Results,
    watch: Watch,
    /// For each scheme, the probes from just before it was measured to just after.
    spans: Vec<Range<usize>>,
}

/// How many samples to take of what is slow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// Few enough for a whole report in five minutes, and no comparison of BLS with its peers.
    Brief,
    /// About twice as many, and the comparisons.
    Full,
}

/// A scheme to measure.
#[derive(Clone)]
pub enum Subject {
    /// One that is built in or registered, by the name that [`names`](super::names) gives.
    Named(String),
    /// A Python class.
    Python(Own),
}

/// Something to measure. A step takes from a fraction of a second to half a minute.
#[derive(Clone)]
pub enum Step {
    /// A scheme's times and sizes.
    Scheme(Subject),
    /// The operations on a curve, unless an earlier step has measured them.
    Operations(&'static str),
    /// ECDSA* batches against their forgeries and their size.
    Batches,
    /// SCRA against its shape.
    Shapes,
    /// A scheme against a file's size.
    Files(Subject),
}

impl Depth {
    /// How many times a table is built, and a batch of 444 is timed.
    pub(super) fn repeats(self) -> usize {
        if self == Self::Brief { 2 } else { 4 }
    }

    /// The fewest rounds that are timed on the road.
    pub(super) fn rounds(self) -> usize {
        if self == Self::Brief { 3 } else { 6 }
    }
}

impl Subject {
    /// The scheme's name.
    pub fn name(&self) -> String {
        match self {
            Self::Named(name) => name.clone(),
            Self::Python(own) => own.name(),
        }
    }

    fn own(&self) -> Option<Own> {
        match self {
            Self::Named(name) => Own::named(name),
            Self::Python(own) => Some(own.clone()),
        }
    }

    fn scheme(&self) -> Result<Box<dyn Scheme>, Error> {
        Ok(match self {
            Self::Named(name) => roadseal_schemes::find(name)?,
            Self::Python(own) => Box::new(own.clone()),
        })
    }
}

impl Step {
    /// These schemes, and the prices that any cost file may want. With `sweeps`, also each sweep that
    /// belongs to one of the schemes. A scheme from outside always has its files timed, so that saved
    /// measurements can put it in every plot.
    pub fn plan(subjects: &[Subject], sweeps: bool) -> Vec<Self> {
        let has = |prefixes: &[&str]| {
            let mut names = subjects
                .iter()
                .filter(|it| it.own().is_none())
                .map(Subject::name);
            sweeps && names.any(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)))
        };
        let mut steps = vec![Self::Operations(P256)];
        steps.extend(subjects.iter().cloned().map(Self::Scheme));
        steps.extend(has(&["ecdsa", "1609.2"]).then_some(Self::Batches));
        steps.extend(has(&["scra"]).then_some(Self::Shapes));
        if has(&["ecdsa", "bls"]) {
            steps.extend(Self::usual_files());
        }
        let outsiders = subjects.iter().filter(|it| it.own().is_some());
        steps.extend(outsiders.cloned().map(Self::Files));
        steps
    }

    /// Files under the paper's BLS, a safe BLS and ECDSA.
    pub(crate) fn usual_files() -> [Self; 3] {
        ["bls-weil", "bls:bls12-381", "ecdsa:p256"]
            .map(|name| Self::Files(Subject::Named(name.into())))
    }

    /// For a progress bar or an error.
    pub fn name(&self) -> String {
        match self {
            Self::Scheme(subject) => subject.name(),
            Self::Operations(curve) => format!("operations on {curve}"),
            Self::Batches => "batches".into(),
            Self::Shapes => "SCRA's shapes".into(),
            Self::Files(subject) => format!("files under {}", subject.name()),
        }
    }
}

impl Session {
    /// Starts the clock.
    pub fn new(depth: Depth) -> Self {
        Self {
            depth,
            results: Results::here(),
            watch: Watch::start(),
            spans: Vec::new(),
        }
    }

    /// A step that fails adds nothing, and the next can still be run.
    pub fn run(&mut self, step: &Step) -> Result<(), crate::Error> {
        self.watch.probe();
        let name = step.name();
        (self.try_to_run(step)).map_err(|source| crate::Error::Measuring { name, source })
    }

    /// What was measured, with the machine's drift in every interval.
    pub fn finish(mut self) -> Results {
        self.watch.probe();
        let schemes = std::mem::take(&mut self.results.schemes)
            .into_iter()
            .zip(self.spans);
        let mut results = widened(&self.results, self.watch.factor(0..0));
        results.schemes = schemes
            .map(|(row, span)| widened(&row, self.watch.factor(span)))
            .collect();
        results.machine.run = Some(self.watch.run());
        results
    }

    fn try_to_run(&mut self, step: &Step) -> Result<(), Error> {
        match step {
            Step::Scheme(subject) => {
                let first_probe = self.watch.count() - 1;
                let mut row = match subject.own() {
                    Some(own) => self.outsider(&own, matches!(subject, Subject::Python(_)))?,
                    None => self.built_in(subject)?,
                };
                (row.device, row.cpu) = ("cpu".into(), self.results.machine.cpu.clone());
                self.results.schemes.push(row);
                // The next step starts with a probe, and so does the end.
                self.spans.push(first_probe..self.watch.count() + 1);
            }
            Step::Operations(curve) => self.add_operations(curve),
            Step::Batches => {
                self.results.batches = sweeps::batches()?;
                self.results.batch_sizes = sweeps::batch_sizes()?;
            }
            Step::Shapes => self.results.shapes = sweeps::shapes(self.depth)?,
            // A scheme that has failed its checks gets no time of any kind.
            Step::Files(subject)
                if subject.own().is_some() && self.results.scheme(&subject.name()).is_none() => {}
            Step::Files(subject) => self
                .results
                .files
                .extend(sweeps::files(&*subject.scheme()?)?),
        }
        Ok(())
    }

    fn built_in(&mut self, subject: &Subject) -> Result<Measurement, Error> {
        let name = subject.name();
        let mut row = match protocol(&name) {
            Some((_, measure)) => measure()?,
            None => signatures::measure(&*subject.scheme()?, Kind::default(), self.depth)?,
        };
        row.backend = backend(&name)
            .unwrap_or(&self.results.machine.backend)
            .into();
        row.scheme = name;
        self.add_road(&mut row)?;
        if let Some(curve) = row.curve() {
            self.add_curve(curve, &mut row);
        }
        Ok(row)
    }

    fn outsider(&mut self, own: &Own, is_python: bool) -> Result<Measurement, Error> {
        let secures = own.claims().secures;
        let has_group_key = secures == Secures::GroupKey;
        let kind = Kind {
            has_group_key,
            is_off_the_wire: is_python || has_group_key,
        };
        let mut row = signatures::measure(own, kind, self.depth)?;
        (row.scheme, row.secures) = (own.name(), Some(secures.into()));
        (row.origin, row.backend) = match is_python {
            true => (Origin::Python, "Python".into()),
            false => (Origin::Rust, "its own".into()),
        };
        if !kind.is_off_the_wire {
            self.add_road(&mut row)?;
            return Ok(row);
        }
        let note = "It is not on the wire. Its road is timed from bytes, with no frame to read and no rule to apply.";
        row.notes.push(note.into());
        if has_group_key {
            row.public_key_bytes = 0;
            row.set_bytes(row.signature_bytes, 0, 1);
        } else {
            road::add_sizes_by_rule(&mut row);
            self.add_operations(P256);
            let certificate =
                (self.results.price(P256, "ECDSA verify")).expect("it was just measured");
            keep!(
                row.road_first_us =
                    estimate!(row.first_verify_us?).unwrap_or_default() + certificate
            );
        }
        Ok(row)
    }

    /// `1609.2-unknown` and `1609.2-library` have roads of their own.
    fn add_road(&mut self, row: &mut Measurement) -> Result<(), Error> {
        let named = |name| Deployment::named(name).map_err(Error::standard);
        self.watch.probe();
        match &*row.scheme.clone() {
            "1609.2-unknown" | "1609.2-library" => Ok(()),
            "ecdsa:secp256k1" => {
                let note = "No message can have this curve. Its packets are given P-256's sizes.";
                row.notes.push(note.into());
                road::add_sizes(row, named("ecdsa:p256")?)
            }
            scheme => {
                road::add_times(row, named(scheme)?, self.depth.rounds())?;
                self.watch.probe();
                if row
                    .built_in_name()
                    .is_some_and(|name| name.starts_with("ecdsa"))
                {
                    let note = "On the road it is roadseal that verifies. The other times are a library's.";
                    row.notes.push(note.into());
                }
                road::add_sizes(row, named(scheme)?)
            }
        }
    }

    fn add_operations(&mut self, curve: &str) {
        if self.results.operations_on(curve).is_empty() {
            let operations = operations::measure(curve).unwrap_or_default();
            self.results.operations.insert(curve.into(), operations);
        }
    }

    fn add_curve(&self, curve: &'static str, row: &mut Measurement) {
        if self.results.operations_on(curve).is_empty() {
            row.operations = operations::measure(curve).unwrap_or_default();
        }
        // The curves' comparisons are all of BLS.
        if row.scheme.starts_with("bls") && self.depth == Depth::Full {
            let ours = |theirs: operations::Comparison| {
                Comparison::new(
                    (theirs.name, theirs.micros),
                    (theirs.peer, theirs.peer_micros),
                )
            };
            row.comparisons
                .extend(operations::compare(curve).into_iter().map(ours));
        }
    }
}

/// What does a scheme's arithmetic, unless it is the kernel that `roadseal verify` would choose.
fn backend(scheme: &str) -> Option<&'static str> {
    Some(match scheme {
        "1609.2" | "1609.2-implicit" | "1609.2-unknown" => return None,
        "1609.2-library" | "ecdsa:p256" | "ecdsa:p384" => "aws-lc",
        "ed25519" | "ml-dsa-44" | "ml-dsa-65" => "aws-lc",
        "fn-dsa-512" => "fn-dsa",
        _ if scheme.starts_with("scra-rsa") => "aws-lc",
        "ecdsa:secp256k1" => "libsecp256k1",
        "tesla" => "aws-lc, RustCrypto",
        "ecdsa:brainpool256" | "ecdsa:brainpool384" | "hash-chain" | "tesla-mac" | "2flip" => {
            "RustCrypto"
        }
        _ if scheme.starts_with("scra-bgls") || scheme.ends_with("bls12-381") => "blst",
        _ if scheme.starts_with("scra") => "roadseal-scra",
        _ => "roadseal-pairing",
    })
}
