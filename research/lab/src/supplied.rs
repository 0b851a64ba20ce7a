//! Cost files: a scheme that nothing here runs, stated as a paper would state it.
//!
//! A task is a time, or counts of operations that a machine's measurements price, or a sum of both.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;
use serde::Deserialize;

use crate::bounds::within;
use crate::estimate::keep;
use crate::measure::{Class, Measurement, Origin, SENDERS, Step};
use crate::operations::P256;
use crate::results::Results;
use crate::{Cost, Error, Estimate};

const VERSION: u32 = 1;
const MOST_BYTES: u64 = 1 << 16;
const USUAL_CURVE: &str = "bls12-381";

/// What a task can count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Unit {
    Ms,
    Us,
    Pairing,
    G1Mult,
    G1MultBase,
    G2Mult,
    G2MultBase,
    GtPower,
    HashToG1,
    HashToG2,
    EcMult,
    EcMultBase,
    EcAdd,
    Hash,
    Hmac,
    EcdsaSign,
    EcdsaVerify,
}

enum Price {
    Micros(f64),
    /// An operation on the file's pairing curve.
    OnCurve(&'static str),
    OnP256(&'static str),
}

type Task = BTreeMap<Unit, f64>;

/// A cost file that has been checked.
#[derive(Clone, Debug)]
pub struct CostFile {
    path: PathBuf,
    curve: &'static str,
    stated: Stated,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stated {
    #[serde(rename = "version")]
    _version: u32,
    name: String,
    source: Option<String>,
    secures: Class,
    security_bits: Option<u16>,
    curve: Option<String>,
    added_bytes: u16,
    #[serde(default)]
    certificate_bytes: u16,
    certificate_every: Option<u32>,
    sign: Task,
    verify: Task,
    /// Beyond `verify`.
    first: Option<Task>,
    batch_each: Option<Task>,
    batch_once: Option<Task>,
}

/// What a file of any version has.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl Unit {
    fn price(self) -> Price {
        match self {
            Self::Ms => Price::Micros(1e3),
            Self::Us => Price::Micros(1.0),
            Self::Pairing => Price::OnCurve("pairing"),
            Self::G1Mult => Price::OnCurve("G1 mult, any point"),
            Self::G1MultBase => Price::OnCurve("G1 mult, generator"),
            Self::G2Mult => Price::OnCurve("G2 mult, any point"),
            Self::G2MultBase => Price::OnCurve("G2 mult, generator"),
            Self::GtPower => Price::OnCurve("GT power"),
            Self::HashToG1 => Price::OnCurve("hash to G1"),
            Self::HashToG2 => Price::OnCurve("hash to G2"),
            Self::EcMult => Price::OnP256("mult, any point"),
            Self::EcMultBase => Price::OnP256("mult, generator"),
            Self::EcAdd => Price::OnP256("add"),
            Self::Hash => Price::OnP256("SHA-256"),
            Self::Hmac => Price::OnP256("HMAC-SHA256"),
            Self::EcdsaSign => Price::OnP256("ECDSA sign"),
            Self::EcdsaVerify => Price::OnP256("ECDSA verify"),
        }
    }
}

impl CostFile {
    /// Reads and checks a file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let (file, mut bytes) = (File::open(path).map_err(Error::io(path))?, Vec::new());
        let mut text = DecodeReaderBytes::new(file).take(MOST_BYTES);
        if text.read_to_end(&mut bytes).map_err(Error::io(path))? as u64 == MOST_BYTES {
            return Err(Error::in_file(path, "it is too long for a cost file"));
        }
        Self::parse(&String::from_utf8_lossy(&bytes), path)
    }

    /// The same from its text. `path` is for errors.
    pub fn parse(text: &str, path: &Path) -> Result<Self, Error> {
        let refused = |problem: String| {
            Error::in_file(path, format_args!("not a valid cost file: {problem}"))
        };
        let at_line = |error: toml::de::Error| match error.span().filter(|span| span.end > 0) {
            Some(span) => {
                let line = 1 + text
                    .bytes()
                    .take(span.start)
                    .filter(|&byte| byte == b'\n')
                    .count();
                refused(format!("line {line}: {}", error.message()))
            }
            None => refused(error.message().into()),
        };
        let Versioned { version } = toml::from_str(text).map_err(at_line)?;
        if version != VERSION {
            return Err(refused(format!(
                "it is version {version}, and this roadseal reads version {VERSION}"
            )));
        }
        let stated: Stated = toml::from_str(text).map_err(at_line)?;
        let curve = stated.check().map_err(refused)?;
        Ok(Self {
            path: path.into(),
            curve,
            stated,
        })
    }

    /// Reads each file. No two may name one scheme.
    pub fn open_all(paths: &[PathBuf]) -> Result<Vec<Self>, Error> {
        let mut files = Vec::<Self>::new();
        for path in paths {
            let file = Self::open(path)?;
            if files.iter().any(|other| other.name() == file.name()) {
                return Err(Error::in_file(
                    path,
                    format_args!("another cost file is named {} too", file.name()),
                ));
            }
            files.push(file);
        }
        Ok(files)
    }

    /// Its scheme's name.
    pub fn name(&self) -> &str {
        &self.stated.name
    }

    /// What must be measured to price it.
    pub fn steps(&self) -> impl Iterator<Item = Step> {
        let on_p256 = self
            .stated
            .prices()
            .any(|it| matches!(it, Price::OnP256(_)));
        let curves = [on_p256.then_some(P256), self.pairing_curve()];
        curves.into_iter().flatten().map(Step::Operations)
    }

    /// Adds its scheme to a machine's results, at that machine's prices, in place of any earlier copy.
    pub fn add_to(&self, results: &mut Results) -> Result<(), Error> {
        let row = self.priced(results)?;
        Cost::from(&row)
            .check()
            .map_err(|error| Error::in_file(&self.path, error))?;
        match results
            .schemes
            .iter_mut()
            .find(|it| it.scheme == row.scheme)
        {
            Some(earlier) if earlier.origin == Origin::Supplied => *earlier = row,
            Some(_) => {
                return Err(Error::in_file(
                    &self.path,
                    format_args!("a measured scheme is named {} too", row.scheme),
                ));
            }
            None => results.schemes.push(row),
        }
        Ok(())
    }

    fn pairing_curve(&self) -> Option<&'static str> {
        (self
            .stated
            .prices()
            .any(|it| matches!(it, Price::OnCurve(_))))
        .then_some(self.curve)
    }

    fn priced(&self, results: &Results) -> Result<Measurement, Error> {
        let stated = &self.stated;
        let is_counted = self.steps().next().is_some();
        let how = match is_counted {
            true => "Its counts of operations are priced by this machine's times for them.",
            false => "Its times are as stated, and are not this machine's.",
        };
        let source =
            (stated.source.as_ref()).map_or(String::new(), |source| format!(" Source: {source}"));
        let mut row = Measurement {
            scheme: stated.name.clone(),
            origin: Origin::Supplied,
            secures: Some(stated.secures),
            security_bits: stated.security_bits,
            priced_on: self.pairing_curve().map(Into::into),
            device: "cpu".into(),
            cpu: if is_counted {
                results.machine.cpu.clone()
            } else {
                "supplied".into()
            },
            backend: "supplied".into(),
            signature_bytes: stated.added_bytes.into(),
            notes: vec![format!(
                "Supplied in a cost file, and not run. {how}{source}"
            )],
            ..Measurement::default()
        };
        row.set_bytes(
            stated.added_bytes.into(),
            stated.certificate_bytes.into(),
            stated.cycle(),
        );

        let optional =
            |task: &Option<Task>| task.as_ref().map(|it| self.total(it, results)).transpose();
        let verify = self.total(&stated.verify, results)?;
        let once = optional(&stated.batch_once)?.unwrap_or_default() * (SENDERS as f64).recip();
        keep!(row.sign_us = self.total(&stated.sign, results)?);
        keep!(row.verify_us = verify);
        keep!(row.road_single_us = verify);
        keep!(
            row.road_verify_us = optional(&stated.batch_each)?.map_or(verify, |each| each + once)
        );
        keep!(row.road_first_us = verify + optional(&stated.first)?.unwrap_or_default());
        Ok(row)
    }

    fn total(&self, task: &Task, results: &Results) -> Result<Estimate, Error> {
        let measured = |curve, operation| {
            let missing = || {
                format!(
                    "the saved measurements have no time for \"{operation}\" on {curve}; a whole `roadseal lab measure --save` has every price"
                )
            };
            results
                .price(curve, operation)
                .ok_or_else(|| Error::in_file(&self.path, missing()))
        };
        task.iter()
            .try_fold(Estimate::default(), |sum, (unit, &count)| {
                let each = match unit.price() {
                    Price::Micros(micros) => {
                        Estimate::exact(micros * results.machine.scale.unwrap_or(1.0))
                    }
                    Price::OnCurve(operation) => measured(self.curve, operation)?,
                    Price::OnP256(operation) => measured(P256, operation)?,
                };
                Ok(sum + each * count)
            })
    }
}

impl Stated {
    fn tasks(&self) -> impl Iterator<Item = (&'static str, &Task)> {
        let tasks = [
            ("sign", Some(&self.sign)),
            ("verify", Some(&self.verify)),
            ("first", self.first.as_ref()),
            ("batch_each", self.batch_each.as_ref()),
            ("batch_once", self.batch_once.as_ref()),
        ];
        tasks
            .into_iter()
            .filter_map(|(name, task)| Some((name, task?)))
    }

    fn prices(&self) -> impl Iterator<Item = Price> {
        self.tasks()
            .flat_map(|(_, task)| task.keys().map(|unit| unit.price()))
    }

    fn cycle(&self) -> u32 {
        self.certificate_every.unwrap_or(10)
    }

    /// Gives its pairing curve.
    fn check(&self) -> Result<&'static str, String> {
        roadseal_schemes::check_name(&self.name).map_err(|error| error.to_string())?;
        if self
            .source
            .iter()
            .any(|source| source.contains(char::is_control))
        {
            return Err("the source must be one line of text".into());
        }
        let cycles = [1.0, Cost::LONGEST_CYCLE.into()];
        within("certificate_every", self.cycle().into(), cycles, "")
            .map_err(|error| error.to_string())?;
        for (name, task) in self.tasks() {
            if let Some(count) = task.values().find(|count| !(0.0..=1e7).contains(*count)) {
                return Err(format!(
                    "{name} has {count}, and a count or a time is from 0 to 10,000,000"
                ));
            } else if task.values().sum::<f64>() < 1e-3 {
                return Err(format!("{name} costs nothing: give it a time or a count"));
            }
        }
        if self.batch_once.is_some() && self.batch_each.is_none() {
            return Err("batch_once needs batch_each".into());
        }
        let wanted = self.curve.as_deref().unwrap_or(USUAL_CURVE);
        let curves = Vec::from_iter(
            roadseal_pairing::Curve::ALL
                .iter()
                .map(|curve| curve.name()),
        );
        let curve = curves
            .iter()
            .find(|curve| curve.eq_ignore_ascii_case(wanted));
        curve
            .copied()
            .ok_or_else(|| format!("the curve {wanted:?} is none of {}", curves.join(", ")))
    }
}
